"""The `union` rules of a mapping, and what they say about one pair of unions."""

from dataclasses import dataclass, field, replace
from typing import Any

from schemashim.compiler.linking.branches import Branches, only_tag
from schemashim.compiler.linking.faults import Faults
from schemashim.compiler.linking.model import Where
from schemashim.compiler.linking.tasks import Task
from schemashim.contract.converters.values import Values
from schemashim.contract.model import BranchRule, Mapping, Rule
from schemashim.runtime.values import same
from schemashim.schema.places import shape_at
from schemashim.schema.shape import Shape, Variant
from schemashim.schema.targets import Targets


@dataclass
class Ruled:
    partners: dict[Variant, list[Variant]] = field(default_factory=dict)
    """For each source that a rule names. Empty for one that only its own version has."""
    rules: dict[Variant, BranchRule] = field(default_factory=dict)
    only_in_target: list[Variant] = field(default_factory=list)
    results: dict[BranchRule, list[Variant]] = field(default_factory=dict)
    """The targets that each splitting rule names. Other sources may go to them too."""
    without_hook: dict[Variant, BranchRule] = field(default_factory=dict)
    """The sources of a splitting rule that has no hook for this direction."""


class BranchRules:
    """A rule holds wherever the union at its path is used."""

    def __init__(self, mapping: Mapping, up: bool) -> None:
        self._up = up
        self._unions: dict[BranchRule, set[Variant]] = {}
        self._by_variant: dict[Variant, list[BranchRule]] = {}
        for rule in mapping.branch_rules:
            shape = shape_at(mapping.old.schema, rule.union)
            self._unions[rule] = set(shape.of_kind("object") if shape else ())
            for variant in self._unions[rule]:
                self._by_variant.setdefault(variant, []).append(rule)
        self._targets = Targets(at for variant in self._by_variant for at in variant.applied[-1:])
        self.used: set[BranchRule] = set()
        self.misses: dict[BranchRule, tuple[str, list[str]]] = {}
        """A rule's name that a union does not have, with the names that it has."""

    def are_within(self, source: Shape, target: Shape) -> bool:
        return self._targets.are_in(source if self._up else target)

    def applied(self, ours: Branches, theirs: Branches, faults: Faults) -> Ruled:
        old, new = (ours, theirs) if self._up else (theirs, ours)
        ruled = Ruled()
        for rule in self._by_variant.get(old.variants[0], ()):
            if not self._unions[rule].issuperset(old.variants):
                continue
            before, after = _named(old, rule.old), _named(new, rule.new)
            if before is None or after is None:
                side, names = (old, rule.old) if before is None else (new, rule.new)
                unknown = next(name for name in names if side.named(name) is None)
                self.misses[rule] = unknown, [*map(side.name, side.variants)]
                continue
            self.used.add(rule)
            sources, targets = (before, after) if self._up else (after, before)
            if rule.splits:
                ruled.results[rule], targets = targets, []
                if not rule.hook(self._up):
                    ruled.without_hook |= dict.fromkeys(sources, rule)
                    continue
            if not sources:
                ruled.only_in_target += targets
            for source in sources:
                if source not in ruled.rules:
                    ruled.partners[source], ruled.rules[source] = targets, rule
                elif self._up or not (targets and ruled.partners[source]):
                    faults.branch_named_twice(rule, ours.name(source))
        return ruled


def _named(branches: Branches, names: tuple[str, ...]) -> list[Variant] | None:
    found = [branches.named(name) for name in names]
    return None if None in found else [*filter(None, found)]


def retagging(
    rule: BranchRule,
    tasks: list[Task],
    source: tuple[Branches, Variant],
    target: tuple[Branches, list[Variant]],
    fellows: list[Variant],
    where: Where,
    up: bool,
) -> list[Task]:
    """The tasks of a pair that a rule has made, with those that write its tag.

    `fellows` are all the sources that go to this target.
    """
    (ours, variant), (theirs, partners) = source, target
    if len(partners) > 1:
        return tasks
    writer = _TagWriter(rule, tasks, where, up)
    keys = [key for key in (ours.key, theirs.key) if key] or [*variant.required]
    for key in dict.fromkeys(keys):
        writer.link(key, variant, partners[0], fellows, is_tag=key in (ours.key, theirs.key))
    return writer.tasks


class _TagWriter:
    def __init__(self, rule: BranchRule, tasks: list[Task], where: Where, up: bool) -> None:
        self.tasks = list(tasks)
        self._rule = rule
        self._where = where
        self._up = up

    def link(
        self, key: str, source: Variant, target: Variant, fellows: list[Variant], *, is_tag: bool
    ) -> None:
        start = end = key
        naming = [task for task in self.tasks if (key,) in task.paths]
        if naming:
            [task, *others] = naming
            is_rename = (
                task.two_sided and not task.rule.converter and {*map(len, task.paths)} == {1}
            )
            if others or not is_rename:
                return  # The contract says what becomes of it.
            start, end = str(task.sources[0][0]), str(task.targets[0][0])
        before, after = only_tag(source, start), only_tag(target, end)
        if before and after and not same(before[0], after[0]):
            merged = [tag for one in fellows for tag in only_tag(one, start)]
            pairs = [[tag, *after] if self._up else [*after, tag] for tag in merged]
            options: Any = {"converter": Values(pairs), "lossy": len(pairs) > 1}
            if naming:
                self.tasks.remove(task)
                self.tasks.append(replace(task, rule=replace(task.rule, **options)))
            else:
                self._add(key, key, **options)
        elif is_tag and not naming:
            if before and key not in target.properties:
                self._add(key, None)
            elif after and key not in source.properties:
                self._add(None, key, default=after[0])

    def _add(self, start: str | None, end: str | None, **options: Any) -> None:
        sources, targets = (((key,),) if key else () for key in (start, end))
        ours = tuple(self._where.child(source=path).source for path in sources)
        theirs = tuple(self._where.child(target=path).target for path in targets)
        old, new = (ours, theirs) if self._up else (theirs, ours)
        self.tasks.append(Task(Rule(self._rule.position, old, new, **options), sources, targets))
