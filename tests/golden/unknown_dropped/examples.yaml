up:
  - [{size: 1, note: n, other: 2, country: DK}, {weight: 1, country: SE}]
  - [{labels: {a: b, c: 4}}, {labels: {a: b}, country: SE}]
  - [{size: 1, weight: 2}, conflicting_fields at weight]
  - [{prices: {a: 1.5, b: 2}}, unrepresentable at prices.a]
  - [{stock: [{id: a, n: 1, note: declared}]}, unrepresentable at stock.0]
