"""The plan of one adapter: a graph of nodes, one for each pair of linked shapes.

Nodes refer to each other by index, so that a recursive schema gives a finite plan.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from schemashim.compiler.linking.branches import text_discriminator
from schemashim.compiler.linking.members import Members
from schemashim.contract.converters.base import Conversion
from schemashim.contract.model import BranchRule, Mapping, Rule, Unfit, Version
from schemashim.contract.variables import Sibling
from schemashim.runtime.http.api.table import MessageKey
from schemashim.runtime.media_types import Codec
from schemashim.runtime.paths import Steps
from schemashim.runtime.values import ABSENT
from schemashim.schema.paths import ROOT, FieldPath, starts_with
from schemashim.schema.shape import Shape, Variant

DropReason = Literal["rule", "forbidden", "branch", "marker", "copy"]
FillReason = Literal["added", "required", "parent", "entered", "marker", "optional marker"]


@dataclass(frozen=True)
class Where:
    """One place, in the names of the source and of the target."""

    source: FieldPath = ROOT
    target: FieldPath = ROOT
    boxed: bool = False
    holder: Literal["source", "target"] | None = None
    """The side on which the object is only there to hold the list that `flatten` gives or takes."""

    def child(self, source: Steps = (), target: Steps = ()) -> Where:
        ours = source[1:] if self.boxed or self.holder == "source" else source
        theirs = target[1:] if self.boxed or self.holder == "target" else target
        return Where(self.source.child(*ours), self.target.child(*theirs))


@dataclass(frozen=True)
class Link:
    """Values go from the sources to the targets through a node. Only hooks have several."""

    sources: tuple[Steps, ...]
    targets: tuple[Steps, ...]
    node: int
    always: bool
    """The source is present in every payload."""
    rule: Rule | None = None
    stays: int = 0
    """How many parents of the source stay, from the outermost, even if the move empties them."""

    @property
    def moves(self) -> bool:
        return self.sources != self.targets


@dataclass(frozen=True)
class Drop:
    path: Steps
    reason: DropReason
    rule: Rule


@dataclass(frozen=True)
class Dissolve:
    path: Steps
    leftovers: Literal["keep", "drop", "reject"]
    may_have_leftovers: bool


@dataclass(frozen=True, eq=False)
class Fill:
    path: Steps
    value: Any
    reason: FillReason
    """`parent` makes a required object; `entered` repeats a default for an object just made."""
    rule: Rule | None = None

    @property
    def is_marker(self) -> bool:
        return self.reason in ("marker", "optional marker")


class Slot(NamedTuple):
    """A node, as the value of a field or an element."""

    node: int
    is_optional: bool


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
    new_keys: tuple[str, ...] = ()
    """Keys that only the target declares, apart from those that an enclosing object writes."""
    trims: bool = False
    """Undeclared keys that the target cannot hold are dropped."""
    values: int | None = None
    """The node for the values of a map."""
    unassured: tuple[Steps, ...] = ()
    """Fields that the target requires and that may stay empty."""
    unfillable: tuple[Steps, ...] = ()
    """Those of them that no rule ever fills."""
    rules: dict[Steps, Rule] = field(default_factory=dict)
    """The rule of each of the target's fields that has one."""
    when: dict[Sibling, Any] = field(default_factory=dict)
    """The plan is for objects whose fields have these values. The first plan that fits wins."""
    has_rivals: bool = False
    """A value of the source may be valid under another branch of the target than this one."""
    name: str = ""
    """That of a branch which the target lacks."""
    rule: BranchRule | None = None
    """The rule that says so."""
    results: tuple[Variant, ...] = ()
    """The target's branches into which that rule's hook splits a payload."""

    def may_leave_out(self, link: Link) -> bool:
        """Whether the target can do without the link's value."""
        has_default = link.rule is not None and link.rule.default is not ABSENT
        return has_default or not (self.target and self.target.requires(link.targets[0]))

    def accounts_for_null(self, parent: Steps) -> bool:
        """Whether a null there is kept elsewhere, or is dropped as all its fields are."""
        sources = (path for link in self.links for path in link.sources)
        return parent in dict(self.nulls) or not any(starts_with(one, parent) for one in sources)

    @property
    def borrowed(self) -> frozenset[Steps]:
        """The fields that one version declares here, and the other only in its other branches."""
        if self.target is None:
            return frozenset()
        sides = (self.source, self.target), (self.target, self.source)
        return frozenset(path for one, other in sides for path in one.common if not other.at(path))

    @property
    def insisted(self) -> dict[Steps, Rule]:
        """The fields that may stay empty, and whose rules say `missing: reject`."""
        rules = ((path, self.rules.get(path)) for path in self.unassured)
        return {path: rule for path, rule in rules if rule and rule.reject_missing}

    @property
    def reserved(self) -> tuple[str, ...]:
        """The new keys that a valid source may have undeclared."""
        return self.new_keys if self.source.values else ()

    @property
    def edits_keys(self) -> bool:
        edits = (self.drops, self.dissolves, self.fills, self.reserved, self.trims, self.rule)
        return any(edits) or any(
            link.moves or (link.rule and link.rule.defaults == "write") for link in self.links
        )

    @property
    def children(self) -> list[int]:
        return [link.node for link in self.links] + ([] if self.values is None else [self.values])


@dataclass(frozen=True, eq=False)
class Node:
    source: Shape
    target: Shape
    where: Where
    rule: Rule | None = None
    unfit: Unfit | None = None
    identical: bool = False
    opaque: bool = False
    """The value passes whole, if it fits, since one version says nothing of its fields."""
    refused: bool = False
    """The rules do not cover this direction, in which an API does not use the type."""
    entered: bool = False
    """An enclosing object moves a field into this value."""
    leaving: tuple[Steps, ...] = ()
    """The fields that an enclosing object takes out."""
    parts: tuple[int, ...] = ()
    """The nodes for the branches of a union that a rule of their definition converts whole."""
    conversion: Conversion | None = None
    objects: tuple[ObjectPlan, ...] = ()
    items: int | None = None
    content: int | None = None
    """The node for the JSON in a string."""
    readings: tuple[tuple[Reading, Steps | None], ...] = ()
    """The `{from: ...}` values that are read here, for the nodes below."""
    after: tuple[Rule, ...] = ()
    """The rules whose hooks finish the object, in the order in which they run."""

    @property
    def boxed(self) -> bool:
        return any(plan.where.boxed for plan in self.objects)

    @property
    def has_rivals(self) -> bool:
        return any(plan.target and (plan.has_rivals or plan.borrowed) for plan in self.objects)

    @cached_property
    def tag(self) -> str | None:
        """The key whose text tells the source's branches apart."""
        return text_discriminator([*dict.fromkeys(one.source.variants[0] for one in self.objects)])

    @cached_property
    def children(self) -> list[int]:
        inner = [child for plan in self.objects for child in plan.children]
        members = (index for index in (self.items, self.content) if index is not None)
        return [*self.parts, *inner, *members]


@dataclass(frozen=True)
class Root:
    """A type that can be adapted by itself: the payload, or a message or component of an API."""

    source: str
    target: str
    node: int
    is_needed: bool = True
    """The rules must be complete for it."""


@dataclass(frozen=True)
class Traffic:
    """A message of an API with one of its bodies, as the middleware adapts it."""

    source: MessageKey
    target: MessageKey
    node: int
    codec: Codec | None = None


@dataclass(frozen=True, eq=False)
class Plan:
    mapping: Mapping
    up: bool
    nodes: tuple[Node, ...]
    roots: tuple[Root, ...]
    needed: int
    """The nodes before this index are those of the needed roots."""
    unread: dict[Sibling, Any]
    """The `{from: ...}` values that no field of the source holds."""
    unfit: Literal["reject", "omit"] | None = None
    """The mapping's policy, if it holds in this direction."""
    traffic: tuple[Traffic, ...] = ()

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
        return self.with_holders(
            index
            for index, node in enumerate(self.nodes)
            if node.conversion or node.after or any(plan.edits_keys for plan in node.objects)
        )

    @cached_property
    def lacking(self) -> frozenset[int]:
        """The nodes in whose values `missing: reject` may find a field missing."""
        return self.with_holders(
            index
            for index, node in enumerate(self.nodes)
            if any(plan.insisted for plan in node.objects)
        )

    def with_holders(self, indices: Iterable[int]) -> frozenset[int]:
        """These nodes, and all whose values may hold one of theirs."""
        parents: dict[int, list[int]] = {}
        for index, node in enumerate(self.nodes):
            for child in node.children:
                parents.setdefault(child, []).append(index)
        waiting, found = [*indices], set[int]()
        while waiting:
            if (index := waiting.pop()) not in found:
                found.add(index)
                waiting += parents.get(index, ())
        return frozenset(found)

    def writes_default(self, link: Link) -> bool:
        """Whether the source's default is written where the field is absent."""
        is_asked = link.rule is not None and link.rule.defaults == "write"
        return is_asked and not link.always and self.nodes[link.node].source.states_default

    def changes(self, inner: ObjectPlan) -> bool:
        return inner.edits_keys or not self.changing.isdisjoint(inner.children)
