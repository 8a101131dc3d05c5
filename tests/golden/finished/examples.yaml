both:
  - - {awards: [{sum: 5}, {sum: 200}]}
    - {awards: [{value: 5, rank: 1, large: false}, {value: 200, rank: 2, large: true}], total: 205}
  - - {awards: [], payment: {kind: card, number: 1234}}
    - {awards: [], total: 0, payment: {kind: card, number: 1234, last: 34}}
  - [{awards: [], payment: {kind: cash}}, {awards: [], total: 0, payment: {kind: cash}}]
  - [{awards: [], payment: null}, {awards: [], total: 0, payment: null}]
up:
  - [{awards: [{sum: 1000}, {sum: 1000}]}, unrepresentable at total]
  - [{awards: [], payment: {kind: card}}, unrepresentable at payment.last]
