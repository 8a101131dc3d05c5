"""The members that one branch of a shape declares."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from schemashim.runtime.paths import EACH, Step
from schemashim.runtime.validation import compile_schema
from schemashim.runtime.values import same
from schemashim.schema.kinds import ALL_KINDS, says_something
from schemashim.schema.unions import Subschemas
from schemashim.schema.walk import pointer_to

if TYPE_CHECKING:
    from schemashim.schema.shape import Shape


class Variant(Subschemas):
    """One choice among a shape's unions, and the members that it declares."""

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
        pointers = self.applied + self.maybe_applied
        names = [key for at in pointers for key in self.schema.node(at).get("properties", ())]
        shapes = {key: self._property(key) for key in dict.fromkeys([*names, *self.required])}
        return {key: shape for key, shape in shapes.items() if shape.variants}

    def undeclared(self, key: str) -> Shape | None:
        """What a key that is not declared can hold, or None where it is not allowed."""
        is_allowed = self._has("patternProperties") or not self.closed
        return shape if is_allowed and (shape := self._property(key)).variants else None

    def _property(self, key: str) -> Shape:
        applied = tuple(found for at in self.applied for found in self._governing(at, key))
        optional = [
            (*applied, pointer_to(at, "properties", key))
            for at in self.maybe_applied
            if key in self.schema.node(at).get("properties", ())
        ]
        return (
            self.schema.shape(*optional) if key in self.conditional else self.schema.shape(applied)
        )

    @cached_property
    def conditional(self) -> frozenset[str]:
        """Keys that only optional subschemas describe, so that anything may be there."""
        optional = {
            key for at in self.maybe_applied for key in self.schema.node(at).get("properties", ())
        }
        return frozenset(
            key
            for key in optional
            if not any(
                says_something(self.schema.node(pointer_to(at, "properties", key)))
                for at, node in zip(self.applied, self.nodes, strict=True)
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

    @property
    def _evaluates_all(self) -> bool:
        """Whether some subschema may take every key, and leave `unevaluatedProperties` none."""
        optional = map(self.schema.node, self.maybe_applied)
        return self._has("additionalProperties") or any(
            node.get("additionalProperties", False) is not False for node in optional
        )

    @cached_property
    def required_entries(self) -> frozenset[str]:
        """The keys of a map that only `required` names, and that `*` therefore includes."""
        nodes = map(self.schema.node, self.applied + self.maybe_applied)
        described = {key for node in nodes for key in node.get("properties", ())}
        return frozenset(
            key
            for key in self.required
            if key not in described and any(self._governing(at, key) for at in self.applied)
        )

    @cached_property
    def patterns(self) -> tuple[str, ...]:
        """Those of a map that describes the keys which match them, and lets any others be."""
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

    def _has(self, keyword: str) -> bool:
        return any(keyword in node for node in self.nodes)

    @cached_property
    def content(self) -> Shape | None:
        """What the JSON in a string can hold."""
        nodes = zip(self.applied, self.nodes, strict=True)
        pointers = tuple(f"{at}/contentSchema" for at, node in nodes if "contentSchema" in node)
        return self.schema.shape(pointers) if pointers and "string" in self.kinds else None

    def child(self, step: Step) -> Shape | None:
        if self.content:  # A path goes on into the JSON in a string.
            return self.content.child(step)
        if step is not EACH:
            return self.properties.get(step) if "object" in self.kinds else None
        parts = []
        if "array" in self.kinds and (self.kinds != ALL_KINDS or self._has("items")):
            parts.append(self.items)
        if "object" in self.kinds and self.is_map:
            parts.append(self.entries)
        return self.schema.either(parts) if parts else None
