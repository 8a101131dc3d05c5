"""What the generated tests hold one adapter to, by its operations."""

from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice
from typing import Any

from schemashim.contract.model import Contract
from schemashim.ir import operations as ir
from schemashim.ir.adapters import Adapter, walk
from schemashim.ir.effects import effects_of
from schemashim.ir.field_map import MappedConverter
from schemashim.ir.trace import Destination, trace
from schemashim.runtime.paths import EACH, Steps, join
from schemashim.runtime.values import ABSENT, Object
from schemashim.schema.shape import Shape
from schemashim.testing.expectations import Promise

_MAX_DEPTH = 32
_MAX_PATHS, _MAX_PATHS_IN_API = 500, 40
_USES_PER_DEFINITION = 2

_Traces = dict[Steps, list[Destination]]


def promise_of(contract: Contract, adapter: Adapter, back: Adapter | None, name: str) -> Promise:
    effects, limit = effects_of(adapter, [name]), _MAX_PATHS_IN_API if name else _MAX_PATHS
    there = adapter.roots[name].target
    back = back if back and there in back.roots and back.roots[there].target == name else None
    traces = dict(islice(traced(contract, adapter, name), 4 * limit))
    # A key that only the target declares may still be carried, or be named by a rule.
    for _, found in islice(traced(contract, back, there), limit) if back else ():
        for path in (one.target for one in found if one.target and _is_kept([one])):
            traces.setdefault(path, trace(adapter, path, name))
    operations = [one for own in adapter.reached([name]) for one in walk(own.operations)]
    kept = _targets({path: found for path, found in traces.items() if _is_kept(found)}, limit)
    stand_ins = [one.value for one in operations if isinstance(one, ir.Attempt)]
    stand_ins = [one for one in stand_ins if one is not ABSENT]
    is_decided = all(isinstance(one, str | int | float | None) for one in stand_ins) and not any(
        isinstance(one, ir.Move) and one.only_if for one in operations
    )
    adopts = any(isinstance(one, ir.Settle) and one.policy == "adopt" for one in operations)
    unsure = {path: found for path, found in traces.items() if _is_kept_unless_unfit(found)}
    unless_unfit = _targets(unsure, limit) if stand_ins and is_decided and not adopts else {}
    writes = _Writes(contract, adapter, name, {*kept.values()})
    if (
        function := adapter.roots[name].function
    ) and not adopts:  # Else a payload may bring any key.
        writes.enter(function, ())
    is_reworked = _reworks_flat_lists(adapter, name)
    returning = {
        path: found
        for path, found in traces.items()
        if back and _returns(path, found, back, there, is_reworked)
    }
    converted = (
        join(one.target or ())
        for found in returning.values()
        for one in found
        if _is_exact(one.convert) or (len(found) > 1 and not one.convert)
    )
    is_retired = any(contract.versions[one].retired for one in (adapter.source, adapter.target))
    return Promise(
        adapter.source,
        adapter.target,
        kept,
        unless_unfit=unless_unfit,
        stand_ins=tuple(dict.fromkeys(stand_ins)) if unless_unfit else (),
        defaults=dict(islice(writes.defaults.items(), limit)),
        filled=tuple(writes.filled[:limit]),
        removed=tuple(writes.removed[:limit]),
        returning=tuple(map(join, islice(returning, limit if effects.losses else 0))),
        converted=tuple(dict.fromkeys(islice(converted, limit))),
        lossless=not effects.losses and bool(back),
        respells=effects.respellings,
        may_reject=bool(effects.rejections),
        may_reject_all=effects.rejects_all
        or any(one.final and isinstance(one, ir.Require | ir.Forbid) for one in effects.rejections),
        restores=bool(back) and " " not in name and not is_retired,  # A message is not stored.
        type=name,
    )


def _targets(traces: _Traces, limit: int) -> dict[str, str]:
    pairs = ((join(path), join(found[0].target or ())) for path, found in traces.items())
    return dict(islice(pairs, limit))


def _is_kept(found: list[Destination]) -> bool:
    first = found[0]
    return first.target is not None and found == [
        Destination(first.target, is_filled=first.is_filled)
    ]


def _is_kept_unless_unfit(found: list[Destination]) -> bool:
    return bool(found[0].target) and found == [Destination(found[0].target, may_differ=True)]


def _is_exact(convert: MappedConverter | ir.Convert | None) -> bool:
    return bool(convert and not (convert.respells or _is_flat(convert)))


def _is_flat(convert: MappedConverter | ir.Convert | None) -> bool:
    """Other rules apply within such a value."""
    return bool(convert and convert.function in ("flatten", "nest"))


def _reworks_flat_lists(adapter: Adapter, name: str) -> bool:
    """Whether the elements of a flattened list are adapted too, which a trace does not show."""
    bodies = [one.operations for one in adapter.reached([name])]
    bodies += [one.operations for body in bodies for one in body if isinstance(one, ir.Move)]
    return any(
        any(isinstance(one, ir.Convert) and _is_flat(one) for one in body)
        and any(isinstance(one, ir.Each) for one in walk(body))
        for body in bodies
    )


def _returns(
    path: Steps, found: list[Destination], back: Adapter, root: str, is_reworked: bool
) -> bool:
    """Whether a round trip must give the value back, where being kept does not prove that."""
    returns = []
    for one in found:
        is_lossy = one.convert and (one.convert.loses or (is_reworked and _is_flat(one.convert)))
        if not one.target or one.rebuilt or one.may_differ or one.is_marker or is_lossy:
            return False
        own = [other for other in trace(back, one.target, root) if other.target == path]
        if not own or any(other.rebuilt or other.inside for other in own):
            return False
        returns += own
    return len(found) > 1 or any(one.convert or one.may_differ for one in returns)


class _Writes:
    """The target's fields that an adapter always fills or removes, outside of any condition."""

    def __init__(self, contract: Contract, adapter: Adapter, name: str, kept: set[str]) -> None:
        self.defaults: Object = {}
        self.filled: list[str] = []
        self.removed: list[str] = []
        self._adapter, self._kept = adapter, kept
        self._hooks_may_decline = "ABSENT" in (contract.hooks or "")
        self._uses = Counter[str]()
        self._target = _root(contract, adapter.target, adapter.roots[name].target)

    def _visit(self, operations: ir.Operations, place: Steps) -> None:
        if any(isinstance(one, ir.Convert) for one in operations):
            return
        for one in operations:
            if isinstance(one, ir.Attempt) and one.action != "use":
                self._visit((one.operation,), place)
            elif isinstance(one, ir.Match) and len(one.cases) == 1:
                if all(isinstance(test, ir.IsKind) for test in one.cases[0].conditions):
                    self._visit(one.cases[0].operations, place)
            elif isinstance(one, ir.Call | ir.Each) and len(place) < _MAX_DEPTH:
                self.enter(one.function, (*place, EACH) if isinstance(one, ir.Each) else place)

    def enter(self, name: str, place: Steps) -> None:
        function = self._adapter.functions[name]
        self._uses[name] += 1
        if self._uses[name] > _USES_PER_DEFINITION or function.form == "box":
            return
        if function.form == "value":
            self._visit(function.operations, place)
            return
        moves = [one for one in function.operations if isinstance(one, ir.Move)]
        # An object that only comes to be because a field moves into it has had no function.
        for move in moves:
            entering = (one.target[: len(move.target)] for one in moves if one is not move)
            if not move.only_if and move.target not in entering:
                self._visit(move.operations, (*place, *move.target))
        for one in function.operations:
            if isinstance(one, ir.Fill):
                self._fill(one, moves, place)
        gone = [one.source for one in moves if not (one.only_if or one.skips_null)]
        gone += [one.path for one in function.operations if isinstance(one, ir.Drop)]
        written = [one.target for one in function.operations if isinstance(one, ir.Move | ir.Put)]
        written += [one.path for one in function.operations if isinstance(one, ir.Fill)]
        keeps = any(getattr(one, "leftovers", "") == "keep" for one in function.operations)
        if (owner := self._target.at(place)) and not keeps:
            free = {path for path in gone if len(path) == 1} - {path[:1] for path in written}
            self.removed += sorted(join((*place, *path)) for path in free if not owner.at(path))

    def _fill(self, fill: ir.Fill, moves: list[ir.Move], place: Steps) -> None:
        move = next((one for one in moves if fill.path in (one.source, one.target)), None)
        early = move if fill.reason == "default" else None  # It is written before its field moves.
        if early and (early.omits or early.only_if or early.source != fill.path):
            return
        target = early.target if early else fill.path
        value: Any = fill.value
        path = join((*place, *target))
        is_unsure = isinstance(value, ir.Variable) and value.path is not None
        is_unsure |= isinstance(value, ir.Computed) and self._hooks_may_decline
        if fill.reason in ("marker", "parent", "entered") or value is ABSENT or is_unsure:
            return
        is_alone = fill.reason == "added" and not move
        is_constant = not isinstance(value, ir.Variable | ir.Computed | dict)
        if is_constant and (is_alone or path in self._kept):
            self.defaults[path] = value
        else:
            self.filled.append(path)


def _root(contract: Contract, version: str, name: str) -> Shape:
    root = contract.versions[version].schema.root
    return root.at((name,) if name else ()) or root


def traced(
    contract: Contract, adapter: Adapter, name: str = ""
) -> Iterator[tuple[Steps, list[Destination]]]:
    """Each field with what becomes of it, but not the fields of a value that passes as it is."""
    waiting: deque[tuple[Steps, Shape]] = deque([((), _root(contract, adapter.source, name))])
    openings: Counter[object] = Counter()
    while waiting:
        steps, shape = waiting.popleft()
        for step, child in shape.children().items():
            # Beside declared keys, `*` in a test would take in those too.
            if step is EACH and any(variant.properties for variant in shape.of_kind("object")):
                continue
            path = (*steps, step)
            first, *others = found = trace(adapter, path, name)
            yield path, found
            is_whole = (
                first.convert
                or first.is_marker
                or (first.target is not None and not others and not first.rebuilt)
            )
            if (
                not is_whole
                and openings[child.variants] < _USES_PER_DEFINITION
                and len(path) < _MAX_DEPTH
            ):
                openings[child.variants] += 1
                waiting.append((path, child))
