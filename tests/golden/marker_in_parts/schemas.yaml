old: &both
  type: object
  required: [major]
  properties: {major: {type: integer}, $schema: {type: string}}
new: *both
