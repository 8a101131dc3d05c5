old:
  type: object
  properties:
    times: {type: [array, "null"], items: {type: [integer, "null"]}}
    tags: &texts {type: array, items: {type: string}}
    stock:
      type: object
      properties: {total: &whole {type: integer}}
      additionalProperties: {type: object, properties: {qty: *whole}}
    grid: {type: array, items: {type: array, items: *whole}}
    pages: {type: array, items: {type: object, properties: {n: *whole}}}
    codes: *texts
new:
  type: object
  properties:
    times: {type: [array, "null"], items: {type: [string, "null"], format: date-time}}
    tags:
      type: array
      items: {type: object, properties: {name: {type: string}}, required: [name]}
    stock:
      type: object
      properties: {total: *whole}
      additionalProperties: {type: object, properties: {quantity: *whole}}
    grid: {type: array, items: {type: array, items: {type: number}}}
    pages:
      type: object
      required: [items]
      properties: {items: {type: array, items: {type: object, properties: {number: *whole}}}}
    codes: *texts
