"""Which messages and components of an API are adapted, and to what."""

from collections.abc import Iterator
from dataclasses import dataclass

from schemashim.compiler.linking.tasks import Task
from schemashim.contract.api_paths import (
    is_skipped,
    paired_types,
    parameter_names,
    status_pairs,
    unnamed,
)
from schemashim.contract.model import Mapping, Rule, Version
from schemashim.runtime.http.api.table import MessageKey
from schemashim.runtime.media_types import Codec
from schemashim.runtime.message_names import is_message
from schemashim.schema.openapi import Message, Operation


@dataclass(frozen=True)
class MessagePair:
    """One message in the source version and in the target, each with one of its bodies."""

    source: MessageKey
    target: MessageKey
    names: tuple[str, str]
    """As rules name the two messages."""
    definitions: tuple[str, str]
    tasks: tuple[Task, ...]
    main_definitions: tuple[str, str] | None
    """Those of the types that `adapt` takes: once for each message that both documents list."""
    is_needed: bool
    """The rules must be complete for it."""
    codec: Codec | None


class ApiPairs:
    """The counterparts in one direction of a mapping."""

    def __init__(self, mapping: Mapping, up: bool, skip: list[str]) -> None:
        self._mapping = mapping
        self._up = up
        self._types = paired_types(mapping.old.schema, mapping.new.schema, mapping.type_rules)
        self.operations = [
            (before, after)
            for before, after in operation_pairs(mapping)
            if not (is_skipped(before.name, skip) or is_skipped(after.name, skip))
        ]
        """The old and the new."""

    def components(self) -> list[tuple[str, str]]:
        pairs = self._types if self._up else {new: old for old, new in self._types.items()}
        source = self._mapping.old if self._up else self._mapping.new
        names = (name for name in source.schema.document["properties"] if not is_message(name))
        return [(name, pairs[name]) for name in names if name in pairs]

    def messages(self) -> Iterator[MessagePair]:
        """Requests go up. Responses and webhooks go down."""
        for old, new in self.operations:
            if self._up and old.path:
                yield from self._bodies(old, new, "", "", self.path_tasks(old, new))
            elif not self._up:
                if not old.path:
                    yield from self._bodies(new, old, "", "", ())
                for after, before in status_pairs(old, new, self._types).items():
                    yield from self._bodies(new, old, after, before, ())

    def path_tasks(self, old: Operation, new: Operation) -> tuple[Task, ...]:
        """A path parameter needs no rule to change its name, since no client sees that."""
        rule, tasks = Rule(self._mapping.position, (), ()), []
        for before, after in path_pairs(self._mapping, old, new).items():
            if before != after:
                source, target = (before, after) if self._up else (after, before)
                tasks.append(Task(rule, (("path", source),), (("path", target),)))
        return tuple(tasks)

    def _bodies(
        self, source: Operation, target: Operation, ours: str, theirs: str, tasks: tuple[Task, ...]
    ) -> Iterator[MessagePair]:
        """A pair for each of the source's bodies. Without statuses they are of the request."""
        sent = source.responses[ours] if ours else source.request
        read = target.responses[theirs] if theirs else target.request
        old, new = self._mapping.old, self._mapping.new
        versions = (old, new) if self._up else (new, old)
        is_listed = all(map(_lists, versions, (sent, read)))
        is_kept = not _lists(new, (target if self._up else source).request)
        for index, media_type in enumerate(sent.bodies or [""]):
            body, other = sent.bodies.get(media_type), counterpart_type(sent, media_type, read)
            definitions = (
                body.definition if body else sent.definition,
                read.bodies[other].definition if other else read.definition,
            )
            yield MessagePair(
                MessageKey(source.name, ours, media_type),
                MessageKey(target.name, theirs, other),
                (sent.name, read.name),
                definitions,
                tasks,
                (sent.definition, read.definition) if is_listed and index == 0 else None,
                is_needed=is_listed or is_kept,
                codec=body.codec if body else None,
            )


def _lists(version: Version, message: Message) -> bool:
    return message.name in version.schema.document["properties"]


def operation_pairs(mapping: Mapping) -> Iterator[tuple[Operation, Operation]]:
    """Each operation of the old version that the new one serves too."""
    old, new = mapping.old, mapping.new
    pairs = paired_types(old.schema, new.schema, mapping.type_rules)
    for name, before in old.served.items():
        after = new.served.get(pairs.get(name, name))
        if after and (name in pairs or not _lists(new, after.request)):
            yield before, after


def counterpart_type(sent: Message, media_type: str, read: Message) -> str:
    """The media type in which a body arrives: its own, else the first of its kind or of all."""
    if media_type in read.bodies:
        return media_type
    codec = sent.bodies[media_type].codec if media_type else None
    alike = (name for name, body in read.bodies.items() if body.codec is codec)
    return next(alike, next(iter(read.bodies), ""))


def path_pairs(mapping: Mapping, old: Operation, new: Operation) -> dict[str, str]:
    """The path parameters that no rule names: paired by their names, and else by position."""
    ruled_old = [path for rule in mapping.rules for path in rule.old if path.definition == old.name]
    ruled_new = [path for rule in mapping.rules for path in rule.new if path.definition == new.name]
    before, after = (
        [one for one in parameter_names(name) if all(p.steps != ("path", one) for p in ruled)]
        for name, ruled in ((old.name, ruled_old), (new.name, ruled_new))
    )
    is_same_url = unnamed(old.name) == unnamed(new.name) and len(before) == len(after)
    pairs = {} if is_same_url else {name: name for name in before if name in after}
    before, after = ([name for name in side if name not in pairs] for side in (before, after))
    return pairs | dict(zip(before, after, strict=True) if len(before) == len(after) else ())
