"""Follows one field through the map of the fields."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from schemashim.ir.adapters import Adapter
from schemashim.ir.field_map import BOX, FieldMap, MappedConverter, MappedValue, ObjectMap, ValueMap
from schemashim.runtime.paths import EACH, Steps

_IN_TEXT = MappedConverter("read_json", "inside its JSON text", respells="JSON in a string")


@dataclass(frozen=True)
class Destination:
    target: Steps | None
    """None where the field is dropped, or is a parent whose children all leave."""
    convert: MappedConverter | None = None
    inside: bool = False
    """The field lies inside a converted value, and `target` is that value's place."""
    rebuilt: bool = False
    """Something inside the value changes."""
    is_marker: bool = False
    may_differ: bool = False
    """`unfit` may replace it or leave it out, or a condition may leave it as it is."""
    is_filled: bool = False
    """A default stands in for its absence."""

    def under(self, prefix: Steps) -> "Destination":
        return self if self.target is None else replace(self, target=(*prefix, *self.target))


def trace(adapter: Adapter, steps: Steps, root: str = "") -> list[Destination]:
    """One destination, or several where a union's branches differ or a hook splits the field."""
    return _Tracer(adapter.fields).follow(adapter.fields.roots.get(root), steps)


class _Tracer:
    def __init__(self, fields: FieldMap) -> None:
        self._values = fields.values
        # Many branches may lead to one value.
        self.follow = cache(self._follow)

    def _follow(self, number: int | None, steps: Steps) -> list[Destination]:
        if number is None:
            return [Destination(steps)]
        found = [*dict.fromkeys(self._through_value(self._values[number], steps))]
        return found or [Destination(steps)]

    def _through_member(self, member: MappedValue, steps: Steps) -> Iterator[Destination]:
        for one in self.follow(member.number, steps):
            yield replace(one, may_differ=True) if member.may_be_replaced else one

    def _through_value(self, value: ValueMap, steps: Steps) -> Iterator[Destination]:
        if converter := value.converter or (_IN_TEXT if value.content else None):
            yield Destination((), converter, inside=bool(steps))
            return
        for branch in value.branches:
            yield from self._through_member(branch, steps)
        if boxed := next((one for one in value.objects if one.is_boxed), None):
            found = self._through_object(boxed, (BOX, *steps))
            yield from (replace(one, target=one.target and one.target[1:]) for one in found)
        elif steps:
            yield from self._inside(value, steps)
        elif value.objects or value.elements or not value.branches:
            may_shrink = bool(value.elements and value.elements.may_be_replaced)
            yield Destination((), rebuilt=True, may_differ=may_shrink)

    def _inside(self, value: ValueMap, steps: Steps) -> Iterator[Destination]:
        if steps[0] is EACH and value.elements:
            yield from (
                one.under((EACH,)) for one in self._through_member(value.elements, steps[1:])
            )
        declaring = [one for one in value.objects if steps[0] in one.keys]
        if steps[0] is EACH:
            declaring = [one for one in value.objects if one.entries]
        for inner in declaring or ([] if steps[0] is EACH else value.objects):
            yield from (
                [Destination(None)] if inner.is_lacking else self._through_object(inner, steps)
            )

    def _through_object(self, inner: ObjectMap, steps: Steps) -> Iterator[Destination]:
        sources = [path for field in inner.fields for path in field.sources]
        filled = [one.path for one in inner.filled]
        written = [path for field in inner.fields for path in field.targets] + filled
        own = [field for field in inner.fields if field.sources[0][0] == steps[0]]
        is_conditional = any(field.is_conditional for field in own)
        gets_default = any(field.gets_default and steps in field.sources for field in own)
        is_left = any(_is_inside(path, steps) for path in sources)
        for one in self._arrivals(inner, steps):
            target = one.target
            is_entered = target is not None and any(_is_inside(path, target) for path in written)
            yield replace(
                one,
                rebuilt=one.rebuilt or is_left or is_entered,
                is_filled=one.is_filled or gets_default or target in filled,
                may_differ=one.may_differ or is_conditional,
            )

    def _arrivals(self, inner: ObjectMap, steps: Steps) -> list[Destination]:
        over = [
            (source, field)
            for field in inner.fields
            for source in field.sources
            if steps[: len(source)] == source
        ]
        if over:
            source, field = max(over, key=lambda one: len(one[0]))
            found = self._through_member(field.value, steps[len(source) :])
            return [one.under(target) for one in found for target in field.targets]
        if any(one.is_marker and one.path == steps for one in inner.filled):
            return [Destination(steps, is_marker=True)]
        if any(steps[: len(one.path)] == one.path for one in inner.removed):
            return [Destination(None)]
        if inner.entries and steps[0] is EACH:
            return [one.under((EACH,)) for one in self._through_member(inner.entries, steps[1:])]
        return [Destination(steps)]


def _is_inside(path: Steps, parent: Steps) -> bool:
    return len(path) > len(parent) and path[: len(parent)] == parent
