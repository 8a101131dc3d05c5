"""Follows one field through a plan."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from schemashim.compiler.linking.model import BOX, ObjectPlan, Plan
from schemashim.contract.converters.base import Conversion
from schemashim.core.paths import EACH, Steps
from schemashim.schema.paths import starts_with


@dataclass(frozen=True)
class Fate:
    target: Steps | None
    """None where the field is dropped, or is a parent whose children all leave."""
    conversion: Conversion | None = None
    inside: bool = False
    """The field lies inside a converted value, and `target` is that value's place."""
    rebuilt: bool = False
    """Something inside the value changes."""
    is_marker: bool = False

    def under(self, prefix: Steps) -> "Fate":
        return self if self.target is None else replace(self, target=(*prefix, *self.target))


def trace(plan: Plan, steps: Steps) -> list[Fate]:
    """One fate, or several where the branches of a union differ or a hook splits the field."""
    for copy, original in plan.source.copies.items():
        if starts_with(steps, copy.steps):
            steps = (*original.steps, *steps[len(copy.steps) :])
    return list(dict.fromkeys(_through_node(plan, 0, steps))) or [Fate(None)]


def _through_node(plan: Plan, index: int, steps: Steps) -> Iterator[Fate]:
    node = plan.nodes[index]
    for part in node.parts:
        if plan.nodes[part].source.at(steps):
            yield from _through_node(plan, part, steps)
    if node.conversion:
        yield Fate((), node.conversion, inside=bool(steps))
    elif node.boxed:
        for fate in _through_object(plan, node.objects[0], (BOX, *steps)):
            yield replace(fate, target=None if fate.target is None else fate.target[1:])
    elif node.identical or not steps:
        yield Fate(steps, rebuilt=index in plan.changing or node.crossed)
    else:
        if steps[0] is EACH and node.items is not None and node.source.child(EACH):
            yield from (fate.under((EACH,)) for fate in _through_node(plan, node.items, steps[1:]))
        for inner in node.objects:
            if inner.source.at(steps):
                yield from _through_object(plan, inner, steps)


def _through_object(plan: Plan, inner: ObjectPlan, steps: Steps) -> Iterator[Fate]:
    if steps[0] is EACH:
        fates = (
            [Fate(steps[1:])]
            if inner.values is None
            else _through_node(plan, inner.values, steps[1:])
        )
        yield from (fate.under((EACH,)) for fate in fates)
        return
    over = [
        (path, link) for link in inner.links for path in link.sources if starts_with(steps, path)
    ]
    if not over:
        is_marker = any(fill.reason == "marker" and fill.path == steps for fill in inner.fills)
        yield Fate(steps, is_marker=True) if is_marker else Fate(None)
        return
    path, link = max(over, key=lambda found: len(found[0]))
    for fate in _through_node(plan, link.node, steps[len(path) :]):
        yield from (fate.under(target) for target in link.targets)
