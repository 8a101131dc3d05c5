"""Publishes a plan as a map of the fields: plain data, without the schemas."""

from collections.abc import Collection, Iterator

from schemashim.compiler.linking.branches import discriminator
from schemashim.compiler.linking.model import Link, Node, ObjectPlan, Plan, Slot
from schemashim.contract.converters.base import Conversion
from schemashim.contract.model import ComputedDefault
from schemashim.contract.variables import Param, Sibling
from schemashim.ir.field_map import (
    FieldMap,
    FilledField,
    MappedConverter,
    MappedField,
    MappedValue,
    ObjectMap,
    RemovedField,
    ValueMap,
)


def field_map_of(plan: Plan, replaced: Collection[Slot] = ()) -> FieldMap:
    """`replaced` has the values that an `unfit` may replace, since no proof shows that they fit."""
    publisher = _Publisher(plan, replaced)
    values = {index: publisher.value(plan.nodes[index]) for index in sorted(publisher.changing)}
    roots = {root.source: root.node for root in plan.roots if root.node in values}
    return FieldMap(values, roots)


class _Publisher:
    def __init__(self, plan: Plan, replaced: Collection[Slot]) -> None:
        self._plan = plan
        self._replaced = replaced
        inner = {slot.node for slot in replaced}
        holders = [
            index for index, one in enumerate(plan.nodes) if inner.intersection(one.children)
        ]
        copying = [root.node for root in plan.roots if plan.target.copies]
        self.changing = plan.changing | plan.with_holders([*holders, *copying])

    def value(self, node: Node) -> ValueMap:
        return ValueMap(
            str(next((inner.where for inner in node.objects), node.where).source),
            self._after(node) or (_converter(node.conversion) if node.conversion else None),
            tuple(map(self._object, node.objects)),
            self._member(node.items, is_optional=True),
            tuple(filter(None, (self._member(one, is_optional=False) for one in node.parts))),
            self._member(node.content, is_optional=False),
            tuple(_branch_names(node.objects)),
        )

    def _after(self, node: Node) -> MappedConverter | None:
        """The hook may change any field, wherever the rules have put it."""
        if not node.after:
            return None
        hook = str(node.after[-1].after_hook(self._plan.up))
        loses = f"{hook} may lose information" if any(one.lossy for one in node.after) else None
        return MappedConverter(hook, f"by the hook {hook}", is_hook=True, loses=loses)

    def _member(self, index: int | None, *, is_optional: bool) -> MappedValue | None:
        """None where it always arrives as it is."""
        if index is None:
            return None
        number = index if index in self.changing else None
        may_be_replaced = Slot(index, is_optional) in self._replaced
        return (
            MappedValue(number, may_be_replaced) if number is not None or may_be_replaced else None
        )

    def _object(self, inner: ObjectPlan) -> ObjectMap:
        return ObjectMap(
            tuple(inner.source.properties),
            {str(sibling.path): value for sibling, value in inner.when.items()},
            is_lacking=inner.target is None,
            is_boxed=inner.where.boxed,
            fields=tuple(field for link in inner.links if (field := self._field(inner, link))),
            removed=(
                *(RemovedField(one.path, one.reason) for one in inner.drops),
                *(RemovedField(one.path, "parent") for one in inner.dissolves),
            ),
            filled=tuple(_filled(inner)),
            added=inner.added,
            entries=self._member(inner.values, is_optional=True),
        )

    def _field(self, inner: ObjectPlan, link: Link) -> MappedField | None:
        value = self._member(link.node, is_optional=inner.may_leave_out(link))
        gets_default = self._plan.writes_default(link)
        if not (value or link.moves or gets_default):
            return None
        is_conditional = link.sources[0][0] in inner.source.conditional
        return MappedField(
            link.sources, link.targets, value or MappedValue(None), is_conditional, gets_default
        )


def _converter(conversion: Conversion) -> MappedConverter:
    key = conversion.options.get("key")
    return MappedConverter(
        conversion.name,
        conversion.sentence,
        conversion.is_hook,
        key if isinstance(key, str) else None,
        conversion.loses,
        conversion.respells,
    )


def _filled(inner: ObjectPlan) -> Iterator[FilledField]:
    for fill in inner.fills:
        is_derived = isinstance(fill.value, Param | Sibling | ComputedDefault)
        yield FilledField(fill.path, fill.is_marker, is_derived)


def _branch_names(objects: tuple[ObjectPlan, ...]) -> list[str]:
    variants = [one for inner in objects if inner.target for one in inner.target.variants]
    variants = [*dict.fromkeys(variants)]
    if len(variants) < 2:
        return []
    names = [at.removeprefix("/$defs/") for one in variants for at in one.definitions]
    if key := discriminator(variants):
        names += [str(tag) for one in variants for tag in one.properties[key].constants or ()]
    return sorted(set(names))
