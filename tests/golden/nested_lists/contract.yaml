versions:
  "1": {schema: old.yaml}
  "2": {schema: new.yaml}
mappings:
  - old: "1"
    new: "2"
    rules:
      - {old: "#/$defs/Run.txt", new: "#/$defs/Run.text"}
      - {field: "#/$defs/Run.style", unfit: omit}
