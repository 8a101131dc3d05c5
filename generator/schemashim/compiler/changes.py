"""What has changed from the old version of a plan to the new, and whom each change breaks.

An exact reader rejects keys that its version does not declare, and a tolerant one ignores them.
A request breaks if the new version rejects or misreads what the old one allowed. The changes are
read from the links, since one that needs no operation, such as a wider type, breaks readers too.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from schemashim.compiler.linking.members import Members
from schemashim.compiler.linking.model import Link, Node, ObjectPlan, Plan
from schemashim.compiler.linking.tasks import OUTER
from schemashim.compiler.lowering.proofs import holds_all, holds_scalars
from schemashim.contract.model import Rule
from schemashim.ir.effects import condition_text
from schemashim.runtime.paths import EACH, Steps
from schemashim.runtime.values import identity
from schemashim.schema.kinds import MEANS, describe
from schemashim.schema.paths import FieldPath
from schemashim.schema.places import shared_definition
from schemashim.schema.shape import Shape
from schemashim.schema.wording import constraints, spell

Kind = Literal["added", "removed", "renamed", "retyped", "constraint", "meaning", "deprecated"]
Side = TypeVar("Side")


@dataclass(frozen=True)
class Change:
    kind: Kind
    field: FieldPath
    detail: str
    breaks_exact: bool = False
    breaks_tolerant: bool = False
    breaks_requests: bool = False


def breaking(
    kind: Kind, field: FieldPath, detail: str, readers: bool = True, requests: bool = True
) -> Change:
    return Change(kind, field, detail, readers, readers, requests)


def added(path: FieldPath, is_required: bool = False) -> Change:
    return Change("added", path, "is new", breaks_exact=True, breaks_requests=is_required)


def removed(path: FieldPath) -> Change:
    return breaking("removed", path, "is gone")


class ChangeReader:
    """The changes are the same, whichever way the plan goes."""

    def __init__(self, plan: Plan, up: Plan) -> None:
        """`up` is the same mapping's plan from old to new, which has the words for converters."""
        self._plan = plan
        self._conversions = {one.rule: one.conversion for one in up.nodes if one.conversion}

    def _ordered(self, source: Side, target: Side) -> tuple[Side, Side]:
        """The old and the new."""
        return (source, target) if self._plan.up else (target, source)

    def of_keys(self, inner: ObjectPlan) -> Iterator[Change]:
        where, source, target = inner.where, inner.source, inner.target
        if target is None:
            yield _branch_change(self._ordered(where.source, where.target)[1], not self._plan.up)
            return
        for path in (path for path in inner.added if not _joins(inner.rules.get(path))):
            place = where.child(target=path).target
            yield added(place, target.requires(path)) if self._plan.up else removed(place)
        for drop in inner.drops:
            is_lone = drop.reason in ("rule", "forbidden") or not target.at(drop.path)
            if is_lone and drop.rule is not OUTER and not _joins(drop.rule):
                place = where.child(drop.path).source
                yield removed(place) if self._plan.up else added(place, source.requires(drop.path))
        for link in inner.links if not where.holder else ():
            yield from self._of_link(inner, link, *self._ordered(source, target))
        was, now = self._ordered(bool(source.values), bool(target.values))
        if was != now and not where.holder:
            detail = f"now {'allows' if now else 'forbids'} undeclared keys"
            place = self._ordered(where.source, where.target)[1]
            yield Change("constraint", place, detail, breaks_exact=now, breaks_requests=was)

    def _of_link(
        self, inner: ObjectPlan, link: Link, old: Members, new: Members
    ) -> Iterator[Change]:
        before, after = self._ordered(link.sources, link.targets)
        old_places, new_places = self._ordered(
            [inner.where.child(path).source for path in link.sources],
            [inner.where.child(target=path).target for path in link.targets],
        )
        if old_places[0].is_path_parameter and not (link.rule and link.rule.old):
            return  # No client sees its name.
        if link.moves:
            names = " and ".join(map(str, new_places))
            for place in (
                p for path, p in zip(before, old_places, strict=True) if path not in after
            ):
                if place in self._plan.mapping.new.copies:
                    detail = f"is new, and {place} is now its copy"
                    yield Change("added", new_places[0], detail, breaks_exact=True)
                else:
                    yield breaking("renamed", place, f"is now {names}{_condition(link.rule)}")
        elif _declares(old, before[0]) != _declares(new, after[0]):  # A rule carries the key.
            is_new = _declares(new, after[0])
            yield added(new_places[0], new.requires(after[0])) if is_new else removed(old_places[0])
            return
        if len(before[0]) == len(after[0]):
            yield from _requirement(new_places[0], old.requires(before[0]), new.requires(after[0]))

    def of_value(self, node: Node) -> Iterator[Change]:
        if node.identical or node.boxed or node.opaque or any(o.where.holder for o in node.objects):
            return
        old, new = self._ordered(node.source, node.target)
        field = self._ordered(node.where.source, node.where.target)[1]
        conversion = node.conversion and self._conversions.get(node.rule, node.conversion)
        if len(new.not_null) == 1 and not conversion:
            component = shared_definition(new.not_null[0], False)
            field = FieldPath((), component) if component and old.kinds == new.kinds else field
        before, after = old.annotation(MEANS) or {}, new.annotation(MEANS) or {}
        differing = [key for key in before | after if before.get(key) != after.get(key)]
        if differing:
            parts = (f"{key} was {before.get(key)}, is now {after.get(key)}" for key in differing)
            yield breaking("meaning", field, ", ".join(parts))
        if not conversion:
            yield from _default_change(field, old, new)
        if old.kinds != new.kinds:
            yield _retyped(field, old, new, converted=bool(conversion))
        elif conversion and not differing:
            detail = f"is converted {conversion.sentence}{_condition(node.rule)}"
            yield breaking("retyped", field, detail)
        linked = {one for inner in node.objects if inner.target for one in inner.target.variants}
        if node.objects and not node.parts and not linked.issuperset(node.target.of_kind("object")):
            yield _branch_change(field, self._plan.up)
        if not conversion:
            yield from _constraint_change(field, old, new)


def copy_changes(copy: FieldPath, old: Shape, new: Shape) -> Iterator[Change]:
    """A copy has no link in the plan, yet it has readers of its own."""
    before, after = old.at(copy.steps), new.at(copy.steps)
    if not (before and after):
        yield added(copy)
        return
    parents = (root.at(copy.steps[:-1]) for root in (old, new))
    was, now = (bool(parent and parent.guarantees(copy.steps[-1:])) for parent in parents)
    yield from _requirement(copy, was, now)
    if before.kinds != after.kinds:
        yield _retyped(copy, before, after, converted=False)
    yield from _constraint_change(copy, before, after)


def _joins(rule: Rule | None) -> bool:
    """Whether the field has a counterpart, though under a `when` that does not hold here."""
    return bool(rule and rule.old and rule.new and not rule.carries)


def _condition(rule: Rule | None) -> str:
    return condition_text({str(one.path): own for one, own in rule.when.items()}) if rule else ""


def _declares(members: Members, path: Steps) -> bool:
    """Whether the schema itself has the field, and not only a rule."""
    if path not in members.named or path[0] is EACH:
        return True
    children = (one.properties.get(path[0]) for one in members.variants)
    return any(child and child.at(path[1:]) for child in children)


def _branch_change(field: FieldPath, gains: bool) -> Change:
    detail = f"{'gains' if gains else 'loses'} a branch of its union"
    return breaking("constraint", field, detail, gains, not gains)


def _requirement(path: FieldPath, was: bool, now: bool) -> Iterator[Change]:
    if was != now:
        yield breaking("constraint", path, f"is now {'required' if now else 'optional'}", was, now)


def _retyped(field: FieldPath, old: Shape, new: Shape, *, converted: bool) -> Change:
    detail = f"was {describe(old.kinds)}, is now {describe(new.kinds)}"
    widens, narrows = bool(new.kinds - old.kinds), bool(old.kinds - new.kinds)
    return breaking("retyped", field, detail, converted or widens, converted or narrows)


def _default_change(field: FieldPath, old: Shape, new: Shape) -> Iterator[Change]:
    was, now = (
        json.dumps(one.annotation("default")) if one.states_default else None for one in (old, new)
    )
    if was != now:
        had = f"had the default {was}" if was else "had no default"
        breaks = bool(was and now)
        yield breaking("meaning", field, f"{had}, and now has {now or 'none'}", breaks, breaks)


def _constraint_change(field: FieldPath, old: Shape, new: Shape) -> Iterator[Change]:
    before, after = constraints(old), constraints(new)
    lost = {key: value for key, value in before.items() if after.get(key) != value}
    gained = {key: value for key, value in after.items() if before.get(key) != value}
    if not (lost or gained) or not old.kinds & new.kinds:
        return
    readers = bool(lost) and not _holds(old, new)
    requests = bool(gained) and not _holds(new, old)
    parts = []
    if "enum" in lost and "enum" in gained:
        was, now = lost.pop("enum"), gained.pop("enum")
        parts += [*_values("gains", now, was), *_values("loses", was, now)]
    parts += [
        f"{verb} {', '.join(spell(*item) for item in keywords.items())}"
        for verb, keywords in (("had", lost), ("now has", gained))
        if keywords
    ]
    if parts:
        yield breaking("constraint", field, "; ".join(parts), readers, requests)


def _holds(wide: Shape, narrow: Shape) -> bool:
    return holds_scalars(wide, narrow, narrow.kinds) or holds_all(wide, narrow)


def _values(verb: str, listed: list[Any], others: list[Any]) -> list[str]:
    known = set(map(identity, others))
    own = [json.dumps(one, ensure_ascii=False) for one in listed if identity(one) not in known]
    noun = "values" if len(own) > 1 else "value"
    return [f"{verb} the {noun} {', '.join(own)}"] if own else []
