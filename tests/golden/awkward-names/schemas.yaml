old:
  description: &hostile "\"\"\"\nraise SystemExit \\ \\N{x} \\u12 \0 \u202e \""
  type: object
  properties:
    <<: &shared
      list: {type: array, items: {enum: ["\"'\\", "\n"]}, description: *hostile}
      __private: &text {type: string}
      "": *text
      "ﬁ": *text
      fi: *text
      self: *text
      schema: *text
      mro: *text
      model_dump: *text
      Field: {type: object, properties: {Any: {}, str: *text, Field: *text}}
      typed: {type: object, properties: {x: *text}}
      none: {type: object, properties: {x: *text}}
      1st: *text
      dock-id: *text
      dock_id: {type: integer}
    class: *text
    "*": *text
    each: {type: array, items: {type: object, properties: {take: *text}}}
new:
  type: object
  properties:
    <<: *shared
    a.b: *text
    "#": *text
    "{{ x }}": *text
    result: {type: object, properties: {"'''\n": *text}}
    each:
      type: array
      items: {type: object, properties: {put: {type: object, properties: {take: *text}}}}
