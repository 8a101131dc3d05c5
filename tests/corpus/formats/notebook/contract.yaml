version_field: [nbformat, nbformat_minor]

versions:
  3: {schema: ../data/nbformat/schemas/nbformat.v3.schema.json, marker: [3, 0]}
  4.0: {schema: ../data/nbformat/schemas/nbformat.v4.0.schema.json, marker: [4, 0]}
  4.1: {schema: ../data/nbformat/schemas/nbformat.v4.1.schema.json, marker: [4, 1]}
  4.2: {schema: ../data/nbformat/schemas/nbformat.v4.2.schema.json, marker: [4, 2]}
  4.3: {schema: ../data/nbformat/schemas/nbformat.v4.3.schema.json, marker: [4, 3]}
  4.4: {schema: ../data/nbformat/schemas/nbformat.v4.4.schema.json, marker: [4, 4]}
  4.5: {schema: ../data/nbformat/schemas/nbformat.v4.5.schema.json, marker: [4, 5]}

mappings:
  - old: 3
    new: 4.0
    rules:
      - {old: worksheets.*.cells, new: cells, convert: flatten, lossy: true}
      - {old: worksheets.*.metadata, default: {}}
      - {old: orig_nbformat, new: metadata.orig_nbformat}
      - {old: orig_nbformat_minor, new: metadata.orig_nbformat_minor, undeclared: true}
      - {old: metadata.name, undeclared: true, default: ""}
      - {old: metadata.signature}
      - {field: metadata.kernel_info}
      - {field: metadata.kernelspec}
      - {field: metadata.language_info}

      - {field: "#/definitions/raw_cell.metadata", default: {}}
      - {field: "#/definitions/markdown_cell.metadata", default: {}}
      - {old: worksheets.*.cells.*.metadata.name, new: cells.*.metadata.name, undeclared: true}
      - {old: worksheets.*.cells.*.metadata.tags, new: cells.*.metadata.tags, undeclared: true}
      - {new: cells.*.attachments}
      - old:
          - "#/definitions/heading_cell.cell_type"
          - "#/definitions/heading_cell.source"
          - "#/definitions/heading_cell.level"
        new: ["#/definitions/markdown_cell.cell_type", "#/definitions/markdown_cell.source"]
        convert: {up: heading_to_markdown, down: markdown_to_heading}
        lossy: true

      - {old: "#/definitions/code_cell.input", new: "#/definitions/code_cell.source"}
      - {old: "#/definitions/code_cell.language", default: python}
      - old: ["#/definitions/code_cell.collapsed", "#/definitions/code_cell.metadata"]
        new: "#/definitions/code_cell.metadata"
        convert: {up: collapsed_in, down: collapsed_out}
        lossy: true
      - {old: "#/definitions/code_cell.prompt_number", new: "#/definitions/code_cell.execution_count", default: null}

      - field: "#/definitions/output.output_type"
        convert:
          values: [[pyout, execute_result], [pyerr, error], [display_data, display_data], [stream, stream]]
      - {old: "#/definitions/output.stream", new: "#/definitions/output.name"}
      - {old: "#/definitions/output.prompt_number", new: "#/definitions/output.execution_count"}
      - {field: "#/definitions/output.metadata", default: {}}
      - {old: "#/definitions/output.text", new: "#/definitions/output.data.text/plain"}
      - {old: "#/definitions/output.html", new: "#/definitions/output.data.text/html"}
      - {old: "#/definitions/output.latex", new: "#/definitions/output.data.text/latex"}
      - {old: "#/definitions/output.svg", new: "#/definitions/output.data.image/svg+xml"}
      - {old: "#/definitions/output.png", new: "#/definitions/output.data.image/png"}
      - {old: "#/definitions/output.jpeg", new: "#/definitions/output.data.image/jpeg"}
      - {old: "#/definitions/output.pdf", new: "#/definitions/output.data.application/pdf"}
      - {old: "#/definitions/output.javascript", new: "#/definitions/output.data.application/javascript"}
      - old: "#/definitions/output.json"
        new: "#/definitions/output.data.application/json"
        convert: {up: json_value, down: json_text}
        lossy: true
  - {old: 4.0, new: 4.1}
  - old: 4.1
    new: 4.2
    rules:
      - {field: metadata.authors}
      - {field: metadata.title}
  - old: 4.2
    new: 4.3
    rules:
      - {field: cells.*.metadata.jupyter}
  - old: 4.3
    new: 4.4
    rules:
      - {field: cells.*.metadata.execution}
  - old: 4.4
    new: 4.5
    rules:
      - {new: cells.*.id, default: {hook: cell_id}}
