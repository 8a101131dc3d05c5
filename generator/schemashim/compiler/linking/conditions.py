"""Splits an object into cases, so that within one each rule's `when` holds or does not."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any

from schemashim.compiler.linking.members import Members
from schemashim.compiler.linking.ownership import Ownership
from schemashim.compiler.linking.tasks import Task
from schemashim.contract.variables import Sibling
from schemashim.runtime.paths import EACH, Steps
from schemashim.runtime.values import ABSENT, identity
from schemashim.source.findings import refusal
from schemashim.source.limits import MAX_UNION_VARIANTS


def cases_of(
    tasks: list[Task], source: Members, target: Members, up: bool
) -> Iterator[tuple[dict[Sibling, Any], list[Task]]]:
    """The siblings' values in each case, with its tasks. The first case that fits is the one."""
    others = [task for task in tasks if not _is_conditional(task)]
    if len(others) == len(tasks):
        yield {}, tasks
        return
    owners = Ownership(
        source, target, [t for t in others if t.paths[0][0] is not EACH], boxed=False
    )
    undecided = []
    for task in filter(_is_conditional, tasks):
        is_inner = EACH in task.paths[0] or owners.carrier(task)
        holds = is_inner or _known_from_schema(task, source if up else target, up)
        if holds is None:
            undecided.append(task)
        elif holds:
            others.append(task)
    values: dict[Sibling, dict[object, Any]] = {}
    for sibling, listed in (item for task in undecided for item in task.rule.when.items()):
        values.setdefault(sibling, {}).update({identity(value): value for value in listed})
    if prod(len(listed) + 1 for listed in values.values()) > MAX_UNION_VARIANTS:
        message = f"the conditions on this object make more than {MAX_UNION_VARIANTS} cases"
        raise refusal(undecided[0].rule.position, "invalid_spec", message, "Convert it with hooks.")
    choices = (
        [*listed.values()]
        if up and _are_all(listed, sibling, undecided, source)
        else [*listed.values(), ABSENT]
        for sibling, listed in values.items()
    )
    for choice in product(*choices):
        case = {sibling: v for sibling, v in zip(values, choice, strict=True) if v is not ABSENT}
        holding = others + [task for task in undecided if _holds(task, case)]
        yield case, holding + _rejecting(undecided, holding, source, target)


def _is_conditional(task: Task) -> bool:
    return task.role == "rule" and bool(task.rule.when)


def _holds(task: Task, case: dict[Sibling, Any]) -> bool:
    return all(
        sibling in case and identity(case[sibling]) in set(map(identity, values))
        for sibling, values in task.rule.when.items()
    )


def _steps_to(sibling: Sibling, task: Task, up: bool) -> Steps:
    """From the object that is being planned, in the old version's names."""
    path = ((task.sources if up else task.targets) or task.paths)[0]
    depth = len((task.rule.old or task.rule.new)[0].steps) - 1
    return (*path[:-1], *sibling.path.steps[depth:])


def _are_all(values: Collection[object], sibling: Sibling, tasks: list[Task], old: Members) -> bool:
    """Whether the sibling has one of these values in every object."""
    steps = _steps_to(sibling, next(task for task in tasks if sibling in task.rule.when), True)
    possible = (shape := old.at(steps)) and old.guarantees(steps) and shape.constants
    return bool(possible and all(identity(value) in values for value in possible))


def _known_from_schema(task: Task, old: Members, up: bool) -> bool | None:
    """Whether the condition holds of every object of this branch. None if that varies."""
    is_certain = True
    for sibling, values in task.rule.when.items():
        steps = _steps_to(sibling, task, up)
        shape = old.at(steps)
        possible = (
            None if shape is None or shape.constants is None else {*map(identity, shape.constants)}
        )
        wanted = set(map(identity, values))
        if possible is not None and possible.isdisjoint(wanted):
            return False
        is_certain &= possible is not None and possible <= wanted and old.guarantees(steps)
    return is_certain or None


def _rejecting(
    tasks: list[Task], holding: list[Task], source: Members, target: Members
) -> list[Task]:
    """Tasks that reject each field whose rules are all for other cases."""
    found = []
    named = [{p for t in holding for p in t.sources}, {p for t in holding for p in t.targets}]
    for task in tasks:
        rule = replace(task.rule, converter=None, default=ABSENT, drop=False, reject_missing=True)
        for side, paths in enumerate((task.sources, task.targets)):
            for path in paths:
                stays = source.at(path) and target.at(path) and path not in named[1 - side]
                if path not in named[side] and not stays:
                    named[side].add(path)
                    ours, theirs = ((), (path,)) if side else ((path,), ())
                    found.append(
                        replace(task, rule=replace(rule, when={}), sources=ours, targets=theirs)
                    )
    return found
