old:
  type: object
  required: [name]
  properties:
    name: {type: string}
    count: {type: number}
    colour: {enum: [red, green, blue]}
    pair: {type: array, items: {type: integer}}
    seal: {type: object}
  if: {required: [count]}
  then: {properties: {extra: {type: integer}}}
new:
  type: object
  required: [name, count, meta]
  properties:
    meta: {type: object, properties: {version: {const: two}}, required: [version]}
    name: {type: string, maxLength: 12}
    count: {type: integer, minimum: 0}
    colour: {enum: [red, green]}
    pair: {type: array, items: {type: integer}, maxItems: 2}
    seal: {type: object, properties: {key: {type: string}}, required: [key]}
    extra: {type: string}
