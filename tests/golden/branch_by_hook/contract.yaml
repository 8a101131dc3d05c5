versions:
  "1": {schema: "schemas.yaml#/old"}
  "2": {schema: "schemas.yaml#/new"}
mappings:
  - old: "1"
    new: "2"
    rules:
      - old: ["#/$defs/Heading.kind", "#/$defs/Heading.text", "#/$defs/Heading.level"]
        new: ["#/$defs/Markdown.kind", "#/$defs/Markdown.text"]
        convert: {up: as_markdown, down: as_heading}
        lossy: true
