"""Every change to a contract, by version, and whom it breaks.

An exact reader rejects keys that its version does not declare, and a tolerant one ignores them.
The marker is left aside, since it changes with every version.
"""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Literal

from schemashim.compiler.linking.model import Node, ObjectPlan, Plan
from schemashim.compiler.linking.planner import Planner
from schemashim.compiler.linking.tasks import OUTER
from schemashim.compiler.lowering.proofs import holds_all, holds_scalars
from schemashim.contract.model import Contract, Mapping, Version
from schemashim.core.values import Object
from schemashim.schema.kinds import MEANS, describe
from schemashim.schema.paths import FieldPath
from schemashim.schema.shape import Shape
from schemashim.schema.wording import constraints, spell
from schemashim.source.findings import Findings

Kind = Literal["added", "removed", "renamed", "retyped", "constraint", "meaning", "deprecated"]


@dataclass(frozen=True)
class Change:
    kind: Kind
    field: str
    detail: str
    breaks_exact: bool
    breaks_tolerant: bool


def changelog_of(contract: Contract, plans: list[Plan]) -> list[Object]:
    """One entry for each version, oldest first, with its changes since the one before."""
    versions = list(contract.versions.values())
    changes = [list(_deprecations(contract, None, versions[0]))]
    changes += [
        [
            *_changes(contract, old, new, plans),
            *_tiers(old, new),
            *_deprecations(contract, old, new),
        ]
        for old, new in pairwise(versions)
    ]
    return [
        {
            "version": version.name,
            "status": version.status,
            "sunset": version.sunset and version.sunset.isoformat(),
            "stability": {"*": "stable"}
            | {
                str(p): note.stability
                for p, note in version.notes.items()
                if note.stability != "stable"
            },
            "changes": [asdict(change) for change in dict.fromkeys(found)],
        }
        for version, found in zip(versions, changes, strict=True)
    ]


def _changes(contract: Contract, old: Version, new: Version, plans: list[Plan]) -> Iterator[Change]:
    plan = next((plan for plan in plans if plan.source is old and plan.target is new), None)
    if plan is None:
        unruled = Mapping(new.position, old, new, "up", "reject", ())
        mapping = next((m for m in contract.mappings if m.old is old and m.new is new), unruled)
        planner = Planner(contract, mapping, True, Findings())
        plan = planner.plan()
        yield from (_removed(path) for path in planner.faults.only_old)
        yield from (_added(path) for path in planner.faults.only_new)
    for inner in plan.objects:
        yield from _key_changes(plan, inner)
    for node in plan.nodes:
        yield from _value_changes(node)
    for copy in new.copies:
        yield from _copy_changes(copy, old.schema.root, new.schema.root)


def _copy_changes(copy: FieldPath, old: Shape, new: Shape) -> Iterator[Change]:
    """A copy has no link in the plan, yet it has readers of its own."""
    before, after = old.at(copy.steps), new.at(copy.steps)
    if not (before and after):
        yield _added(copy)
        return
    parents = (root.at(copy.steps[:-1]) for root in (old, new))
    was, now = (bool(parent and parent.guarantees(copy.steps[-1:])) for parent in parents)
    yield from _requirement_changes(copy, was, now)
    if before.kinds != after.kinds:
        yield _retyped(str(copy), before, after, converted=False)
    if change := _constraint_change(str(copy), before, after):
        yield change


def _requirement_changes(path: FieldPath, was: bool, now: bool) -> Iterator[Change]:
    if was != now:
        yield Change(
            "constraint", str(path), f"is now {'required' if now else 'optional'}", was, was
        )


def _retyped(field: str, old: Shape, new: Shape, *, converted: bool) -> Change:
    breaks = converted or bool(new.kinds - old.kinds)
    detail = f"was {describe(old.kinds)}, is now {describe(new.kinds)}"
    return Change("retyped", field, detail, breaks, breaks)


def _added(path: FieldPath) -> Change:
    return Change("added", str(path), "is new", True, False)


def _removed(path: FieldPath) -> Change:
    return Change("removed", str(path), "is gone", True, True)


def _key_changes(plan: Plan, inner: ObjectPlan) -> Iterator[Change]:
    where = inner.where
    if inner.target is None:
        yield Change("constraint", str(where.source), "loses a branch of its union", False, False)
        return
    yield from (_added(where.child(target=path).target) for path in inner.added)
    for drop in inner.drops:
        if drop.rule is OUTER:
            continue  # It has no rule yet.
        if drop.reason in ("rule", "forbidden") or not inner.target.at(drop.path):
            yield _removed(where.child(drop.path).source)
    for link in inner.links:
        source, target = link.sources[0], link.targets[0]
        new = where.child(target=target).target
        if source in inner.source.named or target in inner.target.named:
            is_new = source in inner.source.named and target not in inner.target.named
            yield from [_added(new)] * (is_new and not link.moves)
            yield from [_removed(new)] * (source not in inner.source.named and not link.moves)
        if link.moves:
            names = " and ".join(str(where.child(target=path).target) for path in link.targets)
            for path in (
                where.child(path).source for path in link.sources if path not in link.targets
            ):
                if path in plan.target.copies:
                    yield Change("added", names, f"is new, and {path} is now its copy", True, False)
                else:
                    yield Change("renamed", str(path), f"is now {names}", True, True)
        if len(source) == len(target):
            was, now = inner.source.requires(source), inner.target.requires(target)
            yield from _requirement_changes(new, was, now)
    if bool(inner.source.values) != bool(inner.target.values):
        opens = bool(inner.target.values)
        detail = f"now {'allows' if opens else 'forbids'} undeclared keys"
        yield Change("constraint", str(where.target), detail, opens, False)


def _value_changes(node: Node) -> Iterator[Change]:
    old, new, field = node.source, node.target, str(node.where.target)
    if node.identical or node.boxed or node.opaque:
        return
    before, after = old.annotation(MEANS) or {}, new.annotation(MEANS) or {}
    differing = [key for key in before | after if before.get(key) != after.get(key)]
    if differing:
        detail = ", ".join(
            f"{key} was {before.get(key)}, is now {after.get(key)}" for key in differing
        )
        yield Change("meaning", field, detail, True, True)
    defaults = [
        json.dumps(one.annotation("default")) if one.states_default else "none"
        for one in (old, new)
    ]
    if defaults[0] != defaults[1] and not node.conversion:
        breaks = "none" not in defaults
        yield Change(
            "meaning",
            field,
            f"had the default {defaults[0]}, and now has {defaults[1]}",
            breaks,
            breaks,
        )
    if old.kinds != new.kinds:
        yield _retyped(field, old, new, converted=bool(node.conversion))
    elif node.conversion and not differing:
        yield Change("retyped", field, f"is converted {node.conversion.sentence}", True, True)
    linked = {
        variant for inner in node.objects if inner.target for variant in inner.target.variants
    }
    if node.objects and not node.parts and not linked.issuperset(new.of_kind("object")):
        yield Change("constraint", field, "gains a branch of its union", True, True)
    if not node.conversion and (change := _constraint_change(field, old, new)):
        yield change


def _constraint_change(field: str, old: Shape, new: Shape) -> Change | None:
    before, after = constraints(old), constraints(new)
    lost = {key: value for key, value in before.items() if after.get(key) != value}
    gained = {key: value for key, value in after.items() if before.get(key) != value}
    if not (lost or gained) or not old.kinds & new.kinds:
        return None
    parts = [
        f"{verb} {', '.join(spell(*item) for item in keywords.items())}"
        for verb, keywords in (("had", lost), ("now has", gained))
        if keywords
    ]
    breaks = bool(lost) and not (holds_scalars(old, new, new.kinds) or holds_all(old, new))
    return Change("constraint", field, "; ".join(parts), breaks, breaks)


def _tiers(old: Version, new: Version) -> Iterator[Change]:
    for path in old.notes | new.notes:
        was, now = old.tier(path), new.tier(path)
        if was != now and old.schema.root.at(path.steps) and new.schema.root.at(path.steps):
            yield Change("constraint", str(path), f"was {was}, is now {now}", False, False)


def _deprecations(contract: Contract, old: Version | None, new: Version) -> Iterator[Change]:
    for path, note in new.notes.items():
        earlier = old.notes.get(path) if old else None
        known = [contract.removal(old, earlier)] if old and earlier and earlier.deprecated else []
        if note.deprecated and (removal := contract.removal(new, note)) not in known:
            use = note.deprecated.use
            parts = [
                "is deprecated",
                f"use {use}" if use else "",
                f"it goes in {removal}" if removal else "",
            ]
            yield Change("deprecated", str(path), "; ".join(filter(None, parts)), False, False)
