version_field: v
versions:
  "1": {schema: old.yaml}
  "2": {schema: new.yaml}
mappings:
  - old: "1"
    new: "2"
    rules:
      - {old: "#.kids", new: "#.children"}
      - {field: "#.label", convert: {wrap: {key: text, with: {lang: {param: lang}}}}}
