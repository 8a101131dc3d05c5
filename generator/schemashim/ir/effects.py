"""What an adapter changes, loses and rejects, and the words for it."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from schemashim.ir.adapters import CALLING, Adapter, Function, inside, walk
from schemashim.ir.operations import (
    Attempt,
    Call,
    Computed,
    Convert,
    Drop,
    Equals,
    Fill,
    Finish,
    HasTag,
    Hook,
    Match,
    Move,
    Operation,
    Operations,
    Variable,
    WriteCopies,
)
from schemashim.runtime.values import ABSENT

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
            return "Rejects every payload."
        keeps = "Lossless"
        if self.losses:
            keeps = "Lossy"
        elif self.respellings:
            keeps = f"Changes only spelling ({'; '.join(self.respellings)})"
        return f"{keeps}{', may reject' if self.rejections else ''}."

    @property
    def rejection_sentences(self) -> list[str]:
        return list(dict.fromkeys(map(rejection_of, self.rejections)))


@dataclass(frozen=True)
class Edit:
    sentence: str
    kind: Kind
    operation: Operation
    function: str


def effects_of(adapter: Adapter, roots: Iterable[str] | None = None) -> Effects:
    """Over these types, or over all."""
    roots = list(adapter.roots if roots is None else roots)
    functions = adapter.reached(roots)
    operations = [one for function in functions for one in walk(function.operations)]
    return Effects(
        {edit.sentence: edit.kind for edit in edits_in(adapter, functions)},
        tuple(one for one in operations if one.loses),
        tuple(dict.fromkeys(one.respells for one in operations if one.respells)),
        tuple(
            one
            for one, is_tried in attempts(adapter, roots)
            if one.rejects and is_tried != "all" and (one.final or is_tried in (None, "reject"))
        ),
        len(roots) == 1 and adapter.roots[roots[0]].rejects_all,
    )


def attempts(adapter: Adapter, roots: Iterable[str]) -> Iterator[tuple[Operation, str | None]]:
    """Each operation, with the action of the nearest `Attempt` around it: once for each such.

    Inside one that takes all rejections, the action is `all`.
    """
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
            own = action
            if isinstance(operation, Attempt) and action != "all":
                own = "all" if operation.takes_all else operation.action
            waiting += [(inner, own)] if (inner := inside(operation)) else []


def rejection_of(operation: Operation) -> str:
    return f"At {operation.place or 'the payload'}: {operation.rejects}"


def edits_in(adapter: Adapter, functions: list[Function]) -> Iterator[Edit]:
    """An edit that only some of a field's cases get is told with its condition."""
    conditions: dict[tuple[str, str], dict[str, list[Any]]] = {}
    for one in (one for function in functions for one in walk(function.operations)):
        conditions |= _conditions(adapter, one) if isinstance(one, Match) else {}
    for function in functions:
        for one in walk(function.operations):
            for sentence, kind in edits_of(one):
                when = conditions.get((function.name, sentence))
                suffix = "" if when is None else condition_text(when) or " otherwise"
                yield Edit(sentence + suffix, kind, one, function.name)


def _conditions(adapter: Adapter, match: Match) -> dict[tuple[str, str], dict[str, list[Any]]]:
    """By function and sentence. The case that takes all the rest has no condition."""
    edits: list[dict[str, tuple[str, str | None]]] = [
        {
            sentence: (call.function, _first_key(top))
            for call in case.operations
            if isinstance(call, Call)
            for top in adapter.functions[call.function].operations
            for one in walk((top,))
            for sentence, _ in edits_of(one)
        }
        for case in match.cases
    ]
    found = {}
    for case, own in zip(match.cases, edits, strict=True):
        tests = {t.key: [*t.values] for t in case.conditions if isinstance(t, HasTag)}
        tests |= {str(t.variable.path): [t.value] for t in case.conditions if isinstance(t, Equals)}
        for sentence, (function, key) in own.items() if len(tests) == len(case.conditions) else ():
            rivals = zip(match.cases, edits, strict=True)
            if any(
                sentence not in theirs and (other.keys is None or key in other.keys)
                for other, theirs in rivals
                if not other.is_lacking
            ):
                found[function, sentence] = tests
    return found


def _first_key(operation: Operation) -> str | None:
    return next(
        iter(getattr(operation, "source", None) or getattr(operation, "path", None) or ()), None
    )


def condition_text(values: dict[str, list[Any]]) -> str:
    tests = [f"{path} is {' or '.join(map(_spelt, own))}" for path, own in values.items()]
    return f" where {' and '.join(tests)}" if tests else ""


def edits_of(operation: Operation) -> Iterator[tuple[str, Kind]]:
    place = operation.place or "the payload"
    loss = f"; {operation.loses}" if operation.loses else ""
    match operation:
        case Move() if converted := _flattening(operation):
            ends = [operation.place, operation.new_place]
            nested = 1 if converted.function == "nest" else 0
            ends[nested] = ".".join(filter(None, (ends[nested], "*", converted.options.get("key"))))
            yield f"Move {ends[0] or 'the payload'} to {ends[1] or 'the payload'}", "move"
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
        case Finish():
            yield f"Finish {place} {operation.convert.how}{loss}", "convert"
        case Fill(reason="added" | "required" | "default"):
            value = _spelt(operation.value)
            if operation.reason == "default":
                value = f"its default {value}"
            absent = "" if operation.reason == "added" else " where it is absent"
            yield f"Fill {place} with {value}{absent}", "fill"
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


def _flattening(move: Move) -> Convert | None:
    converts = (one for one in move.operations if isinstance(one, Convert) and not one.is_hook)
    return next((one for one in converts if one.function in ("flatten", "nest")), None)


def _spelt(value: Any) -> str:
    if isinstance(value, Computed):
        return f"what the hook {value.hook} gives"
    if isinstance(value, Variable):
        return f"the argument {value.name}" if value.path is None else f"the value of {value.path}"
    return "nothing" if value is ABSENT else json.dumps(value, ensure_ascii=False)
