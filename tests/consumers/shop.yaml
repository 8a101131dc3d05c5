# The contract of the consumers in moved.txt and awkward.txt, and payloads of its version 1.
rules:
  - {old: discount, new: rebate}
  - {old: lines.*.qty, new: lines.*.count}
  - {old: stock.*.qty, new: stock.*.count}
  - {old: pet.lives, new: pet.age}
  - {old: status, new: state.value}
  - {old: left, new: right}
  - {old: right, new: left}
  - {old: meta.author, new: author}
old:
  type: object
  required: [id, status, left, right, lines, stock, pet]
  properties:
    id: &whole {type: integer}
    status: &text {type: string}
    left: *whole
    right: *whole
    discount: *whole
    meta: {type: object, properties: {author: *text, note: *text}}
    lines:
      type: array
      items: &qty {type: object, properties: {sku: *text, qty: *whole}, required: [sku, qty]}
    stock: {type: object, additionalProperties: *qty}
    pet:
      oneOf:
        - {type: object, required: [kind], properties: {kind: {const: cat}, lives: *whole}}
        - &dog {type: object, required: [kind], properties: {kind: {const: dog}, age: *whole}}
new:
  type: object
  required: [id, state, left, right, lines, stock, pet]
  properties:
    id: *whole
    state: {type: object, properties: {value: *text}, required: [value]}
    left: *whole
    right: *whole
    rebate: *whole
    author: *text
    meta: {type: object, properties: {note: *text}}
    lines:
      type: array
      items: &count {type: object, properties: {sku: *text, count: *whole}, required: [sku, count]}
    stock: {type: object, additionalProperties: *count}
    pet:
      oneOf:
        - {type: object, required: [kind], properties: {kind: {const: cat}, age: *whole}}
        - *dog
payloads:
  - id: 1
    status: open
    left: 10
    right: 20
    discount: 3
    meta: {author: Ann}
    lines: [{sku: b, qty: 2}, {sku: a, qty: 5}]
    stock: {fig: {sku: f, qty: 4}}
    pet: {kind: cat, lives: 9}
  - {id: 2, status: paid, left: 0, right: 1, lines: [], stock: {}, pet: {kind: dog, age: 4}}
