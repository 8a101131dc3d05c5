old:
  type: object
  additionalProperties: false
  required: [code]
  properties:
    code: {type: string}
    status: {enum: [open, paid]}
    tags: {type: array, items: {enum: [a, b]}}
    colour: {type: string}
    name: {type: string}
    size: {type: integer, maximum: 9}
    weight: {type: integer, maximum: 9}
new:
  type: object
  additionalProperties: false
  required: [code]
  properties:
    code: {type: string}
    status: {enum: [open, paid, refunded]}
    tags: {type: array, items: {enum: [a, b, c]}}
    colour: {type: [string, "null"]}
    name: {type: [string, "null"]}
    size: {type: integer}
    weight: {type: integer}
