"""Every change to a contract, by version. The marker is left aside, as it changes every time."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from schemashim.compiler.api_changelog import Linked, api_changes
from schemashim.compiler.change_wording import told
from schemashim.compiler.changes import ChangeReader
from schemashim.compiler.linking.model import Plan
from schemashim.compiler.linking.planner import Planner
from schemashim.contract.model import Contract, Mapping, Version
from schemashim.runtime.values import Object
from schemashim.schema.changes import Change, Direction, Kind
from schemashim.source.findings import Findings


def changelog_of(contract: Contract, plans: list[Plan]) -> list[Object]:
    """One entry for each version, oldest first, with its changes since the one before."""
    return [
        {
            "version": new.name,
            "status": new.status,
            "sunset": new.sunset and new.sunset.isoformat(),
            "stability": {"*": "stable"}
            | {
                str(p): note.stability
                for p, note in new.notes.items()
                if note.stability != "stable"
            },
            "changes": _changes(contract, old, new, plans),
        }
        for old, new in pairwise([None, *contract.versions.values()])
        if new
    ]


def _changes(
    contract: Contract, old: Version | None, new: Version, plans: list[Plan]
) -> list[Object]:
    direction = Direction.REQUEST if contract.role == "request" else Direction.RESPONSE
    noted = [
        *(_tiers(old, new, direction) if old else ()),
        *_deprecations(contract, old, new, direction),
    ]
    if contract.api:
        both = [_linked(contract, old, new, plans, up) for up in (True, False)] if old else []
        return api_changes(both, noted)
    linked = _payload_changes(_linked(contract, old, new, plans, True), direction) if old else ()
    entries = map(_entry, [*linked, *noted])
    return [*{tuple(entry.values()): entry for entry in entries}.values()]


def _entry(change: Change) -> Object:
    """Whoever reads stored requests is broken as the reader of a response is."""
    on_readers = replace(change, direction=Direction.RESPONSE).effect
    entry: Object = {
        **told(change),
        "breaks_exact": on_readers.breaks(is_exact=True),
        "breaks_tolerant": on_readers.breaks(),
    }
    if change.direction is Direction.REQUEST:
        entry["breaks_requests"] = change.effect.breaks()
    return entry


def _linked(contract: Contract, old: Version, new: Version, plans: list[Plan], up: bool) -> Linked:
    """The plan in one direction, declared or not, and the fields for which it has no rule."""
    for plan in plans:
        if (plan.mapping.old, plan.mapping.new, plan.up) == (old, new, up):
            return Linked(plan, [], [])
    unruled = Mapping(new.position, old, new, "both", "reject", ())
    mapping = next((m for m in contract.mappings if m.old is old and m.new is new), unruled)
    planner = Planner(contract, mapping, up, Findings())
    plan, faults = planner.plan(), planner.faults
    return Linked(plan, [*faults.only_old], [*faults.only_new])


def _payload_changes(linked: Linked, direction: Direction) -> Iterator[Change]:
    plan = linked.plan
    reader = ChangeReader(plan, plan, direction)
    yield from reader.of_unruled(linked.only_old, linked.only_new)
    for inner in plan.objects:
        yield from reader.of_keys(inner)
    for node in plan.nodes:
        yield from reader.of_value(node)
    for copy in plan.target.copies:
        yield from reader.of_copy(copy)


def _tiers(old: Version, new: Version, direction: Direction) -> Iterator[Change]:
    for path in old.notes | new.notes:
        was, now = old.tier(path), new.tier(path)
        if was != now and old.schema.root.at(path.steps) and new.schema.root.at(path.steps):
            yield Change(path, Kind.STABILITY_CHANGED, direction, was, now)


def _deprecations(
    contract: Contract, old: Version | None, new: Version, direction: Direction
) -> Iterator[Change]:
    for path, note in new.notes.items():
        earlier = old.notes.get(path) if old else None
        known = [contract.removal(old, earlier)] if old and earlier and earlier.deprecated else []
        if note.deprecated and (removal := contract.removal(new, note)) not in known:
            advice = {"use": note.deprecated.use, "removal": removal}
            yield Change(path, Kind.DEPRECATED, direction, after=advice)
