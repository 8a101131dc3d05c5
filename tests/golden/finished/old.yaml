type: object
additionalProperties: false
required: [awards]
properties:
  awards:
    type: array
    items: {type: object, additionalProperties: false, properties: {sum: {type: integer, minimum: 0, maximum: 1000}}}
  payment: {oneOf: [{$ref: "#/$defs/Card"}, {$ref: "#/$defs/Cash"}, {type: "null"}]}
$defs:
  Card: {type: object, additionalProperties: false, required: [kind], properties: {kind: {const: card}, number: {type: integer, minimum: 0}}}
  Cash: {type: object, additionalProperties: false, required: [kind], properties: {kind: {const: cash}}}
