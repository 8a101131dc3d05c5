"""Loads a schema file, and refuses a schema that the validator cannot use."""

from collections.abc import Callable
from graphlib import CycleError, TopologicalSorter
from typing import Any

import jsonschema_rs

from schemashim.runtime.validation import compile_schema, subschemas
from schemashim.schema.dialects import ALL_KEYWORDS, INERT, SAME_VALUE, SchemaOptions, of_document
from schemashim.schema.flatten import Flattener
from schemashim.schema.library import Library
from schemashim.schema.places import location_of
from schemashim.schema.resources import Location
from schemashim.schema.roles import Roles
from schemashim.schema.shape import Schema
from schemashim.schema.walk import body_of, definition_name, pointer_to
from schemashim.source.findings import Findings, refusal
from schemashim.source.limits import MAX_REPEATED_REFERENCES

_SIGNS = (ALL_KEYWORDS | INERT) - {"id"}
_NOT_A_SCHEMA = "Name a JSON Schema here, and not a payload."


def load_schema(
    library: Library, root: Location, findings: Findings, options: SchemaOptions
) -> Schema:
    if not isinstance(root.value, dict | bool):
        raise refusal(root.position, "invalid_schema", "a schema is an object", _NOT_A_SCHEMA)
    if of_document(root.value):
        message = "this is a whole document, and not one schema"
        mend = "Name a schema in it after a #, as in api.json#/components/schemas/Order."
        raise refusal(root.position, "invalid_schema", message, mend)
    flattened = Flattener(library, findings, options).flatten(root)
    schema = Schema(flattened.document, flattened.origins)
    require_usable(schema, lambda pointer: location_of(schema, pointer) or root)
    if isinstance(root.value, dict) and root.value and root.value.keys().isdisjoint(_SIGNS):
        findings.add(root.position, "warning", "this has no keyword of a schema", _NOT_A_SCHEMA)
    # Plain JSON Schema requires a `writeOnly` field like any other, unless a contract opts out.
    if root.resource.dialect.is_openapi or options.role == "request":
        roles = Roles(schema, options.role)
        return roles.schema(roles.applied(body_of(schema.document), options.role))
    return schema


def require_usable(schema: Schema, locate: Callable[[str], Location]) -> None:
    """Refuse a schema that the validator cannot compile, or would never finish with."""
    try:
        compile_schema(schema.document)
    except jsonschema_rs.ValidationError as error:
        position = locate(pointer_to("", *error.instance_path)).position
        keyword = next(
            (t for t in reversed(error.instance_path) if isinstance(t, str)), "the schema"
        )
        message = f"{keyword} cannot be used: {error.message:.200}"
        raise refusal(position, "invalid_schema", message, "Correct the schema.") from None
    graph = {name: _same_value_references(body) for name, body in schema.definitions.items()}
    most = MAX_REPEATED_REFERENCES + sum(map(len, graph.values()))
    followed: dict[str, int] = {}
    for name in _innermost_first(schema, graph):
        followed[name] = sum(1 + followed[inner] for inner in graph[name])
        if followed[name] > most:
            raise refusal(
                schema.origins[name].position,
                "invalid_schema",
                f"to judge one value of {name}, a validator would follow the same references "
                f"over {MAX_REPEATED_REFERENCES:,} times",
                "Where several parts refer to one definition, refer to it once, beside them.",
            )


def _innermost_first(schema: Schema, graph: dict[str, list[str]]) -> list[str]:
    try:
        return [*TopologicalSorter(graph).static_order()]
    except CycleError as error:
        name = error.args[1][0]
        raise refusal(
            schema.origins[name].position,
            "invalid_schema",
            f"{name} refers to itself for the same value, without end",
            "Let the reference go through a property or an element.",
        ) from None


def _same_value_references(node: Any) -> list[str]:
    own = [definition_name(node)] if isinstance(node, dict) and "$ref" in node else []
    inner = (child for keyword, child in subschemas(node) if keyword in SAME_VALUE)
    return own + [name for child in inner for name in _same_value_references(child)]
