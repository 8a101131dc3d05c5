version_field: [major, $schema]
versions:
  "1": {schema: "schemas.yaml#/old", marker: [1, one.json]}
  "2": {schema: "schemas.yaml#/new", marker: [2, two.json]}
mappings:
  - old: "1"
    new: "2"
