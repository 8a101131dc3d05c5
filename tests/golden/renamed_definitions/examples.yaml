both:
  - [{price: 5, tax: 1, tip: 2}, {cost: 500, tax: 100, tip: 20}]
  - [{payment: {iban: X}}, {payment: {iban: X}}]
up:
  - [{address: null}, {}]
down:
  - [{payment: {number: "4", brand: B}}, {payment: {number: "4"}}]
  - [{payment: {token: T}}, unrepresentable at payment]
