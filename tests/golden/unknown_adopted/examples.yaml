up:
  - [{}, {count: 0, country: SE}]
  - [{count: 3, note: n, country: DK}, {count: 3, note: n, country: DK}]
  - [{note: 4}, unrepresentable at note]
down:
  - [{count: 0, note: n}, {count: 0}]
