params: {lang: en}
both:
  - - {v: 1, label: a, kids: [{v: 7, label: b, kids: []}]}
    - {v: 2, label: [{text: a, lang: en}], children: [{v: 7, label: [{text: b, lang: en}], children: []}]}
up:
  - [{v: 2, label: a}, contract_mismatch at v]
down:
  - [{label: [{text: a, lang: en}], children: [{label: []}]}, unrepresentable at children.0.label]
