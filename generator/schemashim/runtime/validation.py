"""Validators of flattened documents, and of their parts."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import jsonschema_rs

from .values import ARRAY, Object, identity

NO_FRACTION = "x-no-fraction"
"""Keeps draft 4's meaning of `integer`, under which 1.0 is not one."""
NOT_UNIQUE = "the array has elements that are equal"

WHOLE = "urn:schemashim:no-fraction"
_NOT_FRACTIONS = ["integer", "string", "boolean", "null", "array", "object"]
_DRAFT_4 = jsonschema_rs.Registry(
    [(WHOLE, {"$schema": "http://json-schema.org/draft-04/schema#", "type": [*_NOT_FRACTIONS]})]
)
_ONE_SCHEMA = {
    "items", "contains", "unevaluatedItems", "additionalProperties", "unevaluatedProperties",
    "propertyNames", "not", "if", "then", "else", "contentSchema",
}  # fmt: skip
_SCHEMA_LISTS = {"allOf", "anyOf", "oneOf", "prefixItems"}
_SCHEMA_MAPS = {"properties", "patternProperties", "dependentSchemas", "$defs"}
_HOLDERS = _ONE_SCHEMA | _SCHEMA_LISTS | _SCHEMA_MAPS
_UNIQUE = "x-unique-items"


class _UniqueItems:
    """A linear `uniqueItems`. The validator's own is quadratic in numbers that round alike."""

    def __init__(self, parent_schema: Object, value: Any, schema_path: list[str | int]) -> None:
        pass

    def validate(self, instance: Any) -> None:
        if isinstance(instance, ARRAY) and len(set(map(identity, instance))) < len(instance):
            raise ValueError(NOT_UNIQUE)


def compile_schema(schema: Object) -> jsonschema_rs.Draft202012Validator:
    options: Object = {"validate_formats": True, "offline": True, "mask": "the value"}
    text = repr(schema)
    if NO_FRACTION in text:
        schema, options["registry"] = rewritten(schema, _without_fraction), _DRAFT_4
    if "uniqueItems" in text:
        schema, options["keywords"] = rewritten(schema, _quickly_unique), {_UNIQUE: _UniqueItems}
    return jsonschema_rs.Draft202012Validator(schema, **options)


def _without_fraction(node: Object, _: Object) -> Object:
    if node.get(NO_FRACTION) is True:  # By reference, which is quicker than a keyword in Python.
        node["allOf"] = [*node.get("allOf", ()), {"$ref": WHOLE}]
    return node


def _quickly_unique(node: Object, _: Object) -> Object:
    items = node.get("items")
    is_text = isinstance(items, dict) and items.get("type") == "string"
    if node.get("uniqueItems") is True and not is_text:
        short = {"if": {"maxItems": 8}, "then": {"uniqueItems": node.pop("uniqueItems")}}
        node["allOf"] = [*node.get("allOf", ()), short | {"else": {_UNIQUE: True}}]
    return node


def rewritten(node: Any, edit: Callable[[Object, Object], Object]) -> Any:
    """Copy a schema, replacing each subschema with `edit(copy, original)`, innermost first."""
    if not isinstance(node, dict):
        return node
    copy = dict(node)
    for keyword, value in node.items():
        if keyword in _ONE_SCHEMA:
            copy[keyword] = rewritten(value, edit)
        elif keyword in _SCHEMA_LISTS:
            copy[keyword] = [rewritten(member, edit) for member in value]
        elif keyword in _SCHEMA_MAPS:
            copy[keyword] = {name: rewritten(member, edit) for name, member in value.items()}
    return edit(copy, node)


def without_required(node: Any) -> Any:
    """Copy a schema so that any member may be missing.

    A union stays as it is, since the adapters tell its branches apart by their fields.
    """
    if not isinstance(node, dict) or not node.keys().isdisjoint({"anyOf", "oneOf", "if"}):
        return node
    loose = {
        k: one for k, one in node.items() if k not in ("required", "minProperties", "minItems")
    }
    for keyword in loose.keys() & {"items", "additionalProperties"}:
        loose[keyword] = without_required(node[keyword])
    if "properties" in node:
        loose["properties"] = {k: without_required(one) for k, one in node["properties"].items()}
    if "allOf" in node:
        loose["allOf"] = [*map(without_required, node["allOf"])]
    return loose


def pointer_keys(pointer: str) -> list[str]:
    tokens = pointer.split("/")[1:]
    if "~" not in pointer:
        return tokens
    return [token.replace("~1", "/").replace("~0", "~") for token in tokens]


def resolve(schema: Object, pointer: str) -> Any:
    """The subschema at a JSON Pointer."""
    node: Any = schema
    for key in pointer_keys(pointer):
        node = node[int(key)] if isinstance(node, list) else node[key]
    return node


def all_of(schema: Object, parts: Iterable[Any]) -> Object:
    """A schema that joins parts of another, with the definitions that they lead to."""
    joined: Object = {"allOf": [*parts] or [True], "$defs": {}}
    _add_definitions(schema, joined)
    return joined


def _add_definitions(schema: Object, joined: Object) -> None:
    waiting, used = [*joined["allOf"]], joined["$defs"]
    for node in waiting:  # The list grows.
        name = node.get("$ref", "").removeprefix("#/$defs/") if isinstance(node, dict) else ""
        if name and name not in used:
            used[name] = schema["$defs"][name]
            waiting.append(used[name])
        waiting += (child for _, child in subschemas(node))


def nodes(node: Any) -> Iterator[Object]:
    """The schema and every subschema in it, not following references."""
    waiting = [node]
    while waiting:
        if isinstance(node := waiting.pop(), dict):
            yield node
            if not _HOLDERS.isdisjoint(node):
                waiting += [child for _, child in subschemas(node)]


def subschemas(node: Any) -> Iterator[tuple[str, Any]]:
    """Each direct subschema, with its keyword."""
    for keyword, value in node.items() if isinstance(node, dict) else ():
        if keyword in _ONE_SCHEMA:
            yield keyword, value
        elif keyword in _SCHEMA_LISTS or keyword in _SCHEMA_MAPS:
            members = value.values() if keyword in _SCHEMA_MAPS else value
            yield from ((keyword, member) for member in members)
