old:
  type: object
  properties:
    left: &text {type: string}
    right: *text
    city: *text
    zip: {type: integer, minimum: 0}
    tag: *text
    status: {type: [string, "null"]}
    meta: {type: object, properties: {author: *text, note: *text}}
    bikes: {type: array, items: {type: object, properties: {bike_id: *text, lat: {type: number}}}}
new:
  type: object
  properties:
    left: *text
    right: *text
    author: *text
    address:
      type: object
      properties: {city: *text, zip: *text, country: *text}
      required: [country]
    status: {type: [object, "null"], properties: {value: *text}, required: [value]}
    meta: {type: object, properties: {tag: *text, note: *text, scheme: *text}}
    fleet:
      type: object
      properties:
        vehicles:
          type: array
          items: {type: object, properties: {vehicle_id: *text, lat: {type: number}}}
