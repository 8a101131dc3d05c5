"""The changes to an API: its operations, and each type once, with the operations that use it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from schemashim.compiler.change_wording import told
from schemashim.compiler.changes import ChangeReader
from schemashim.compiler.linking.model import Plan
from schemashim.contract.api_paths import operation_of, paired_types, unnamed
from schemashim.contract.model import Mapping
from schemashim.ir.usage import by_path, travels_up, users
from schemashim.runtime.message_names import is_message
from schemashim.runtime.values import Object
from schemashim.schema.changes import Change, Direction, Effect, Kind
from schemashim.schema.paths import FieldPath


class Linked(NamedTuple):
    """A plan, and the fields that no rule of it explains."""

    plan: Plan
    only_old: list[FieldPath]
    only_new: list[FieldPath]


class _Reach(NamedTuple):
    """A change in one direction, and the operations whose messages it reaches."""

    change: Change
    operations: set[str]


def _entry(*reaches: _Reach) -> Object:
    """A change breaks only in the directions in which some operation uses its type."""
    effects = dict.fromkeys(Direction, Effect.NONE)
    operations: dict[Direction, list[str]] = {direction: [] for direction in Direction}
    for change, names in reaches:
        if names:
            effects[change.direction] = change.effect
            operations[change.direction] = sorted(names, key=by_path)
    change = reaches[-1].change
    return {
        **told(change),
        "breaks_exact": effects[Direction.RESPONSE].breaks(is_exact=True),
        "breaks_tolerant": effects[Direction.RESPONSE].breaks(),
        "breaks_requests": effects[Direction.REQUEST].breaks(),
        "type": operation_of(change.place.definition or ""),
        "requests": operations[Direction.REQUEST],
        "responses": operations[Direction.RESPONSE],
    }


def api_changes(linked: list[Linked], noted: list[Change]) -> list[Object]:
    """Operations as a whole come first, then what is written in each, then the components.

    `linked` has both directions, up first, unless this is the first version.
    """
    entries = [*_both_ways(*linked)] if linked else []
    for change in noted:  # A note's path starts at the root, whose properties are the types.
        name, *steps = change.place.steps
        in_type = replace(change, place=FieldPath(tuple(steps), str(name)))
        entries.append(_entry(_Reach(in_type, set())))
    entries.sort(key=lambda entry: (not is_message(entry["type"]), by_path(entry["type"])))
    return [*(_operations(linked[0].plan.mapping) if linked else ()), *entries]


def _both_ways(up: Linked, down: Linked) -> Iterator[Object]:
    # A request and a response may see different forms of one type.
    sent = _in_types(up, up.plan, Direction.REQUEST)
    read = _in_types(down, up.plan, Direction.RESPONSE)
    for key in sent | read:
        yield _entry(*(side[key] for side in (sent, read) if key in side))


def _in_types(linked: Linked, up: Plan, direction: Direction) -> dict[object, _Reach]:
    """Each change by its words. Operations have their new names."""
    plan = linked.plan
    reader, nodes = ChangeReader(plan, up, direction), plan.nodes[: plan.needed]
    starts = [
        ((one.target if plan.up else one.source).operation, one.node)
        for one in plan.traffic
        if one.node < plan.needed
    ]
    reaching = users({index: node.children for index, node in enumerate(nodes)}, starts)
    lone: dict[str | None, list[Change]] = {}
    for change in reader.of_unruled(linked.only_old, linked.only_new):
        lone.setdefault(change.place.definition, []).append(change)
    found: dict[object, _Reach] = {}
    for index, node in enumerate(nodes):
        changes = []
        for inner in node.objects:
            names = dict.fromkeys(
                one.definition for one in (inner.where.source, inner.where.target)
            )
            changes += [*reader.of_keys(inner), *(c for name in names for c in lone.get(name, ()))]
        for change in (*changes, *reader.of_value(node)):
            key = change.place, *told(change).values()
            found.setdefault(key, _Reach(change, set())).operations.update(reaching(index))
    return found


def _operations(mapping: Mapping) -> Iterator[Object]:
    """Operations that come, move or go, and the statuses of those that stay."""
    old, new = mapping.old, mapping.new
    assert old.api and new.api
    pairs = paired_types(old.schema, new.schema, mapping.type_rules)
    paired = set(pairs.values())
    changes = []
    for name, before in old.api.operations.items():
        if (after := new.api.operations.get(pairs.get(name, ""))) is None:
            changes.append(_of_message(name, Kind.OPERATION_REMOVED))
            continue
        if unnamed(name) != unnamed(after.name):
            changes.append(_of_message(name, Kind.OPERATION_RENAMED, [after.name]))
        if after.deprecated and not before.deprecated:
            changes.append(_of_message(after.name, Kind.DEPRECATED))
        for status, message in before.responses.items():
            if (other := pairs.get(message.name)) is None:
                kind = Kind.SUCCESS_REMOVED if _is_success(status) else Kind.FAILURE_REMOVED
                changes.append(_of_message(message.name, kind))
            elif not other.endswith(f" {status}"):
                changes.append(_of_message(message.name, Kind.STATUS_CHANGED, [other]))
        for status, message in after.responses.items():
            if message.name not in paired:
                kind = Kind.SUCCESS_ADDED if _is_success(status) else Kind.FAILURE_ADDED
                changes.append(_of_message(message.name, kind))
    changes += [_of_message(n, Kind.OPERATION_ADDED) for n in new.api.operations if n not in paired]
    for change in sorted(changes, key=lambda one: by_path(operation_of(str(one.place)))):
        yield _entry(_Reach(change, {operation_of(str(change.place))})) | {"type": ""}


def _of_message(name: str, kind: Kind, new_names: list[str] | None = None) -> Change:
    direction = Direction.REQUEST if travels_up(name) else Direction.RESPONSE
    return Change(FieldPath((), name), kind, direction, after=new_names)


def _is_success(status: str) -> bool:
    return status[0] in "123"
