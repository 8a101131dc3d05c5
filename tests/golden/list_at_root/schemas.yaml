old:
  type: array
  items: {type: object, properties: {n: {type: integer}}, required: [n], additionalProperties: false}
new:
  type: array
  items: {type: object, properties: {number: {type: integer}}, required: [number]}
