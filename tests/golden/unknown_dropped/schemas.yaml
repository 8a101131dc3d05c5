old:
  type: object
  properties:
    size: {type: integer}
    labels: {type: object}
    prices: {type: object, additionalProperties: {type: number}}
    stock: {type: array, items: {type: object, properties: {id: {type: string}, n: {}, note: {}}}}
new:
  type: object
  additionalProperties: false
  properties:
    weight: {type: integer}
    note: {type: string}
    country: {type: string}
    labels: {type: object, additionalProperties: {type: string}}
    prices: {type: object, additionalProperties: {type: integer}}
    stock: {type: object}
