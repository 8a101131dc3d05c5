"""Plans the objects of one value: each branch of its union, with its counterpart."""

from collections.abc import Iterator
from dataclasses import replace

from schemashim.compiler.linking.branch_rules import BranchRules, Ruled, retagging
from schemashim.compiler.linking.branches import Branches, discriminator
from schemashim.compiler.linking.conditions import cases_of
from schemashim.compiler.linking.linker import Linker
from schemashim.compiler.linking.members import Members
from schemashim.compiler.linking.model import ObjectPlan, Where
from schemashim.compiler.linking.objects import plan_object
from schemashim.compiler.linking.pairing import Pairing, retags
from schemashim.compiler.linking.tasks import Task
from schemashim.contract.model import Rule
from schemashim.runtime.paths import Steps
from schemashim.schema.paths import FieldPath
from schemashim.schema.places import shared_definition
from schemashim.schema.shape import Variant


class UnionPlanner:
    def __init__(
        self,
        linker: Linker,
        sources: list[Variant],
        targets: list[Variant],
        tasks: list[Task],
        where: Where,
    ) -> None:
        self._linker = linker
        self._ours, self._theirs = Branches(sources), Branches(targets)
        self._tasks = tasks
        self._where = where
        self._in_union = len(sources) > 1 or len(targets) > 1
        joining = linker.definitions.for_members(sources, targets) if self._in_union else ()
        self._between_branches = {task.rule for task in joining if retags(task, self._theirs)}
        self._pairing = Pairing(self._ours, self._theirs, tasks, linker.definitions, linker.up)

    def plans(self, rules: BranchRules) -> Iterator[ObjectPlan]:
        ours, theirs, pairing = self._ours, self._theirs, self._pairing
        if ours.variants and theirs.variants:
            ruled = rules.applied(ours, theirs, self._linker.faults)
            pairing.run(ruled.partners, ruled.only_in_target)
            self._account_for_splits(ruled)
            self._linker.faults.unpaired(self._where, ours, theirs, pairing)
            for source in ours.variants:
                yield from self._branch(source, ruled)
        paired = {one for source, own in pairing.partners.items() if own for one in (source, *own)}
        for in_source, side in ((True, ours), (False, theirs)):
            for lone in (variant for variant in side.variants if variant not in paired):
                self._linker.used.update(self._rules_within(lone, in_source=in_source))

    def _account_for_splits(self, ruled: Ruled) -> None:
        """A direction needs no hook for a branch that has a counterpart, or a rule of its own."""
        pairing = self._pairing
        results = {one for own in ruled.results.values() for one in own}
        pairing.left_targets = [one for one in pairing.left_targets if one not in results]
        for source, rule in ruled.without_hook.items():
            if source in pairing.left_sources:
                pairing.left_sources.remove(source)
                self._linker.faults.branch_without_hook(
                    rule, self._ours.name(source), self._linker.up
                )

    def _branch(self, source: Variant, ruled: Ruled) -> Iterator[ObjectPlan]:
        rule = ruled.rules.get(source)
        linker, partners = self._linker, self._pairing.partners[source]
        ours = _members_of([source], self._ours, self._theirs)
        has_rivals = self._in_union and bool(self._pairing.rivals(source))
        if not partners:
            name = self._ours.name(source)
            results = tuple(ruled.results.get(rule, ())) if rule else ()
            yield ObjectPlan(
                ours,
                None,
                self._where,
                name=name,
                rule=rule,
                has_rivals=has_rivals,
                results=results,
            )
            return
        theirs = _members_of(partners, self._theirs, self._ours)
        where = self._place(source, partners[0])
        tasks = self._tasks_for(source, partners, ours, theirs)
        if rule:
            fellows = [one for one, own in self._pairing.partners.items() if own == partners]
            sides = (self._ours, source), (self._theirs, partners)
            tasks = retagging(rule, tasks, *sides, fellows, where, linker.up)
        for when, holding in cases_of(tasks, ours, theirs, linker.up):
            plan = plan_object(linker, ours, theirs, holding, where)
            yield replace(plan, when=when, has_rivals=has_rivals)

    def _place(self, source: Variant, target: Variant) -> Where:
        """A branch that is a definition goes by that name."""
        ours, theirs = (shared_definition(one, self._in_union) for one in (source, target))
        return Where(FieldPath((), ours), FieldPath((), theirs)) if ours and theirs else self._where

    def _tasks_for(
        self, source: Variant, partners: list[Variant], ours: Members, theirs: Members
    ) -> list[Task]:
        definitions = self._linker.definitions
        crossing = {path for task in self._tasks if task.role == "outer" for path in task.paths}
        shared = [
            task
            for task in definitions.for_members([source], partners)
            if not (task.two_sided and crossing.intersection(task.paths))
        ]
        given = list(dict.fromkeys(self._tasks + shared))
        wanted = _without_shared(given, given if self._in_union else shared, ours, theirs)
        for rule in definitions.half_applying([source], partners, wanted, whole=False):
            if rule not in self._between_branches:
                self._linker.faults.half_applying(rule, self._where)
        return wanted

    def _rules_within(self, lone: Variant, *, in_source: bool) -> list[Rule]:
        """A branch that one version lacks needs no rules, but may have one-sided ones."""
        members = Members.of([lone])
        own = [task for task in self._tasks if members.at(task.paths[0])]
        own += self._linker.definitions.within(lone, in_source=in_source)
        return [task.rule for task in own if not (task.targets if in_source else task.sources)]


def _members_of(variants: list[Variant], branches: Branches, others: Branches) -> Members:
    """Of some of one version's branches, where the other version has `others`."""
    members = Members.of(variants)
    # Between tagged branches, a field that one of them lacks has been removed or added.
    if len(others.variants) == 1 or discriminator(others.variants):
        return members
    common = (
        (key,)
        for key in members.properties.keys() - members.required
        if all(key in one.properties for one in branches.variants)
        and any(key in one.properties for one in others.variants)
    )
    return replace(members, common=frozenset(common))


def _without_shared(
    tasks: list[Task], general: list[Task], source: Members, target: Members
) -> list[Task]:
    """Leaves out each general rule that would drop or add a field which both objects have."""
    kept = []
    for task in tasks:
        path = task.paths[0]
        others = (other.targets if task.sources else other.sources for other in tasks)
        is_general = task.role == "rule" and (task.skips_shared or task in general)
        is_in_both = is_general and not task.two_sided and source.at(path) and target.at(path)
        if not is_in_both or any(path in side for side in others):
            kept.append(task)
        elif any(_enters_a_union(members, path) for members in (source, target)):
            kept.append(replace(task, skips_shared=True))
    return kept


def _enters_a_union(members: Members, path: Steps) -> bool:
    parents = (members.at(path[:length]) for length in range(1, len(path)))
    return any(parent and len(parent.of_kind("object")) > 1 for parent in parents)
