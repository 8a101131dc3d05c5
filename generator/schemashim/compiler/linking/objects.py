"""Plans one object: its links, its other fields, and its undeclared keys."""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING

from schemashim.compiler.linking.accounts import SourceAccount, TargetAccount
from schemashim.compiler.linking.members import Members
from schemashim.compiler.linking.model import Link, ObjectPlan, Where
from schemashim.compiler.linking.nulls import kept_nulls
from schemashim.compiler.linking.ownership import Ownership
from schemashim.compiler.linking.tasks import Task
from schemashim.core.paths import EACH

if TYPE_CHECKING:
    from schemashim.compiler.linking.planner import Planner


def plan_object(
    planner: Planner, source: Members, target: Members, tasks: list[Task], where: Where
) -> ObjectPlan:
    tasks = [t for t in tasks if all(map(source.at, t.sources)) and all(map(target.at, t.targets))]
    for_values = [task.below(1, 1) for task in tasks if task.paths[0][0] is EACH]
    for_keys = [task for task in tasks if task.paths[0][0] is not EACH]
    for_keys += _for_required_entries(planner, for_values, for_keys, source, target)
    owners = Ownership(source, target, for_keys, boxed=where.boxed)
    for task in owners.clashing:
        planner.faults.clashing_rule(task.rule)
    links = tuple(
        Link(
            channel.sources,
            channel.targets,
            planner.link_channel(channel, source, target, where),
            always=source.guarantees(channel.sources[0]),
        )
        for channel in owners.channels
    )
    leaving = SourceAccount(planner, owners, source, target, where)
    arriving = TargetAccount(planner, owners, source, target, where)
    leaving.settle()
    arriving.settle()
    new_keys = (key for key in target.properties if key not in source.properties)
    drops_undeclared = planner.mapping.unknown_keys == "drop" and not source.is_map
    return ObjectPlan(
        source,
        target,
        where,
        links,
        drops=tuple(leaving.drops),
        dissolves=tuple(leaving.dissolves),
        fills=tuple(arriving.fills),
        added=tuple(arriving.added),
        nulls=tuple(kept_nulls(links, source, target)),
        reserved=tuple(key for key in new_keys if source.values and not arriving.is_brought(key)),
        trims=drops_undeclared and bool(source.values) and _is_picky(target),
        values=_link_values(planner, source, target, for_values, where),
        unassured=tuple(arriving.unassured),
        unfillable=tuple(arriving.unfillable),
    )


def _for_required_entries(
    planner: Planner, for_values: list[Task], for_keys: list[Task], source: Members, target: Members
) -> list[Task]:
    """A key that a map requires is linked as a field is, and the rules for `*` hold of it."""
    entries = {key for one in source.variants + target.variants for key in one.required_entries}
    keys = [key for key in source.properties if key in entries and key in target.properties]
    for key, task in product(sorted(entries.difference(keys)), for_values):
        if task.rule.converter:
            planner.faults.unpaired_entry(task.rule, key)
    named = {path for task in for_keys for path in task.paths}
    placed = (task.under((key,)) for key in keys for task in for_values)
    return [task for task in placed if named.isdisjoint(task.paths)]


def _link_values(
    planner: Planner, source: Members, target: Members, tasks: list[Task], where: Where
) -> int | None:
    ours, theirs = source.entries or source.values, target.entries or target.values
    if ours and theirs and (tasks or (source.is_map and target.is_map)):
        return planner.link(ours, theirs, tasks, where.child((EACH,), (EACH,)))
    return None


def _is_picky(target: Members) -> bool:
    """Whether there are undeclared keys that it cannot hold."""
    nodes = (node for variant in target.variants for node in variant.nodes)
    return target.values is None or target.is_map or any("propertyNames" in node for node in nodes)
