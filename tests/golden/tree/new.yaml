type: object
required: [label]
properties:
  v: {type: integer}
  label:
    type: array
    items:
      type: object
      properties: {text: {type: string}, lang: {type: string, pattern: "^[a-z]{2}$"}}
      required: [text, lang]
  children: {type: array, items: {$ref: "#"}}
