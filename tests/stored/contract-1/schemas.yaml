old:
  type: object
  properties:
    v: &whole {type: integer}
    price: {type: number}
    cost: {type: number}
    id: *whole
    fee: *whole
    at: *whole
    open: {enum: [0, 1]}
    language: &text {type: string}
    name: *text
    stock: {type: object, additionalProperties: *whole}
new:
  type: object
  required: [minor]
  properties:
    v: *whole
    minor: *whole
    id: *text
    fee: *text
    at: {type: string, format: date-time}
    open: {type: boolean}
    language: *text
    name: {type: array, items: {type: object, properties: {text: *text, language: *text}}}
    stock: {type: array, items: {type: object, properties: {id: *text, count: *whole}}}
    region: *text
    seal: *text
