"""What an adapter changes, loses and rejects, and the words for it."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from schemashim.core.values import ABSENT
from schemashim.ir.adapters import CALLING, Adapter, inside, walk
from schemashim.ir.operations import (
    Attempt,
    Computed,
    Convert,
    Drop,
    Fill,
    Hook,
    Move,
    Operation,
    Operations,
    Variable,
    WriteCopies,
)

Kind = Literal["move", "convert", "fill", "drop", "replace"]


@dataclass(frozen=True)
class Effects:
    edits: dict[str, Kind]
    """A sentence for each."""
    losses: tuple[Operation, ...]
    respellings: tuple[str, ...]
    rejections: tuple[Operation, ...]
    """Those that reach the caller, since no `unfit` recovers from them."""
    rejects_all: bool = False

    @property
    def label(self) -> str:
        if self.rejects_all:
            return "Rejects every payload, as nothing fills a field that the target requires."
        keeps = "Lossless"
        if self.losses:
            keeps = "Lossy"
        elif self.respellings:
            keeps = f"Changes only spelling ({'; '.join(self.respellings)})"
        return f"{keeps}{', may reject' if self.rejections else ''}."

    @property
    def rejection_sentences(self) -> list[str]:
        found = (f"At {one.place or 'the payload'}: {one.rejects}" for one in self.rejections)
        return list(dict.fromkeys(found))


def effects_of(adapter: Adapter, roots: Iterable[str] | None = None) -> Effects:
    """Over these types, or over all."""
    roots = list(adapter.roots if roots is None else roots)
    operations = [one for function in adapter.reached(roots) for one in walk(function.operations)]
    return Effects(
        dict(edit for one in operations for edit in edits_of(one)),
        tuple(one for one in operations if one.loses),
        tuple(dict.fromkeys(one.respells for one in operations if one.respells)),
        tuple(
            one
            for one, is_tried in attempts(adapter, roots)
            if one.rejects and (one.final or is_tried in (None, "reject"))
        ),
        len(roots) == 1 and adapter.roots[roots[0]].rejects_all,
    )


def attempts(adapter: Adapter, roots: Iterable[str]) -> Iterator[tuple[Operation, str | None]]:
    """Each operation, with the action of the nearest `Attempt` around it: once for each such."""
    names = dict.fromkeys(adapter.roots[name].function for name in roots)
    waiting: list[tuple[Operations, str | None]] = [
        (adapter.functions[name].operations, None) for name in names if name
    ]
    seen: set[tuple[str | None, str | None]] = {(name, None) for name in names}
    for operations, action in waiting:  # The list grows.
        for operation in operations:
            yield operation, action
            if isinstance(operation, CALLING) and (operation.function, action) not in seen:
                seen.add((operation.function, action))
                waiting.append((adapter.functions[operation.function].operations, action))
            own = operation.action if isinstance(operation, Attempt) else action
            waiting += [(inner, own)] if (inner := inside(operation)) else []


def edits_of(operation: Operation) -> Iterator[tuple[str, Kind]]:
    place = operation.place or "the payload"
    loss = f"; {operation.loses}" if operation.loses else ""
    match operation:
        case Move() if operation.source != operation.target:
            verb = (
                "Rename"
                if operation.source[:-1] == operation.target[:-1]
                and operation.source
                and operation.target
                else "Move"
            )
            target = operation.new_place or "the payload"
            yield f"{verb} {place} to {target}{operation.meaning}", "move"
        case Convert():
            yield f"Convert {place} {operation.how}{operation.meaning}{loss}", "convert"
        case Hook():
            into = f" to {operation.new_place}" if operation.sources != operation.targets else ""
            yield f"Convert {place}{into} {operation.convert.how}{loss}", "convert"
        case Fill(reason="added"):
            yield f"Fill {place} with {_spelt(operation.value)}", "fill"
        case Fill(reason="required" | "default"):
            yield f"Fill {place} with {_spelt(operation.value)} where it is absent", "fill"
        case WriteCopies():
            yield from (
                (f"Copy {original} to {copy}", "fill") for copy, original in operation.copies
            )
        case Attempt(action="omit"):
            yield f"Omit {place} where the target cannot hold it", "drop"
        case Attempt(action="use"):
            yield (
                f"Replace {place} with {_spelt(operation.value)} where the target cannot hold it",
                "replace",
            )
        case Drop() if operation.loses:
            yield f"Drop {place}", "drop"
        case _ if operation.loses:
            yield f"At {place}, {operation.loses}", "drop"


def _spelt(value: Any) -> str:
    if isinstance(value, Computed):
        return f"what the hook {value.hook} gives"
    if isinstance(value, Variable):
        return f"the argument {value.name}" if value.path is None else f"the value of {value.path}"
    return "nothing" if value is ABSENT else json.dumps(value, ensure_ascii=False)
