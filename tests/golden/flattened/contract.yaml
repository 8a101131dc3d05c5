versions:
  "1": {schema: "schemas.yaml#/old"}
  "2": {schema: "schemas.yaml#/new"}
mappings:
  - old: "1"
    new: "2"
    rules:
      - {old: sheets.*.cells, new: cells, convert: flatten}
      - {old: sheets.*.cells.*.input, new: cells.*.source}
