versions:
  "1": {schema: "schemas.yaml#/old"}
  "2": {schema: "schemas.yaml#/new"}
mappings:
  - old: "1"
    new: "2"
    rules:
      - {old: event.kind, new: event.type, convert: {values: [[click, tap]]}}
      - {old: event.x, new: event.left}
      - {new: event.note}
      - {new: event.speed}
      - {old: "#/$defs/Card.no", new: "#/$defs/Card2.number"}
      - {old: "#/$defs/Stamp", new: "#/$defs/Stamp2", convert: {epoch: seconds}}
      - {old: owner.nick, new: owner.alias}
