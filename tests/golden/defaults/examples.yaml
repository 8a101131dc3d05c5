up:
  - [{}, {retries: 0}]
  - [{retries: 1, steps: [{run: a}, {}]}, {retries: 1, steps: [{run: a, id: a-0}, {id: step-1}]}]
down:
  - [{steps: [{id: x, run: a}]}, {retries: 3, steps: [{run: a}]}]
