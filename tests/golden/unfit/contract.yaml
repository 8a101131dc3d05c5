versions:
  "1": {schema: "schemas.yaml#/old"}
  "2": {schema: "schemas.yaml#/new"}
mappings:
  - old: "1"
    new: "2"
    unfit: omit
    rules:
      - {field: status, unfit: {use: paid}}
      - {field: tags.*, unfit: omit}
      - {field: colour, unfit: omit}
      - {field: name, unfit: {use: {from: code}}}
      - {field: size, unfit: reject}
