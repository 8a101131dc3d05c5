both:
  - [{kind: card, number: "41"}, {method: card, pan: "41"}]
  - [{kind: bank, number: NO93}, {method: bank, iban: NO93}]
  - [{kind: bank}, {method: bank}]
down:
  - [{method: card, iban: NO93}, unrepresentable at iban]
