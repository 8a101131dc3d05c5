"""Settles each difference: a payload shows that it is a break, or a proof that it is none."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import Any

from schemashim.commands.diff.pairs import (
    SILENT,
    Descent,
    Difference,
    Kind,
    Pair,
    Place,
    descents_to,
    first_descent,
)
from schemashim.commands.diff.parts import holding, small_part
from schemashim.commands.diff.payloads import Builder
from schemashim.commands.diff.records import recorded
from schemashim.commands.diff.structure import Comparison, Sides
from schemashim.commands.diff.wording import in_words
from schemashim.runtime.paths import Steps, join
from schemashim.runtime.validation import compile_schema
from schemashim.runtime.values import ABSENT, Object
from schemashim.schema.changes import Change, Direction, Effect
from schemashim.schema.kinds import STABILITY
from schemashim.schema.proofs import covers
from schemashim.schema.readers import declared_only, overlapping
from schemashim.schema.shape import Schema, Shape

_MAX_OUTWARD = 48
"""The pairs around a difference that are tried for a proof, each larger than the last."""


@dataclass(frozen=True)
class Break:
    """A change that breaks the reader, or may, with the evidence for it."""

    change: Change
    difference: Difference
    roots: tuple[str, ...]
    """The payloads that it reaches. `steps` and `payload` are of the first."""
    steps: Steps
    payload: Any
    """`ABSENT` where none was found."""

    @property
    def place(self) -> Place:
        """From the nearest definition, so that it is the same wherever that is used."""
        return self.difference.place

    @property
    def kind(self) -> Kind:
        return self.difference.kind

    @property
    def detail(self) -> str:
        return self.difference.detail

    @property
    def what(self) -> str:
        return in_words(self.difference, self.change.direction is Direction.REQUEST)

    @property
    def is_silent(self) -> bool:
        return self.change.effect is Effect.MISREAD

    @property
    def path(self) -> str:
        """With its definition's name, which tells the branches of a union apart."""
        path = join(self.steps)
        return f"{path} ({self.place})" if path and self.place.steps != self.steps else path

    @property
    def is_shown(self) -> bool:
        return self.is_silent or self.payload is not ABSENT


def changes(sides: Sides, roots: dict[str, tuple[Shape, Shape]]) -> list[Break]:
    """`roots` has, for each named payload, what may be sent and what is read."""
    settler = _Settler(sides, [*roots])
    found: dict[tuple[Place, str, str], Break] = {}
    for difference in Comparison(sides, roots).differences:
        if change := settler.settled(difference):
            key = change.place, change.kind, change.detail
            both = sorted([found.get(key, change), change], key=lambda one: not one.is_shown)
            reached = dict.fromkeys(both[0].roots + both[1].roots)
            found[key] = replace(both[0], roots=tuple(reached))
    # A field whose absence or presence is rejected need not be told again as removed.
    loud = {(one.place, one.roots) for one in found.values() if one.is_shown and not one.is_silent}
    return [
        one for one in found.values() if one.kind != "removed" or (one.place, one.roots) not in loud
    ]


class _Settler:
    def __init__(self, sides: Sides, roots: list[str]) -> None:
        self._roots = roots
        self._sides = sides
        self._sender = Builder(sides.sent)
        self._reader = Builder(sides.read, as_reader=True, is_exact=sides.is_exact)
        self._proofs: dict[Pair, bool | None] = {}

    def settled(self, difference: Difference) -> Break | None:
        if difference.kind in SILENT or difference.kind == "keyword":
            return self._silent(difference)
        while descents := self._descents(difference.pair, lambda pair: not self._proofs.get(pair)):
            descent = next(iter(descents.values()))
            root = descent[0][0] if descent else difference.pair
            built = self._sender.payloads(difference, descent, self._reader)
            payload = next((one for one in built if self._is_rejected(root, one)), ABSENT)
            outward = [difference.pair, *(pair for pair, _ in reversed(descent[-_MAX_OUTWARD:]))]
            proofs = takewhile(lambda proof: proof is not None, map(self._proof, outward))
            if payload is ABSENT and any(proofs):
                continue
            return self._change(difference, descents, payload)
        return None

    def _descents(self, pair: Pair, is_open: Callable[[Pair], bool]) -> dict[str, Descent]:
        """With one root, the known way spares a search of the graph for each difference."""
        descent = first_descent(pair)
        if len(self._roots) == 1 and is_open(pair) and all(is_open(one) for one, _ in descent):
            return {self._roots[0]: descent}
        return descents_to(pair, is_open)

    def _silent(self, difference: Difference) -> Break | None:
        """Shown by a payload of the old schema, which has the field or leaves it to its default."""

        is_request = self._sides.is_request

        def old(pair: Pair) -> Shape:
            return pair.sent if is_request else pair.read

        def counts(shape: Shape | None) -> bool:
            is_unsent = shape and shape.annotation("readOnly" if is_request else "writeOnly")
            tier = shape and shape.annotation(STABILITY)
            return not is_unsent and tier not in ("experimental", "private")

        descents = self._descents(difference.pair, lambda pair: counts(old(pair)))
        if not descents or not counts(old(difference.pair).child(difference.key or "")):
            return None
        if difference.kind == "keyword":
            return self._change(difference, descents, ABSENT)
        builder = self._sender if is_request else self._reader
        built = builder.payloads(difference, next(iter(descents.values())), self._reader)
        return self._change(difference, descents, next(built, ABSENT))

    def _change(self, difference: Difference, descents: dict[str, Descent], payload: Any) -> Break:
        path = Place("")
        for _, edge in [*next(iter(descents.values())), (None, difference.key)]:
            path = path.child(edge)
        change = recorded(difference, self._sides.is_request)
        return Break(change, difference, tuple(descents), path.steps, payload)

    def _is_rejected(self, root: Pair, payload: Any) -> bool:
        if not root.read.accepts(payload):
            return True
        return self._sides.is_exact and not self._exactly_accepts(payload)

    @cached_property
    def _exactly_accepts(self) -> Callable[[Any], bool]:
        return compile_schema(declared_only(self._sides.read)).is_valid

    def _proof(self, pair: Pair) -> bool | None:
        """Whether the prover shows that all at and below a pair is accepted. None if too large."""
        if pair not in self._proofs:
            self._proofs[pair] = (
                False if pair.branches or pair.holds_content else self._proved(pair)
            )
        return self._proofs[pair]

    def _proved(self, pair: Pair) -> bool | None:
        sent = small_part(self._sides.sent, holding(pair.sent))
        read = small_part(self._sides.read, holding(pair.read))
        if not (sent and read):
            return None
        is_exact = self._sides.is_exact and not pair.is_partial
        accepted = declared_only(read) if is_exact else read.document
        if not _accepts_all(accepted, sent):
            return False
        loose = Schema(overlapping(sent.document), {})
        if loose.document == sent.document:
            return True
        # A `oneOf` forbids what fits two branches, so the proof may be about no value at all.
        # Clients send such values, and read each by a branch that declares its keys.
        by_branch = declared_only(Schema(overlapping(read.document), {}))
        return _accepts_all(accepted, loose) or _accepts_all(by_branch, loose)


def _accepts_all(accepted: Object, sent: Schema) -> bool:
    emitted = declared_only(sent, or_demanded=True)
    return covers(accepted, emitted) or covers(accepted, sent.document)
