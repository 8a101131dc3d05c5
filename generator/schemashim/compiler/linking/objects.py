"""Plans one object: its links, its other fields, and its undeclared keys."""

from itertools import product

from schemashim.compiler.linking.linker import Linker
from schemashim.compiler.linking.members import Members
from schemashim.compiler.linking.model import Link, ObjectPlan, Where
from schemashim.compiler.linking.nulls import kept_nulls
from schemashim.compiler.linking.ownership import Ownership, PendingLink
from schemashim.compiler.linking.tasks import Task
from schemashim.compiler.linking.unlinked import UnlinkedSources, UnlinkedTargets
from schemashim.runtime.paths import EACH, Steps
from schemashim.schema.paths import starts_with


def plan_object(
    linker: Linker, source: Members, target: Members, tasks: list[Task], where: Where
) -> ObjectPlan:
    tasks = [task for task in tasks if _applies(task, source, target)]
    source = source.naming(path for task in tasks if task.undeclared[0] for path in task.sources)
    target = target.naming(path for task in tasks if task.undeclared[1] for path in task.targets)
    for_values = [task.below(1, 1) for task in tasks if task.paths[0][0] is EACH]
    for_keys = [task for task in tasks if task.paths[0][0] is not EACH]
    for_keys += _for_required_entries(linker, for_values, for_keys, source, target)
    owners = Ownership(source, target, for_keys, boxed=where.boxed)
    for task in owners.clashing:
        linker.faults.clashing_rule(task.rule)
    for task in filter(None, (pending.task for pending in owners.links)):
        if _enters_text(source, task.sources) or _enters_text(target, task.targets):
            linker.faults.crosses_text(task.rule)
    taken = [path for task in tasks if task.role == "outer" for path in task.sources]
    taken += [path for pending in owners.links for path in pending.sources]
    links = tuple(
        Link(
            pending.sources,
            pending.targets,
            linker.link_fields(pending, source, target, where),
            always=source.guarantees(pending.sources[0])
            and (target.requires(pending.targets[0]) or not _loses_a_field(pending, taken)),
            rule=pending.task.rule if pending.task else None,
            stays=_parents_that_stay(pending, owners, target),
        )
        for pending in owners.links
    )
    leaving = UnlinkedSources(linker, owners, source, target, where)
    arriving = UnlinkedTargets(linker, owners, source, target, where)
    leaving.settle()
    arriving.settle()
    new_keys = (key for key in target.properties if key not in source.properties)
    drops_undeclared = linker.mapping.unknown_keys == "drop" and not source.is_map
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
        new_keys=tuple(key for key in new_keys if not arriving.is_brought(key)),
        trims=drops_undeclared and bool(source.values) and _is_picky(target),
        values=_link_values(linker, source, target, for_values, where),
        unassured=tuple(arriving.unassured),
        unfillable=tuple(arriving.unfillable),
        rules=arriving.rules,
    )


def _applies(task: Task, source: Members, target: Members) -> bool:
    """Whether this object has the task's fields, or allows those that need not be declared."""
    sides = list(zip((source, target), (task.sources, task.targets), task.undeclared, strict=True))
    declared = [all(map(members.at, paths)) for members, paths, _ in sides]
    allowed = (
        is_declared or (may_be and all(map(members.naming(paths).at, paths)))
        for (members, paths, may_be), is_declared in zip(sides, declared, strict=True)
    )
    is_anchored = any(declared) or not task.rule.carries or len(task.rule.undeclared) == 2
    return is_anchored and all(allowed)


def _enters_text(members: Members, paths: tuple[Steps, ...]) -> bool:
    parents = (members.at(path[:length]) for path in paths for length in range(1, len(path)))
    return any(parent.content for parent in parents if parent)


def _loses_a_field(link: PendingLink, taken: list[Steps]) -> bool:
    """Whether a field moves out of the link's value, which may then be empty and be removed."""
    own = link.sources[0]
    return any(len(path) > len(own) and starts_with(path, own) for path in taken)


def _parents_that_stay(link: PendingLink, owners: Ownership, target: Members) -> int:
    """The depth of the innermost parent whose counterpart the target requires."""
    path = link.sources[0]
    for depth in range(len(path) - 1, 0, -1):
        if owner := owners.source_owner(path[: depth + 1]):
            rest = path[len(owner.sources[0]) : depth]
            renamed = (t.targets[0] for t in owner.inner if t.two_sided and t.sources == (rest,))
            if target.requires((*owner.targets[0], *next(renamed, rest))):
                return depth
    return 0


def _for_required_entries(
    linker: Linker, for_values: list[Task], for_keys: list[Task], source: Members, target: Members
) -> list[Task]:
    """A key that a map requires is linked as a field is, and the rules for `*` hold of it."""
    entries = {key for one in source.variants + target.variants for key in one.required_entries}
    keys = [key for key in source.properties if key in entries and key in target.properties]
    for key, task in product(sorted(entries.difference(keys)), for_values):
        if task.rule.converter:
            linker.faults.unpaired_entry(task.rule, key)
    named = {path for task in for_keys for path in task.paths}
    placed = (task.under((key,)) for key in keys for task in for_values)
    return [task for task in placed if named.isdisjoint(task.paths)]


def _link_values(
    linker: Linker, source: Members, target: Members, tasks: list[Task], where: Where
) -> int | None:
    ours, theirs = source.entries or source.values, target.entries or target.values
    if ours and theirs and (tasks or (source.is_map and target.is_map)):
        return linker.link(ours, theirs, tasks, where.child((EACH,), (EACH,)))
    return None


def _is_picky(target: Members) -> bool:
    """Whether there are undeclared keys that it cannot hold."""
    nodes = (node for variant in target.variants for node in variant.nodes)
    return target.values is None or target.is_map or any("propertyNames" in node for node in nodes)
