"""Two documents of an API, operation by operation. Only what is understood can be `safe`."""

from collections.abc import Iterable
from dataclasses import replace

from schemashim.commands.diff.http.addresses import (
    address_verdicts,
    counterparts,
    is_past_sunset,
    server_terms,
)
from schemashim.commands.diff.http.components import component_verdicts
from schemashim.commands.diff.http.encodings import encoding_verdicts
from schemashim.commands.diff.http.exchanges import (
    Exchange,
    request_of,
    responses_of,
    status_verdicts,
)
from schemashim.commands.diff.http.keywords import Terms, children, differences, term, unread
from schemashim.commands.diff.http.messages import message_changes, shown_payload
from schemashim.commands.diff.http.security import security_verdicts
from schemashim.commands.diff.verdicts import Subject, Verdict
from schemashim.schema.openapi import Api, Operation, load_outgoing
from schemashim.schema.reading import references
from schemashim.source.findings import Refused
from schemashim.source.names import counted
from schemashim.source.progress import announce


def api_verdicts(subject: Subject, old: Api, new: Api) -> list[Verdict]:
    """For a client of the old document that calls a server of the new one."""
    judge = _Judge(subject)
    terms = _document_terms(old), _document_terms(new)
    judge.note(differences(subject, "The document", *terms), *old.operations)
    if not old.operations:
        judge.note(component_verdicts(subject, old, new))
        fine = "The document has no operations, and its components are as they were."
        return [*judge.found.values()] or [subject.safe(fine)]
    matched = counterparts(old, new)
    announce(f"Comparing {counted(len(old.operations), 'operation')}")
    judge.operations(old, new, matched)
    announce("Comparing callbacks and webhooks")
    judge.outgoing(old, new, matched)
    found, count = [*judge.found.values()], len(old.operations)
    retired = old.operations.keys() - matched.keys() - judge.touched
    if len(judge.touched) < count or not found:
        working = count - len(judge.touched) - len(retired)
        reason = f"Operations that work as they did: {working} of {count}."
        if retired:
            reason += f" Removed after their sunset: {len(retired)}."
        if added := new.operations.keys() - {one.name for one in matched.values()}:
            reason += f" New ones: {len(added)}."
        found.append(subject.safe(reason))
    return found


class _Judge:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self.found: dict[str | None, Verdict] = {}
        self.touched: set[str] = set()
        """The old operations that some verdict is about."""

    def note(self, verdicts: Iterable[Verdict], *operations: str) -> None:
        """A verdict that several operations share is kept once."""
        for one in verdicts:
            first = self.found.get(one.id, one)
            reached = tuple(dict.fromkeys(first.operations + one.operations))
            self.found[one.id] = replace(first, operations=reached)
            self.touched.update(operations)

    def operations(self, old: Api, new: Api, matched: dict[str, Operation]) -> None:
        exchanges = []
        for name, before in old.operations.items():
            if now := matched.get(name):
                self._operation(old, new, before, now, name)
                exchanges.append(request_of(old, new, before, now))
                exchanges += responses_of(old, new, before, now)
            else:
                self._removed(before, name)
        self._messages(old, new, exchanges)

    def outgoing(self, old: Api, new: Api, matched: dict[str, Operation]) -> None:
        """The callbacks, and the answers to webhooks."""
        try:
            old, new = load_outgoing(old), load_outgoing(new)
        except Refused:
            # `generate` does not read these parts, so a fault in them only hides what changed.
            for name, now in matched.items():
                terms = _outgoing_terms(old, old.operations[name]), _outgoing_terms(new, now)
                self.note(differences(self._subject, name, *terms), name)
            return
        exchanges: list[Exchange] = []
        for before in old.operations.values():
            owner = before.callback.operation if before.callback else before.name
            if owner not in matched:
                continue
            if (later := _same_call(before, matched[owner], new)) is None:
                self._removed(before, owner)
                continue
            self._operation(old, new, before, later, owner)
            own = [request_of(old, new, before, later)] if before.callback else []
            own += responses_of(old, new, before, later)
            exchanges += (replace(one, operation=owner) for one in own)
        self._messages(old, new, exchanges)

    def _removed(self, before: Operation, owner: str) -> None:
        if not is_past_sunset(before):
            reason = f"{before.name} is removed."
            verdict = self._subject.unsafe("breaks", "operation", reason, position=before.position)
            self.note([verdict], owner)

    def _operation(self, old: Api, new: Api, before: Operation, now: Operation, owner: str) -> None:
        subject = self._subject
        if before.method != now.method:
            reason = f"{before.name} is now sent by {now.method}."
            self.note([subject.unsafe("breaks", "operation", reason, position=now.position)], owner)
        self.note(address_verdicts(subject, old, new, before, now), owner)
        self.note(status_verdicts(subject, before, now), owner)
        self.note(security_verdicts(subject, old, new, before, now), owner)
        terms = _operation_terms(old, before), _operation_terms(new, now)
        self.note(differences(subject, before.name, *terms), owner)

    def _messages(self, old: Api, new: Api, exchanges: list[Exchange]) -> None:
        for exchange in exchanges:
            self.note(encoding_verdicts(self._subject, exchange), exchange.operation)
        bodies = [one for exchange in exchanges for one in exchange.by_body()]
        operation_of = {one.name: one.operation for one in bodies}
        for is_request in (True, False):
            alike = [one for one in bodies if one.is_request == is_request]
            for change in message_changes(old, new, alike, is_request):
                reason, payload = f"{change.place} {change.what}.", shown_payload(change)
                verdict = self._subject.of_change(change, reason, payload, operations=change.roots)
                self.note([verdict], *(operation_of[root] for root in change.roots))


def _same_call(before: Operation, owner: Operation, new: Api) -> Operation | None:
    """A client sees a callback's URL and method, and not its name."""
    if before.callback is None:
        return new.operations[owner.name]
    key = (owner.name, before.callback.url), before.method
    alike = [one for one in new.operations.values() if (one.callback, one.method) == key]
    return next((one for one in alike if one.name == before.name), alike[0] if alike else None)


def _document_terms(api: Api) -> Terms:
    components = unread(api, "components", api.root.follow("/components"))
    return unread(api, "document", api.root) | components | server_terms(api, api.root)


def _operation_terms(api: Api, operation: Operation) -> Terms:
    found: Terms = {}
    for item in reversed(references(api.library, operation.path_item)):
        found |= unread(api, "path", item) | server_terms(api, item)
    # The callbacks of a webhook or of another callback are not read.
    also_read = {"callbacks"} if operation.path else set()
    own = unread(api, "operation", operation.location, also_read)
    return found | own | server_terms(api, operation.location)


def _outgoing_terms(api: Api, operation: Operation) -> Terms:
    key = "callbacks" if operation.path else "responses"
    written = children(operation.location, key)
    return {f"{key}.{name}": term(api, at) for name, at in written.items()}
