versions:
  1.0-beta:
    schema: "schemas.yaml#/old"
    fields:
      class: {fact: from, means: {'"""': "\\N{x}\n"}}
      list: {fact: list}
  '2"':
    schema: "schemas.yaml#/new"
    fields:
      'a\.b': {fact: from, means: {'"""': "\\N{x}\n"}}
mappings:
  - old: 1.0-beta
    new: '2"'
    rules:
      - {old: class, new: 'a\.b'}
      - {old: '\*', new: "result.'''\n"}
      - {old: each.*.take, new: each.*.put.take}
      - {new: '{{ x }}', default: {param: each}}
      - {new: '\#', default: '"); raise SystemExit("'}
consumers:
  import: {reads: 1.0-beta, extra_keys: reject}
  "": {reads: '2"'}
cases:
  '"""':
    facts: {from: "\\"}
    outputs:
      "'\n": {version: 1.0-beta, payload: {class: "\\"}, expect: {"": S}}
