"""Two documents of an API: each operation's request and responses, in their own directions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from schemashim.commands.diff.changes import Break as Change
from schemashim.commands.diff.changes import changes
from schemashim.commands.diff.structure import Sides
from schemashim.commands.diff.verdicts import Subject, Verdict
from schemashim.runtime.values import ABSENT
from schemashim.schema.kinds import says_something
from schemashim.schema.openapi import PARAMETER_PARTS, Api, Message, Operation
from schemashim.schema.shape import Schema

_VARIABLE = re.compile(r"\{([^}]*)\}")


@dataclass(frozen=True)
class _Exchange:
    """One message of an operation, in both documents."""

    operation: str
    name: str
    old: Message
    new: Message
    is_request: bool
    """The client sends it, as it does the response to a webhook."""
    old_names: dict[str, str] = field(default_factory=dict)
    """Of the path's variables, by their new names."""


def api_verdicts(subject: Subject, old: Api, new: Api) -> list[Verdict]:
    """For a client of the old document that calls a server of the new one."""
    by_route = {_route(one): one for one in new.operations.values()}
    found: list[Verdict] = []
    exchanges: list[_Exchange] = []
    touched = set()
    for before in old.operations.values():
        if (now := by_route.get(_route(before))) is None:
            own = [subject.unsafe("breaks", "operation", f"{before.name} is removed.")]
        else:
            exchanges += (messages := [*_exchanges(before, now)])
            own = [
                *_operation_verdicts(subject, before, now),
                *_security(subject, old, new, before, now),
            ]
            own += [verdict for one in messages for verdict in _encodings(subject, one)]
        found += {one.id: one for one in own}.values()
        touched |= {before.name} if own else set()
    operation_of = {one.name: one.operation for one in exchanges}
    for is_request in (True, False):
        for change in _changes(
            old, new, [e for e in exchanges if e.is_request == is_request], is_request
        ):
            reason = f"{change.place} {change.what}."
            found.append(
                subject.of_change(change, reason, _payload(change), operations=change.roots)
            )
            touched.update(operation_of[root] for root in change.roots)
    count = len(old.operations)
    if len(touched) < count or not found:
        added = len(by_route.keys() - set(map(_route, old.operations.values())))
        reason = f"Operations that work as they did: {count - len(touched)} of {count}."
        if added:
            reason += f" New ones: {added}."
        found.append(subject.safe(reason))
    return found


def _route(operation: Operation) -> tuple[str, str]:
    """A client does not see what a path's variables are called."""
    return operation.method, _VARIABLE.sub("{}", operation.path or operation.name)


def _described(operation: Operation, status: str) -> Message | None:
    """`default` is taken to describe failures, unless nothing else describes a success."""
    responses = operation.responses
    has_success = any(map(_is_success, responses))
    fallback = None if _is_success(status) and has_success else responses.get("default")
    return responses.get(status) or responses.get(f"{status[0]}XX") or fallback


def _is_success(status: str) -> bool:
    return status[0] in "123"


def _exchanges(before: Operation, now: Operation) -> Iterator[_Exchange]:
    is_call = before.path is not None
    names = zip(*(_VARIABLE.findall(one.path or "") for one in (now, before)), strict=True)
    request = _Exchange(
        before.name, f"{before.name} request", before.request, now.request, is_call, dict(names)
    )
    yield from _by_body(request)
    for status in before.responses | now.responses:
        if (old := _described(before, status)) and (new := _described(now, status)):
            yield from _by_body(
                _Exchange(before.name, f"{before.name} {status}", old, new, not is_call)
            )


def _by_body(exchange: _Exchange) -> Iterator[_Exchange]:
    """One for each pair of schemas that its media types have."""
    old, new = exchange.old, exchange.new
    pairs = {
        (body.definition, new.bodies[media_type].definition): media_type
        for media_type, body in reversed(old.bodies.items())
        if media_type in new.bodies
    }
    if not pairs:
        yield exchange
    for (before, now), media_type in pairs.items():
        name = exchange.name if len(pairs) == 1 else f"{exchange.name} as {media_type}"
        messages = replace(old, definition=before), replace(new, definition=now)
        yield replace(exchange, name=name, old=messages[0], new=messages[1])


def _operation_verdicts(subject: Subject, before: Operation, now: Operation) -> Iterator[Verdict]:
    """A client is taken to cope with a failure that it does not know, but not with a success."""
    sender, reader = (before, now) if before.path is None else (now, before)
    for status in filter(_is_success, sender.responses):
        if any(map(_is_success, reader.responses)) and not _described(reader, status):
            verb = "no longer takes the answer" if before.path is None else "may now answer"
            yield subject.unsafe("breaks", "status", f"{before.name} {verb} {status}.")


def _security(
    subject: Subject, old: Api, new: Api, before: Operation, now: Operation
) -> Iterator[Verdict]:
    def requirements(api: Api, operation: Operation) -> list[set[str]]:
        """Each set of schemes and scopes that admits a caller."""
        written = operation.location.value.get("security", api.document.get("security"))
        listed = (
            [requirement for requirement in written if isinstance(requirement, dict)]
            if isinstance(written, list)
            else []
        )
        return [
            {
                *map(str, requirement),
                *(
                    f"{name}:{one}"
                    for name in requirement
                    if isinstance(requirement[name], list)
                    for one in requirement[name]
                ),
            }
            for requirement in listed or [{}]
        ]

    asked = requirements(new, now)
    if before.path and not all(
        any(requirement <= had for requirement in asked) for had in requirements(old, before)
    ):
        wanted = " or ".join(" and ".join(sorted(requirement)) for requirement in asked)
        yield subject.unsafe("unknown", "security", f"{before.name} now needs {wanted}.")


def _encodings(subject: Subject, exchange: _Exchange) -> Iterator[Verdict]:
    name, old, new = exchange.name, exchange.old, exchange.new
    for lost in (one for one in old.bodies if new.bodies and one not in new.bodies):
        yield subject.unsafe("breaks", "media-type", f"{name} can no longer be {lost}.")
    is_first_body = exchange.is_request and not old.bodies and new.opaque
    if old.opaque != new.opaque and (old.opaque or is_first_body):
        reason = f"{name} has a body that is not JSON, and that has changed."
        yield subject.unsafe("unknown", "body", reason, [reason, old.opaque, new.opaque])
    places = [(part, old.styles[part], new.styles[part]) for part in ("query", "header", "cookie")]
    places += [
        (old.body_key, body.styles, new.bodies[media_type].styles)
        for media_type, body in old.bodies.items()
        if media_type in new.bodies
    ]
    for place, before, now in places:
        for key in (key for key in before if now.get(key, before[key]) != before[key]):
            was, written = (
                f"{one.name}{', exploded' if one.explode else ''}"
                for one in (before[key], now[key])
            )
            reason = f"{name} {place}.{key} was written as {was}, and is as {written}."
            yield subject.unsafe("unknown", "style", reason)


def _changes(old: Api, new: Api, exchanges: list[_Exchange], is_request: bool) -> list[Change]:
    """All messages of one direction at once, so that a shared component is compared once."""
    keys = {f"message-{index}": one for index, one in enumerate(exchanges)}
    before = _with_messages(old, {k: (e.old, {}) for k, e in keys.items()}, is_request)
    now = _with_messages(new, {k: (e.new, e.old_names) for k, e in keys.items()}, not is_request)
    sent, read = (before, now) if is_request else (now, before)
    components = {old.schema.origins[key]: name for name, key in old.types.items()}
    names = {
        key: components[at] for key, at in old.schema.origins.items() if key and at in components
    }
    names |= {key: one.name.removesuffix(" request") for key, one in keys.items()}
    roots = {
        one.name: (sent.shape((f"/$defs/{key}",)), read.shape((f"/$defs/{key}",)))
        for key, one in keys.items()
    }
    return changes(Sides(sent, read, is_request, names=names), roots)


def _with_messages(
    api: Api, messages: dict[str, tuple[Message, dict[str, str]]], is_sent: bool
) -> Schema:
    """A sender writes only the parameters that it declares, and a reader ignores any others."""
    definitions = dict(api.schema.definitions)
    for key, (message, old_names) in messages.items():
        written = definitions[message.definition]
        parts = dict(written["properties"])
        variables = parts.get("path", {}).get("properties", {}).items()
        path = {old_names.get(name, name): schema for name, schema in variables}
        parts["path"] = {"type": "object", "properties": path}
        for place in parts.keys() & PARAMETER_PARTS:
            fields = parts[place]["properties"]
            parts[place] = parts[place] | (
                {"additionalProperties": False}
                if is_sent
                else {"properties": {name: _from_text(one) for name, one in fields.items()}}
            )
        required = [*written["required"], *parts.keys() & {"cookie"}]
        definitions[key] = {"type": "object", "properties": parts, "required": required}
    return Schema(api.schema.document | {"$defs": definitions}, api.schema.origins)


def _from_text(schema: Any) -> Any:
    """Every scalar parameter travels as text, so one that takes any text takes a number too."""
    if (
        isinstance(schema, dict)
        and schema.get("type") == "string"
        and not says_something(schema, {"type"})
    ):
        return schema | {"type": ["string", "number", "boolean"]}
    return schema


def _payload(change: Change) -> Any:
    """The body where the change is in it, and else the parameters."""
    if change.payload is ABSENT or not change.steps:
        return change.payload
    part = change.steps[0]
    return (
        {part: change.payload.get(part, {})}
        if part in PARAMETER_PARTS
        else change.payload.get(part, ABSENT)
    )
