versions:
  "1": {schema: "schemas.yaml#/old"}
  "2": {schema: "schemas.yaml#/new"}
mappings:
  - old: "1"
    new: "2"
    rules:
      - {field: times.*, convert: {epoch: milliseconds}}
      - {old: tags.*, new: tags.*.name}
      - {old: stock.*.qty, new: stock.*.quantity}
      - {field: grid.*.*, convert: {scale: 0.5}}
      - {old: pages.*.n, new: pages.items.*.number}
      - {field: codes.*, convert: {up: shout, down: whisper}}
