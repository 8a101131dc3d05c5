type: object
properties:
  price: &money {$ref: "#/$defs/Money"}
  tax: *money
  tip: *money
  address: {type: [object, "null"], properties: {city: &text {type: string}}}
  payment: {oneOf: [{$ref: "#/$defs/Card"}, {$ref: "#/$defs/Bank"}]}
$defs:
  Money: {type: integer}
  Card: {type: object, properties: {number: *text}, required: [number], additionalProperties: false}
  Bank: {type: object, properties: {iban: *text}, required: [iban], additionalProperties: false}
