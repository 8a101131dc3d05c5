versions:
  "1": {schema: "old.yaml", fields: {alias: {same_as: count}}}
  "2": {schema: "new.yaml"}
mappings:
  - old: "1"
    new: "2"
    rules:
      - {field: "#/$defs/Money", convert: digits}
      - {field: rates.*, convert: {scale: 100}}
      - {old: contact.mail, new: contact.email}
      - {old: event.size, new: size, convert: digits}
      - {field: count, convert: digits}
