versions:
  "1": {schema: "schemas.yaml#/old"}
  "2": {schema: "schemas.yaml#/new"}
mappings:
  - old: "1"
    new: "2"
    rules:
      - {old: number, new: pan, when: {kind: card}}
      - {old: number, new: iban, when: {kind: bank}}
      - {old: kind, new: method}
