"""What is left to check of a value, once its parts are known to fit the target."""

import json
from functools import lru_cache
from itertools import combinations
from typing import Any
from urllib.parse import quote

from schemashim.compiler.linking.branches import discriminator
from schemashim.runtime.validation import NO_FRACTION
from schemashim.runtime.values import Object, identity, same
from schemashim.schema.kinds import REMARKS, Kinds, type_names
from schemashim.schema.proofs import covers
from schemashim.schema.shape import Schema, Shape, Variant
from schemashim.schema.walk import pointer_to, references, rewritten

_FOR_SCALARS = {
    "format", "pattern", "minLength", "maxLength", "minimum", "maximum", "exclusiveMinimum",
    "exclusiveMaximum", "multipleOf", NO_FRACTION,
}  # fmt: skip
_FOR_KIND = {
    "object": {
        "properties", "required", "additionalProperties", "patternProperties", "propertyNames",
        "minProperties", "maxProperties", "dependentRequired", "dependentSchemas",
        "unevaluatedProperties",
    },
    "array": {
        "items", "prefixItems", "contains", "minContains", "maxContains", "minItems", "maxItems",
        "uniqueItems", "unevaluatedItems",
    },
}  # fmt: skip
_BY_PARTS = {"type", "$ref", "allOf", "properties", "required", "additionalProperties", "items"}
"""Keywords that hold of a whole when they hold of its parts."""
_ABOUT_MEMBERS = {"propertyNames", "minProperties", "maxProperties", "dependentRequired"}
_LENGTHS = {"minItems": int.__ge__, "maxItems": int.__le__}
_SELF_CONTAINED = _ABOUT_MEMBERS | _LENGTHS.keys() | {"uniqueItems", "not", "enum", "const"}
_MAX_PROVED_DEFINITIONS = 12
_MAX_INLINE = 100


def schema_of(shape: Shape) -> Object:
    """A schema for a check: written out where it is short, and else by reference."""
    return any_of([all_of([part(shape.schema, at) for at in option]) for option in shape.options])


def branch_schema(variant: Variant) -> Object:
    return all_of([part(variant.schema, at) for at in variant.applied])


def part(schema: Schema, pointer: str) -> Object:
    bare = without_remarks(schema.node(pointer))
    is_short = len(json.dumps(bare)) <= _MAX_INLINE
    return bare if is_short else {"$ref": f"#{quote(pointer, safe='/~$')}"}


def all_of(parts: list[Object]) -> Object:
    return parts[0] if len(parts) == 1 else {"allOf": parts} if parts else {}


def any_of(parts: list[Object]) -> Object:
    parts = list({identity(one): one for one in parts}.values())
    return parts[0] if len(parts) == 1 else {"anyOf": parts} if parts else {"not": {}}


def without_remarks(schema: Object) -> Object:
    bare: Object = rewritten(
        schema, lambda node: {k: v for k, v in node.items() if k not in REMARKS}
    )
    return bare


def holds_all(target: Shape, source: Shape) -> bool:
    """A proof for the value as a whole. The prover is only asked about small schemas."""
    is_small = (
        max(target.reached.bit_count(), source.reached.bit_count()) <= _MAX_PROVED_DEFINITIONS
    )
    return target.is_anything or (is_small and covers(target.as_schema, source.as_schema))


def holds_scalars(target: Shape, source: Shape, kinds: Kinds) -> bool:
    """Whether the target holds every value of these kinds that the source allows."""
    if not kinds or target.is_anything:
        return True
    narrow = {"type": type_names(kinds), "allOf": [_for_scalars(source)]}
    return not kinds & _FOR_KIND.keys() and _covers(json.dumps([_for_scalars(target), narrow]))


@lru_cache(maxsize=4096)
def _covers(pair: str) -> bool:
    return covers(*json.loads(pair))


def _for_scalars(shape: Shape) -> Object:
    """The shape without the keywords that say nothing of a scalar, and so without recursion."""
    ignored = REMARKS.union(*_FOR_KIND.values(), {"contentSchema"})

    def kept(node: Any) -> Any:
        if not isinstance(node, dict):
            return node
        own = {key: value for key, value in node.items() if key not in ignored}
        own |= {key: kept(own[key]) for key in own.keys() & {"not", "if", "then", "else"}}
        own |= {key: [*map(kept, own[key])] for key in own.keys() & {"allOf", "anyOf", "oneOf"}}
        if "$ref" in own:
            target = kept(shape.schema.node(own.pop("$ref")[1:]))
            return all_of([own, target] if own else [target])
        return own

    return any_of(
        [all_of([kept(shape.schema.node(at)) for at in option]) for option in shape.options]
    )


def excluded_values(target: Shape, source: Shape, kinds: Kinds) -> tuple[str | None, ...] | None:
    """The few texts, or the null, that alone do not fit. None if there may be others."""
    listed = [value for one in source.variants for value in one.constants or ()]
    unlisted = frozenset().union(*(one.kinds for one in source.variants if one.constants is None))
    if "null" in unlisted:
        listed.append(None)
    values = [value for value in listed if not target.accepts(value)]
    are_simple = len(values) <= 8 and all(isinstance(value, str | None) for value in values)
    if are_simple and holds_scalars(target, source, (unlisted & kinds) - {"null"}):
        return tuple(dict.fromkeys(values))
    return None


def is_exclusive(shape: Shape, kind: str) -> bool:
    """Whether a value that fits one branch is sure to fit the union."""
    variants = shape.of_kind(kind)
    visited = (shape.schema.node(at) for variant in variants for at in variant.visited)
    if len(variants) == 1 or not any("oneOf" in node for node in visited):
        return True
    return kind == "object" and _are_disjoint(variants)


def own_conditions(variant: Variant, kind: str) -> list[tuple[str, Any]] | None:
    """The keywords that its parts do not settle. None if the value must be checked as a whole."""
    other = _FOR_KIND["array" if kind == "object" else "object"]
    declared = {key for node in variant.nodes for key in node.get("properties", ())}
    if variant.maybe_applied or (
        kind == "object" and declared.union(variant.required) != variant.properties.keys()
    ):
        return None
    found = []
    for at, node in zip(variant.applied, variant.nodes, strict=True):
        for keyword in node.keys() - _BY_PARTS - _FOR_SCALARS - REMARKS - other:
            is_chosen = any(one.startswith(f"{at}/{keyword}/") for one in variant.visited)
            if keyword in _SELF_CONTAINED:
                found.append((keyword, node[keyword]))
            elif not is_chosen:
                return None
    return sorted(found, key=lambda condition: condition[0])


def unproved(
    conditions: list[tuple[str, Any]], sources: list[Variant], *, edits: bool, edits_members: bool
) -> Object:
    """Those of the conditions that do not follow from the source's own, as a schema."""

    def follows(keyword: str, wanted: Any, source: Variant) -> bool:
        stated = [node[keyword] for node in source.nodes if keyword in node]
        if keyword in _LENGTHS:
            is_kept = keyword == "maxItems" or not edits_members
            return is_kept and any(_LENGTHS[keyword](int(own), int(wanted)) for own in stated)
        is_kept = not (edits_members if keyword in _ABOUT_MEMBERS else edits)
        return (
            is_kept
            and not references({keyword: wanted})
            and any(same(own, wanted) for own in stated)
        )

    left = [
        (keyword, wanted)
        for keyword, wanted in conditions
        if (
            wanted
            or keyword in ("not", "const", "enum", "maxItems", "maxProperties", "propertyNames")
        )
        and not (sources and all(follows(keyword, wanted, source) for source in sources))
    ]
    merged = dict(left)
    return without_remarks(
        merged if len(merged) == len(left) else all_of([{k: v} for k, v in left])
    )


def declaring_condition(variant: Variant, key: str) -> Object:
    """The schema of the objects in which a subschema that describes the key applies."""
    schema = variant.schema

    def options(pointer: str) -> list[list[Object]]:
        node = schema.node(pointer)
        if key in node.get("properties", ()) and pointer in variant.maybe_applied:
            return [[]]
        inner: list[tuple[str, list[Object]]] = [(node["$ref"][1:], [])] if "$ref" in node else []
        for keyword in node.keys() & {"allOf", "anyOf", "oneOf"}:
            branches = [f"{pointer}/{keyword}/{index}" for index in range(len(node[keyword]))]
            inner += [(at, [] if keyword == "allOf" else [part(schema, at)]) for at in branches]
        if "if" in node:
            holds = part(schema, f"{pointer}/if")
            tests: dict[str, Object] = {"if": holds, "then": holds, "else": {"not": holds}}
            inner += [(f"{pointer}/{name}", [test]) for name, test in tests.items() if name in node]
        for name in node.get("dependentSchemas", ()):
            inner.append((pointer_to(pointer, "dependentSchemas", name), [{"required": [name]}]))
        return [
            tests + rest
            for at, tests in sorted(inner, key=lambda one: one[0])
            for rest in options(at)
        ]

    found = {json.dumps(one): all_of(one) for at in variant.applied for one in options(at)}
    return any_of(list(found.values()))


def may_overlap(shape: Shape) -> bool:
    """Whether a valid object can be of several branches."""
    variants = shape.of_kind("object")
    visited = (shape.schema.node(at) for variant in variants for at in variant.visited)
    if len(shape.options) == 1 and not any("anyOf" in node for node in visited):
        return False
    return not _are_disjoint(variants)


def _are_disjoint(objects: list[Variant]) -> bool:
    """Whether no value fits two: their tags differ, or one needs a key that the other forbids."""

    def excludes(one: Variant, other: Variant) -> bool:
        lacks = other.closed and not set(one.required) <= other.properties.keys()
        return lacks or bool(discriminator([one, other]))

    if discriminator(objects):  # This spares a large tagged union the test of each pair.
        return True
    return all(excludes(a, b) or excludes(b, a) for a, b in combinations(objects, 2))
