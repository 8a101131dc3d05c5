"""Plans one object: its links, and an account of every field that has none."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from schemashim.contract import Param, Rule, Sibling
from schemashim.paths import starts_with
from schemashim.plan.members import Members
from schemashim.plan.model import Dissolve, Drop, Fill, Link, ObjectPlan, Where
from schemashim.plan.nulls import kept_nulls
from schemashim.plan.ownership import Channel, Ownership
from schemashim.plan.tasks import Task
from schemashim.runtime.paths import EACH, Steps
from schemashim.runtime.values import ABSENT
from schemashim.schema.shape import Shape

if TYPE_CHECKING:
    from schemashim.plan.planner import Planner


class ObjectPlanner:
    def __init__(
        self, planner: Planner, source: Members, target: Members, tasks: list[Task], where: Where
    ) -> None:
        self._planner = planner
        self._faults = planner.faults
        self._source = source
        self._target = target
        self._where = where
        tasks = [
            t for t in tasks if all(map(source.at, t.sources)) and all(map(target.at, t.targets))
        ]
        self._for_values = [task.below(1, 1) for task in tasks if task.paths[0][0] is EACH]
        for_keys = [task for task in tasks if task.paths[0][0] is not EACH]
        self._owners = Ownership(source, target, for_keys, boxed=where.boxed)
        self._leaving: dict[Steps, Task] = {}
        self._arriving: dict[Steps, Task] = {}
        for task in self._owners.own:
            self._note_one_sided(task)
        self._drops: list[Drop] = []
        self._dissolves: list[Dissolve] = []
        self._fills: list[Fill] = []
        self._added: list[Steps] = []
        self._unassured: list[Steps] = []
        self._unfillable: list[Steps] = []

    def plan(self) -> ObjectPlan:
        source, target = self._source, self._target
        for task in self._owners.clashing:
            self._faults.clashing_rule(task.rule)
        links = tuple(map(self._link, self._owners.channels))
        for path, task in self._leaving.items():
            if EACH in path and not task.rule.drop:
                self._drops.append(Drop(path, "forbidden"))
        self._account_for_source((), source, covered=False)
        self._account_for_target((), target, covered=False, exists=True)
        self._fill_entered_objects()
        values = None
        if (
            source.values
            and target.values
            and (self._for_values or (source.is_map and target.is_map))
        ):
            where = self._where.child((EACH,), (EACH,))
            values = self._planner.link(
                source.entries or source.values,
                target.entries or target.values,
                self._for_values,
                where,
            )
        brought = {path for path, task in self._arriving.items() if task.role == "elsewhere"}
        undeclared = [
            k for k in target.properties if k not in source.properties and (k,) not in brought
        ]
        picky = (
            target.values is None
            or target.is_map
            or any("propertyNames" in node for variant in target.variants for node in variant.nodes)
        )
        return ObjectPlan(
            source,
            target,
            self._where,
            links,
            tuple(self._drops),
            tuple(self._dissolves),
            tuple(sorted(self._fills, key=lambda fill: len(fill.path))),
            added=tuple(self._added),
            nulls=tuple(kept_nulls(links, source, target)),
            reserved=tuple(undeclared) if source.values else (),
            trims=bool(source.values)
            and not source.is_map
            and picky
            and self._planner.mapping.unknown_keys == "drop",
            values=values,
            unassured=tuple(self._unassured),
            unfillable=tuple(self._unfillable),
        )

    def _note_one_sided(self, task: Task) -> None:
        if task.role == "reading":
            return
        self._planner.used.add(task.rule)
        own, linked = (
            (self._leaving, self._owners.by_source)
            if task.sources
            else (self._arriving, self._owners.by_target)
        )
        if own.setdefault(task.paths[0], task).rule is not task.rule or task.paths[0] in linked:
            self._faults.clashing_rule(task.rule)

    def _link(self, channel: Channel) -> Link:
        sources = [shape for path in channel.sources if (shape := self._source.at(path))]
        targets = [shape for path in channel.targets if (shape := self._target.at(path))]
        node = self._planner.link_channel(channel, sources, targets, self._where)
        rule = channel.task.rule if channel.task else None
        always = self._source.guarantees(channel.sources[0])
        for path in channel.targets:
            if self._target.requires(path):
                if rule and rule.default is not ABSENT:
                    if not always or rule.is_hook:
                        self._fill(rule, path, "required")
                elif not self._accompanies_parent(channel, path):
                    self._unassured.append(path)
        return Link(
            channel.sources,
            channel.targets,
            node,
            always,
            enters_linked=any(map(self._owners.target_owner, channel.targets)),
        )

    def _accompanies_parent(self, channel: Channel, path: Steps) -> bool:
        """Whether the value is there whenever the object that requires it is."""
        if all(map(self._source.guarantees, channel.sources)):
            return True
        parent = path[:-1]
        if not parent or self._target.requires(parent) or self._owners.target_owner(path):
            return False
        return sum(starts_with(other, parent) for other in self._owners.by_target) == 1

    def _account_for_source(self, parent: Steps, members: Members, *, covered: bool) -> None:
        for key, shape in members.properties.items():
            path = (*parent, key)
            task = self._leaving.get(path) or _for_all_elements(path, shape, self._leaving)
            if path in self._owners.by_source or (task and task.role == "elsewhere"):
                continue
            inner = self._opened(path, shape, self._leaving, self._owners.by_source, source=True)
            if inner:
                self._account_for_source(path, inner, covered=covered or bool(task))
            if task:
                forbidden = task.role == "rule" and not task.rule.drop
                reason = "forbidden" if forbidden else task.role
                if forbidden or not covered:
                    self._drops.append(Drop(path, reason))  # type: ignore[arg-type]
            elif inner and not covered:
                loose = inner.values is not None or bool(shape.kinds - {"object", "null"})
                self._dissolves.append(Dissolve(path, self._leftovers(path), loose))
            elif not covered:
                where = self._where.child(path).source
                self._faults.unmapped(where, shape, key in members.required, in_source=True)

    def _leftovers(self, path: Steps) -> Literal["keep", "drop", "reject"]:
        if self._target.values and path[0] not in self._target.properties:
            return "keep"
        return "drop" if self._planner.mapping.unknown_keys == "drop" else "reject"

    def _account_for_target(
        self, parent: Steps, members: Members, *, covered: bool, exists: bool
    ) -> None:
        for key, shape in members.properties.items():
            path, required = (*parent, key), key in members.required
            task = self._arriving.get(path) or _for_all_elements(path, shape, self._arriving)
            if path in self._owners.by_target or (task and task.role == "elsewhere"):
                continue
            filled = task is not None and task.rule.default is not ABSENT
            if task and filled:
                self._fill(task.rule, path, "marker" if task.role == "marker" else "added")
            if task and task.role == "rule" and not covered:
                self._added.append(path)
            where = self._where.child(target=path).target
            if inner := self._opened(
                path, shape, self._arriving, self._owners.by_target, source=False
            ):
                if required and not filled and not self._surely_arrives(path):
                    self._fills.append(Fill(path, {}, "parent"))
                made = (required and exists and not filled) or self._may_arrive(path)
                self._account_for_target(path, inner, covered=covered or bool(task), exists=made)
            elif not task and not covered:
                self._faults.unmapped(where, shape, required, in_source=False)
            elif required and exists and not filled:
                may_adopt = self._planner.mapping.unknown_keys == "adopt" and self._source.values
                if may_adopt or (task and task.rule.reject_missing):
                    self._unfillable.append(path)
                else:
                    self._faults.missing_value(task.rule if task else None, where)
                self._unassured.append(path)

    def _opened(
        self,
        path: Steps,
        shape: Shape,
        own: dict[Steps, Task],
        linked: dict[Steps, Channel],
        *,
        source: bool,
    ) -> Members | None:
        """The members of an unlinked object, if rules name any of them."""
        objects = shape.of_kind("object")
        named = (other for other in [*own, *linked] if len(other) > len(path))
        if not objects or not any(starts_with(p, path) and p[len(path)] is not EACH for p in named):
            return None
        for task in self._planner.definitions.for_unlinked(objects, in_source=source):
            if (placed := task.under(path)).paths[0] not in own.keys() | linked.keys():
                self._note_one_sided(placed)
        return Members.of(objects)

    def _may_arrive(self, parent: Steps) -> bool:
        brought = [path for path, task in self._arriving.items() if task.role != "rule"]
        return any(starts_with(path, parent) for path in [*self._owners.by_target, *brought])

    def _surely_arrives(self, parent: Steps) -> bool:
        return any(
            starts_with(path, parent) and self._source.guarantees(channel.sources[0])
            for path, channel in self._owners.by_target.items()
        )

    def _fill_entered_objects(self) -> None:
        """A field that moves in can make an absent object, whose defaults are then due."""
        entering = [task for task in self._owners.entering if EACH not in task.targets[0]]
        made = {task.targets[0][:-1] for task in entering if task.role == "elsewhere"}
        for task in entering:
            path = task.targets[0]
            if task.role == "marker" and not self._source.guarantees(path[:-1]):
                self._fills.append(Fill(path, task.rule.default, "marker"))
            elif task.rule.default is not ABSENT and any(starts_with(p, path[:-1]) for p in made):
                self._fills.append(Fill(path, task.rule.default, "entered"))

    def _fill(
        self, rule: Rule, path: Steps, reason: Literal["added", "required", "marker"]
    ) -> None:
        shape, value = self._target.at(path), rule.default
        is_constant = reason != "marker" and not isinstance(value, Param | Sibling)
        if shape and is_constant and not shape.accepts(value):
            self._faults.unfit_default(rule, self._where.child(target=path).target)
        self._fills.append(Fill(path, value, reason))


def _for_all_elements(path: Steps, shape: Shape, own: dict[Steps, Task]) -> Task | None:
    """A list whose elements' fields all have one-sided rules has one itself."""

    def is_ruled(steps: Steps, inner: Shape) -> bool:
        if not any(starts_with(other, steps) for other in own):
            return False
        children = inner.children()
        return steps in own or all(is_ruled((*steps, step), children[step]) for step in children)

    if list(shape.children()) != [EACH] or not is_ruled(path, shape):
        return None
    task = next(task for other, task in own.items() if starts_with(other, path))
    return replace(task, rule=replace(task.rule, default=ABSENT, drop=True))
