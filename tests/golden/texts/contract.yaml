versions:
  "1": {schema: "schemas.yaml#/old"}
  "2": {schema: "schemas.yaml#/new"}
mappings:
  - old: "1"
    new: "2"
    rules:
      - {field: wait, convert: {duration: {unit: seconds, text: go}}}
      - {field: pause, convert: {duration: {unit: milliseconds, text: iso}}}
      - {field: crs, convert: {text: "EPSG:{}"}}
      - {field: tags, convert: {join: ","}}
      - {field: ports, convert: {entries: {key: name}}}
