"""Finds, for each object in a union, its counterpart in the other version.

Two branches are paired by a rule, or where that is certain. The evidence is tried from the
strongest on: the tag, a rule between their definitions, a definition or title, and the keys.
"""

from collections.abc import Callable
from functools import cache

from schemashim.compiler.linking.branches import (
    Branches,
    contradictions,
    discriminator,
    may_share_a_value,
    tags,
)
from schemashim.compiler.linking.definitions import Definitions
from schemashim.compiler.linking.tasks import DefinitionTask, Task
from schemashim.contract.converters.values import Values
from schemashim.runtime.values import identity
from schemashim.schema.shape import Variant

_Likeness = Callable[[Variant, Variant], object]


class Pairing:
    def __init__(
        self,
        ours: Branches,
        theirs: Branches,
        tasks: list[Task],
        definitions: Definitions,
        up: bool,
    ) -> None:
        self._ours, self._theirs = ours, theirs
        self._tasks = tasks
        self._definitions = definitions
        self._up = up
        self._joins = cache(self._joins_of)
        self._candidates = cache(self._candidates_for)
        self._barred: set[Variant] = set()
        self.partners: dict[Variant, list[Variant]] = {}
        """For each source, its targets. Several are merged, and none means that it is lacking."""
        self.unclear: dict[Variant, list[Variant]] = {}
        """The sources that could go to any of several targets."""
        self.left_sources: list[Variant] = []
        self.left_targets: list[Variant] = []
        """Those that neither a rule nor any evidence accounts for."""

    def run(self, ruled: dict[Variant, list[Variant]], only_in_target: list[Variant]) -> None:
        """`ruled` has the partners that the rules give."""
        sources, targets = self._ours.variants, self._theirs.variants
        self._barred = set(only_in_target)
        if len(sources) == len(targets) == 1 and not (ruled or only_in_target):
            self.partners = {sources[0]: targets}
            return
        ruled_targets = {one for own in ruled.values() for one in own}
        for source in sources:
            if source not in ruled:
                self._pair(source, self._by_name(source))
                continue
            # Where two branches have become one, the way back leaves its tag as it is.
            namesakes = self._by_tag(source) if ruled[source] and not self._up else []
            free = [one for one in namesakes if one not in ruled_targets]
            self.partners[source] = free or ruled[source]
        taken = self._taken() | ruled_targets
        for source in self._unpaired():
            self._pair(source, self._by_keys(source, taken))
        taken |= self._taken()
        is_open = bool(set(targets) - taken - self._barred)
        for source in self._unpaired():
            self._pair(source, self._by_elimination(source, taken, is_open))
        self.left_sources = [one for one in self._unpaired() if one not in self.unclear]
        accounted = taken | self._taken() | self._barred
        self.left_targets = [one for one in targets if one not in accounted]
        self.partners |= {source: [] for source in self._unpaired()}

    def rivals(self, source: Variant) -> list[Variant]:
        """The targets, other than its one partner, under which a value of it may be valid."""
        near = self._near(source)
        return [t for t in near if [t] != self.partners[source] and may_share_a_value(source, t)]

    def _pair(self, source: Variant, targets: list[Variant]) -> None:
        if targets:
            self.partners[source] = targets

    def _unpaired(self) -> list[Variant]:
        return [one for one in self._ours.variants if one not in self.partners]

    def _taken(self) -> set[Variant]:
        return {one for own in self.partners.values() for one in own}

    def _near(self, source: Variant) -> list[Variant]:
        """The targets with its tag, if both unions have their tags under one key."""
        key = self._ours.key
        if key and key == self._theirs.key:
            return self._theirs.tagged(tags(source, key) or set())
        return self._theirs.variants

    def _candidates_for(self, source: Variant) -> list[Variant]:
        """The targets that its tag allows, once the rules have renamed or converted that."""
        keys = self._ours.key, self._theirs.key
        named = {path for task in self._tasks + self._joining(source) for path in task.paths}
        near = self._theirs.variants if (keys[0],) in named else self._near(source)
        return [
            target
            for target in near
            if target not in self._barred
            and _tags_agree(
                source, target, keys, self._tasks + self._joining(source, target), self._up
            )
        ]

    def _joins_of(self, source: Variant) -> list[DefinitionTask]:
        return [one for one in self._definitions.at([source], []) if one.task.two_sided]

    def _joining(self, source: Variant, target: Variant | None = None) -> list[Task]:
        """The rules that lead from a definition of the source to one of the target, or of any."""
        joins = self._joins(source)
        return [
            one.task for one in joins if not target or one.applies(source.visited, target.visited)
        ]

    def _by_tag(self, source: Variant) -> list[Variant]:
        """One, or several where a branch with several tags is split by them."""
        key, candidates = self._ours.key or self._theirs.key, self._candidates(source)
        if not (key and tags(source, key) and all(tags(one, key) for one in candidates)):
            return []
        own = tags(source, key) or set()
        is_split = len(own) > 1 and candidates and discriminator(candidates) == key
        return candidates if len(candidates) == 1 or is_split else []

    def _by_name(self, source: Variant) -> list[Variant]:
        candidates = self._candidates(source)
        # A hook that writes the tag may lead to its own definition, or leave the branch as it is.
        hooked = [
            target
            for target in (self._theirs.variants if self._joins(source) else ())
            if any(retags(task, self._theirs) for task in self._joining(source, target))
        ]
        if hooked:
            return list(dict.fromkeys(hooked + candidates))
        if by_tag := self._by_tag(source):
            return by_tag
        joined = [one for one in candidates if self._joining(source, one)]
        if joined and len(joined) < len(candidates):  # Else the rule is for a base of them all.
            return self._narrowed(source, joined, self._shares_a_label, self._keys_agree)
        if self._ours.key and self._theirs.key and len(candidates) == 1:
            return candidates  # A rule has renamed the tag's key.
        return [one for one in candidates if self._shares_a_label(source, one)]

    def _by_keys(self, source: Variant, taken: set[Variant]) -> list[Variant]:
        free = [one for one in self._candidates(source) if one not in taken]
        alike = [one for one in free if self._keys_agree(source, one)]
        if not alike and self._ours.key and self._ours.key == self._theirs.key:
            alike = self._by_telling_keys(source, free)
        if len(self._ours.variants) == 1:  # A plain object has no identity that could be mistaken.
            alike = [one for one in alike if self._could_hold(source, one)]
        return self._narrowed(source, alike, self._could_hold, _have_the_same_keys)

    def _by_telling_keys(self, source: Variant, targets: list[Variant]) -> list[Variant]:
        """Among the branches of one tag, by the keys that both versions use for that tag."""
        fellows = self._ours.tagged(tags(source, str(self._ours.key)) or set())
        known = {key for one in fellows for key in one.properties}
        known &= {key for one in self._candidates(source) for key in one.properties}

        def is_like(one: Variant) -> bool:
            return known.intersection(one.properties) == known.intersection(source.properties)

        alike = [*filter(is_like, targets)]
        return alike if len(alike) == sum(map(is_like, fellows)) == 1 else []

    def _by_elimination(self, source: Variant, taken: set[Variant], is_open: bool) -> list[Variant]:
        """`is_open` if some target has no source, and so might be this one under another name."""
        candidates = [one for one in self._candidates(source) if self._could_hold(source, one)]
        holders = [one for one in candidates if self._has_required_keys(source, one)]
        if len(self._ours.variants) == 1:
            return holders or candidates
        if len(self._theirs.variants) == 1 and is_open:
            return candidates
        if is_open:
            return []
        if not source.required:  # Any object could hold it, so a name counts for more.
            holders = [one for one in holders if not self._theirs.labels[one]]
        holders = self._narrowed(source, holders, self._keys_agree, _have_the_same_keys)
        if len({frozenset(one.properties) for one in holders}) > 1:
            self.unclear[source] = holders
            return []
        return holders

    def _narrowed(
        self, source: Variant, targets: list[Variant], *tests: _Likeness
    ) -> list[Variant]:
        for is_alike in tests:
            targets = [one for one in targets if is_alike(source, one)] or targets
        return targets

    def _shares_a_label(self, source: Variant, target: Variant) -> bool:
        return not set(self._ours.labels[source]).isdisjoint(self._theirs.labels[target])

    def _tasks_for(self, source: Variant, target: Variant) -> list[Task]:
        found = self._definitions.at([source], [target])
        return self._tasks + [
            one.task for one in found if one.applies(source.visited, target.visited)
        ]

    def _could_hold(self, source: Variant, target: Variant) -> bool:
        named = {path[:1] for task in self._tasks_for(source, target) for path in task.paths}
        return all((key,) in named for key in contradictions(source, target))

    def _has_required_keys(self, source: Variant, target: Variant) -> bool:
        """Whether each key that the source requires is the target's too, or is moved by a rule."""
        tasks = [task for task in self._tasks_for(source, target) if task.two_sided]
        moved = {path[:1] for task in tasks for path in task.sources}
        return all(key in target.properties or (key,) in moved for key in source.required)

    def _keys_agree(self, source: Variant, target: Variant) -> bool:
        """Whether they have the same keys, once rules have renamed, dropped and added some."""
        ours, theirs = set(source.properties), set(target.properties)
        for task in self._tasks_for(source, target):
            before, after = ({p[0] for p in side if p} for side in (task.sources, task.targets))
            is_here = before <= source.properties.keys() and after <= target.properties.keys()
            is_edit = before != after if task.two_sided else len(task.paths[0]) == 1
            if (is_here and is_edit) or (task.rule.carries and not is_here):
                ours, theirs = ours - before, theirs - after
        return ours == theirs


def _have_the_same_keys(source: Variant, target: Variant) -> bool:
    are_declared = source.properties.keys() == target.properties.keys()
    return are_declared and set(source.required) == set(target.required)


def retags(task: Task, targets: Branches) -> bool:
    """Whether it is a hook that writes the tag of these branches, among other fields."""
    return len(task.paths) > 2 and (targets.key,) in task.targets


def _tags_agree(
    source: Variant,
    target: Variant,
    keys: tuple[str | None, str | None],
    tasks: list[Task],
    up: bool,
) -> bool:
    source_key, target_key = keys
    rule = None
    for task in tasks:
        if task.sources == ((source_key,),) or task.targets == ((target_key,),):
            if not task.two_sided or any(len(path) != 1 for path in task.paths):
                return True
            source_key, target_key, rule = (
                str(task.sources[0][0]),
                str(task.targets[0][0]),
                task.rule,
            )
    key = source_key or target_key
    ours = tags(source, key) if key else None
    theirs = tags(target, target_key if rule and target_key else key) if key else None
    if ours is None or theirs is None:
        return True
    if rule and isinstance(rule.converter, Values):
        table = {identity(a): identity(b) for a, b in reversed(rule.converter.oriented(up))}
        ours = {table.get(tag, tag) for tag in ours}
    elif rule and rule.converter:
        return True
    return not ours.isdisjoint(theirs)
