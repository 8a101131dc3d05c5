versions:
  "1": {schema: "schemas.yaml#/old"}
  "2": {schema: "schemas.yaml#/new"}
mappings:
  - old: "1"
    new: "2"
    unknown_keys: drop
    rules:
      - {new: note}
      - {new: country, default: SE}
      - {old: size, new: weight}
      - {field: stock, convert: {entries: {key: id, value: n}}}
