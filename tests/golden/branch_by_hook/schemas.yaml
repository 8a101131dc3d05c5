old: {oneOf: [{$ref: "#/$defs/Heading"}, {$ref: "#/$defs/Markdown"}, {$ref: "#/$defs/Rule"}]}
new: {oneOf: [{$ref: "#/$defs/Markdown"}, {$ref: "#/$defs/Rule"}]}
$defs:
  Heading:
    type: object
    additionalProperties: false
    required: [kind, text, level]
    properties: {kind: {const: heading}, text: {type: string}, level: {enum: [1, 2]}}
  Markdown:
    type: object
    additionalProperties: false
    required: [kind, text]
    properties: {kind: {const: markdown}, text: {type: string}}
  Rule: {type: object, required: [kind], properties: {kind: {const: rule}}}
