old:
  type: object
  properties: {count: {type: integer}}
new:
  type: object
  properties: {count: {type: integer}, note: {type: string}, country: {type: string}}
  required: [count]
