"""Walking and rewriting the subschemas of a flattened document."""

from collections.abc import Callable, Iterable
from typing import Any

from schemashim.runtime.validation import nodes
from schemashim.runtime.values import Object
from schemashim.schema.dialects import ONE_SCHEMA, SCHEMA_LISTS, SCHEMA_MAPS

_HOLDERS = ONE_SCHEMA | SCHEMA_LISTS | SCHEMA_MAPS | {"$defs"}


def rewritten(node: Any, edit: Callable[[Object], Object], spare: Iterable[str] = ()) -> Any:
    """Copy a schema, applying `edit` to each subschema, innermost first. `spare` is skipped."""
    if not isinstance(node, dict):
        return node
    copy = dict(node)
    for keyword, value in node.items():
        if keyword not in _HOLDERS or keyword in spare:
            continue
        if keyword in ONE_SCHEMA:
            copy[keyword] = rewritten(value, edit, spare)
        elif keyword in SCHEMA_LISTS:
            copy[keyword] = [rewritten(member, edit, spare) for member in value]
        else:
            copy[keyword] = {name: rewritten(member, edit, spare) for name, member in value.items()}
    return edit(copy)


def definition_name(node: Object) -> str:
    return str(node["$ref"]).removeprefix("#/$defs/")


def references(node: Any) -> list[str]:
    """Return the definitions that a subschema refers to directly."""
    return references_among(nodes(node))


def references_among(subschemas: Iterable[Object]) -> list[str]:
    return sorted({definition_name(node) for node in subschemas if "$ref" in node})


def definitions_used(node: Any, definitions: Object) -> Object:
    """The definitions that a subschema reaches, in the document's order."""
    used: set[str] = set()
    waiting = [node]
    while waiting:
        found = set(references(waiting.pop())) - used
        used |= found
        waiting.extend(definitions[name] for name in found)
    return {name: body for name, body in definitions.items() if name in used} if used else {}


def body_of(document: Object) -> Object:
    """Return the root schema without `$schema` and `$defs`."""
    return {key: value for key, value in document.items() if key not in ("$schema", "$defs")}


def pointer_to(parent: str, *tokens: str | int) -> str:
    for token in tokens:
        parent = f"{parent}/{str(token).replace('~', '~0').replace('/', '~1')}"
    return parent
