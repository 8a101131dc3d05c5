old:
  type: object
  additionalProperties: false
  required: [sheets]
  properties:
    sheets:
      type: array
      items:
        additionalProperties: false
        required: [cells]
        properties:
          cells:
            type: array
            items: {type: object, additionalProperties: false, properties: {input: {type: string}}}
new:
  type: object
  additionalProperties: false
  required: [cells]
  properties:
    cells:
      type: array
      items: {type: object, additionalProperties: false, properties: {source: {type: string}}}
