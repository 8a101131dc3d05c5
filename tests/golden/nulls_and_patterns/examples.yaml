both:
  - [{meta: {v: 1}, from: null, code: a}, {meta: {v: 2}, origin: null, label: a}]
  - [{meta: {v: 1}, result: {state: null}}, {meta: {v: 2}, result: {state: null}}]
  - - {meta: {v: 1}, plugins: {x-a: {"on": "1"}, other: {"on": 2}}}
    - {meta: {v: 2}, plugins: {x-a: {enabled: "1"}, other: {"on": 2}}}
up:
  - [{}, {meta: {v: 2}}]
down:
  - [{size: null}, unrepresentable at size]
  - [{size: {height: h}, paint: {colour: red}}, {meta: {v: 1}, height: h, colour: red}]
  - [{paint: null}, {meta: {v: 1}}]
  - [{seals: [{by: a}]}, {meta: {v: 1}}]
  - [{seals: [{}, {key: k}]}, unrepresentable at seals.1.key]
