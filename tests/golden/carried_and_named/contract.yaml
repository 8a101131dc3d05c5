versions:
  "1": {schema: "schemas.yaml#/old"}
  "2": {schema: "schemas.yaml#/new"}
mappings:
  - old: "1"
    new: "2"
    rules:
      - {field: meta.title}
      - {old: png, new: data.image/png}
      - {old: note, new: meta.note, undeclared: true}
