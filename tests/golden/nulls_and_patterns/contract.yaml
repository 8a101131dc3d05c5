version_field: meta.v
versions:
  "1": {schema: "schemas.yaml#/old"}
  "2": {schema: "schemas.yaml#/new"}
mappings:
  - old: "1"
    new: "2"
    rules:
      - {old: from.x, new: origin.left}
      - {old: result.state, new: result.state.value}
      - {old: plugins.*.on, new: plugins.*.enabled}
      - {old: height, new: size.height}
      - {old: colour, new: paint.colour}
      - {new: paint}
      - {new: seals.*.by}
      - {new: seals.*.key, drop: false}
      - {old: [code], new: [label], convert: {up: same, down: same}}
