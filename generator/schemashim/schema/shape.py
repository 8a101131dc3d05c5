"""What values a place in a payload can hold, seen through `$ref`, `allOf` and unions.

Shapes steer rules and name types. They never judge a payload: only the schema does.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from schemashim.core.paths import EACH, Step, Steps
from schemashim.core.validation import compile_schema, resolve
from schemashim.core.values import Object
from schemashim.schema.kinds import DIGITS, FACT, MEANS, Kinds
from schemashim.schema.proofs import essence
from schemashim.schema.resources import Location
from schemashim.schema.unions import expand
from schemashim.schema.variant import Variant
from schemashim.schema.walk import body_of, definitions_used, nodes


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

    def either(self, shapes: Iterable[Shape]) -> Shape:
        return self.shape(*(option for shape in shapes for option in shape.options))

    @cached_property
    def reference_counts(self) -> Counter[str]:
        return Counter(node["$ref"] for node in nodes(self.document) if "$ref" in node)

    @property
    def root(self) -> Shape:
        return self.shape(("",))


@dataclass(frozen=True, eq=False)
class Shape:
    schema: Schema
    options: tuple[tuple[str, ...], ...]
    _children: dict[Step, Shape | None] = field(default_factory=dict, repr=False)

    @cached_property
    def variants(self) -> tuple[Variant, ...]:
        ways = dict.fromkeys(way for option in self.options for way in expand(self.schema, option))
        return tuple(
            Variant(self.schema, way.applied, way.maybe_applied, way.visited, way.maybe_visited)
            for way in ways
        )

    @cached_property
    def kinds(self) -> Kinds:
        return frozenset().union(*(variant.kinds for variant in self.variants))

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
        trail = (self.schema.node(at) for variant in self.variants for at in variant.visited)
        return next((node[keyword] for node in trail if keyword in node), None)

    @cached_property
    def digits(self) -> Object | None:
        """The `digits` policy, if every string here has the same."""
        policies = [
            next(
                (node[DIGITS] for node in map(self.schema.node, one.visited) if DIGITS in node),
                None,
            )
            for one in self.of_kind("string")
        ]
        return policies[0] if policies and policies.count(policies[0]) == len(policies) else None

    def child(self, step: Step) -> Shape | None:
        if step not in self._children:
            self._children[step] = union(filter(None, (one.child(step) for one in self.variants)))
        return self._children[step]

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
    def starts(self) -> tuple[str, ...]:
        """What the pointer of each subschema that the shape reaches starts with."""
        pointers = [pointer for option in self.options for pointer in option]
        pointers += [f"/$defs/{name}" for name in self.as_schema.get("$defs", ())]
        return tuple(f"{pointer}/" for pointer in pointers)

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
    return shapes[0].schema.either(shapes) if shapes else None
