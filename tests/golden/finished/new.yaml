type: object
additionalProperties: false
required: [awards, total]
properties:
  total: {type: integer, maximum: 1500}
  awards:
    type: array
    items:
      type: object
      additionalProperties: false
      required: [rank, large]
      properties: {value: {type: integer, minimum: 0, maximum: 1000}, rank: {type: integer}, large: {type: boolean}}
  payment: {oneOf: [{$ref: "#/$defs/Card"}, {$ref: "#/$defs/Cash"}, {type: "null"}]}
$defs:
  Card: {type: object, additionalProperties: false, required: [kind, last], properties: {kind: {const: card}, number: {type: integer, minimum: 0}, last: {type: integer}}}
  Cash: {type: object, additionalProperties: false, required: [kind], properties: {kind: {const: cash}}}
