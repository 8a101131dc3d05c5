both:
  - [{times: [1700000000120, null]}, {times: ["2023-11-14T22:13:20.12Z", null]}]
  - [{times: null}, {times: null}]
  - [{tags: [a, b]}, {tags: [{name: a}, {name: b}]}]
  - [{stock: {total: 3, nails: {qty: 3}}}, {stock: {total: 3, nails: {quantity: 3}}}]
  - [{grid: [[1, 4], []]}, {grid: [[0.5, 2], []]}]
  - [{pages: [{n: 1}]}, {pages: {items: [{number: 1}]}}]
  - [{codes: [ab]}, {codes: [AB]}]
up:
  - [{codes: [ab, Cd]}, unrepresentable at codes.1]
  - [{stock: {a.b: {quantity: 1}}}, 'unrepresentable at stock.a\.b.quantity']
down:
  - [{grid: [[1], [1, 0.3]]}, unrepresentable at grid.1.1]
