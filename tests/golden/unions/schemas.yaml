old:
  type: object
  properties:
    event:
      oneOf:
        - type: object
          properties: {kind: {const: click}, x: &whole {type: integer}}
          required: [kind, x]
        - type: object
          properties: {kind: {const: key}, note: &text {type: string}}
          required: [kind]
    payment: {anyOf: [{$ref: "#/$defs/Card"}, {$ref: "#/$defs/Bank"}]}
    start: {$ref: "#/$defs/Stamp"}
    end: {anyOf: [{$ref: "#/$defs/Stamp"}, {type: "null"}]}
    owner:
      oneOf:
        - *text
        - allOf: [{$ref: "#/$defs/Named"}, {properties: {nick: *text}}]
new:
  type: object
  properties:
    event:
      oneOf:
        - type: object
          properties: {type: {const: key}, note: *text}
          required: [type]
        - type: object
          properties: {type: {const: tap}, left: *whole, note: *text}
          required: [type, left]
        - type: object
          properties: {type: {const: swipe}, speed: *whole}
          required: [type]
    payment: {anyOf: [{$ref: "#/$defs/Bank"}, {$ref: "#/$defs/Card2"}]}
    start: {$ref: "#/$defs/Stamp2"}
    end: {anyOf: [{$ref: "#/$defs/Stamp2"}, {type: "null"}]}
    owner:
      oneOf:
        - *text
        - allOf: [{$ref: "#/$defs/Named"}, {properties: {alias: *text}}]
$defs:
  Card: {type: object, properties: {no: *text}, required: [no]}
  Card2: {type: object, properties: {number: *text}, required: [number]}
  Bank: {type: object, properties: {iban: *text}, required: [iban]}
  Named: {type: object, properties: {name: *text}, required: [name]}
  Stamp: *whole
  Stamp2: {type: string, format: date-time}
