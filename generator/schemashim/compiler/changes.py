"""What has changed from the old version of a plan to the new.

The changes are read from the links, since one that needs no operation, such as a wider type,
breaks readers too.
"""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import Any, TypeVar

from schemashim.compiler.linking.members import Members
from schemashim.compiler.linking.model import Link, Node, ObjectPlan, Plan
from schemashim.compiler.linking.tasks import OUTER
from schemashim.compiler.lowering.proofs import holds_all, holds_scalars
from schemashim.contract.model import Rule
from schemashim.runtime.paths import EACH, Steps
from schemashim.runtime.values import ABSENT, identity
from schemashim.schema.changes import Change, Direction, Kind
from schemashim.schema.kinds import MEANS, STABILITY
from schemashim.schema.paths import FieldPath
from schemashim.schema.places import shape_at, shared_definition
from schemashim.schema.shape import Schema, Shape, Variant
from schemashim.schema.wording import constraints

Side = TypeVar("Side")

_OF_VALUES = {  # By whether values are gained, and whether values are lost.
    (True, False): Kind.VALUES_WIDENED,
    (False, True): Kind.VALUES_NARROWED,
    (True, True): Kind.VALUES_REPLACED,
    (False, False): Kind.VALUES_RESTATED,
}


class ChangeReader:
    """The changes go from old to new, whichever way the plan goes."""

    def __init__(self, plan: Plan, up: Plan, direction: Direction) -> None:
        """`up` is the same mapping's plan from old to new, which has the words for converters."""
        self._plan = plan
        self._direction = direction
        self._old, self._new = plan.mapping.old.schema, plan.mapping.new.schema
        self._conversions = {one.rule: one.conversion for one in up.nodes if one.conversion}

    def _ordered(self, source: Side, target: Side) -> tuple[Side, Side]:
        """The old and the new."""
        return (source, target) if self._plan.up else (target, source)

    def _change(self, place: FieldPath, kind: Kind, *values: Any, **rest: Any) -> Change:
        return Change(place, kind, self._direction, *values, **rest)

    def _added(self, place: FieldPath, is_required: bool) -> Change:
        return self._change(place, Kind.REQUIRED_FIELD_ADDED if is_required else Kind.FIELD_ADDED)

    def _removed(self, place: FieldPath, was_required: bool, is_closed: bool) -> Change:
        if is_closed and self._direction is Direction.REQUEST:
            kind = Kind.FIELD_FORBIDDEN
        else:
            kind = Kind.REQUIRED_FIELD_REMOVED if was_required else Kind.FIELD_REMOVED
        return self._change(place, kind, is_relied_on=_is_stable(self._old, place))

    def of_unruled(self, gone: list[FieldPath], new: list[FieldPath]) -> Iterator[Change]:
        """The fields that only one version has, and that no rule explains."""
        for path in gone:
            is_closed = any(one.closed for one in _holders(self._new, path))
            yield self._removed(path, _is_required(self._old, path), is_closed)
        for path in new:
            yield self._added(path, _is_required(self._new, path))

    def of_keys(self, inner: ObjectPlan) -> Iterator[Change]:
        where, source, target = inner.where, inner.source, inner.target
        here = self._ordered(where.source, where.target)[1]
        if target is None:
            yield self._change(here, Kind.BRANCH_REMOVED if self._plan.up else Kind.BRANCH_ADDED)
            return
        old, new = self._ordered(source, target)

        def lone(place: FieldPath, path: Steps, is_new: bool) -> Change:
            if is_new:
                return self._added(place, new.requires(path))
            return self._removed(place, old.requires(path), not new.values)

        for path in (path for path in inner.added if not _joins(inner.rules.get(path))):
            yield lone(where.child(target=path).target, path, is_new=self._plan.up)
        for drop in inner.drops:
            is_lone = drop.reason in ("rule", "forbidden") or not target.at(drop.path)
            if is_lone and drop.rule is not OUTER and not _joins(drop.rule):
                yield lone(where.child(drop.path).source, drop.path, is_new=not self._plan.up)
        if where.holder:
            return
        for link in inner.links:
            yield from self._of_link(inner, link, old, new)
        if old.values and not new.values:
            yield self._change(here, Kind.OBJECT_CLOSED)
        elif new.values and not old.values:
            is_map = new.is_map or not new.properties
            yield self._change(here, Kind.MAP_OPENED if is_map else Kind.OBJECT_OPENED)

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
        was_required, is_required = old.requires(before[0]), new.requires(after[0])
        if link.moves:
            for place in (
                p for path, p in zip(before, old_places, strict=True) if path not in after
            ):
                if place in self._plan.mapping.new.copies:
                    yield self._change(new_places[0], Kind.FIELD_COPIED, place)
                else:
                    when = _when(link.rule)
                    yield self._change(place, Kind.FIELD_RENAMED, after=new_places, when=when)
        elif _declares(old, before[0]) != _declares(new, after[0]):  # A rule carries the key.
            if _declares(new, after[0]):
                yield self._added(new_places[0], is_required)
            else:
                yield self._removed(old_places[0], was_required, not new.values)
            return
        if len(before[0]) == len(after[0]):
            yield from self._requirement(new_places[0], was_required, is_required)

    def of_value(self, node: Node) -> Iterator[Change]:
        if node.identical or node.boxed or node.opaque or any(o.where.holder for o in node.objects):
            return
        old, new = self._ordered(node.source, node.target)
        old_field, field = self._ordered(node.where.source, node.where.target)
        conversion = node.conversion and self._conversions.get(node.rule, node.conversion)
        if len(new.not_null) == 1 and not conversion:
            component = shared_definition(new.not_null[0], False)
            field = FieldPath((), component) if component and old.kinds == new.kinds else field
        meant, means = old.annotation(MEANS) or {}, new.annotation(MEANS) or {}
        differs = any(meant.get(key) != means.get(key) for key in meant | means)
        if differs:
            yield self._change(field, Kind.MEANING_CHANGED, meant, means)
        if not conversion and (kind := _default_kind(old, new)):
            counts = node not in self._always_sent and _is_stable(self._old, old_field)
            yield self._change(field, kind, _default(old), _default(new), is_relied_on=counts)
        if old.kinds != new.kinds:
            kind = Kind.TYPE_REPLACED if conversion else _type_kind(old, new)
            yield self._change(field, kind, old.kinds, new.kinds)
        elif conversion and not differs:
            yield self._change(field, Kind.VALUE_CONVERTED, after=conversion, when=_when(node.rule))
        linked = {one for inner in node.objects if inner.target for one in inner.target.variants}
        if node.objects and not node.parts and not linked.issuperset(node.target.of_kind("object")):
            yield self._change(field, Kind.BRANCH_ADDED if self._plan.up else Kind.BRANCH_REMOVED)
        if not conversion:
            yield from self._of_constraints(field, old, new)

    @cached_property
    def _always_sent(self) -> set[Node]:
        """The values that the sender requires wherever they are fields."""
        required: set[Node] = set()
        optional: set[Node] = set()
        source_sends = self._plan.up == (self._direction is Direction.REQUEST)
        for inner in (inner for node in self._plan.nodes for inner in node.objects):
            sender = inner.source if source_sends else inner.target
            for link in inner.links:
                path = (link.sources if source_sends else link.targets)[0]
                is_required = sender and sender.requires(path)
                (required if is_required else optional).add(self._plan.nodes[link.node])
        return required - optional

    def of_copy(self, copy: FieldPath) -> Iterator[Change]:
        """A copy has no link in the plan, yet it has readers of its own."""
        old, new = self._old.root, self._new.root
        before, after = old.at(copy.steps), new.at(copy.steps)
        if not (before and after):
            yield self._added(copy, is_required=False)
            return
        parents = (root.at(copy.steps[:-1]) for root in (old, new))
        was, now = (bool(parent and parent.guarantees(copy.steps[-1:])) for parent in parents)
        yield from self._requirement(copy, was, now)
        if before.kinds != after.kinds:
            yield self._change(copy, _type_kind(before, after), before.kinds, after.kinds)
        yield from self._of_constraints(copy, before, after)

    def _requirement(self, path: FieldPath, was: bool, now: bool) -> Iterator[Change]:
        if was != now:
            yield self._change(path, Kind.MADE_REQUIRED if now else Kind.MADE_OPTIONAL)

    def _of_constraints(self, field: FieldPath, old: Shape, new: Shape) -> Iterator[Change]:
        before, after = constraints(old), constraints(new)
        lost = {key: value for key, value in before.items() if after.get(key) != value}
        gained = {key: value for key, value in after.items() if before.get(key) != value}
        is_reordered = lost.keys() == gained.keys() == {"enum"} and (
            {*map(identity, lost["enum"])} == {*map(identity, gained["enum"])}
        )
        if (lost or gained) and not is_reordered and old.kinds & new.kinds:
            widens = bool(lost) and not _holds(old, new)
            narrows = bool(gained) and not _holds(new, old)
            yield self._change(field, _OF_VALUES[widens, narrows], lost, gained)


def _joins(rule: Rule | None) -> bool:
    """Whether the field has a counterpart, though under a `when` that does not hold here."""
    return bool(rule and rule.old and rule.new and not rule.carries)


def _when(rule: Rule | None) -> dict[str, list[Any]]:
    return {str(one.path): values for one, values in rule.when.items()} if rule else {}


def _declares(members: Members, path: Steps) -> bool:
    """Whether the schema itself has the field, and not only a rule."""
    if path not in members.named or path[0] is EACH:
        return True
    children = (one.properties.get(path[0]) for one in members.variants)
    return any(child and child.at(path[1:]) for child in children)


def _holders(schema: Schema, path: FieldPath) -> list[Variant]:
    parent = shape_at(schema, FieldPath(path.steps[:-1], path.definition))
    return parent.of_kind("object") if parent and path.steps else []


def _is_required(schema: Schema, path: FieldPath) -> bool:
    return any(path.steps[-1] in one.required for one in _holders(schema, path))


def _is_stable(schema: Schema, path: FieldPath) -> bool:
    """A field is no more stable than its parents."""
    paths = (FieldPath(path.steps[: n + 1], path.definition) for n in range(len(path.steps)))
    shapes = filter(None, (shape_at(schema, one) for one in paths))
    return all(shape.annotation(STABILITY) not in ("experimental", "private") for shape in shapes)


def _type_kind(old: Shape, new: Shape) -> Kind:
    if old.kinds < new.kinds:
        return Kind.TYPE_WIDENED
    return Kind.TYPE_NARROWED if new.kinds < old.kinds else Kind.TYPE_REPLACED


def _default(shape: Shape) -> Any:
    return shape.annotation("default") if shape.states_default else ABSENT


def _default_kind(old: Shape, new: Shape) -> Kind | None:
    was, now = _default(old), _default(new)
    if was is ABSENT:
        return None if now is ABSENT else Kind.DEFAULT_ADDED
    if now is ABSENT:
        return Kind.DEFAULT_REMOVED
    return None if json.dumps(was) == json.dumps(now) else Kind.DEFAULT_CHANGED


def _holds(wide: Shape, narrow: Shape) -> bool:
    return holds_scalars(wide, narrow, narrow.kinds) or holds_all(wide, narrow)
