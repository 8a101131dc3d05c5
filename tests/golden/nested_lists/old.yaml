type: object
properties:
  body: {$ref: "#/$defs/Block"}
  grid: {type: array, items: {type: array, items: {$ref: "#/$defs/Run"}}}
$defs:
  Block:
    anyOf:
      - {type: array, items: {$ref: "#/$defs/Block"}}
      - {$ref: "#/$defs/Run"}
  Run:
    type: object
    required: [txt]
    properties:
      txt: {type: string}
      style: {enum: [bold]}
    additionalProperties: false
