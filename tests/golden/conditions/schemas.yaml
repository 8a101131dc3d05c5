old:
  type: object
  additionalProperties: false
  required: [kind]
  properties:
    kind: {enum: [card, bank]}
    number: {type: string}
new:
  type: object
  additionalProperties: false
  required: [method]
  properties:
    method: {enum: [card, bank]}
    pan: {type: string}
    iban: {type: string}
