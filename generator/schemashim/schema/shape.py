"""What values a place in a payload can hold, seen through `$ref`, `allOf` and unions.

Shapes steer rules and name types. They never judge a payload: only the schema does.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property, reduce
from operator import or_
from typing import Any

from schemashim.runtime.paths import EACH, Step, Steps
from schemashim.runtime.values import Object
from schemashim.schema.flat_schema import FlatSchema
from schemashim.schema.kinds import ALL_KINDS, DIGITS, Kinds
from schemashim.schema.resources import Location
from schemashim.schema.unions import Branches, Subschemas
from schemashim.schema.walk import (
    definitions_used,
    pointer_to,
)
from schemashim.testing.validators import Validators


class Schema(FlatSchema):
    """A flattened document, with the shapes of its subschemas."""

    def __init__(
        self, document: Object, origins: dict[str | None, Location], *, is_api: bool = False
    ) -> None:
        super().__init__(document, origins, is_api=is_api)
        self.branches = Branches(self, Variant)
        self.validators = Validators(document)
        self.properties: dict[Variant, dict[str, Shape]] = {}
        """Each use of a definition has a variant of its own, and equal ones share their fields."""
        self._shapes: dict[tuple[tuple[str, ...], ...], Shape] = {}

    def shape(self, *options: tuple[str, ...]) -> Shape:
        """Return the shape of the values that fit all the pointers of any one option.

        Shapes are cached, so equal shapes are the same object.
        """
        key = options if len(options) == 1 else tuple(dict.fromkeys(options))
        if key not in self._shapes:
            self._shapes[key] = Shape(self, key)
        return self._shapes[key]

    def forget_shapes(self) -> None:
        """Free them at once. Each refers to the schema, so only a full collection would."""
        self._shapes.clear()
        self.properties.clear()
        self._nodes = {"": self._nodes[""]}
        self._within.clear()
        self.branches = Branches(self, Variant)

    def either(self, shapes: Iterable[Shape]) -> Shape:
        return self.shape(*(option for shape in shapes for option in shape.options))

    @property
    def root(self) -> Shape:
        return self.shape(("",))


class Shape:
    def __init__(self, schema: Schema, options: tuple[tuple[str, ...], ...]) -> None:
        self.schema = schema
        self.options = options

    @cached_property
    def variants(self) -> tuple[Variant, ...]:
        found = [one for option in self.options for one in self.schema.branches.expand(option)]
        return tuple(dict.fromkeys(found) if len(found) > 1 else found)

    @cached_property
    def kinds(self) -> Kinds:
        return reduce(or_, [variant.kinds for variant in self.variants] or [frozenset()])

    @property
    def not_null(self) -> list[Variant]:
        return [variant for variant in self.variants if variant.kinds != {"null"}]

    def of_kind(self, kind: str) -> list[Variant]:
        return [variant for variant in self.variants if kind in variant.kinds]

    @cached_property
    def constants(self) -> list[Any] | None:
        lists = [variant.constants for variant in self.variants]
        return None if None in lists else [value for values in lists for value in values or ()]

    def annotation(self, keyword: str) -> Any:
        """The outermost value of a keyword, or None."""
        for variant in self.variants:
            for node in map(self.schema.node, variant.visited):
                if keyword in node:
                    return node[keyword]
        return None

    @property
    def digits(self) -> Object | None:
        """The `digits` policy, if every string here has the same."""
        if self.annotation(DIGITS) is None:
            return None
        policies = [
            next(
                (node[DIGITS] for node in map(self.schema.node, one.visited) if DIGITS in node),
                None,
            )
            for one in self.of_kind("string")
        ]
        return policies[0] if policies and policies.count(policies[0]) == len(policies) else None

    @cached_property
    def content(self) -> Shape | None:
        """What the JSON in a string can hold."""
        return union(variant.content for variant in self.variants if variant.content)

    @cached_property
    def _children(self) -> dict[Step, Shape | None]:
        return {}

    def child(self, step: Step) -> Shape | None:
        if step not in self._children:
            found = [child for one in self.variants if (child := one.child(step))]
            self._children[step] = found[0] if len(found) == 1 else union(found)
        return self._children[step]

    def at(self, steps: Steps) -> Shape | None:
        shape: Shape | None = self
        for step in steps:
            shape = shape and shape.child(step)
        return shape

    def allowed_at(self, steps: Steps) -> Shape | None:
        """As `at`, but also through keys that an open object or a map does not declare."""
        shape: Shape | None = self
        for step in steps:
            objects = shape.of_kind("object") if shape else []
            shape = (shape and shape.child(step)) or (
                None if step is EACH else union(filter(None, (v.undeclared(step) for v in objects)))
            )
        return shape

    def children(self) -> dict[Step, Shape]:
        keys = (key for variant in self.of_kind("object") for key in variant.properties)
        steps: list[Step] = [*dict.fromkeys(keys), EACH]
        return {step: child for step in steps if (child := self.child(step))}

    def guarantees(self, steps: Steps) -> bool:
        """Whether the path is present in every payload, and in every element on its way."""
        shape: Shape | None = self
        for step in steps:
            if shape is None or not all(
                variant.kinds <= {"array", "object"}
                if step is EACH
                else variant.kinds == {"object"} and step in variant.required
                for variant in shape.variants
            ):
                return False
            shape = shape.child(step)
        return True

    @cached_property
    def as_schema(self) -> Object:
        """A document that accepts just this shape."""
        options = [[self.schema.node(pointer) for pointer in option] for option in self.options]
        return standalone(self.schema, options)

    @property
    def _pointers(self) -> list[str]:
        return [pointer for option in self.options for pointer in option]

    @cached_property
    def reached(self) -> int:
        """The bit mask of the definitions that the shape refers to; see `FlatSchema.bits`."""
        names = (name for at in self._pointers for name in self.schema.references(at))
        return reduce(or_, (self.schema.reached[name] for name in names), 0)

    @cached_property
    def essence(self) -> str:
        """A key that is equal for shapes with the same values and the same meaning."""
        return f"{[*map(len, self.options)]}{self.schema.fingerprint(self._pointers)}"

    @cached_property
    def spelling(self) -> str:
        """A key that is equal for shapes that are written alike, remarks included."""
        return f"{[*map(len, self.options)]}{self.schema.spelling(self._pointers)}"

    def accepts(self, value: Any) -> bool:
        accepts, node = self.schema.validators.accepts, self.schema.node
        return any(all(accepts(node(at), value) for at in option) for option in self.options)

    @cached_property
    def is_anything(self) -> bool:
        nodes = (self.schema.node(at) for variant in self.variants for at in variant.visited)
        return any(not variant.applied for variant in self.variants) and not any(
            "oneOf" in node for node in nodes
        )

    @property
    def is_recursive(self) -> bool:
        """Whether a value can hold another of its own definition."""
        names = (at.removeprefix("/$defs/") for one in self.variants for at in one.definitions)
        inner = reduce(or_, (child.reached for child in self.children().values()), 0)
        return any(inner & self.schema.bits[name] for name in names)

    @property
    def states_default(self) -> bool:
        """Whether the shape has a `default` that its own schema accepts."""
        nodes = (self.schema.node(at) for variant in self.variants for at in variant.visited)
        return any("default" in node for node in nodes) and self.accepts(self.annotation("default"))


class Variant(Subschemas):
    """One branch of a shape, with the shapes of its members."""

    schema: Schema

    @cached_property
    def properties(self) -> dict[str, Shape]:
        known = self.schema.properties
        if self not in known:
            known[self] = self._properties()
        return known[self]

    def _properties(self) -> dict[str, Shape]:
        pointers = self.applied + self.maybe_applied
        names = [key for at in pointers for key in self.schema.node(at).get("properties", ())]
        shapes = {key: self._property(key) for key in dict.fromkeys([*names, *self.required])}
        return {key: shape for key, shape in shapes.items() if shape.variants}

    def undeclared(self, key: str) -> Shape | None:
        """What a key that is not declared can hold, or None where it is not allowed."""
        is_allowed = self._has("patternProperties") or not self.closed
        return shape if is_allowed and (shape := self._property(key)).variants else None

    def _property(self, key: str) -> Shape:
        applied = tuple([found for at in self.applied for found in self._governing(at, key)])
        if key not in self.conditional:
            return self.schema.shape(applied)
        optional = [
            (*applied, pointer_to(at, "properties", key))
            for at in self.maybe_applied
            if key in self.schema.node(at).get("properties", ())
        ]
        return self.schema.shape(*optional)

    @cached_property
    def values(self) -> Shape:
        """What undeclared keys can hold. It has no variants where the object is closed."""
        others = tuple(
            f"{at}/{keyword}"
            for at, node in zip(self.applied, self.nodes, strict=True)
            for keyword in ("additionalProperties", "unevaluatedProperties")
            if keyword in node and not (keyword == "unevaluatedProperties" and self._evaluates_all)
        )
        patterns = [
            (pointer_to(at, "patternProperties", pattern),)
            for at in self.applied + self.maybe_applied
            for pattern in self.schema.node(at).get("patternProperties", ())
        ]
        return self.schema.shape(*patterns, others)

    @cached_property
    def patterns(self) -> tuple[str, ...]:
        """The `patternProperties` of a map that puts no constraint on its other keys."""
        if all(variant.applied for variant in self.values.variants):
            return ()
        nodes = map(self.schema.node, self.applied + self.maybe_applied)
        return tuple(pattern for node in nodes for pattern in node.get("patternProperties", ()))

    @cached_property
    def entries(self) -> Shape:
        """What `*` stands for in a map."""
        return self.schema.shape(*self.values.options[:-1]) if self.patterns else self.values

    @cached_property
    def elements(self) -> list[Shape]:
        """What each position of a tuple can hold, and then what all further elements can."""
        longest = max((len(node.get("prefixItems", ())) for node in self.nodes), default=0)
        return [self.schema.shape(tuple(self._element(index))) for index in range(longest + 1)]

    @cached_property
    def items(self) -> Shape:
        """What any element can hold; the positions of a tuple are merged."""
        limits = [int(node["maxItems"]) for node in self.nodes if "maxItems" in node]
        return self.schema.either(self.elements[: min(limits, default=None)])

    def _element(self, index: int) -> Iterator[str]:
        for pointer, node in zip(self.applied, self.nodes, strict=True):
            if index < len(node.get("prefixItems", ())):
                yield f"{pointer}/prefixItems/{index}"
            elif "items" in node:
                yield f"{pointer}/items"

    @property
    def closed(self) -> bool:
        return not self.values.variants

    @property
    def is_map(self) -> bool:
        """Whether the schema describes the values of undeclared keys."""
        return any(variant.applied for variant in self.values.variants)

    @cached_property
    def content(self) -> Shape | None:
        """What the JSON in a string can hold."""
        nodes = zip(self.applied, self.nodes, strict=True)
        pointers = tuple(f"{at}/contentSchema" for at, node in nodes if "contentSchema" in node)
        return self.schema.shape(pointers) if pointers and "string" in self.kinds else None

    def child(self, step: Step) -> Shape | None:
        if self.content:  # A path continues into JSON inside a string.
            return self.content.child(step)
        if step is not EACH:
            return self.properties.get(step) if "object" in self.kinds else None
        parts = []
        if "array" in self.kinds and (self.kinds != ALL_KINDS or self._has("items")):
            parts.append(self.items)
        if "object" in self.kinds and self.is_map:
            parts.append(self.entries)
        return self.schema.either(parts) if parts else None


def standalone(schema: Schema, options: list[list[Object]]) -> Object:
    parts = [option[0] if len(option) == 1 else {"allOf": option or [{}]} for option in options]
    body: Object = parts[0] if len(parts) == 1 else {"anyOf": parts or [False]}
    used = definitions_used(body, schema.definitions)
    return {**body, "$defs": used} if used else body


def union(shapes: Iterable[Shape]) -> Shape | None:
    shapes = list(shapes)
    return shapes[0].schema.either(shapes) if shapes else None
