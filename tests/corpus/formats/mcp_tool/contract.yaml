versions:
  2024-11-05: {schema: "../data/mcp/2024-11-05.json#/definitions/Tool"}
  2025-03-26: {schema: "../data/mcp/2025-03-26.json#/definitions/Tool"}
  2025-06-18: {schema: "../data/mcp/2025-06-18.json#/definitions/Tool"}
  2025-11-25: {schema: "../data/mcp/2025-11-25.json#/$defs/Tool"}
  2026-07-28: {schema: "../data/mcp/2026-07-28.json#/$defs/Tool"}

mappings:
  - old: 2024-11-05
    new: 2025-03-26
    rules:
      - {field: annotations}
  - old: 2025-03-26
    new: 2025-06-18
    rules:
      - {field: _meta}
      - {field: outputSchema}
      - {field: title}
  - old: 2025-06-18
    new: 2025-11-25
    rules:
      - {field: execution}
      - {field: icons}
      - {field: inputSchema.$schema}
      - {field: outputSchema.$schema}
  - old: 2025-11-25
    new: 2026-07-28
    unfit: omit
    rules:
      - {field: execution}
      - {field: inputSchema.properties}
      - {field: inputSchema.required}
      - {field: outputSchema.properties}
      - {field: outputSchema.required}
      - {field: outputSchema.type, missing: reject}
