"""Two documents of an API: each operation's request and responses, in their own directions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from schemashim.commands.diff.changes import Change, changes
from schemashim.commands.diff.structure import Sides
from schemashim.commands.diff.verdicts import Subject, Verdict
from schemashim.runtime.values import ABSENT, Object
from schemashim.schema.kinds import says_something
from schemashim.schema.openapi import Api, Message, Operation
from schemashim.schema.shape import Schema

_PARAMETERS = ("path", "query", "header")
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
    paths: tuple[Object, Object] = ({}, {})
    """The schemas of the path's variables, old and new, by their old names."""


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
        found += own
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
        found.append(subject.safe(reason + f" New ones: {added}." * bool(added)))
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
    names = zip(*(_VARIABLE.findall(one.path or "") for one in (before, now)), strict=True)
    variables = {own: now.path_parameters.get(other, {}) for own, other in names}
    paths = {name: before.path_parameters.get(name, {}) for name in variables}, variables
    yield _Exchange(
        before.name, f"{before.name} request", before.request, now.request, is_call, paths
    )
    for status in before.responses | now.responses:
        if (old := _described(before, status)) and (new := _described(now, status)):
            yield _Exchange(before.name, f"{before.name} {status}", old, new, not is_call)


def _operation_verdicts(subject: Subject, before: Operation, now: Operation) -> Iterator[Verdict]:
    """A client is taken to cope with a failure that it does not know, but not with a success."""
    sender, reader = (before, now) if before.path is None else (now, before)
    for status in filter(_is_success, sender.responses):
        if any(map(_is_success, reader.responses)) and not _described(reader, status):
            verb = "no longer takes the answer" if before.path is None else "may now answer"
            yield subject.unsafe("breaks", "status", f"{before.name} {verb} {status}.")
    if now.cookies and now.cookies != before.cookies:
        reason = f"The cookies of {before.name} have changed."
        yield subject.unsafe("unknown", "cookies", reason, [reason, before.cookies, now.cookies])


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
    for lost in (one for one in old.media_types if new.media_types and one not in new.media_types):
        yield subject.unsafe("breaks", "media-type", f"{name} can no longer be {lost}.")
    is_first_body = exchange.is_request and not old.media_types and new.other_body
    if old.other_body != new.other_body and (old.other_body or is_first_body):
        reason = f"{name} has a body that is not JSON, and that has changed."
        yield subject.unsafe("unknown", "body", reason, [reason, old.other_body, new.other_body])
    for place, before, now in (("query", old.query, new.query), ("header", old.header, new.header)):
        for key in (key for key in before if now.get(key, before[key]) != before[key]):
            was, written = (
                f"{one.style}{', exploded' * one.explode}" for one in (before[key], now[key])
            )
            reason = f"{name} {place}.{key} was written as {was}, and is as {written}."
            yield subject.unsafe("unknown", "style", reason)


def _changes(old: Api, new: Api, exchanges: list[_Exchange], is_request: bool) -> list[Change]:
    """All messages of one direction at once, so that a shared component is compared once."""
    keys = {f"message-{index}": one for index, one in enumerate(exchanges)}
    before = _with_messages(old, {k: (e.old, e.paths[0]) for k, e in keys.items()}, is_request)
    now = _with_messages(new, {k: (e.new, e.paths[1]) for k, e in keys.items()}, not is_request)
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


def _with_messages(api: Api, messages: dict[str, tuple[Message, Object]], is_sent: bool) -> Schema:
    """A sender writes only the parameters that it declares, and a reader ignores any others."""
    definitions = dict(api.schema.definitions)
    for key, (message, variables) in messages.items():
        written = definitions[api.types[message.name]]
        parts = written["properties"] | {"path": {"type": "object", "properties": variables}}
        for place in parts.keys() & _PARAMETERS:
            fields = parts[place]["properties"]
            parts[place] = parts[place] | (
                {"additionalProperties": False}
                if is_sent
                else {"properties": {name: _from_text(one) for name, one in fields.items()}}
            )
        definitions[key] = {"type": "object", "properties": parts, "required": written["required"]}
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
        if part in _PARAMETERS
        else change.payload.get(part, ABSENT)
    )
