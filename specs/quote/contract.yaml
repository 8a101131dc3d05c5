version_field: schema_version
integrations: [webmcp]
versions:
  "1":
    schema: v1.schema.json
    fields:
      sku: {fact: product}
      currency: {fact: currency}
      price_minor: {fact: payable_total, means: &payable {unit: minor, tax: included}}
  "2":
    schema: v2.schema.json
    fields:
      sku: {fact: product}
      currency: {fact: currency}
      amount_minor: {fact: payable_total, means: *payable}
  "3":
    schema: v3.schema.json
    fields:
      sku: {fact: product}
      currency: {fact: currency}
      amount_minor: {fact: payable_total, means: *payable, digits: {max: 999999999999}}

mappings:
  - old: "1"
    new: "2"
    rules:
      - {old: price_minor, new: amount_minor}
  - old: "2"
    new: "3"
    rules:
      - {field: amount_minor, convert: digits}

consumers:
  old_exact: {reads: "1", extra_keys: reject}
  old_tolerant: {reads: "1", extra_keys: ignore}
  new_integer: {reads: "2"}
  new_string: {reads: "3"}

cases:
  one_item:
    request: {sku: SYN-1, quantity: 1}
    # A price of 1250 and a tax of 250.
    facts: {product: SYN-1, currency: USD, payable_total: 1500}
    outputs:
      v1_live:
        version: "1"
        run: [python, producer.py]
      v1_availability:
        version: "1"
        payload:
          {schema_version: 1, sku: SYN-1, price_minor: 1500, currency: USD, availability: in_stock}
        expect: {old_exact: R}
      v2_rename:
        version: "2"
        payload: {schema_version: 2, sku: SYN-1, amount_minor: 1500, currency: USD}
      v3_string:
        version: "3"
        payload: {schema_version: 3, sku: SYN-1, amount_minor: "1500", currency: USD}
      v1_without_tax:
        version: "1"
        payload: {schema_version: 1, sku: SYN-1, price_minor: 1250, currency: USD}
        expect: {old_exact: S, old_tolerant: S}
      v2_adapted:
        version: "1"
        adapt: v2_rename
