both:
  - [[{n: 1}, {n: 2}], [{number: 1}, {number: 2}]]
down:
  - [[{number: 1, x: 2}], unrepresentable at 0.x]
