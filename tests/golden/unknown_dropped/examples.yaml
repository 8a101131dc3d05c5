up:
  - [{size: 1, note: n, other: 2, country: DK}, {weight: 1, country: SE}]
  - [{labels: {a: b, c: 4}}, {labels: {a: b}, country: SE}]
  - [{size: 1, weight: 2}, conflicting_fields at weight]
