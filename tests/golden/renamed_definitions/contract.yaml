versions:
  "1": {schema: old.yaml}
  "2": {schema: new.yaml}
mappings:
  - old: "1"
    new: "2"
    rules:
      - {field: "#/$defs/Money", convert: {scale: 100}}
      - {old: price, new: cost}
      - {field: tip, convert: {scale: 10}}
      - {old: address.city}
      - {new: "#/$defs/NewCard.brand"}
