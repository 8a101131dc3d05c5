type: object
properties:
  limit: {anyOf: [&money {$ref: "#/$defs/Money"}, {const: unlimited}, {type: array, items: *money}]}
  rates: {type: object, required: [USD], additionalProperties: {type: integer}}
  contact:
    oneOf:
      - {type: object, properties: {email: &text {type: string}}, required: [email], additionalProperties: false}
      - {type: object, properties: {phone: *text}, required: [phone], additionalProperties: false}
  event:
    oneOf:
      - {type: object, properties: {kind: {const: upload}}, required: [kind]}
      - {type: object, properties: {kind: {const: ping}}, required: [kind]}
  size: *text
  count: *text
$defs:
  Money: *text
