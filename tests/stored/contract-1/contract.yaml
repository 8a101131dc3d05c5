# Every key of format 1.
version_field: v
dialect: draft-07
formats: ignore
envelope: true
default_version: 2.0.0
deprecation_window: 0
integrations: [http]

versions:
  0.1.0: {schema: "schemas.yaml#/old", marker: 0, retired: true}
  1.0.0:
    schema: "schemas.yaml#/old"
    marker: 1
    deprecated: 2026-01-01
    sunset: 2027-01-01
    fields:
      price: {fact: price, means: {unit: major}}
      cost: {same_as: price, deprecated: {use: price, removed_in: 2.0.0}}
  2.0.0:
    schema: "schemas.yaml#/new"
    marker: 2
    fields:
      minor: {fact: price, means: {unit: minor}}
      id: {digits: {min: 1, max: 99, leading_zeros: true}, stability: experimental}

mappings:
  - old: 1.0.0
    new: 2.0.0
    direction: both
    unknown_keys: drop
    rules:
      - {old: price, new: minor, convert: {scale: 100}, changes: [unit], default: 0}
      - {field: id, convert: digits}
      - {field: fee, convert: {decimal: 2}, lossy: true}
      - {field: at, convert: {epoch: seconds}}
      - {field: open, convert: {values: [[0, false], [1, true]]}}
      - {field: name, convert: {wrap: {key: text, with: {language: {from: language}}}}}
      - {field: stock, convert: {entries: {key: id, value: count}}}
      - {field: language, convert: {up: same, down: same}, missing: reject}
      - {new: region, default: {param: region}}
      - {new: seal, drop: false}

consumers:
  till: {reads: 1.0.0, extra_keys: ignore, needs: [price]}
  real: {reads: 2.0.0, needs: [], run: [python, -c, "print('{}')"], timeout: 60}

cases:
  one:
    request: {v: 1, price: 15}
    facts: {price: 15}
    outputs:
      live: {version: 1.0.0, run: [python, -c, print(input())], timeout: 60, expect: {real: C}}
      filed: {version: 2.0.0, file: one.json, facts: {price: 1500}}
      written: {version: 1.0.0, payload: {v: 1, price: 15}, expect: {real: C}}
      adapted: {version: 2.0.0, adapt: written, params: {region: north}}
