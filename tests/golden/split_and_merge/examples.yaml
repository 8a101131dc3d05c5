both:
  - - {language: nb, people: [{name: A B}, {id: c, name: C}, {}]}
    - {languages: [nb], people: [{given: A, family: B}, {id: c, login: c, given: C}, {}]}
  - [{language: nb, docks: {bike: 2}}, {languages: [nb], docks: [{ids: [bike], count: 2}]}]
  - [{language: nb, level: 1}, {languages: [nb], level: low}]
up:
  - [{language: nb, level: 2}, {languages: [nb], level: low}]
down:
  - - {languages: [en, nb], title: [{text: Kai, language: nb}, {text: Quay, language: en}]}
    - {language: en, title: Quay}
  - [{languages: [en], title: [{text: Kai, language: nb}]}, unrepresentable at title]
  - [{languages: [en], people: [{family: B}]}, unrepresentable at people.0.given]
  - [{languages: [en], docks: [{ids: [a, b], count: 2}]}, unrepresentable at docks.0]
