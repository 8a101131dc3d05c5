old:
  type: object
  properties:
    meta: &meta {type: object, properties: {v: {type: integer}}}
    code: &text {type: string}
    height: *text
    colour: *text
    from: {type: [object, "null"], properties: {x: *text}}
    result: {type: object, properties: {state: {type: [string, "null"]}}}
    plugins: {type: object, patternProperties: {^x-: {type: object, properties: {"on": *text}}}}
new:
  type: object
  properties:
    meta: *meta
    label: *text
    size: {type: [object, "null"], properties: {height: *text}}
    paint: {type: [object, "null"], properties: {colour: *text}}
    origin: {type: [object, "null"], properties: {left: *text}}
    result: {type: object, properties: {state: {type: [object, "null"], properties: {value: *text}}}}
    plugins: {type: object, patternProperties: {^x-: {type: object, properties: {enabled: *text}}}}
    seals: {type: array, items: {type: object, properties: {by: *text, key: *text}}}
