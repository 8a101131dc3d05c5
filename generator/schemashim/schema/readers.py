"""The schemas of consumers that reject or ignore undeclared keys (`extra_keys`)."""

from typing import Any

from schemashim.runtime.values import Object
from schemashim.schema.shape import Schema, Shape, Variant
from schemashim.schema.walk import body_of, rewritten


def reader_schema(schema: Schema, extra_keys: str | None) -> Object:
    """Return a consumer's schema. It is the same object if `extra_keys` changes nothing."""
    if extra_keys is None:
        return schema.document
    document = declared_only(schema) if extra_keys == "reject" else _tolerant(schema.document)
    return schema.document if document == schema.document else document


def _tolerant(document: Object) -> Object:
    closers = ("additionalProperties", "unevaluatedProperties")

    def opened(node: Object) -> Object:
        return {
            key: value for key, value in node.items() if not (key in closers and value is False)
        }

    def lenient(node: Object) -> Object:
        # Open branches can overlap where closed ones did not.
        return _as_any_of(node) if any(map(_may_be_object, node.get("oneOf", ()))) else node

    result: Object = rewritten(document, opened, spare=("not", "if"))
    return result if result == document else rewritten(result, lenient, spare=("not", "if"))


def overlapping(document: Object) -> Object:
    """The document as most clients read it: a value may fit several branches of a `oneOf`."""
    result: Object = rewritten(document, _as_any_of, spare=("not", "if"))
    return result


def _as_any_of(node: Object) -> Object:
    if "oneOf" not in node:
        return node
    rest = {key: value for key, value in node.items() if key != "oneOf"}
    if "anyOf" not in rest:
        return rest | {"anyOf": node["oneOf"]}
    return rest | {"allOf": [*rest.get("allOf", ()), {"anyOf": node["oneOf"]}]}


def _may_be_object(branch: Any) -> bool:
    return isinstance(branch, dict) and ("$ref" in branch or "properties" in branch)


def declared_only(schema: Schema, *, or_demanded: bool = False) -> Object:
    """The document, with every object that declares properties closed to other keys.

    With `or_demanded`, keys that the schema can demand without declaring them are admitted too.
    """
    closure = _Closure(or_demanded)
    overlay = closure.of(schema.root)
    for name, shape in closure.shared:  # The list grows as definitions refer to others.
        closure.definitions[name] = closure.spelt_out(shape)
    if not closure.closes_something:
        return schema.document
    return {
        "$schema": schema.document["$schema"],
        "allOf": [body_of(schema.document), overlay],
        "$defs": schema.definitions | closure.definitions,
    }


def demanded_keys(variant: Variant) -> set[str]:
    """Return the keys that `required`, `dependentRequired` or a condition may require."""
    holding = [variant.schema.node(at) for at in variant.applied + variant.maybe_applied]
    needs = (keys for node in holding for keys in node.get("dependentRequired", {}).values())
    return set().union(*needs, *(node.get("required", ()) for node in holding))


def sought_keys(variant: Variant) -> set[str]:
    """Return the keys that an array's `contains` requires of some element."""
    probes = (f"{at}/contains" for at in variant.applied if "contains" in variant.schema.node(at))
    shapes = (variant.schema.shape((at,)) for at in probes)
    return {key for shape in shapes for one in shape.variants for key in one.required}


class _Closure:
    """Builds a second schema that rejects undeclared keys.

    It is laid over the first, since the parts of an `allOf` cannot be closed one by one.
    """

    def __init__(self, or_demanded: bool) -> None:
        self._or_demanded = or_demanded
        self.definitions: Object = {}
        self.closes_something = False
        self.shared: list[tuple[str, Shape]] = []
        self._names: dict[tuple[Variant, ...], str] = {}

    def of(self, shape: Shape) -> Object:
        """Return a shape's overlay. That of a `$ref` is a definition, so that recursion ends."""
        pointers = (at for variant in _containers(shape) for at in variant.visited)
        if not any("$ref" in shape.schema.node(pointer) for pointer in pointers):
            return self.spelt_out(shape)
        if shape.variants not in self._names:
            self._names[shape.variants] = f"declared-{len(self._names)}"
            self.shared.append((self._names[shape.variants], shape))
        return {"$ref": f"#/$defs/{self._names[shape.variants]}"}

    def spelt_out(self, shape: Shape) -> Object:
        variants = _containers(shape)
        overlays = [self._variant(variant) for variant in variants]
        if len(overlays) < 2 or not any(overlays):
            return overlays[0] if overlays else {}
        branches = [{"allOf": [*v.nodes, own]} for v, own in zip(variants, overlays, strict=True)]
        return {"anyOf": [*branches, {"type": ["string", "number", "boolean", "null"]}]}

    def _variant(self, variant: Variant) -> Object:
        overlay: Object = {}
        if not variant.applied:
            return overlay
        is_loose = self._or_demanded and sought_keys(variant) - variant.items.children().keys()
        if (
            "array" in variant.kinds
            and not is_loose
            and any(elements := [*map(self.of, variant.elements)])
        ):
            overlay |= {"prefixItems": elements[:-1]} if elements[:-1] else {}
            overlay["items"] = elements[-1]
        if "object" not in variant.kinds or not (variant.properties or variant.is_map):
            return overlay
        properties = {key: self.of(shape) for key, shape in variant.properties.items()}
        others = self.of(variant.entries) if variant.is_map else False
        patterns = {p: others for node in variant.nodes for p in node.get("patternProperties", ())}
        if patterns and not any("additionalProperties" in node for node in variant.nodes):
            overlay["patternProperties"], others = patterns, False
        closes = others is False and not variant.closed
        self.closes_something |= closes
        if closes and self._or_demanded:
            properties = {key: {} for key in sorted(demanded_keys(variant))} | properties
        if closes or others or any(properties.values()):
            overlay |= {"properties": properties, "additionalProperties": others}
        return overlay


def _containers(shape: Shape) -> list[Variant]:
    return [variant for variant in shape.variants if variant.kinds & {"object", "array"}]
