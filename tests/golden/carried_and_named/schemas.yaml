old:
  type: object
  properties:
    meta: {type: object}
    png: {type: string}
new:
  type: object
  properties:
    meta: {type: object, properties: {title: {type: string}}}
    data: {type: object, additionalProperties: {type: string}}
