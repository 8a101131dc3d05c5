"""The schemas that a tool lists. Under that of its output, clients accept every valid result.

The Python client judges by draft 2020-12 with Python's regular expressions. The TypeScript one
judges by draft 7, with doubles for numbers and formats of its own. So only keywords on which both
are at least as lenient as the real schema are listed, and none under which a wider part makes a
narrower whole: `not`, `if`, `oneOf`, `maxContains` and the `unevaluated` pair.
"""

import re
from typing import Any

from ..decoding import with_floats
from ..validation import resolve
from ..values import Object

ALL_TYPES = frozenset({"object", "array", "string", "number", "boolean", "null"})

_KEPT = {
    "$schema", "$ref", "type", "required", "dependentRequired", "minLength", "maxLength",
    "minItems", "maxItems", "minProperties", "maxProperties", "title", "description", "default",
    "examples", "deprecated", "readOnly", "writeOnly", "x-fact", "x-stability",
}  # fmt: skip
_BOUNDS = {
    # Rounding to a double can bring a number onto a bound, but never past it.
    "exclusiveMinimum": "minimum", "minimum": "minimum",
    "exclusiveMaximum": "maximum", "maximum": "maximum",
}  # fmt: skip
# JavaScript finds these in every object, whether the JSON has them or not.
_INHERITED = re.compile(
    r"constructor|valueOf|to(Locale)?String|hasOwnProperty|isPrototypeOf|propertyIsEnumerable"
    r"|__(proto|(define|lookup)[GS]etter)__"
)
_ESCAPE = r"\\[$^\\.*+?()\[\]{}|/]"
_MEMBER = rf"(?:[^\W_]-[^\W_]|{_ESCAPE}|\\-|[^\\\[\]^&~|-])"
# Python's \d and \w take more than ASCII, which is harmless unless they are negated.
_CLASS = rf"\[-?(?:{_MEMBER}|\\[dw])+-?\]|\[\^-?{_MEMBER}+-?\]"
_ATOM = rf"[^$^\\.*+?(\[\]{{}}|]|{_ESCAPE}|\\[dw]|{_CLASS}"
_PORTABLE = re.compile(rf"(?:(?:{_ATOM})(?:(?:[*+?]|\{{\d+(?:,\d*)?\}})\??)?|\((?:\?:)?|[$^|])*")


def listed_schema(schema: Object) -> Object:
    """MCP wants an object, so any other result stands under the key `result`."""
    root, types = _widened(schema), types_of(schema)
    document = {key: root.pop(key) for key in ("$schema", "$defs") if key in root}
    wrapped: Object = {"properties": {"result": root}, "required": ["result"]}
    if "object" in types:
        wrapped = root if len(types) == 1 else {"anyOf": [root, wrapped]}
    return document | wrapped | {"type": "object"}


def input_schema(schema: Object) -> Object:
    """No client judges arguments, so nothing is widened. An agent looks for them at the root."""
    own = {keyword: value for keyword, value in schema.items() if keyword != "$ref"}
    root = resolve(schema, schema["$ref"]) if "$ref" in schema else {}
    listed: Object = (root if isinstance(root, dict) else {}) | own | {"type": "object"}
    if "properties" in listed:  # The TypeScript client refuses a list with `true` as a schema.
        listed["properties"] = {
            name: member if isinstance(member, dict) else _widened(member)
            for name, member in listed["properties"].items()
        }
    rounded: Object = with_floats(listed, keep_integers=True)
    return rounded


def types_of(schema: Object) -> frozenset[str]:
    """Return the types that a valid value may have. The set may be too large, never too small."""

    def of(node: Any) -> frozenset[str]:
        if not isinstance(node, dict):
            return ALL_TYPES
        stated = node.get("type", ALL_TYPES)
        names = [stated] if isinstance(stated, str) else stated
        types = frozenset("number" if name == "integer" else name for name in names)
        for branches in filter(None, (node.get("anyOf"), node.get("oneOf"))):
            types &= frozenset().union(*map(of, branches))
        target = [resolve(schema, node["$ref"])] if "$ref" in node else []
        return types.intersection(*map(of, [*target, *node.get("allOf", ())]))

    return of(schema)


def _widened(node: Any) -> Object:
    if not isinstance(node, dict):
        return {} if node else {"not": {}}
    wide = {keyword: value for keyword, value in node.items() if keyword in _KEPT}
    return wide | _of_scalars(node) | _of_members(node) | _of_branches(node)


def _of_scalars(node: Object) -> Object:
    wide = {to: node[bound] for bound, to in _BOUNDS.items() if _is_exact(node.get(bound, {}))}
    if _is_exact(node.get("const", {})):
        wide["const"] = node["const"]
    if node.get("enum") and all(map(_is_exact, node["enum"])):
        wide["enum"] = node["enum"]
    # Clients do not check an `x-` keyword, but a language model can still read it.
    if "pattern" in node:
        wide["pattern" if _PORTABLE.fullmatch(node["pattern"]) else "x-pattern"] = node["pattern"]
    if "format" in node:
        wide["x-format"] = node["format"]
    return wide


def _is_exact(value: Any) -> bool:
    """Whether it is a scalar that both languages compare in the same way."""
    return (
        value is None
        or isinstance(value, str)
        or (isinstance(value, int | float) and abs(value) < 2**53)
    )


def _of_members(node: Object) -> Object:
    wide: Object = {
        keyword: {name: _widened(member) for name, member in node[keyword].items()}
        for keyword in ("properties", "dependentSchemas", "$defs")
        if keyword in node
    }
    if "propertyNames" in node:
        wide["propertyNames"] = _widened(node["propertyNames"])
    if "prefixItems" in node:
        wide["prefixItems"] = [*map(_widened, node["prefixItems"])]
    if "items" in node:  # Draft 7 applies it to the first elements too.
        wide["items"] = _any_of([*node.get("prefixItems", ()), node["items"]])
    inherited = [*filter(_INHERITED.fullmatch, node.get("properties", ()))]
    for name in inherited:
        wide["properties"][name] = {}
    if "additionalProperties" in node and "__proto__" not in inherited:
        # Clients match patterns differently, so allow any of these schemas for every undeclared
        # key.
        others = [*node.get("patternProperties", {}).values(), node["additionalProperties"]]
        wide["additionalProperties"] = _any_of(others)
    return wide


def _of_branches(node: Object) -> Object:
    unions = [node[keyword] for keyword in ("anyOf", "oneOf") if keyword in node]
    if "if" in node:
        unions.append([node.get("then", True), node.get("else", True)])
    parts = [{"anyOf": [*map(_widened, branches)]} for branches in unions]
    wide = parts.pop(0) if parts else {}
    parts += map(_widened, node.get("allOf", ()))
    return wide | {"allOf": parts} if parts else wide


def _any_of(nodes: list[Any]) -> Object | bool:
    branches = [_widened(node) for node in nodes if node is not False]
    return {"anyOf": branches} if len(branches) > 1 else branches[0] if branches else False
