"""A stricter twin of a schema, which also proves that the data is JSON of bounded depth.

Most payloads pass the twin, and so are walked once. The rest go the slow way, through
`require_json` and the real schema, so the twin may reject too much but never too little.
"""

from typing import Any

from .values import Object

_FREE_DEPTH = 8
_SCALARS = ["string", "number", "boolean", "null"]
# With these a validator follows the data deeper than the twin does, or reads the twin's additions.
_UNSEALABLE = {"uniqueItems", "unevaluatedProperties", "unevaluatedItems"}
_ANNOTATIONS = {"title", "description", "default", "examples", "deprecated"}


def seal(schema: Object) -> Object | None:
    """The twin, or None where there can be none."""
    definitions: Object = schema.get("$defs", {})
    if _mentions(schema, _UNSEALABLE) or _is_recursive(definitions):
        return None
    twins = {f"sealed-{name}": _sealed(body) for name, body in definitions.items()}
    free = {f"free-{depth}": _free_value(depth) for depth in range(_FREE_DEPTH + 1)}
    return {**_sealed(schema), "$defs": definitions | twins | free}


def _free_value(depth: int) -> Object:
    if depth == 0:
        return {"type": _SCALARS, "pattern": ""}
    inner = {"$ref": f"#/$defs/free-{depth - 1}"}
    types = [*_SCALARS, "array", "object"]
    return {"type": types, "pattern": "", "items": inner, "additionalProperties": inner}


def _sealed(schema: Any) -> Any:
    if schema is False:
        return False
    twin: Object = {} if schema is True else dict(schema)
    keywords = {key for key in twin if key not in _ANNOTATIONS and not key.startswith("x-")}
    keywords -= {"$schema", "$defs"}
    if keywords == {"$ref"}:
        return twin | {"$ref": twin["$ref"].replace("#/$defs/", "#/$defs/sealed-")}
    if keywords == {"anyOf"}:
        return twin | {"anyOf": [_sealed(branch) for branch in twin["anyOf"]]}

    types = twin.setdefault("type", [*_SCALARS, "array", "object"])
    free = {"$ref": f"#/$defs/free-{_FREE_DEPTH}"}
    if "string" in types and twin.keys().isdisjoint({"const", "enum"}):
        twin.setdefault("pattern", "")  # Reading the text is what finds a lone surrogate.
    if "array" in types:
        twin["items"] = _sealed(twin["items"]) if "items" in twin else free
        if "prefixItems" in twin:
            twin["prefixItems"] = [_sealed(item) for item in twin["prefixItems"]]
    if "object" in types:
        others = "additionalProperties"
        twin[others] = _sealed(twin[others]) if others in twin else free
        for keyword in twin.keys() & {"properties", "patternProperties"}:
            twin[keyword] = {key: _sealed(value) for key, value in twin[keyword].items()}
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
