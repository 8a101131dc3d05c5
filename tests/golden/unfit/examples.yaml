both:
  - [{code: X, status: open, tags: [b, a], size: 9}, {code: X, status: open, tags: [b, a], size: 9}]
down:
  - [{code: X, status: refunded}, {code: X, status: paid}]
  - [{code: X, tags: [c, a, c]}, {code: X, tags: [a]}]
  - [{code: X, colour: null, name: null}, {code: X, name: X}]
  - [{code: X, weight: 10}, {code: X}]
  - [{code: X, size: 10}, unrepresentable at size]
