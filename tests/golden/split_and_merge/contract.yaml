versions:
  "1": {schema: "schemas.yaml#/old"}
  "2": {schema: "schemas.yaml#/new"}
mappings:
  - old: "1"
    new: "2"
    rules:
      - {old: people.*.name, new: [people.*.given, people.*.family], convert: {up: split, down: merge}}
      - {old: language, new: languages, convert: wrap, lossy: true}
      - field: title
        convert: {wrap: {key: text, with: {language: {from: language}}}}
        lossy: true
      - {new: people.*.login, default: {from: people.*.id}}
      - {field: docks, convert: {entries: {key: ids.*, value: count}}}
      - {field: level, convert: {values: [[1, low], [2, low], [3, high]]}, lossy: true}
