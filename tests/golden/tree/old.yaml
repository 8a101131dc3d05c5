type: object
required: [label]
properties:
  v: {type: integer}
  label: {type: string}
  kids: {type: array, items: {$ref: "#"}}
