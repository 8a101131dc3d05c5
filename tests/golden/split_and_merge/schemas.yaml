old:
  type: object
  required: [language]
  properties:
    language: &text {type: string}
    title: *text
    people: {type: array, items: {type: object, properties: {id: *text, name: *text}}}
    docks: {type: object, additionalProperties: {type: integer}}
    level: {enum: [1, 2, 3]}
new:
  type: object
  required: [languages]
  properties:
    languages: {type: array, items: *text}
    title:
      type: array
      items: {type: object, properties: {text: *text, language: *text}, required: [text, language]}
    people:
      type: array
      items: {type: object, properties: {id: *text, login: *text, given: *text, family: *text}}
    docks:
      type: array
      items:
        type: object
        properties: {ids: {type: array, items: *text}, count: {type: integer}}
        required: [ids, count]
    level: {enum: [low, high]}
