version_field: v
versions:
  "1": {schema: old.yaml}
  "2": {schema: new.yaml}
mappings:
  - {old: "1", new: "2"}
