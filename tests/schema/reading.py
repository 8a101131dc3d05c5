"""Reads schemas and documents without generating anything."""

import json

from schemashim.runtime.validation import compile_schema
from schemashim.schema.dialects import BY_NAME, SchemaOptions
from schemashim.schema.library import Library
from schemashim.schema.loading import load_schema
from schemashim.schema.openapi import load_api
from schemashim.source.files import WorkingTree
from schemashim.source.findings import Findings, Position


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def openapi(version="3.0.3", **schemas):
    return {"openapi": version, "components": {"schemas": schemas}}


def _entry(folder, document, pointer="", dialect=None):
    name = "api.yaml" if isinstance(document, str) else "api.json"
    text = document if isinstance(document, str) else json.dumps(document, indent=1)
    (folder / name).write_text(text, encoding="utf-8")
    library = Library(WorkingTree(), folder, BY_NAME.get(dialect))
    return library, library.entry(folder, f"{name}#{pointer}", Position(""))


def read_schema(folder, document, pointer="", dialect=None, **options):
    return load_schema(
        *_entry(folder, document, pointer, dialect), Findings(), SchemaOptions(**options)
    )


def read_component(folder, document, name, **options):
    return read_schema(folder, document, f"/components/schemas/{name}", **options)


def read_api(folder, document):
    return load_api(*_entry(folder, document), Findings(), SchemaOptions())


def verdicts(schema, *values):
    return list(map(compile_schema(schema.document).is_valid, values))
