"""Stricter twins of a schema, which also prove that the data is JSON of bounded depth.

Most payloads pass a twin, and so are walked once. The rest go the slow way, through
`require_json` and the real schema, so a twin may reject too much but never too little.
"""

from collections.abc import Iterator
from typing import Any

from schemashim.core.values import Object

_FREE_DEPTH = 8
_SCALARS = ["string", "number", "boolean", "null"]
# With these a validator follows the data deeper than the twin does, or reads the twin's additions.
_UNSEALABLE = {"uniqueItems", "unevaluatedProperties", "unevaluatedItems"}
_ANNOTATIONS = {"title", "description", "default", "examples", "deprecated"}


def twins(schema: Object) -> Iterator[Object]:
    """One that admits only declared keys, which is the quickest, and one that admits any."""
    definitions: Object = schema.get("$defs", {})
    if _mentions(schema, _UNSEALABLE) or _is_recursive(definitions):
        return
    free = {f"free-{depth}": _free_value(depth) for depth in range(_FREE_DEPTH + 1)}
    previous = None
    for closed in (True, False):
        sealed = {f"sealed-{name}": _sealed(body, closed) for name, body in definitions.items()}
        twin = {**_sealed(schema, closed), "$defs": definitions | sealed | free}
        if twin != previous:
            yield (previous := twin)


def _free_value(depth: int) -> Object:
    if depth == 0:
        return {"type": _SCALARS, "pattern": "^"}
    inner = {"$ref": f"#/$defs/free-{depth - 1}"}
    types = [*_SCALARS, "array", "object"]
    return {"type": types, "pattern": "^", "items": inner, "additionalProperties": inner}


def _sealed(schema: Any, closed: bool) -> Any:
    if schema is False:
        return False
    twin: Object = {} if schema is True else dict(schema)
    keywords = {key for key in twin if key not in _ANNOTATIONS and not key.startswith("x-")}
    keywords -= {"$schema", "$defs"}
    if keywords == {"$ref"}:
        return twin | {"$ref": twin["$ref"].replace("#/$defs/", "#/$defs/sealed-")}
    if keywords == {"anyOf"}:
        return twin | {"anyOf": [_sealed(branch, closed) for branch in twin["anyOf"]]}

    types = twin.setdefault("type", [*_SCALARS, "array", "object"])
    free = {"$ref": f"#/$defs/free-{_FREE_DEPTH}"}
    if "string" in types and twin.keys().isdisjoint({"const", "enum"}):
        twin.setdefault("pattern", "^")  # Reading the text is what finds a lone surrogate.
    if "array" in types:
        twin["items"] = _sealed(twin["items"], closed) if "items" in twin else free
        if "prefixItems" in twin:
            twin["prefixItems"] = [_sealed(item, closed) for item in twin["prefixItems"]]
    if "object" in types:
        others = "additionalProperties"
        undeclared = False if closed and twin.get("properties") else free
        twin[others] = _sealed(twin[others], closed) if others in twin else undeclared
        for keyword in twin.keys() & {"properties", "patternProperties"}:
            twin[keyword] = {key: _sealed(value, closed) for key, value in twin[keyword].items()}
    return twin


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
