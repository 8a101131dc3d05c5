"""The schemas of consumers that treat undeclared keys otherwise than their version does."""

from typing import Any

from schemashim.runtime.values import Object
from schemashim.schema.shape import Schema, Shape, Variant
from schemashim.schema.walk import body_of, rewritten


def reader_schema(schema: Schema, extra_keys: str | None) -> Object:
    """The document itself where `extra_keys` makes no difference."""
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
        if "oneOf" not in node or not any(map(_may_be_object, node["oneOf"])):
            return node
        rest = {key: value for key, value in node.items() if key != "oneOf"}
        if "anyOf" not in rest:
            return rest | {"anyOf": node["oneOf"]}
        return rest | {"allOf": [*rest.get("allOf", ()), {"anyOf": node["oneOf"]}]}

    result: Object = rewritten(document, opened, spare=("not", "if"))
    return result if result == document else rewritten(result, lenient, spare=("not", "if"))


def _may_be_object(branch: Any) -> bool:
    return isinstance(branch, dict) and ("$ref" in branch or "properties" in branch)


def declared_only(schema: Schema) -> Object:
    """The document, with every object that declares properties closed to other keys."""
    closure = _Closure()
    overlay = closure.of(schema.root)
    if not closure.closes_something:
        return schema.document
    return {
        "$schema": schema.document["$schema"],
        "allOf": [body_of(schema.document), overlay],
        "$defs": schema.definitions | closure.definitions,
    }


class _Closure:
    """A second schema laid over the first, since `allOf` parts cannot be closed one by one."""

    def __init__(self) -> None:
        self.definitions: Object = {}
        self.closes_something = False
        self._open: dict[Shape, str | None] = {}
        self._done: dict[Shape, Any] = {}

    def of(self, shape: Shape) -> Any:
        if shape in self._done:
            return self._done[shape]
        if shape in self._open:
            return self._reference(shape)
        self._open[shape] = None
        variants = [v for v in shape.variants if v.kinds & {"object", "array"}]
        overlays = [self._variant(variant) for variant in variants]
        overlay: Any = overlays[0] if len(overlays) == 1 else {}
        if len(overlays) > 1 and any(overlays):
            scalar = {"type": ["string", "number", "boolean", "null"]}
            branches = [
                {"allOf": [*v.nodes, own]} for v, own in zip(variants, overlays, strict=True)
            ]
            overlay = {"anyOf": [*branches, scalar]}
        # A shared definition is written once, or the overlay could grow exponentially.
        if self._open[shape] or (
            overlay
            and any("$ref" in shape.schema.node(at) for option in shape.options for at in option)
        ):
            reference = self._reference(shape)
            self.definitions[str(self._open[shape])], overlay = overlay, reference
        self._done[shape] = overlay
        return overlay

    def _reference(self, shape: Shape) -> Object:
        if self._open[shape] is None:
            self._open[shape] = f"declared-{list(self._open).index(shape)}"
        return {"$ref": f"#/$defs/{self._open[shape]}"}

    def _variant(self, variant: Variant) -> Object:
        overlay: Object = {}
        if not variant.firm:
            return overlay
        if "array" in variant.kinds and (items := self.of(variant.items)):
            overlay["items"] = items
        if "object" not in variant.kinds or not (variant.properties or variant.is_map):
            return overlay
        properties = {key: self.of(shape) for key, shape in variant.properties.items()}
        others = self.of(variant.values) if variant.is_map else False
        patterns = {p: others for node in variant.nodes for p in node.get("patternProperties", ())}
        if patterns and not any("additionalProperties" in node for node in variant.nodes):
            overlay["patternProperties"], others = patterns, False
        closes = others is False and not variant.closed
        self.closes_something |= closes
        if closes or others or any(properties.values()):
            overlay |= {"properties": properties, "additionalProperties": others}
        return overlay
