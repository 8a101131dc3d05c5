"""Expands `$ref`, `allOf` and unions into the branches that a value can take."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any, Generic, Self, TypeVar

from schemashim.runtime.validation import compile_schema
from schemashim.runtime.values import same
from schemashim.schema.flat_schema import FlatSchema
from schemashim.schema.kinds import kinds_allowed, says_something
from schemashim.schema.walk import pointer_to
from schemashim.source.limits import MAX_UNION_VARIANTS

_COMPOSING = {"$ref", "allOf", "anyOf", "oneOf"}
_COMBINING = _COMPOSING | {"if", "dependentSchemas"}
_DESCRIBING = {"type", "enum", "const", "items", "prefixItems", "additionalProperties"}

Pointers = tuple[str, ...]


class Subschemas:
    """Subschemas that apply to one value together. Those that apply alike are equal."""

    def __init__(
        self,
        schema: FlatSchema,
        applied: Pointers = (),
        maybe_applied: Pointers = (),
        visited: Pointers = (),
        maybe_visited: Pointers = (),
    ) -> None:
        self.schema = schema
        self.applied = applied
        """The pointers of the subschemas that always apply."""
        self.maybe_applied = maybe_applied
        """Subschemas that may apply, such as `then`. Their properties count as optional fields."""
        self.visited = visited
        """Every subschema on the way here, including references and wrappers."""
        self.maybe_visited = maybe_visited
        self.nodes = tuple(map(schema.node, applied))
        self.kinds = kinds_allowed(*self.nodes)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Subschemas)
            and self.schema is other.schema
            and self.applied == other.applied
            and self.maybe_applied == other.maybe_applied
        )

    def __hash__(self) -> int:
        return hash((self.applied, self.maybe_applied))

    def joined(self, other: Self) -> Self:
        if not (self.applied or self.maybe_applied or self.visited or self.maybe_visited):
            return other
        return type(self)(
            self.schema,
            _both(self.applied, other.applied),
            _both(self.maybe_applied, other.maybe_applied),
            _both(self.visited, other.visited),
            _both(self.maybe_visited, other.maybe_visited),
        )

    @property
    def definitions(self) -> list[str]:
        """The pointers in `visited` that are whole definitions, outermost first."""
        return [at for at in self.visited if at.count("/") == 2 and at.startswith("/$defs/")]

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
    def is_impossible(self) -> bool:
        """Whether this must be an object with a key that can hold nothing, such as two tags."""
        members = map(self._member, self.required if self.kinds == {"object"} else ())
        return any(not member.kinds or member.constants == [] for member in members)

    def _member(self, key: str) -> Subschemas:
        """What always applies to a key. Its unions stay unexpanded, as they may lead back here."""
        pointers = (found for at in self.applied for found in self._governing(at, key))
        return Subschemas(self.schema, tuple(_unconditional(self.schema, pointers)))

    @cached_property
    def conditional(self) -> frozenset[str]:
        """The keys that only `maybe_applied` subschemas describe. They may hold anything."""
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

    @property
    def _evaluates_all(self) -> bool:
        """Whether a subschema may evaluate every key, so that `unevaluatedProperties` sees none."""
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

    def _has(self, keyword: str) -> bool:
        return any(keyword in node for node in self.nodes)


Branch = TypeVar("Branch", bound=Subschemas)


class Branches(Generic[Branch]):
    """Expands the subschemas of one document, and remembers the result for each."""

    def __init__(self, schema: FlatSchema, make: type[Branch]) -> None:
        self._schema = schema
        self._make = make
        self._anything = make(schema)
        self._found: dict[str, list[Branch]] = {}

    def expand(self, pointers: Iterable[str]) -> list[Branch]:
        variants = [self._anything]
        for pointer in pointers:
            variants = _product(variants, self._branches(pointer))
        return [self._with_evaluating_conditions(variant) for variant in variants]

    def _with_evaluating_conditions(self, branch: Branch) -> Branch:
        """Under `unevaluatedProperties`, the keys that an `if` names are admitted too."""
        if not any("unevaluatedProperties" in node for node in branch.nodes):
            return branch
        conditions = [
            f"{at}/if"
            for at in branch.applied + branch.maybe_applied
            if "if" in branch.schema.node(at)
        ]
        found = [variant for at in conditions for variant in self._branches(at)]
        return branch.joined(_as_optional(found)) if found else branch

    def _branches(self, pointer: str) -> list[Branch]:
        if pointer not in self._found:
            self._found[pointer] = self._expanded(pointer)
        return self._found[pointer]

    def _expanded(self, pointer: str) -> list[Branch]:
        node, here = self._schema.node(pointer), (pointer,)
        own = self._make(self._schema, here, visited=here)
        is_wrapper = not says_something(node, apart_from=_COMPOSING)
        variants = [self._make(self._schema, visited=here) if is_wrapper else own]
        if _COMBINING.isdisjoint(node):
            return variants if own.kinds else []
        if "$ref" in node:
            variants = _product(variants, self._branches(node["$ref"][1:]))
        for index in range(len(node.get("allOf", ()))):
            variants = _product(variants, self._branches(f"{pointer}/allOf/{index}"))
        for keyword in ("oneOf", "anyOf"):
            if keyword in node:
                pointers = [f"{pointer}/{keyword}/{index}" for index in range(len(node[keyword]))]
                branches = [variant for at in pointers for variant in self._branches(at)]
                # Only objects can fit several branches, and have the fields of them all.
                is_exclusive = keyword == "oneOf" or "object" not in own.kinds
                if not branches or _are_alternatives(branches, exclusive=is_exclusive):
                    variants = _product(variants, branches)
                else:
                    variants = _product(variants, [own.joined(_as_optional(branches))])
        conditional = [
            f"{pointer}/{key}" for key in ("then", "else") if key in node and "if" in node
        ]
        conditional += [
            pointer_to(pointer, "dependentSchemas", k) for k in node.get("dependentSchemas", ())
        ]
        if maybe := [variant for at in conditional for variant in self._branches(at)]:
            variants = _product(variants, [_as_optional(maybe)])
        return [variant for variant in variants if variant.kinds]


def _both(own: Pointers, more: Pointers) -> Pointers:
    return tuple(dict.fromkeys(own + more)) if own or more else ()


def _product(left: list[Branch], right: list[Branch]) -> list[Branch]:
    pairs = (both for one in left for other in right if (both := one.joined(other)).kinds)
    if len(left) == len(right) == 1:  # There is no union to narrow.
        return list(pairs)
    possible = (both for both in pairs if not both.is_impossible)
    limit = max(MAX_UNION_VARIANTS, len(left), len(right))
    found = list(islice(possible, limit + 1))
    return found if len(found) <= limit else _product(left, [_as_optional(right)])


def _unconditional(schema: FlatSchema, pointers: Iterable[str]) -> Iterator[str]:
    """The subschemas, and those that they lead to through `$ref` and `allOf`."""
    found = list(pointers)
    for pointer in found:  # The list grows.
        yield pointer
        node = schema.node(pointer)
        inner = [f"{pointer}/allOf/{index}" for index in range(len(node.get("allOf", ())))]
        if "$ref" in node:
            inner.append(node["$ref"][1:])
        found.extend(at for at in inner if at not in found)


def _as_optional(variants: list[Branch]) -> Branch:
    pointers = (at for variant in variants for at in variant.applied + variant.maybe_applied)
    visited = tuple(at for variant in variants for at in variant.visited + variant.maybe_visited)
    return type(variants[0])(
        variants[0].schema, maybe_applied=tuple(dict.fromkeys(pointers)), maybe_visited=visited
    )


def _are_alternatives(branches: list[Branch], *, exclusive: bool) -> bool:
    """Whether a union's branches are different kinds of value, and not just conditions on one."""
    keywords = {keyword for branch in branches for node in branch.nodes for keyword in node}
    if keywords.isdisjoint(_DESCRIBING | {"properties"}):
        return False
    objects = [branch for branch in branches if "object" in branch.kinds]
    is_named = any(branch.definitions for branch in objects)
    return (
        exclusive or is_named or len(objects) < 2 or _all_closed(objects) or _may_be_tagged(objects)
    )


def _all_closed(objects: list[Branch]) -> bool:
    return all(any(n.get("additionalProperties") is False for n in v.nodes) for v in objects)


def _may_be_tagged(objects: list[Branch]) -> bool:
    def tags(variant: Subschemas) -> set[str]:
        return {
            key
            for node in variant.nodes
            for key, member in node.get("properties", {}).items()
            if isinstance(member, dict) and ("const" in member or "enum" in member)
        }

    return bool(set.intersection(*map(tags, objects)))
