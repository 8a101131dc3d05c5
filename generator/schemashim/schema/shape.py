"""What values a place in a payload can hold, seen through `$ref`, `allOf` and unions.

Shapes steer rules and name types. They never judge a payload: only the schema does.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import or_
from typing import Any

from schemashim.runtime.paths import EACH, Step, Steps
from schemashim.runtime.validation import compile_schema, nodes, resolve
from schemashim.runtime.values import Object
from schemashim.schema.graph import closures, digest, digests
from schemashim.schema.kinds import DIGITS, FACT, MEANS, Kinds
from schemashim.schema.proofs import essence
from schemashim.schema.resources import Location
from schemashim.schema.unions import Subschemas, expand
from schemashim.schema.variant import Variant
from schemashim.schema.walk import body_of, definition_name, definitions_used, references

_MEANING = frozenset({FACT, MEANS, DIGITS, "default"})


class Schema:
    """A flattened document. Its subschemas are named by JSON Pointers."""

    def __init__(
        self, document: Object, origins: dict[str | None, Location], *, is_api: bool = False
    ) -> None:
        self.document = document
        self.origins = origins
        self.is_api = is_api
        """Then the root is no payload: each of its properties is one of the API's types."""
        self.definitions: Object = document.get("$defs", {})
        self.pointers: dict[str, list[str]] = {}
        """What `places.definition_pointers` has found."""
        self.branches: dict[str, list[Subschemas]] = {}
        """What `unions.expand` has found."""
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

    @cached_property
    def api_names(self) -> dict[str, str]:
        """The type of an API that each definition is. One type may have a request form too."""
        roots = self.document.get("properties", {}).items()
        by_origin = {self.origins[definition_name(node)]: name for name, node in reversed(roots)}
        own = {definition_name(node): name for name, node in roots}
        return {
            key: by_origin[at] for key, at in self.origins.items() if key and at in by_origin
        } | own

    @cached_property
    def api_definitions(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for definition, name in self.api_names.items():
            found.setdefault(name, []).append(definition)
        return found

    @cached_property
    def bits(self) -> dict[str, int]:
        """Sets of definitions are integers, since a large schema needs one for each shape."""
        return {name: 1 << index for index, name in enumerate(self.definitions)}

    @cached_property
    def _references(self) -> dict[str, list[str]]:
        return {name: references(body) for name, body in self.definitions.items()}

    @cached_property
    def reached(self) -> dict[str, int]:
        """For each definition, those that it leads to."""
        return closures(self._references, self.bits)

    @cached_property
    def _digests(self) -> dict[str, str]:
        labels = {name: name + essence(body, _MEANING) for name, body in self.definitions.items()}
        return digests(self._references, labels)

    def fingerprint(self, parts: list[Object]) -> str:
        """Text that subschemas share when they hold the same values with the same meaning."""
        texts = (essence(part, _MEANING) for part in parts)
        return digest(*texts, *(self._digests[name] for part in parts for name in references(part)))


@dataclass(frozen=True, eq=False)
class Shape:
    schema: Schema
    options: tuple[tuple[str, ...], ...]
    _children: dict[Step, Shape | None] = field(default_factory=dict, repr=False)

    @cached_property
    def variants(self) -> tuple[Variant, ...]:
        found = (one for option in self.options for one in expand(self.schema, option))
        return tuple(
            Variant(self.schema, one.applied, one.maybe_applied, one.visited, one.maybe_visited)
            for one in dict.fromkeys(found)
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
        visited = (self.schema.node(at) for variant in self.variants for at in variant.visited)
        return next((node[keyword] for node in visited if keyword in node), None)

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

    @cached_property
    def content(self) -> Shape | None:
        """What the JSON in a string can hold."""
        return union(variant.content for variant in self.variants if variant.content)

    def child(self, step: Step) -> Shape | None:
        if step not in self._children:
            self._children[step] = union(filter(None, (one.child(step) for one in self.variants)))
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

    @cached_property
    def _nodes(self) -> list[Object]:
        return [self.schema.node(pointer) for option in self.options for pointer in option]

    @cached_property
    def reached(self) -> int:
        """The definitions that the shape leads to; see `Schema.bits`."""
        names = (name for node in self._nodes for name in references(node))
        return reduce(or_, (self.schema.reached[name] for name in names), 0)

    def reaches(self, pointer: str) -> bool:
        """Whether the subschema lies in the shape, or in a definition that it leads to."""
        if not pointer.startswith("/$defs/"):
            return f"{pointer}/".startswith(self._prefixes)
        return bool(self.reached & self.schema.bits.get(pointer.split("/")[2], 0)) or (
            self._prefixes != ("/",) and f"{pointer}/".startswith(self._prefixes)
        )

    @cached_property
    def _prefixes(self) -> tuple[str, ...]:
        return tuple(f"{at}/" for option in self.options for at in option)

    @cached_property
    def essence(self) -> str:
        """Text that shapes share when they hold the same values with the same meaning."""
        return f"{[*map(len, self.options)]}{self.schema.fingerprint(self._nodes)}"

    @cached_property
    def accepts(self) -> Callable[[Any], bool]:
        return compile_schema(self.as_schema).is_valid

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
        """A default that its own schema rejects says nothing."""
        nodes = (self.schema.node(at) for variant in self.variants for at in variant.visited)
        return any("default" in node for node in nodes) and self.accepts(self.annotation("default"))


def standalone(schema: Schema, options: list[list[Object]]) -> Object:
    parts = [option[0] if len(option) == 1 else {"allOf": option or [{}]} for option in options]
    body: Object = parts[0] if len(parts) == 1 else {"anyOf": parts or [False]}
    used = definitions_used(body, schema.definitions)
    return {**body, "$defs": used} if used else body


def union(shapes: Iterable[Shape]) -> Shape | None:
    shapes = list(shapes)
    return shapes[0].schema.either(shapes) if shapes else None
