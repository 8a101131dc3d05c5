"""Pairs the messages of an operation in two documents, by status and by media type."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from schemashim.commands.diff.http.addresses import old_names
from schemashim.commands.diff.verdicts import Subject, Verdict
from schemashim.runtime.media_types import essence, parameters
from schemashim.runtime.paths import Step
from schemashim.schema.openapi import Api, Message, Operation
from schemashim.schema.shape import Shape


@dataclass(frozen=True)
class Side:
    api: Api
    message: Message

    def shape(self, *steps: Step) -> Shape | None:
        return self.api.schema.shape((f"/$defs/{self.message.definition}",)).at(steps)

    def with_body(self, media_type: str) -> "Side":
        definition = self.message.bodies[media_type].definition
        return Side(self.api, replace(self.message, definition=definition))


@dataclass(frozen=True)
class Exchange:
    """One message of an operation, in both documents."""

    operation: str
    name: str
    old: Side
    new: Side
    is_request: bool
    """The client sends it, as it does the answer to a webhook."""
    old_names: dict[str, str] = field(default_factory=dict)
    """Of the path's variables, by their new names."""
    is_form: bool = False

    @property
    def sender(self) -> Side:
        return self.old if self.is_request else self.new

    @property
    def reader(self) -> Side:
        return self.new if self.is_request else self.old

    def media_types(self) -> dict[str, str]:
        """For each old media type that is still there, the new one that applies to it."""
        found = {}
        offered = self.new.message.written.bodies
        for old in self.old.message.written.bodies:
            fitting = [new for new in offered if self._stands_for(new, old)]
            if fitting:
                found[old] = min(fitting, key=lambda new: (new != old, new.count("*"), -len(new)))
        return found

    def _stands_for(self, new: str, old: str) -> bool:
        if self.is_request:
            return _includes(new, old)
        return (
            new == old
            or ("*" in new and _includes(new, old))
            or ("*" in old and _includes(old, new))
        )

    def by_body(self) -> Iterator["Exchange"]:
        """One for each pair of schemas that its media types have."""
        old, new = self.old.message.bodies, self.new.message.bodies
        matched = self.media_types()
        pairs: dict[tuple[str, str], list[str]] = {}
        for media_type in reversed(old):
            if matched.get(media_type) in new:
                key = old[media_type].definition, new[matched[media_type]].definition
                pairs.setdefault(key, []).insert(0, media_type)
        if not pairs:
            yield self
        for first, *others in pairs.values():
            yield replace(
                self,
                name=self.name if len(pairs) == 1 else f"{self.name} as {first}",
                old=self.old.with_body(first),
                new=self.new.with_body(matched[first]),
                is_form=all(old[one].codec.is_form for one in (first, *others)),
            )


def _includes(wide: str, narrow: str) -> bool:
    names = essence(narrow), f"{narrow.partition('/')[0]}/*", "*/*"
    return essence(wide) in names and parameters(wide).items() <= parameters(narrow).items()


def request_of(old: Api, new: Api, before: Operation, now: Operation) -> Exchange:
    sides = Side(old, before.request), Side(new, now.request)
    name, is_call = f"{before.name} request", before.path is not None
    return Exchange(before.name, name, *sides, is_call, old_names(before, now))


def responses_of(old: Api, new: Api, before: Operation, now: Operation) -> Iterator[Exchange]:
    for status in before.responses | now.responses:
        if (was := _described(before, status)) and (is_now := _described(now, status)):
            sides = Side(old, was), Side(new, is_now)
            yield Exchange(before.name, f"{before.name} {status}", *sides, before.path is None)


def status_verdicts(subject: Subject, before: Operation, now: Operation) -> Iterator[Verdict]:
    """A client is taken to cope with a failure that it does not know, but not with a success."""
    sender, reader = (before, now) if before.path is None else (now, before)
    verb = "no longer takes the answer" if before.path is None else "may now answer"
    strange = [
        status
        for status in filter(_is_success, sender.responses)
        if any(map(_is_success, reader.responses)) and not _described(reader, status)
    ]
    for status in strange:
        position = sender.responses[status].location.position
        reason = f"{before.name} {verb} {status}."
        yield subject.unsafe("breaks", "status", reason, position=position)
    had, has = _successes(before), _successes(now)
    only_redirects = had and has and had[0].startswith("2") and has[0].startswith(("1", "3"))
    if had and not strange and (not has or only_redirects):
        reason = f"{before.name} no longer succeeds with {' or '.join(had)}."
        position = before.responses[had[0]].location.position
        yield subject.unsafe("breaks", "status", reason, position=position)


def _successes(operation: Operation) -> list[str]:
    """Its 2XX statuses or, where it has none, those that stand in for them."""
    for starts in ("2", ("1", "3"), "default"):
        if found := [status for status in operation.responses if status.startswith(starts)]:
            return found
    return []


def _described(operation: Operation, status: str) -> Message | None:
    """`default` is taken to describe failures, unless nothing else describes a success."""
    responses = operation.responses
    has_success = any(map(_is_success, responses))
    fallback = None if _is_success(status) and has_success else responses.get("default")
    return responses.get(status) or responses.get(f"{status[0]}XX") or fallback


def _is_success(status: str) -> bool:
    return status[0] in "123"
