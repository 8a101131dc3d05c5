api:
  header: Shop-Version
  prefix: /v{version}

versions:
  2024-01-15: {openapi: 2024-01-15.json, deprecated: 2025-09-01, sunset: 2028-01-01}
  2024-11-01: {openapi: 2024-11-01.json}
  2025-09-01: {openapi: 2025-09-01.json, code: "examples.shop.web:app"}

mappings:
  - old: 2024-01-15
    new: 2024-11-01
    rules:
      - {old: Address.zip, new: Address.postal_code}
      - {old: Failure.error, new: Failure.message}
      - {old: "* query.after", new: "* query.cursor"}
      - {old: "GET /clients/{id}", new: "GET /customers/{id}"}
      - {old: "PUT /clients/{id}", new: "PUT /customers/{id}"}
  - old: 2024-11-01
    new: 2025-09-01
    rules:
      - {old: Money.amount, new: Money.amount_minor, convert: {decimal: 2}, unfit: reject}
      - {new: Address.instructions}
      - {new: NewOrder.locale, default: en}
      - {new: Order.locale, default: en}
      - {field: Order.status, unfit: {use: paid}}
      - {new: "POST /orders/{id}/dispute"}
