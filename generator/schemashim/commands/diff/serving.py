"""Edits to the routes by which a consumer is served, or by which its requests arrive."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, product

from schemashim.commands.diff.structure import Comparison, Sides
from schemashim.commands.diff.verdicts import Subject, Verdict
from schemashim.compiler.behaviour import Behaviour, behaviour
from schemashim.contract.model import Contract, Mapping, Version
from schemashim.runtime.paths import join
from schemashim.runtime.routes import shortest_routes
from schemashim.schema.places import shape_at
from schemashim.schema.proofs import essence

Hop = tuple[str, str]
_KEEP = "Keep the mappings between them as they were until this consumer has moved."


def default_version(contract: Contract) -> str | None:
    return contract.default_version or next(iter(_live(contract)), None)


class Routes:
    """The adapters of a contract at the base commit and now. Each is compiled when first needed.

    No verdict here is `breaks`: no contract says what its producer writes, or which callers ask.
    """

    def __init__(self, before: Contract, now: Contract) -> None:
        self.before = before
        self.now = now
        self._known: dict[tuple[bool, Hop], Behaviour | None] = {}
        self._lost: dict[Hop, list[str]] = {}

    def verdicts(self, subject: Subject) -> Iterator[Verdict]:
        name, default = subject.version, default_version(self.now)
        if (
            self.before.serves
            and self.now.serves
            and default_version(self.before) == name != default
        ):
            reason = f"Unless it asks for version {name}, it now gets version {default}."
            mend = f"Keep `default_version: {name}`, and move this consumer in an earlier change."
            yield subject.unsafe("unknown", "default-version", reason, mend=mend)
        live = _live(self.now)
        newer = live[live.index(name) + 1 :]
        served: set[Hop] = set()
        others: set[Hop] = set()
        roles = ("request", "response") if self.now.api else (self.now.role,)
        for other, role in product(live, roles):
            ends = (name, other) if role == "request" else (other, name)
            was, route = _route(self.before, *ends), _route(self.now, *ends)
            if other in newer and was and was != route:
                way = f"now goes through {', '.join(route)}" if route else "is gone"
                reason = f"The route from version {ends[0]} to version {ends[1]} {way}."
                yield subject.unsafe("unknown", "route", reason, mend=_KEEP)
            (served if other in newer else others).update(pairwise(route))
        for hop in sorted(served | others):
            before, now = self._behaviour(False, hop), self._behaviour(True, hop)
            if hop in served:
                now = now or self._apart_from_own_edit(hop, name)
                yield from self._new_rejections(subject, hop, before, now)
            if before and now:
                yield from self._edits(subject, hop, before, now)
            if before and hop in served and hop[0] != name:
                yield from self._lost_fields(subject, hop)

    def _apart_from_own_edit(self, hop: Hop, name: str) -> Behaviour | None:
        """An edit to the consumer's own schema is judged while its rules are yet to be written."""
        if name not in hop:
            return None
        return behaviour(_only(self.now, hop, self.before.versions[name]), *hop)

    def _new_rejections(
        self, subject: Subject, hop: Hop, before: Behaviour | None, now: Behaviour | None
    ) -> Iterator[Verdict]:
        if now is None:
            schemas = [essence(self.now.versions[one].schema.document) for one in hop]
            mend = "Run `schemashim generate`, and add the rules that it asks for."
            reason = f"{_adapter(hop)} is refused."
            yield subject.unsafe("unknown", "refused", reason, [hop, schemas], mend=mend)
            return
        for rejection in sorted(now.rejections - (before.rejections if before else frozenset())):
            reason = f"{_adapter(hop)} has a new way to reject: {rejection}."
            yield subject.unsafe("unknown", "rejection", reason, [hop, rejection], mend=_KEEP)

    def _edits(
        self, subject: Subject, hop: Hop, before: Behaviour, now: Behaviour
    ) -> Iterator[Verdict]:
        gone = sorted(before.operations - now.operations)
        added = sorted(now.operations - before.operations)
        added = [one for one in added if not self._drops_new_field(hop, one)]
        if gone or added:
            was, is_now = ("; ".join(part) or "nothing" for part in (gone, added))
            reason = f"{_adapter(hop)} has changed. Before: {was}. Now: {is_now}."
            yield subject.unsafe("unknown", "rule", reason, [hop, gone, added], mend=_KEEP)

    def _lost_fields(self, subject: Subject, hop: Hop) -> Iterator[Verdict]:
        """No operation changes when the source loses a field that passed through as it was."""
        if hop not in self._lost:
            before, now = (one.versions[hop[0]].schema for one in (self.before, self.now))
            found = Comparison(Sides(now, before), {"": (now.root, before.root)}).differences
            self._lost[hop] = [str(one.place) for one in found if one.kind == "removed"]
        for place in dict.fromkeys(self._lost[hop]):
            reason = f"{_adapter(hop)} no longer has {place} to pass on."
            yield subject.unsafe("unknown", "source", reason, mend=_KEEP)

    def _behaviour(self, is_now: bool, hop: Hop) -> Behaviour | None:
        if (is_now, hop) not in self._known:
            contract = self.now if is_now else self.before
            found = behaviour(_only(contract, hop), *hop) if hop in contract.edges else None
            self._known[is_now, hop] = found
        return self._known[is_now, hop]

    def _drops_new_field(self, hop: Hop, operation: str) -> bool:
        """A field that the source did not have at the base has never reached the consumer."""
        mapping, was = _mapping(self.now, hop), self.before.versions[hop[0]].schema
        is_up = mapping.old.name == hop[0]
        sides = ((r.old, r.new) if is_up else (r.new, r.old) for r in mapping.rules)
        dropped = (path for own, other in sides if not other for path in own)
        return operation.startswith("Drop ") and any(
            operation.endswith((f" {join(path.steps)}", f".{join(path.steps)}"))
            for path in dropped
            if not shape_at(was, path)
        )


def _adapter(hop: Hop) -> str:
    return f"The adapter from version {hop[0]} to version {hop[1]}"


def _live(contract: Contract) -> list[str]:
    return [name for name, version in contract.versions.items() if not version.retired]


def _route(contract: Contract, source: str, target: str) -> tuple[str, ...]:
    return shortest_routes(contract.edges, source).get(target, [()])[0]


def _mapping(contract: Contract, hop: Hop) -> Mapping:
    return next(one for one in contract.mappings if {one.old.name, one.new.name} == set(hop))


def _only(contract: Contract, hop: Hop, instead: Version | None = None) -> Contract:
    """With one mapping, so that a fault elsewhere does not hide what it does."""
    mapping = _mapping(contract, hop)
    versions = contract.versions | ({instead.name: instead} if instead else {})
    one = replace(mapping, old=versions[mapping.old.name], new=versions[mapping.new.name])
    return replace(contract, versions=versions, mappings=(one,), consumers=(), cases=())
