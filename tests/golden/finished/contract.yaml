versions:
  "1": {schema: old.yaml}
  "2": {schema: new.yaml}
mappings:
  - old: "1"
    new: "2"
    rules:
      - {old: awards.*.sum, new: awards.*.value}
      - {new: awards.*.rank, missing: reject}
      - {new: awards.*.large, missing: reject}
      - {field: awards.*, after: {up: weigh}}
      - {new: "#/$defs/Card.last", missing: reject}
      - {field: "#/$defs/Card", after: {up: shorten}}
      - {new: total, missing: reject}
      - {field: "#", after: {up: rank}}
