"""Rewrites a subschema of an older draft or of OpenAPI in the keywords of draft 2020-12."""

from typing import Any

from schemashim.runtime.validation import NO_FRACTION
from schemashim.runtime.values import Object
from schemashim.schema.dialects import ANNOTATIONS, SAME_VALUE, Dialect
from schemashim.schema.formats import check_openapi_format, widen_for_pydantic
from schemashim.schema.kinds import KEY


def respelt(node: Object, written: Object, dialect: Dialect, *, is_pydantic: bool) -> Object:
    """Rewrite `node` in place. It holds those keywords of `written` that have an effect."""
    if dialect < Dialect.DRAFT_2020:
        _respell_tuple(node)
    if isinstance(node.get("dependencies"), dict):
        for name, needs in node.pop("dependencies").items():
            keyword = "dependentRequired" if isinstance(needs, list) else "dependentSchemas"
            node[keyword] = {**node.get(keyword, {}), name: needs}
    if dialect <= Dialect.DRAFT_4 or dialect.is_openapi:
        _respell_exclusive_bounds(node)
    if dialect == Dialect.DRAFT_4 and "integer" in _types(node) and "number" not in _types(node):
        node[NO_FRACTION] = True
    if dialect.is_openapi:
        _respell_openapi_type(node, written)
        check_openapi_format(node, _types(node), dialect)
        match written.get("x-kubernetes-list-map-keys"):
            case [str(key)]:
                node[KEY] = key
    if is_pydantic:
        widen_for_pydantic(node)
    return node


def with_null(node: Object) -> Object:
    """A schema that admits null too, in the simplest form that does."""
    remarks = {key: value for key, value in node.items() if key in ANNOTATIONS}
    rest = {key: value for key, value in node.items() if key not in ANNOTATIONS}
    null = {"type": "null"}
    if rest.keys().isdisjoint(SAME_VALUE | {"$ref", "const"}):
        if "type" in node and "null" not in _types(node):
            node = node | {"type": [*_types(node), "null"]}
        if isinstance(node.get("enum"), list) and None not in node["enum"]:
            node = node | {"enum": [*node["enum"], None]}
        return node
    match rest:
        case {"anyOf": [*branches]} | {"allOf": [_] as branches} if len(rest) == 1:
            return remarks | {"anyOf": branches if null in branches else [*branches, null]}
    return remarks | {"anyOf": [rest, null]}


def _types(node: Object) -> list[Any]:
    named = node.get("type", [])
    return named if isinstance(named, list) else [named]


def _respell_tuple(node: Object) -> None:
    rest = node.pop("additionalItems", None)
    if isinstance(node.get("items"), list):
        if prefix := node.pop("items"):
            node["prefixItems"] = prefix
        if rest is not None:  # Keep even `true`, since it switches `unevaluatedItems` off.
            node["items"] = rest


def _respell_exclusive_bounds(node: Object) -> None:
    for bound, exclusive in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
        if isinstance(node.get(exclusive), bool) and node.pop(exclusive) and bound in node:
            node[exclusive] = node.pop(bound)


def _respell_openapi_type(node: Object, written: Object) -> None:
    if (
        written.get("x-kubernetes-int-or-string") is True
        or written.get("format") == "int-or-string"
    ):
        node["type"] = ["integer", "string"]
        if node.get("anyOf") == [{"type": "integer"}, {"type": "string"}]:
            del node["anyOf"]
    elif node.get("type") == "file":  # Swagger 2's name for a body of bytes.
        node["type"] = "string"
