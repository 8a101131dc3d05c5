type: object
properties:
  cost: &money {$ref: "#/$defs/Money"}
  tax: *money
  tip: *money
  payment: {oneOf: [{$ref: "#/$defs/NewCard"}, {$ref: "#/$defs/Bank"}, {$ref: "#/$defs/Wallet"}]}
$defs:
  Money: {type: integer}
  NewCard:
    type: object
    properties: {number: &text {type: string}, brand: *text}
    required: [number]
    additionalProperties: false
  Bank: {type: object, properties: {iban: *text}, required: [iban], additionalProperties: false}
  Wallet: {type: object, properties: {token: *text}, required: [token], additionalProperties: false}
