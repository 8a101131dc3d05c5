versions:
  2024-11-05: {schema: "../data/mcp/2024-11-05.json#/definitions/CallToolResult"}
  2025-03-26: {schema: "../data/mcp/2025-03-26.json#/definitions/CallToolResult"}
  2025-06-18: {schema: "../data/mcp/2025-06-18.json#/definitions/CallToolResult"}
  2025-11-25: {schema: "../data/mcp/2025-11-25.json#/$defs/CallToolResult"}
  2026-07-28: {schema: "../data/mcp/2026-07-28.json#/$defs/CallToolResult"}

mappings:
  - old: 2024-11-05
    new: 2025-03-26
    unfit: omit
  - old: 2025-03-26
    new: 2025-06-18
    unfit: omit
    rules:
      - {field: structuredContent}
      - {field: "#/definitions/Annotations.lastModified"}
      - {field: content.*._meta}
      - {field: content.*.resource._meta}
  - old: 2025-06-18
    new: 2025-11-25
    rules:
      - {field: content.*.icons}
  - old: 2025-11-25
    new: 2026-07-28
    unfit: omit
    rules:
      - {field: _meta.io\.modelcontextprotocol/serverInfo}
      - {new: resultType, default: complete}
