both:
  - [{event: {kind: click, x: 1}}, {event: {type: tap, left: 1}}]
  - [{event: {kind: key, note: n, x: 5}}, {event: {type: key, note: n, x: 5}}]
  - [{payment: {"no": "4"}}, {payment: {number: "4"}}]
  - [{payment: {iban: X}}, {payment: {iban: X}}]
  - [{start: 0, end: null}, {start: "1970-01-01T00:00:00Z", end: null}]
  - [{end: -1}, {end: "1969-12-31T23:59:59Z"}]
  - [{owner: A}, {owner: A}]
  - [{owner: {name: A, nick: B}}, {owner: {name: A, alias: B}}]
up:
  - [{payment: {"no": "4", iban: X}}, unrepresentable at payment]
down:
  - [{event: {type: tap, left: 1, note: n}}, {event: {kind: click, x: 1}}]
  - [{event: {type: swipe}}, unrepresentable at event]
