"""The plan of one adapter: a graph of nodes, one for each pair of linked shapes.

Nodes refer to each other by index, so that a recursive schema gives a finite plan.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal

from schemashim.compiler.linking.members import Members
from schemashim.contract.converters.base import Conversion
from schemashim.contract.model import Mapping, Param, Sibling, Version
from schemashim.core.paths import Steps
from schemashim.core.routes import shortest_routes
from schemashim.core.values import ABSENT
from schemashim.schema.paths import ROOT, FieldPath, starts_with
from schemashim.schema.shape import Shape

DropReason = Literal["rule", "forbidden", "marker", "copy"]

BOX = "element"
"""The only key of the object that stands in for a value which a rule moves or replaces whole."""


@dataclass(frozen=True)
class Where:
    """One place, in the names of the source and of the target."""

    source: FieldPath = ROOT
    target: FieldPath = ROOT
    boxed: bool = False

    def child(self, source: Steps = (), target: Steps = ()) -> Where:
        skip = int(self.boxed)
        return Where(self.source.child(*source[skip:]), self.target.child(*target[skip:]))


@dataclass(frozen=True)
class Link:
    """Values go from the sources to the targets through a node. Only hooks have several."""

    sources: tuple[Steps, ...]
    targets: tuple[Steps, ...]
    node: int
    always: bool
    """The source is present in every payload."""

    @property
    def moves(self) -> bool:
        return self.sources != self.targets


@dataclass(frozen=True)
class Drop:
    path: Steps
    reason: DropReason


@dataclass(frozen=True)
class Dissolve:
    path: Steps
    leftovers: Literal["keep", "drop", "reject"]
    may_have_leftovers: bool


@dataclass(frozen=True, eq=False)
class Fill:
    path: Steps
    value: Any
    reason: Literal["added", "required", "parent", "entered", "marker"]
    """`parent` makes a required object; `entered` repeats a default for an object just made."""


@dataclass(frozen=True, eq=False)
class Reading:
    """How the value of a `{from: ...}` is found in the source."""

    sibling: Sibling
    conversion: Conversion | None = None
    otherwise: Any = ABSENT


@dataclass(frozen=True, eq=False)
class ObjectPlan:
    source: Members
    target: Members | None
    """None for a branch of a union that the target lacks."""
    where: Where
    links: tuple[Link, ...] = ()
    drops: tuple[Drop, ...] = ()
    dissolves: tuple[Dissolve, ...] = ()
    fills: tuple[Fill, ...] = ()
    added: tuple[Steps, ...] = ()
    """Fields that only the target has."""
    nulls: tuple[tuple[Steps, Steps], ...] = ()
    """Where a null of the source stays a null of the target, though no link joins the two."""
    reserved: tuple[str, ...] = ()
    """Keys that the source may have undeclared, and that the target declares."""
    trims: bool = False
    """Undeclared keys that the target cannot hold are dropped."""
    values: int | None = None
    """The node for the values of a map."""
    unassured: tuple[Steps, ...] = ()
    """Fields that the target requires and that may stay empty."""
    unfillable: tuple[Steps, ...] = ()
    """Those of them that no rule ever fills."""

    def accounts_for_null(self, parent: Steps) -> bool:
        """Whether a null there is kept elsewhere, or is dropped as all its fields are."""
        sources = (path for link in self.links for path in link.sources)
        return parent in dict(self.nulls) or not any(starts_with(one, parent) for one in sources)

    @property
    def edits_keys(self) -> bool:
        edits = (self.drops, self.dissolves, self.fills, self.reserved, self.trims)
        return any(edits) or any(link.moves for link in self.links)

    @property
    def children(self) -> list[int]:
        return [link.node for link in self.links] + ([] if self.values is None else [self.values])


@dataclass(frozen=True, eq=False)
class Node:
    source: Shape
    target: Shape
    where: Where
    identical: bool = False
    crossed: bool = False
    """An outer object takes a field out of this value, or brings one in."""
    leaving: tuple[Steps, ...] = ()
    """The fields that it takes out."""
    parts: tuple[int, ...] = ()
    """The nodes for the branches of a union that a rule of their definition converts whole."""
    conversion: Conversion | None = None
    objects: tuple[ObjectPlan, ...] = ()
    items: int | None = None
    readings: tuple[tuple[Reading, Steps | None], ...] = ()
    """The `{from: ...}` values that are read here, for the nodes below."""

    @property
    def boxed(self) -> bool:
        return any(plan.where.boxed for plan in self.objects)

    @property
    def children(self) -> list[int]:
        inner = [child for plan in self.objects for child in plan.children]
        return [*self.parts, *inner] + ([] if self.items is None else [self.items])


@dataclass(frozen=True, eq=False)
class Plan:
    mapping: Mapping
    up: bool
    nodes: tuple[Node, ...]
    """The root comes first."""

    @property
    def source(self) -> Version:
        return self.mapping.old if self.up else self.mapping.new

    @property
    def target(self) -> Version:
        return self.mapping.new if self.up else self.mapping.old

    @property
    def name(self) -> str:
        return f"{self.source.identifier}_to_{self.target.identifier}"

    @property
    def objects(self) -> list[ObjectPlan]:
        return [plan for node in self.nodes for plan in node.objects]

    @cached_property
    def changing(self) -> frozenset[int]:
        """The nodes whose values do not pass through as they are."""
        found = {
            index
            for index, node in enumerate(self.nodes)
            if node.conversion or any(plan.edits_keys for plan in node.objects)
        }
        while more := {
            index
            for index, node in enumerate(self.nodes)
            if index not in found and not found.isdisjoint(node.children)
        }:
            found |= more
        return frozenset(found)

    def changes(self, inner: ObjectPlan) -> bool:
        return inner.edits_keys or not self.changing.isdisjoint(inner.children)

    @cached_property
    def variables(self) -> list[set[Param | Sibling]]:
        """For each node, the values that it needs from outside."""
        needs: list[set[Param | Sibling]] = [set() for _ in self.nodes]
        read = [{reading.sibling for reading, _ in node.readings} for node in self.nodes]
        while True:
            grown = [
                set(variables_used(node)).union(*(needs[child] for child in node.children)) - given
                for node, given in zip(self.nodes, read, strict=True)
            ]
            if grown == needs:
                return needs
            needs = grown

    @property
    def params(self) -> list[str]:
        return sorted(need.name for need in self.variables[0] if isinstance(need, Param))


def plans_between(plans: list[Plan], source: str, target: str) -> list[Plan] | None:
    """Those of the shortest route, or None where there is no route."""
    by_edge = {(plan.source.name, plan.target.name): plan for plan in plans}
    ways = shortest_routes(by_edge, source).get(target)
    return [by_edge[edge] for edge in pairwise(ways[0])] if ways else None


def variables_used(node: Node) -> Iterator[Param | Sibling]:
    conversions = [node.conversion, *(reading.conversion for reading, _ in node.readings)]
    yield from variables_in([conversion.options for conversion in conversions if conversion])
    yield from variables_in([reading.otherwise for reading, _ in node.readings])
    yield from variables_in([fill.value for plan in node.objects for fill in plan.fills])


def variables_in(value: Any) -> Iterator[Param | Sibling]:
    if isinstance(value, Param | Sibling):
        yield value
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from variables_in(member)
