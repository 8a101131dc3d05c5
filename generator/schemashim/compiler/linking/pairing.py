"""Finds, for each object in a union, its counterpart in the other version."""

from collections.abc import Callable, Hashable
from dataclasses import replace

from schemashim.compiler.linking.definitions import Definitions
from schemashim.compiler.linking.members import Members
from schemashim.compiler.linking.tasks import Task
from schemashim.contract.converters.values import Values
from schemashim.runtime.paths import Steps
from schemashim.runtime.values import identity
from schemashim.schema.shape import Variant


def tags(variant: Variant, key: str) -> set[Hashable] | None:
    """The values that a required key is limited to."""
    shape = variant.properties.get(key) if key in variant.required else None
    return None if shape is None or shape.constants is None else set(map(identity, shape.constants))


def discriminator(variants: list[Variant]) -> str | None:
    """A key whose value alone tells the variants apart."""
    for key in variants[0].required if len(variants) > 1 else ():
        sets = [tags(variant, key) or set() for variant in variants]
        if all(sets) and sum(map(len, sets)) == len(set().union(*sets)):
            return key
    return None


def text_discriminator(variants: list[Variant]) -> str | None:
    key = discriminator(variants)
    found = (tag for variant in variants for tag in (key and tags(variant, key)) or ())
    return key if all(isinstance(tag, str) for tag in found) else None


class Branches:
    """The objects of one version's union, with what is asked about them for each of the other's."""

    def __init__(self, variants: list[Variant]) -> None:
        self.variants = variants
        self.key = discriminator(variants)
        self._places = {
            tag: index
            for index, variant in enumerate(variants)
            for tag in (self.key and tags(variant, self.key)) or ()
        }

    def tagged(self, wanted: set[Hashable]) -> list[Variant]:
        places = {self._places[tag] for tag in wanted if tag in self._places}
        return [self.variants[index] for index in sorted(places)]


def counterparts(
    variant: Variant,
    ours: Branches,
    theirs: Branches,
    tasks: list[Task],
    definitions: Definitions,
    up: bool,
) -> list[Variant]:
    """Several where the choice is open, which are then merged; none where the target lacks it."""
    sources, targets, keys = ours.variants, theirs.variants, (ours.key, theirs.key)
    if len(sources) == len(targets) == 1:
        return targets
    joins = [one for one in definitions.at([variant], []) if one.task.two_sided]

    def ruled(source: Variant, target: Variant) -> list[Task]:
        found = definitions.at([source], [target])
        return [one.task for one in found if one.applies(source.visited, target.visited)]

    def joining(target: Variant) -> list[Task]:
        return [one.task for one in joins if one.applies(variant.visited, target.visited)]

    def are_alike(source: Variant, target: Variant) -> bool:
        return _keys_agree(source, target, tasks + ruled(source, target))

    def is_anothers(target: Variant) -> bool:
        """The target could not hold this branch, and is the counterpart of another."""
        if joining(target):
            return False
        names = _definitions(target) - _definitions(variant)
        is_named = any(names & _definitions(one) for one in sources)
        if are_alike(variant, target) or _has_required_keys(target, variant, tasks):
            return is_named and not variant.required
        return is_named or any(are_alike(one, target) for one in sources)

    named = {path for task in tasks + [one.task for one in joins] for path in task.paths}
    is_plain = ours.key and ours.key == theirs.key and (ours.key,) not in named
    near = theirs.tagged(tags(variant, str(ours.key)) or set()) if is_plain else targets
    candidates = [t for t in near if _tags_agree(variant, t, keys, tasks + joining(t), up)]
    # A hook that writes the tag may lead to its own definition, or leave the branch as it is.
    if hooked := [t for t in near if any(retags(task, theirs) for task in joining(t))]:
        return list(dict.fromkeys(hooked + candidates))
    candidates = [target for target in candidates if all(keys) or not is_anothers(target)]
    own_definitions = _definitions(variant) - _shared(targets) if len(candidates) > 1 else set()
    likenesses: list[Callable[[Variant], object]] = [
        joining,
        lambda target: own_definitions & _definitions(target),
        lambda target: are_alike(variant, target),
        lambda target: variant.properties.keys() == target.properties.keys(),
        lambda target: set(variant.required) == set(target.required),
    ]
    for is_alike in likenesses:
        candidates = [target for target in candidates if is_alike(target)] or candidates
    return candidates


def retags(task: Task, targets: Branches) -> bool:
    """Whether it is a hook that writes the tag of these branches, among other fields."""
    return len(task.paths) > 2 and (targets.key,) in task.targets


def members_of(variants: list[Variant], branches: Branches, others: Branches) -> Members:
    """Of some of one version's branches, where the other version has `others`."""
    members = Members.of(variants)
    # Between tagged branches, a field that one of them lacks has been removed or added.
    if len(others.variants) == 1 or others.key:
        return members
    common = (
        (key,)
        for key in members.properties.keys() - members.required
        if all(key in one.properties for one in branches.variants)
        and any(key in one.properties for one in others.variants)
    )
    return replace(members, common=frozenset(common))


def _has_required_keys(target: Variant, source: Variant, tasks: list[Task]) -> bool:
    """Whether each key that the source requires is the target's too, or is moved by a rule."""
    moved = {path[0] for task in tasks if task.two_sided for path in task.sources}
    return all(key in target.properties or key in moved for key in source.required)


def _keys_agree(source: Variant, target: Variant, tasks: list[Task]) -> bool:
    """Whether the two have the same keys, once the rules have renamed, dropped and added theirs."""
    ours, theirs = set(source.properties), set(target.properties)
    for task in tasks:
        before, after = (
            {path[0] for path in side if path} for side in (task.sources, task.targets)
        )
        is_here = before <= source.properties.keys() and after <= target.properties.keys()
        if is_here and (before != after if task.two_sided else len(task.paths[0]) == 1):
            ours, theirs = ours - before, theirs - after
    return ours == theirs


def _definitions(variant: Variant) -> set[object]:
    names = (at.removeprefix("/$defs/") for at in variant.definitions)
    # By origin, since a field note may have had the definition copied under another name.
    return {variant.schema.origins[name].pointer[-1:] or name for name in names}


def _shared(variants: list[Variant]) -> set[object]:
    return set.intersection(*map(_definitions, variants))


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


def without_shared(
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
