"""Walks the two schemas of a mapping side by side, and links them."""

from collections import deque
from dataclasses import replace
from functools import cached_property

from schemashim.contract import Contract, Mapping, Rule
from schemashim.converters.base import Joint, Misfit
from schemashim.converters.hook import Hook
from schemashim.findings import Findings
from schemashim.paths import FieldPath, before_first_star
from schemashim.plan.faults import Faults, Field
from schemashim.plan.members import Members
from schemashim.plan.model import BOX, Node, ObjectPlan, Plan, Where
from schemashim.plan.objects import ObjectPlanner
from schemashim.plan.ownership import Channel
from schemashim.plan.pairing import counterparts
from schemashim.plan.readings import add_readings
from schemashim.plan.tasks import Task, Tasks
from schemashim.runtime.paths import EACH
from schemashim.schema.kinds import overlap
from schemashim.schema.places import shared_definition
from schemashim.schema.shape import Shape, Variant, union


class Planner:
    def __init__(self, contract: Contract, mapping: Mapping, up: bool, findings: Findings) -> None:
        self.mapping = mapping
        self.faults = Faults(mapping, up, findings)
        self.tasks = Tasks(contract, mapping, up)
        self.used: set[Rule] = set()
        self._up = up
        self._unread = add_readings(self.tasks, mapping, up, findings)
        self._definitions = self.tasks.from_definitions
        self._nodes: list[Node] = []
        self._known: dict[object, int] = {}
        # A queue rather than recursion, since definitions can refer to each other by the hundred.
        self._waiting: deque[tuple[int, list[Task], Rule | None]] = deque()

    def plan(self) -> Plan:
        old, new = self.mapping.old.schema.root, self.mapping.new.schema.root
        self.link(*((old, new) if self._up else (new, old)), self.tasks.from_root, Where())
        while self._waiting:
            self._complete(*self._waiting.popleft())
        root = self._nodes[0]
        root = replace(
            root, readings=(*root.readings, *((unread, None) for unread in self._unread))
        )
        return Plan(self.mapping, self._up, (root, *self._nodes[1:]))

    @staticmethod
    def is_hook(rule: Rule) -> bool:
        return isinstance(rule.converter, Hook)

    def link_channel(
        self, channel: Channel, sources: list[Shape], targets: list[Shape], where: Where
    ) -> int:
        inner = where.child(channel.sources[0], channel.targets[0])
        task = channel.task
        if task is None or not self.is_hook(task.rule):
            own = [replace(task, sources=((),), targets=((),))] if task else []
            return self.link(sources[0], targets[0], own + channel.inner, inner)
        ours = [
            Field(where.child(p).source, s) for p, s in zip(channel.sources, sources, strict=True)
        ]
        theirs = [
            Field(where.child(target=p).target, s)
            for p, s in zip(channel.targets, targets, strict=True)
        ]
        self._nodes.append(self._converted(task.rule, ours, theirs))
        return len(self._nodes) - 1

    def link(self, source: Shape, target: Shape, tasks: list[Task], where: Where) -> int:
        """The index of the node that takes values of one shape to the other."""
        tasks = list(dict.fromkeys(tasks + self._whole_value_tasks(source, target, tasks)))
        own = next((task.rule for task in tasks if task.paths == ((), ())), None)
        if not (own and own.converter) and not any(map(self._needs_box, tasks)):
            self.faults.compare_meanings(
                own, Field(where.source, source), Field(where.target, target)
            )
        key = (self._signature(source), self._signature(target), tuple(tasks))
        if key not in self._known:
            self._known[key] = len(self._nodes)
            self._waiting.append((len(self._nodes), tasks, own))
            self._nodes.append(Node(source, target, where))
        return self._known[key]

    def _complete(self, index: int, tasks: list[Task], own: Rule | None) -> None:
        bare = self._nodes[index]
        readings = [task for task in tasks if task.reading and EACH not in task.sources[0]]
        others = [task for task in tasks if task not in readings]
        node = self._node(bare.source, bare.target, others, own, bare.where)
        found = tuple((task.reading, task.sources[0]) for task in readings if task.reading)
        self._nodes[index] = replace(node, readings=found)

    def one_sided_tasks(self, variants: list[Variant], *, source: bool) -> list[Task]:
        """The one-sided rules of the definitions that an unlinked object has."""
        trail = tuple(pointer for variant in variants for pointer in variant.trail)
        trails = (trail, ()) if source else ((), trail)
        return [d.task for d in self._definitions if d.task.role == "rule" and d.applies(*trails)]

    def _node(
        self, source: Shape, target: Shape, tasks: list[Task], own: Rule | None, where: Where
    ) -> Node:
        if any(map(self._needs_box, tasks)):
            ours, theirs = (Members({BOX: shape}, frozenset({BOX})) for shape in (source, target))
            boxed = [task.under((BOX,)) for task in tasks]
            plan = ObjectPlanner(self, ours, theirs, boxed, replace(where, boxed=True)).plan()
            return Node(source, target, where, objects=(plan,))
        if own and own.converter:
            return self._converted(
                own, [Field(where.source, source)], [Field(where.target, target)]
            )
        self.used.update(task.rule for task in tasks if task.paths == ((), ()))
        tasks = [task for task in tasks if task.paths != ((), ())]
        ruled = bool(tasks) or self._reaches_definition(source) or self._reaches_definition(target)
        if not ruled and source.essence == target.essence:
            return Node(source, target, where, identical=True)
        if source.kinds and target.kinds and not overlap(source.kinds, target.kinds):
            self.faults.no_shared_type(own, where, source, target)
        objects = self._objects(source.of_kind("object"), target.of_kind("object"), tasks, where)
        items = self._items(source.of_kind("array"), target.of_kind("array"), tasks, where)
        crossed = any(task.role == "elsewhere" for task in tasks)
        return Node(source, target, where, crossed=crossed, objects=objects, items=items)

    def _converted(self, rule: Rule, sources: list[Field], targets: list[Field]) -> Node:
        self.used.add(rule)
        self.faults.compare_converted(rule, sources, targets)
        source, target = sources[0], targets[0]
        node = Node(source.shape, target.shape, Where(source.path, target.path))
        drop_keys = self.mapping.unknown_keys == "drop" or rule.lossy
        joint = Joint(source.shape, target.shape, self._up, rule.lossy, drop_keys)
        try:
            return replace(node, conversion=rule.converter.join(joint) if rule.converter else None)
        except Misfit as misfit:
            self.faults.misfit(rule, source, target, str(misfit))
            return node

    def _objects(
        self, sources: list[Variant], targets: list[Variant], tasks: list[Task], where: Where
    ) -> tuple[ObjectPlan, ...]:
        plans = []
        in_union = len(sources) > 1 or len(targets) > 1
        for variant in sources if targets else ():
            ours = Members.of([variant])
            partners = counterparts(variant, sources, targets, tasks, self._definitions, self._up)
            if not partners:
                plans.append(ObjectPlan(ours, None, where))
                continue
            theirs = Members.of(partners)
            shared = self._definition_tasks([variant], partners)
            wanted = [
                task
                for task in dict.fromkeys(tasks + shared)
                if not (
                    (in_union or task in shared) and _is_moot(task, tasks + shared, ours, theirs)
                )
            ]
            names = shared_definition(variant, in_union), shared_definition(partners[0], in_union)
            inner = Where(FieldPath((), names[0]), FieldPath((), names[1])) if all(names) else where
            plans.append(ObjectPlanner(self, ours, theirs, wanted, inner).plan())
        return tuple(plans)

    def _items(
        self, sources: list[Variant], targets: list[Variant], tasks: list[Task], where: Where
    ) -> int | None:
        source, target = (union(variant.items for variant in side) for side in (sources, targets))
        if not (source and target and source.variants and target.variants):
            return None
        tasks = tasks + self._definition_tasks(sources, targets)
        inner = [task.below(1, 1) for task in tasks if task.paths[0][0] is EACH]
        return self.link(source, target, inner, where.child((EACH,), (EACH,)))

    def _needs_box(self, task: Task) -> bool:
        """Whether the value itself moves into or out of an object, or goes to a hook."""
        if not task.two_sided:
            return False
        at_top = {not before_first_star(path) for path in task.paths}
        return len(at_top) > 1 or (() in task.paths and self.is_hook(task.rule))

    def _is_about_whole(self, task: Task) -> bool:
        return () in task.paths or self._needs_box(task) or task.role == "reading"

    def _definition_tasks(self, sources: list[Variant], targets: list[Variant]) -> list[Task]:
        trails = (tuple(at for v in side for at in v.trail) for side in (sources, targets))
        source_trail, target_trail = trails
        found = (d.task for d in self._definitions if d.applies(source_trail, target_trail))
        return [task for task in found if not self._is_about_whole(task)]

    def _whole_value_tasks(self, source: Shape, target: Shape, tasks: list[Task]) -> list[Task]:
        if not self._definitions or any(
            task.paths == ((), ()) and task.rule.converter for task in tasks
        ):
            return []
        ours, theirs = ([v for v in s.variants if v.kinds != {"null"}] for s in (source, target))
        return [
            definition.task
            for definition in self._definitions
            if self._is_about_whole(definition.task)
            and (any if definition.task.reading else all)(
                [definition.applies(one.trail, other.trail) for one in ours for other in theirs]
                or [False]
            )
        ]

    @cached_property
    def _ruled_pointers(self) -> frozenset[str]:
        return frozenset().union(
            *(d.source_pointers | d.target_pointers for d in self._definitions)
        )

    def _signature(self, shape: Shape) -> object:
        """Equal for shapes that plan alike, such as two references to one definition."""
        return tuple((v, self._ruled_pointers.intersection(v.trail)) for v in shape.variants)

    def _reaches_definition(self, shape: Shape) -> bool:
        if not self._definitions:
            return False
        starts = [pointer for option in shape.options for pointer in option]
        starts += [f"/$defs/{name}" for name in shape.as_schema.get("$defs", ())]
        return any(
            f"{ruled}/".startswith(f"{at}/") for ruled in self._ruled_pointers for at in starts
        )


def _is_moot(task: Task, tasks: list[Task], source: Members, target: Members) -> bool:
    """A one-sided rule is not about a branch in which both versions have the field."""
    if task.two_sided or task.role != "rule":
        return False
    path = task.paths[0]
    counterparts = (other.targets if task.sources else other.sources for other in tasks)
    return bool(source.at(path) and target.at(path)) and not any(
        path in side for side in counterparts
    )
