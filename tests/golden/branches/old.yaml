type: object
properties:
  limit: {anyOf: [&money {$ref: "#/$defs/Money"}, {const: unlimited}, {type: array, items: *money}]}
  rates: {type: object, required: [USD], additionalProperties: &whole {type: integer}}
  contact:
    oneOf:
      - {type: object, properties: {mail: &text {type: string}}, required: [mail], additionalProperties: false}
      - {type: object, properties: {phone: *text}, required: [phone], additionalProperties: false}
  event:
    oneOf:
      - {type: object, properties: {kind: {const: upload}, size: *whole}, required: [kind]}
      - {type: object, properties: {kind: {const: ping}}, required: [kind]}
  count: *whole
  alias: {type: [integer, "null"]}
$defs:
  Money: *whole
