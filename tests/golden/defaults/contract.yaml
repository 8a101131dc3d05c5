versions:
  "1": {schema: "schemas.yaml#/old"}
  "2": {schema: "schemas.yaml#/new"}
mappings:
  - old: "1"
    new: "2"
    rules:
      - {field: retries, defaults: write}
      - {field: mode, defaults: ignore}
      - {new: steps.*.id, default: {hook: step_id}}
