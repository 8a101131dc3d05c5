"""Edits to the routes by which a consumer is served, or by which its requests arrive."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, product

from schemashim.commands.diff.http.addresses import is_past_sunset
from schemashim.commands.diff.structure import Comparison, Sides
from schemashim.commands.diff.verdicts import Subject, Verdict
from schemashim.compiler.behaviour import Behaviour, behaviour
from schemashim.compiler.linking.api import operation_pairs
from schemashim.compiler.lowering.outages import Outage
from schemashim.contract.api_paths import is_skipped
from schemashim.contract.model import Contract, Mapping, Version
from schemashim.ir.operations import Drop, Operation
from schemashim.runtime.message_names import MessageName
from schemashim.runtime.routes import shortest_routes
from schemashim.schema.places import shape_at
from schemashim.schema.proofs import essence
from schemashim.source.findings import Position

Hop = tuple[str, str]
_KEEP = "Keep the mappings between them as they were until this consumer has moved."


def default_version(contract: Contract) -> str | None:
    return contract.default_version or next(iter(_live(contract)), None)


class Routes:
    """The adapters of a contract at the base commit and now. Each is compiled when first needed.

    No contract says what its producer writes, so only what fails for every payload `breaks`.
    """

    def __init__(self, before: Contract, now: Contract) -> None:
        self.before = before
        self.now = now
        self._known: dict[tuple[bool, Hop], Behaviour | None] = {}
        self._lost: dict[Hop, list[str]] = {}

    def verdicts(self, subject: Subject, component: str | None) -> Iterator[Verdict]:
        """`component` is the type of an API that the consumer reads, if it reads just one."""
        name, default = subject.version, default_version(self.now)
        if (
            self.before.serves
            and self.now.serves
            and default_version(self.before) == name != default
        ):
            reason = f"Unless it asks for version {name}, it now gets version {default}."
            position = self.now.versions[default or name].position
            mend = f"Keep `default_version: {name}`, and move this consumer in an earlier change."
            yield subject.unsafe("unknown", "default-version", reason, mend=mend, position=position)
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
                contract, way_taken = (self.now, route) if route else (self.before, was)
                position = _position(contract, (way_taken[0], way_taken[1]))
                yield subject.unsafe("unknown", "route", reason, mend=_KEEP, position=position)
            (served if other in newer else others).update(pairwise(route))
        for hop in sorted(served | others):
            before, now = self._behaviour(False, hop), self._behaviour(True, hop)
            if hop in served:
                now = now or self._apart_from_own_edit(hop, name)
                yield from self._new_rejections(subject, hop, before, now, component)
                if now and now.plan.up and not component:
                    yield from self._removed_operations(subject, hop)
            if now and (hop in served or (before and not self.now.api)):
                yield from self._new_outages(subject, hop, before, now, component)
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
        self,
        subject: Subject,
        hop: Hop,
        before: Behaviour | None,
        now: Behaviour | None,
        component: str | None,
    ) -> Iterator[Verdict]:
        if now is None:
            schemas = [essence(self.now.versions[one].schema.document) for one in hop]
            mend = "Run `schemashim generate`, and add the rules that it asks for."
            reason, position = f"{_adapter(hop)} is refused.", _position(self.now, hop)
            yield subject.unsafe(
                "unknown", "refused", reason, [hop, schemas], mend=mend, position=position
            )
            return
        of_undeclared = bool(before and _treats_undeclared_anew(before, now))
        known = before.rejections(component, of_undeclared=of_undeclared) if before else {}
        rejections = now.rejections(component, of_undeclared=of_undeclared)
        for rejection in sorted(rejections.keys() - known.keys()):
            reason = f"{_adapter(hop)} has a new way to reject. {rejection}."
            position = _position(self.now, hop, rejections[rejection].rule)
            yield subject.unsafe(
                "unknown", "rejection", reason, [hop, rejection], mend=_KEEP, position=position
            )

    def _new_outages(
        self,
        subject: Subject,
        hop: Hop,
        before: Behaviour | None,
        now: Behaviour,
        component: str | None,
    ) -> Iterator[Verdict]:
        known = before.outages(component) if before else {}
        called = _called(self.now, subject.version, hop[0])
        causes: dict[str, dict[str, Outage]] = {}
        for name, outage in sorted(now.outages(component).items()):
            message = MessageName.parse(name)
            if name not in known and (message is None or message.operation in called):
                causes.setdefault(str(outage.place), {})[name] = outage
        for place, outages in causes.items():
            rule, names = next(iter(outages.values())).rule, tuple(filter(None, outages))
            yield subject.unsafe(
                "breaks",
                "outage",
                f"{_adapter(hop)} rejects every payload, at {place or 'the top'}.",
                [hop, place, names],
                mend="Give the field a `default`, or let its rule drop or replace the value.",
                operations=names,
                position=rule.position if rule else _position(self.now, hop),
            )

    def _removed_operations(self, subject: Subject, hop: Hop) -> Iterator[Verdict]:
        """No adapter is asked about an operation that the application has ceased to serve."""
        known = _unserved(self.before, hop) if hop in self.before.edges else set()
        rules = {rule.old: rule.position for rule in _mapping(self.now, hop).type_rules}
        called = _called(self.now, subject.version, hop[0])
        for name in sorted((_unserved(self.now, hop) - known) & called):
            yield subject.unsafe(
                "breaks",
                "unserved",
                f"Version {hop[1]} does not serve {name}, so every call of it is answered 410.",
                [hop, name],
                mend="Serve it, with `keep: true`, until its clients have gone.",
                position=rules.get(name) or _position(self.now, hop),
            )

    def _edits(
        self, subject: Subject, hop: Hop, before: Behaviour, now: Behaviour
    ) -> Iterator[Verdict]:
        gone = sorted(before.edits.keys() - now.edits.keys())
        added = sorted(now.edits.keys() - before.edits.keys())
        for_new_fields = {one for one in added if self._is_for_new_field(now, now.edits[one])}
        changed = [now.edits[one] for one in added if one not in for_new_fields]
        changed += [before.edits[one] for one in gone]
        if not _treats_undeclared_anew(before, now):
            changed = [one for one in changed if not one.only_undeclared]
        if not changed:
            return
        # The id covers this list, and contracts have accepted it without the drops of new fields.
        added = [
            one for one in added if not (one in for_new_fields and isinstance(now.edits[one], Drop))
        ]
        reason = f"{_adapter(hop)} has changed."
        for label, steps in (("Steps removed", gone), ("Steps added", added)):
            reason += f" {label}: {'; '.join(steps)}." if steps else ""
        lines = (now.edits[one].rule for one in added if one not in for_new_fields)
        position = _position(self.now, hop, next(filter(None, lines), None))
        yield subject.unsafe(
            "unknown", "rule", reason, [hop, gone, added], mend=_KEEP, position=position
        )

    def _lost_fields(self, subject: Subject, hop: Hop) -> Iterator[Verdict]:
        """No operation changes when the source loses a field that passed through as it was."""
        if hop not in self._lost:
            before, now = (one.versions[hop[0]].schema for one in (self.before, self.now))
            found = Comparison(Sides(now, before), {"": (now.root, before.root)}).differences
            self._lost[hop] = [str(one.place) for one in found if one.kind == "removed"]
        for place in dict.fromkeys(self._lost[hop]):
            reason = f"{_adapter(hop)} no longer has {place} to pass on."
            yield subject.unsafe(
                "unknown", "source", reason, mend=_KEEP, position=_position(self.now, hop)
            )

    def _behaviour(self, is_now: bool, hop: Hop) -> Behaviour | None:
        if (is_now, hop) not in self._known:
            contract = self.now if is_now else self.before
            found = behaviour(_only(contract, hop), *hop) if hop in contract.edges else None
            self._known[is_now, hop] = found
        return self._known[is_now, hop]

    def _is_for_new_field(self, now: Behaviour, operation: Operation) -> bool:
        """No consumer has sent or read a field that its version did not have at the base."""
        rule = now.one_sided_rule(operation)
        if rule is None or bool(rule.old) == bool(rule.new):
            return False
        version = now.plan.mapping.old if rule.old else now.plan.mapping.new
        was = self.before.versions[version.name].schema
        return not any(shape_at(was, path) for path in rule.old or rule.new)


def _treats_undeclared_anew(before: Behaviour, now: Behaviour) -> bool:
    """A sender writes only declared keys, unless the contract itself provided for others."""
    has_new_policy = before.plan.mapping.unknown_keys != now.plan.mapping.unknown_keys
    return has_new_policy or bool(before.carried - now.carried)


def _called(contract: Contract, client: str, version: str) -> set[str]:
    """The operations of a client's version, by their names in a later one."""
    if not contract.api:
        return set()
    route = _route(contract, client, version) or _route(contract, version, client)[::-1]
    names = set(contract.versions[client].served)
    for hop in pairwise(route):
        names = {
            new.name for old, new in operation_pairs(_mapping(contract, hop)) if old.name in names
        }
    return names


def _unserved(contract: Contract, hop: Hop) -> set[str]:
    """The operations that a client of the old version can call, and that the new one lacks."""
    if not contract.api:
        return set()
    mapping = _mapping(contract, hop)
    called = {
        name
        for name, operation in mapping.old.served.items()
        if operation.path and not is_past_sunset(operation)
    }
    gone = called - {old.name for old, _ in operation_pairs(mapping)}
    return {name for name in gone if not is_skipped(name, contract.api.skip)}


def _position(contract: Contract, hop: Hop, line: int | None = None) -> Position:
    """That of the rule on this line, or else the mapping's."""
    mapping = _mapping(contract, hop)
    positions = [rule.position for rule in mapping.rules]
    positions += [rule.position for rule in mapping.branch_rules]
    return next((one for one in positions if one.line == line), mapping.position)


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
