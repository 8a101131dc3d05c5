"""The graph of a comparison: pairs of places, and the differences that are found at them."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from schemashim.runtime.message_names import is_message
from schemashim.runtime.paths import EACH, Steps, join
from schemashim.runtime.values import Object
from schemashim.schema.shape import Shape, Variant


class Entry(NamedTuple):
    """Any undeclared key of an object, or any that matches a pattern."""

    pattern: str | None = None


Edge = str | int | Entry | None
"""From a value to a key, an element or an entry. None leads to a branch of the same value."""


@dataclass(frozen=True)
class Place:
    """Steps from a definition, or from a root."""

    start: str
    steps: Steps = ()
    branches: tuple[str, ...] = ()
    """The old schema's pointers of the branches on the way, which share their steps."""

    def child(self, edge: Edge) -> Place:
        if edge is None:
            return self
        return replace(self, steps=(*self.steps, edge if isinstance(edge, str) else EACH))

    def __str__(self) -> str:
        # A component's name is followed by a dot, and a message's by a space.
        dot = " " if is_message(self.start) else "."
        return dot.join(filter(None, (self.start, join(self.steps))))


@dataclass(eq=False)
class Pair:
    """What may be sent at one place, and what is read there."""

    sent: Shape
    read: Shape
    place: Place
    is_partial: bool = False
    """`read` is a condition, such as a `then`, so it does not declare all that is read."""
    branches: tuple[Variant, Variant] | None = None
    """Those of the parents' unions that the two shapes stand for."""
    parents: list[tuple[Pair, Edge]] = field(default_factory=list)
    roots: list[str] = field(default_factory=list)
    """The names of the payloads that start here."""
    holds_content: bool = False
    """A string at or below it has a `contentSchema` that differs, which the prover cannot see."""


Kind = Literal[
    "value", "branch", "condition", "required", "undeclared", "removed", "default", "keyword"
]
"""A `keyword` rejects no payload, so neither a payload nor a proof can settle its change."""
SILENT: tuple[Kind, ...] = ("removed", "default")
"""After these a payload is accepted, and yet misread."""


@dataclass(frozen=True, eq=False)
class Difference:
    """Where the comparison found no proof. Only a payload shows that it is a break."""

    pair: Pair
    kind: Kind
    detail: str = ""
    """What tells it from any other difference of its kind at this place."""
    key: str | None = None
    branch: Variant | None = None
    type: str | None = None
    """The sender's branch and the type of its values, where only those are in question."""
    condition: Object | None = None
    """The reader's keywords that are not proved."""

    @property
    def place(self) -> Place:
        return self.pair.place.child(self.key)


Descent = list[tuple[Pair, Edge]]
"""From a root down: each pair, and the edge to the next."""


def first_descent(pair: Pair) -> Descent:
    """The way by which the comparison came to the pair, which is a shortest one."""
    descent = []
    while not pair.roots:
        descent.append(pair.parents[0])
        pair = pair.parents[0][0]
    return descent[::-1]


def descents_to(pair: Pair, is_open: Callable[[Pair], bool]) -> dict[str, Descent]:
    """From each root that reaches the pair through open pairs alone, the shortest way."""
    onward: dict[Pair, tuple[Edge, Pair] | None] = {pair: None}
    waiting = deque([pair] if is_open(pair) else [])
    descents: dict[str, Descent] = {}
    while waiting:
        child = waiting.popleft()
        if child.roots:
            descent, at = [], child
            while step := onward[at]:
                descent.append((at, step[0]))
                at = step[1]
            descents |= dict.fromkeys(child.roots, descent)
        for parent, edge in child.parents:
            if parent not in onward and is_open(parent):
                onward[parent] = edge, child
                waiting.append(parent)
    return descents
