"""Every change to a contract, by version. The marker is left aside, as it changes every time."""

from collections.abc import Iterator
from dataclasses import asdict
from itertools import pairwise

from schemashim.compiler.api_changelog import api_changes
from schemashim.compiler.changes import Change, ChangeReader, added, copy_changes, removed
from schemashim.compiler.linking.model import Plan
from schemashim.compiler.linking.planner import Planner
from schemashim.contract.model import Contract, Mapping, Version
from schemashim.runtime.values import Object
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
    noted = [*(_tiers(old, new) if old else ()), *_deprecations(contract, old, new)]
    if contract.api:
        both = [_linked(contract, old, new, plans, up) for up in (True, False)] if old else []
        return api_changes(both, noted)
    linked = _payload_changes(*_linked(contract, old, new, plans, True)) if old else ()
    return [_entry(change, contract.role) for change in dict.fromkeys([*linked, *noted])]


def _entry(change: Change, role: str) -> Object:
    entry = asdict(change) | {"field": str(change.field)}
    return (
        entry if role == "request" else {k: v for k, v in entry.items() if k != "breaks_requests"}
    )


def _linked(
    contract: Contract, old: Version, new: Version, plans: list[Plan], up: bool
) -> tuple[Plan, list[Change]]:
    """The plan in one direction, declared or not, and the fields for which it has no rule."""
    for plan in plans:
        if (plan.mapping.old, plan.mapping.new, plan.up) == (old, new, up):
            return plan, []
    unruled = Mapping(new.position, old, new, "both", "reject", ())
    mapping = next((m for m in contract.mappings if m.old is old and m.new is new), unruled)
    planner = Planner(contract, mapping, up, Findings())
    plan, faults = planner.plan(), planner.faults
    return plan, [*map(removed, faults.only_old), *map(added, faults.only_new)]


def _payload_changes(plan: Plan, unruled: list[Change]) -> Iterator[Change]:
    reader = ChangeReader(plan, plan)
    yield from unruled
    for inner in plan.objects:
        yield from reader.of_keys(inner)
    for node in plan.nodes:
        yield from reader.of_value(node)
    for copy in plan.target.copies:
        yield from copy_changes(copy, plan.source.schema.root, plan.target.schema.root)


def _tiers(old: Version, new: Version) -> Iterator[Change]:
    for path in old.notes | new.notes:
        was, now = old.tier(path), new.tier(path)
        if was != now and old.schema.root.at(path.steps) and new.schema.root.at(path.steps):
            yield Change("constraint", path, f"was {was}, is now {now}")


def _deprecations(contract: Contract, old: Version | None, new: Version) -> Iterator[Change]:
    for path, note in new.notes.items():
        earlier = old.notes.get(path) if old else None
        known = [contract.removal(old, earlier)] if old and earlier and earlier.deprecated else []
        if note.deprecated and (removal := contract.removal(new, note)) not in known:
            parts = ["is deprecated"]
            if note.deprecated.use:
                parts.append(f"use {note.deprecated.use}")
            if removal:
                parts.append(f"it goes in {removal}")
            yield Change("deprecated", path, "; ".join(parts))
