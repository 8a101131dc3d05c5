"""The changes to an API: its operations, and each type once, with the operations that use it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from schemashim.compiler.changes import Change, ChangeReader, breaking
from schemashim.compiler.linking.model import Plan
from schemashim.contract.api_paths import operation_of, paired_types, unnamed
from schemashim.contract.model import Mapping
from schemashim.ir.usage import by_path, travels_up, users
from schemashim.runtime.message_names import is_message
from schemashim.runtime.values import Object
from schemashim.schema.paths import FieldPath

Linked = tuple[Plan, list[Change]]
"""A plan, and the changes that no rule of it explains."""


def _entry(change: Change, requests: Iterable[str] = (), responses: Iterable[str] = ()) -> Object:
    """A change breaks only in the directions in which some operation uses its type."""
    requests, responses = sorted(requests, key=by_path), sorted(responses, key=by_path)
    return {
        "kind": change.kind,
        "field": str(change.field),
        "detail": change.detail,
        "breaks_exact": change.breaks_exact and bool(responses),
        "breaks_tolerant": change.breaks_tolerant and bool(responses),
        "breaks_requests": change.breaks_requests and bool(requests),
        "type": operation_of(change.field.definition or ""),
        "requests": requests,
        "responses": responses,
    }


def api_changes(linked: list[Linked], noted: list[Change]) -> list[Object]:
    """Operations as a whole come first, then what is written in each, then the components.

    `linked` has both directions, up first, unless this is the first version.
    """
    entries = [*_both_ways(*linked)] if linked else []
    for change in noted:  # A note's path starts at the root, whose properties are the types.
        name, *steps = change.field.steps
        entries.append(_entry(replace(change, field=FieldPath(tuple(steps), str(name)))))
    entries.sort(key=lambda entry: (not is_message(entry["type"]), by_path(entry["type"])))
    return [*(_operations(linked[0][0].mapping) if linked else ()), *entries]


def _both_ways(up: Linked, down: Linked) -> Iterator[Object]:
    sent, read = (_in_types(plan, up[0], unruled) for plan, unruled in (up, down))
    for key in sent | read:
        # A request and a response may see different forms of one type.
        request, requests = sent.get(key) or (read[key][0], set())
        response, responses = read.get(key) or (request, set())
        yield _entry(
            replace(response, breaks_requests=request.breaks_requests), requests, responses
        )


def _in_types(plan: Plan, up: Plan, unruled: list[Change]) -> dict[object, tuple[Change, set[str]]]:
    """Each change with the operations, by their new names, whose messages it reaches."""
    reader, nodes = ChangeReader(plan, up), plan.nodes[: plan.needed]
    starts = [
        ((one.target if plan.up else one.source).operation, one.node)
        for one in plan.traffic
        if one.node < plan.needed
    ]
    reaching = users({index: node.children for index, node in enumerate(nodes)}, starts)
    lone: dict[str | None, list[Change]] = {}
    for change in unruled:
        lone.setdefault(change.field.definition, []).append(change)
    found: dict[object, tuple[Change, set[str]]] = {}
    for index, node in enumerate(nodes):
        changes = []
        for inner in node.objects:
            names = dict.fromkeys(
                one.definition for one in (inner.where.source, inner.where.target)
            )
            changes += [*reader.of_keys(inner), *(c for name in names for c in lone.get(name, ()))]
        for change in (*changes, *reader.of_value(node)):
            key = change.kind, change.field, change.detail
            found.setdefault(key, (change, set()))[1].update(reaching(index))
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
            changes.append(breaking("removed", FieldPath((), name), "is gone"))
            continue
        if unnamed(name) != unnamed(after.name):
            changes.append(breaking("renamed", FieldPath((), name), f"is now {after.name}"))
        if after.deprecated and not before.deprecated:
            changes.append(Change("deprecated", FieldPath((), after.name), "is deprecated"))
        for status, message in before.responses.items():
            place, other = FieldPath((), message.name), pairs.get(message.name)
            if other is None:
                changes.append(Change("removed", place, "is gone"))
            elif not other.endswith(f" {status}"):
                changes.append(breaking("renamed", place, f"is now {other}"))
        changes += [  # A client is taken to cope with a new failure, but not with a new success.
            breaking("added", FieldPath((), message.name), "is new", status[0] in "123")
            for status, message in after.responses.items()
            if message.name not in paired
        ]
    changes += [
        Change("added", FieldPath((), n), "is new") for n in new.api.operations if n not in paired
    ]
    for change in sorted(changes, key=lambda one: by_path(operation_of(str(one.field)))):
        own, is_request = [operation_of(str(change.field))], travels_up(str(change.field))
        requests, responses = (own, []) if is_request else ([], own)
        yield _entry(change, requests, responses) | {"type": ""}
