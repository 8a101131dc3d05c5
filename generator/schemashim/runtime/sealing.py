"""Sealed schemas: stricter forms of a schema that also prove data to be JSON of bounded depth.

Most payloads pass one, and so are walked once. The rest go the slow way, through `as_json` and
the real schema, so a sealed schema may reject too much but never too little.
"""

from collections.abc import Iterator
from typing import Any

from .values import Object

_FREE_DEPTH = 8
_SCALARS = ["string", "number", "boolean", "null"]
# These keywords cannot be sealed: they read below the depth limit, or see the added keywords.
_UNSEALABLE = {"uniqueItems", "unevaluatedProperties", "unevaluatedItems"}
_ANNOTATIONS = {"title", "description", "default", "examples", "deprecated", "$schema", "$defs"}
_UNLIKELY_TEXT = {"const": "\0"}
"""The validator notices a lone surrogate only if it reads the text, as it does to compare it."""


def sealed_schemas(schema: Object) -> Iterator[Object]:
    """Yield a quick schema that admits only declared keys, and then one that admits any key."""
    definitions: Object = schema.get("$defs", {})
    if _mentions(schema, _UNSEALABLE):
        return
    if _is_recursive(definitions):
        return
    free = {f"free-{depth}": _free_value(depth) for depth in range(_FREE_DEPTH + 1)}
    previous = None
    for closed in (True, False):
        sealed = {f"sealed-{name}": _sealed(body, closed) for name, body in definitions.items()}
        whole = {**_sealed(schema, closed), "$defs": definitions | sealed | free}
        if whole != previous:
            yield (previous := whole)


def _free_value(depth: int) -> Object:
    if depth == 0:
        return {"type": _SCALARS, "not": _UNLIKELY_TEXT}
    inner = {"$ref": f"#/$defs/free-{depth - 1}"}
    types = [*_SCALARS, "array", "object"]
    return {"type": types, "not": _UNLIKELY_TEXT, "items": inner, "additionalProperties": inner}


def _sealed(schema: Any, closed: bool) -> Any:
    if schema is False:
        return False
    node: Object = {} if schema is True else dict(schema)
    if _keywords(node) == {"$ref"}:
        return node | {"$ref": node["$ref"].replace("#/$defs/", "#/$defs/sealed-")}
    if _keywords(node) == {"anyOf"}:
        return node | {"anyOf": [_sealed(branch, closed) for branch in node["anyOf"]]}

    types = node.setdefault("type", [*_SCALARS, "array", "object"])
    free = {"$ref": f"#/$defs/free-{_FREE_DEPTH}"}
    if "string" in types and node.keys().isdisjoint({"const", "enum", "pattern"}):
        node["not"] = {"anyOf": [node["not"], _UNLIKELY_TEXT]} if "not" in node else _UNLIKELY_TEXT
    if "array" in types:
        node["items"] = _sealed(node["items"], closed) if "items" in node else free
        if "prefixItems" in node:
            node["prefixItems"] = [_sealed(item, closed) for item in node["prefixItems"]]
    if "object" in types:
        others = "additionalProperties"
        undeclared = False if closed and node.get("properties") else free
        node[others] = _sealed(node[others], closed) if others in node else undeclared
        for keyword in node.keys() & {"properties", "patternProperties"}:
            node[keyword] = {key: _sealed(value, closed) for key, value in node[keyword].items()}
    return node


def _keywords(node: Object) -> set[str]:
    return {key for key in node if key not in _ANNOTATIONS and not key.startswith("x-")}


def _mentions(node: object, keywords: set[str]) -> bool:
    if isinstance(node, dict):
        return not keywords.isdisjoint(node) or _mentions(list(node.values()), keywords)
    return isinstance(node, list) and any(_mentions(item, keywords) for item in node)


def _references(node: object) -> set[str]:
    if isinstance(node, dict):
        target = node.get("$ref")
        own = {target.removeprefix("#/$defs/")} if isinstance(target, str) else set()
        return own | _references(list(node.values()))
    return set().union(*map(_references, node)) if isinstance(node, list) else set()


def _is_recursive(definitions: Object) -> bool:
    unresolved = {name: _references(body) for name, body in definitions.items()}
    while leaves := [
        name for name, used in unresolved.items() if unresolved.keys().isdisjoint(used)
    ]:
        for name in leaves:
            del unresolved[name]
    return bool(unresolved)
