old:
  type: object
  properties:
    retries: {type: integer, default: 0}
    mode: {type: string, default: a}
    steps:
      type: array
      items: {type: object, additionalProperties: false, properties: {run: {type: string}}}
new:
  type: object
  properties:
    retries: {type: integer, default: 3}
    mode: {type: string, default: b}
    steps:
      type: array
      items:
        type: object
        additionalProperties: false
        required: [id]
        properties: {id: {type: string}, run: {type: string}}
