old:
  type: object
  properties:
    wait: {type: integer}
    pause: {type: integer}
    crs: {type: integer}
    tags: {type: array, items: {type: string}}
    ports:
      type: object
      additionalProperties:
        {type: object, additionalProperties: false, properties: {number: {type: integer}}}
new:
  type: object
  properties:
    wait: {type: string}
    pause: {type: string}
    crs: {type: string}
    tags: {type: string}
    ports:
      type: array
      items:
        type: object
        additionalProperties: false
        required: [name]
        properties: {name: {type: string}, number: {type: integer}}
