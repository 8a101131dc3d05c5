up:
  - [{count: 1, other: 2}, {other: 2}]
down:
  - [{count: 1}, unrepresentable at count]
