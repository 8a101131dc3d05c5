"""The plan of an object that no one has checked, or that is a patch."""

from collections.abc import Iterator
from dataclasses import replace

from schemashim.compiler.linking.model import Fill, ObjectPlan
from schemashim.compiler.lowering.context import Mode
from schemashim.ir.field_map import BOX
from schemashim.runtime.paths import Steps


def with_optional_fields(plan: ObjectPlan) -> ObjectPlan:
    """Any field may be absent, whatever its schema requires."""
    return replace(plan, links=tuple(replace(link, always=False) for link in plan.links))


def loosened(plan: ObjectPlan, mode: Mode, is_request: bool) -> ObjectPlan:
    plan = with_optional_fields(plan)
    fills = [fill for fill in plan.fills if _is_due(fill, plan, mode)]
    if is_request and not mode.patch:
        fills = [*_required_parents(plan), *fills]
    nulls = plan.nulls
    if mode.patch == "merge":
        nulls = tuple(dict.fromkeys([*nulls, *_removals(plan)]))
    # A box must end with its value in it.
    unassured = (*plan.unassured, (BOX,)) if plan.where.boxed else plan.unassured
    return replace(plan, fills=tuple(fills), nulls=nulls, unassured=unassured)


def _is_due(fill: Fill, plan: ObjectPlan, mode: Mode) -> bool:
    """In a patch, a default would overwrite what is stored."""
    if not mode.patch or plan.where.child(target=fill.path).target.is_in_parameters:
        return True
    return mode.patch == "plain" and bool(plan.target and plan.target.requires(fill.path))


def _required_parents(plan: ObjectPlan) -> Iterator[Fill]:
    """With them there, the application names each missing field, and not its parent."""
    assert plan.target
    known = {path for link in plan.links for path in link.targets}
    known |= {fill.path for fill in plan.fills}
    paths = (path for link in plan.links for path in link.targets)
    for parent in sorted(
        {path[:n] for path in paths for n in range(1, len(path))} - known, key=str
    ):
        if plan.target.requires(parent):
            yield Fill(parent, {}, "parent")


def _removals(plan: ObjectPlan) -> Iterator[tuple[Steps, Steps]]:
    """To remove an object is to remove each field that has moved out of it."""
    arrivals = {link.sources[0]: link.targets[0] for link in plan.links}
    for link in plan.links:
        source = link.sources[0]
        for parent in (source[:length] for length in range(1, len(source))):
            arrival = arrivals.get(parent)
            for target in link.targets:
                if arrival is None or target[: len(arrival)] != arrival:
                    yield parent, target
