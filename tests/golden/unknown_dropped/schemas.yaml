old:
  type: object
  properties: {size: {type: integer}, labels: {type: object}}
new:
  type: object
  additionalProperties: false
  properties:
    weight: {type: integer}
    note: {type: string}
    country: {type: string}
    labels: {type: object, additionalProperties: {type: string}}
