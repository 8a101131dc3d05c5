"""Follows one field through an adapter."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from schemashim.ir.adapters import BOX, CALLING, Adapter, Function, walk
from schemashim.ir.operations import (
    Agree,
    Attempt,
    Call,
    Convert,
    Dissolve,
    Drop,
    Each,
    EachEntry,
    Fill,
    Forbid,
    Hook,
    Keys,
    Match,
    Move,
    Operations,
    WriteCopies,
)
from schemashim.runtime.paths import EACH, Steps, split


@dataclass(frozen=True)
class Destination:
    target: Steps | None
    """None where the field is dropped, or is a parent whose children all leave."""
    convert: Convert | None = None
    inside: bool = False
    """The field lies inside a converted value, and `target` is that value's place."""
    rebuilt: bool = False
    """Something inside the value changes."""
    is_marker: bool = False
    may_differ: bool = False
    """`unfit` may replace it or leave it out, or a condition may leave it as it is."""
    is_filled: bool = False
    """A default stands in for its absence."""

    def under(self, prefix: Steps) -> "Destination":
        return self if self.target is None else replace(self, target=(*prefix, *self.target))


def trace(adapter: Adapter, steps: Steps, root: str = "") -> list[Destination]:
    """One destination, or several where a union's branches differ or a hook splits the field."""
    name = adapter.roots[root].function
    return _Calls(adapter.functions).follow(name, steps) if name else [Destination(steps)]


class _Calls:
    """Follows a path through each function once, however many branches lead there."""

    def __init__(self, functions: dict[str, Function]) -> None:
        self.functions = functions
        self._known: dict[tuple[str, Steps], list[Destination]] = {}

    def follow(self, name: str, steps: Steps) -> list[Destination]:
        if (name, steps) not in self._known:
            found: list[Destination] = []
            for one in _through_function(self, self.functions[name], steps):
                found += [one] * (one not in found)
            self._known[name, steps] = found
        return self._known[name, steps]


def _through(calls: _Calls, operations: Operations, steps: Steps) -> Iterator[Destination]:
    if convert := next((one for one in operations if isinstance(one, Convert)), None):
        yield Destination((), convert, inside=bool(steps))
        return
    for operation in operations:
        if isinstance(operation, Attempt):
            found = _through(calls, (operation.operation,), steps)
            differs = operation.action != "reject"
            yield from (replace(one, may_differ=one.may_differ or differs) for one in found)
            return
        if isinstance(operation, Call):
            yield from calls.follow(operation.function, steps)
            return
        if isinstance(operation, Each) and steps[:1] == (EACH,):
            yield from (one.under((EACH,)) for one in calls.follow(operation.function, steps[1:]))
            return
        if isinstance(operation, Match | Agree):
            cases = [
                c
                for c in operation.cases
                if not steps or c.keys is None or steps[0] in (*c.keys, EACH)
            ]
            for case in cases:
                is_gone = case.is_lacking and steps
                yield from (
                    [Destination(None)] if is_gone else _through(calls, case.operations, steps)
                )
            if cases:
                return
    called = (one for one in walk(operations) if isinstance(one, CALLING))
    omits = not steps and any(isinstance(one, Each) and one.omits for one in operations)
    yield Destination(
        steps,
        may_differ=omits,
        rebuilt=not steps and any(calls.functions[one.function].edits for one in called),
    )


def _through_function(calls: _Calls, function: Function, steps: Steps) -> Iterator[Destination]:
    if function.form == "value":
        writes = not steps and any(isinstance(one, WriteCopies) for one in function.operations)
        found = _through(calls, function.operations, steps)
        yield from (replace(one, rebuilt=one.rebuilt or writes) for one in found)
    elif function.form == "box":
        found = _through_object(calls, function.operations, (BOX, *steps))
        yield from (replace(one, target=one.target and one.target[1:]) for one in found)
    elif steps or any(isinstance(one, Move) and not one.source for one in function.operations):
        yield from _through_object(calls, function.operations, steps)
    else:
        yield Destination((), rebuilt=function.edits)


def _through_object(calls: _Calls, operations: Operations, steps: Steps) -> Iterator[Destination]:
    moves: list[tuple[Keys, tuple[Keys, ...], Operations]] = [
        (one.source, (one.target,), one.operations) for one in operations if isinstance(one, Move)
    ]
    moves += [
        (path, one.targets, (one.convert,))
        for one in operations
        if isinstance(one, Hook)
        for path in one.sources
    ]
    over = [move for move in moves if steps[: len(move[0])] == move[0]]
    fills = [one for one in operations if isinstance(one, Fill)]
    if over:
        source, targets, inner = max(over, key=lambda move: len(move[0]))
        found = [
            one.under(target)
            for one in _through(calls, inner, steps[len(source) :])
            for target in targets
        ]
    elif any(one.reason == "marker" and one.path == steps for one in fills):
        found = [Destination(steps, is_marker=True)]
    elif any(_removes(one, steps) for one in operations):
        found = [Destination(None)]
    else:
        entries = (one for one in operations if isinstance(one, EachEntry) and steps[0] is EACH)
        inner = tuple(Call(one.function) for one in entries)
        found = [one.under(steps[:1]) for one in _through(calls, inner, steps[1:])]
    written = [path for _, targets, _ in moves for path in targets] + [one.path for one in fills]
    is_conditional = any(
        isinstance(one, Move) and one.only_if and steps[:1] == one.source[:1] for one in operations
    )
    for one in found:
        is_crossed = any(_is_inside(path, steps) for path, _, _ in moves) or any(
            one.target is not None and _is_inside(path, one.target) for path in written
        )
        is_filled = any(
            fill.path == (steps if fill.reason == "default" else one.target) for fill in fills
        )
        yield replace(
            one,
            rebuilt=one.rebuilt or is_crossed,
            is_filled=one.is_filled or is_filled,
            may_differ=one.may_differ or is_conditional,
        )


def _removes(operation: object, steps: Steps) -> bool:
    if isinstance(operation, Forbid):
        path = split(operation.path)
        return not operation.only_if and steps[: len(path)] == path
    return isinstance(operation, Drop | Dissolve) and steps[: len(operation.path)] == operation.path


def _is_inside(path: Steps, parent: Steps) -> bool:
    return len(path) > len(parent) and path[: len(parent)] == parent
