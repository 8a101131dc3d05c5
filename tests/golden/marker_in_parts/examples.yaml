both:
  - [{major: 1}, {major: 2}]
  - [{major: 1, $schema: one.json}, {major: 2, $schema: two.json}]
up:
  - [{major: 1, $schema: two.json}, contract_mismatch at $schema]
