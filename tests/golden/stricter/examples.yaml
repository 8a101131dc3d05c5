both:
  - [{name: a, count: 1, extra: 7}, {meta: {version: two}, name: a, count: 1, extra: "7"}]
up:
  - [{name: a}, unrepresentable at count]
  - [{name: a, count: 0.5}, unrepresentable at count]
  - [{name: a, count: 1, colour: blue}, unrepresentable at colour]
  - [{name: a, count: 1, pair: [1, 2, 3]}, unrepresentable at pair]
  - [{name: a, count: 1, seal: {}}, unrepresentable at seal.key]
  - [{name: a, extra: [1]}, unrepresentable at extra]
  - [{name: a, count: 1, meta: {version: two}}, contract_mismatch at meta.version]
