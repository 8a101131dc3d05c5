"""What values a place in a payload can hold, seen through `$ref`, `allOf` and unions.

Shapes steer rules and name types. They never judge a payload: only the schema does.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from schemashim.runtime.paths import EACH, Step, Steps
from schemashim.runtime.validation import compile_schema, resolve
from schemashim.runtime.values import Object, same
from schemashim.schema.kinds import ALL_KINDS, FACT, MEANS, Kinds, says_something
from schemashim.schema.proofs import essence
from schemashim.schema.resources import Location
from schemashim.schema.unions import Way, expand
from schemashim.schema.walk import body_of, definitions_used, nodes, pointer_to


class Schema:
    """A flattened document. Its subschemas are named by JSON Pointers."""

    def __init__(self, document: Object, origins: dict[str | None, Location]) -> None:
        self.document = document
        self.origins = origins
        self.definitions: Object = document.get("$defs", {})
        self._nodes: dict[str, Any] = {"": body_of(document)}
        self._shapes: dict[tuple[tuple[str, ...], ...], Shape] = {}

    def node(self, pointer: str) -> Object:
        if pointer not in self._nodes:
            found = resolve(self.document, pointer)
            self._nodes[pointer] = (
                {} if found is True else {"enum": []} if found is False else found
            )
        node: Object = self._nodes[pointer]
        return node

    def shape(self, *options: tuple[str, ...]) -> Shape:
        """Values that fit all the pointers of any one option. Equal shapes are one object."""
        key = tuple(dict.fromkeys(options))
        if key not in self._shapes:
            self._shapes[key] = Shape(self, key)
        return self._shapes[key]

    @cached_property
    def reference_counts(self) -> Counter[str]:
        return Counter(node["$ref"] for node in nodes(self.document) if "$ref" in node)

    @property
    def root(self) -> Shape:
        return self.shape(("",))


class Variant(Way):
    """One way through a shape's unions, and the members that it declares."""

    @cached_property
    def constants(self) -> list[Any] | None:
        """The values that `const` and `enum` leave, or None where there are neither."""
        lists = [node["enum"] for node in self.nodes if "enum" in node]
        lists += [[node["const"]] for node in self.nodes if "const" in node]
        if not lists:
            return None
        return [v for v in lists[0] if all(any(same(v, w) for w in other) for other in lists[1:])]

    @cached_property
    def required(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(key for node in self.nodes for key in node.get("required", ())))

    @cached_property
    def properties(self) -> dict[str, Shape]:
        pointers = self.firm + self.loose
        names = [key for at in pointers for key in self.schema.node(at).get("properties", ())]
        shapes = {key: self._property(key) for key in dict.fromkeys([*names, *self.required])}
        return {key: shape for key, shape in shapes.items() if shape.variants}

    def _property(self, key: str) -> Shape:
        firm = tuple(found for at in self.firm for found in self._governing(at, key))
        loose = [
            (*firm, pointer_to(at, "properties", key))
            for at in self.loose
            if key in self.schema.node(at).get("properties", ())
        ]
        return self.schema.shape(*loose) if key in self.conditional else self.schema.shape(firm)

    @cached_property
    def conditional(self) -> frozenset[str]:
        """Keys that only loose subschemas describe, so that anything may be there."""
        loose = {key for at in self.loose for key in self.schema.node(at).get("properties", ())}
        return frozenset(
            key
            for key in loose
            if not any(
                says_something(self.schema.node(pointer_to(at, "properties", key)))
                for at, node in zip(self.firm, self.nodes, strict=True)
                if key in node.get("properties", ())
            )
        )

    def _governing(self, pointer: str, key: str) -> list[str]:
        node = self.schema.node(pointer)
        found = (
            [pointer_to(pointer, "properties", key)] if key in node.get("properties", ()) else []
        )
        for pattern in node.get("patternProperties", ()):
            if compile_schema({"pattern": pattern}).is_valid(key):
                found.append(pointer_to(pointer, "patternProperties", pattern))
        if not found and "additionalProperties" in node:
            found.append(f"{pointer}/additionalProperties")
        return found

    @cached_property
    def values(self) -> Shape:
        """What undeclared keys can hold. It has no variants where the object is closed."""
        others = tuple(
            f"{at}/{keyword}"
            for at, node in zip(self.firm, self.nodes, strict=True)
            for keyword in ("additionalProperties", "unevaluatedProperties")
            if keyword in node
            and not (keyword == "unevaluatedProperties" and self._has("additionalProperties"))
        )
        patterns = [
            (pointer_to(at, "patternProperties", pattern),)
            for at in self.firm + self.loose
            for pattern in self.schema.node(at).get("patternProperties", ())
        ]
        return self.schema.shape(*patterns, others)

    @cached_property
    def patterns(self) -> tuple[str, ...]:
        """Those of a map that describes the keys which match them, and lets any others be."""
        if all(variant.firm for variant in self.values.variants):
            return ()
        nodes = map(self.schema.node, self.firm + self.loose)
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
        return union(self.elements[: min(limits, default=None)]) or self.schema.shape()

    def _element(self, index: int) -> Iterator[str]:
        for pointer, node in zip(self.firm, self.nodes, strict=True):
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
        return any(variant.firm for variant in self.values.variants)

    def _has(self, keyword: str) -> bool:
        return any(keyword in node for node in self.nodes)

    def child(self, step: Step) -> Shape | None:
        if step is not EACH:
            return self.properties.get(step) if "object" in self.kinds else None
        parts = []
        if "array" in self.kinds and (self.kinds != ALL_KINDS or self._has("items")):
            parts.append(self.items)
        if "object" in self.kinds and self.is_map:
            parts.append(self.entries)
        return union(parts)


@dataclass(frozen=True, eq=False)
class Shape:
    schema: Schema
    options: tuple[tuple[str, ...], ...]

    @cached_property
    def variants(self) -> tuple[Variant, ...]:
        ways = dict.fromkeys(way for option in self.options for way in expand(self.schema, option))
        return tuple(Variant(self.schema, way.firm, way.loose, way.trail) for way in ways)

    @cached_property
    def kinds(self) -> Kinds:
        return frozenset().union(*(variant.kinds for variant in self.variants))

    def of_kind(self, kind: str) -> list[Variant]:
        return [variant for variant in self.variants if kind in variant.kinds]

    @cached_property
    def constants(self) -> list[Any] | None:
        lists = [variant.constants for variant in self.variants]
        return None if None in lists else [value for values in lists for value in values or ()]

    def annotation(self, keyword: str) -> Any:
        """The outermost value of a keyword, or None."""
        trail = (self.schema.node(at) for variant in self.variants for at in variant.trail)
        return next((node[keyword] for node in trail if keyword in node), None)

    def child(self, step: Step) -> Shape | None:
        return union(filter(None, (variant.child(step) for variant in self.variants)))

    def at(self, steps: Steps) -> Shape | None:
        shape: Shape | None = self
        for step in steps:
            shape = shape and shape.child(step)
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

    @cached_property
    def essence(self) -> str:
        """Text that shapes share when they hold the same values with the same meaning."""
        return essence(self.as_schema, keep=frozenset({FACT, MEANS}))

    def accepts(self, value: Any) -> bool:
        return compile_schema(self.as_schema).is_valid(value)


def standalone(schema: Schema, options: list[list[Object]]) -> Object:
    parts = [option[0] if len(option) == 1 else {"allOf": option or [{}]} for option in options]
    body: Object = parts[0] if len(parts) == 1 else {"anyOf": parts or [False]}
    used = definitions_used(body, schema.definitions)
    return {**body, "$defs": used} if used else body


def union(shapes: Iterable[Shape]) -> Shape | None:
    shapes = list(shapes)
    if not shapes:
        return None
    return shapes[0].schema.shape(*(option for shape in shapes for option in shape.options))
