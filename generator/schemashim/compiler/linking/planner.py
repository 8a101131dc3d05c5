"""Walks the two schemas of a mapping side by side, and links them."""

from collections import deque
from dataclasses import replace

from schemashim.compiler.linking.definitions import Definitions
from schemashim.compiler.linking.faults import Faults, Field
from schemashim.compiler.linking.members import Members
from schemashim.compiler.linking.model import BOX, Node, ObjectPlan, Plan, Where
from schemashim.compiler.linking.objects import plan_object
from schemashim.compiler.linking.ownership import Channel
from schemashim.compiler.linking.pairing import counterparts
from schemashim.compiler.linking.parts import parts_of
from schemashim.compiler.linking.readings import add_readings
from schemashim.compiler.linking.tasks import Task, Tasks
from schemashim.contract.converters.base import FieldPair, Misfit
from schemashim.contract.converters.entries import Entries
from schemashim.contract.converters.wrap import Wrap
from schemashim.contract.model import Contract, Mapping, Rule
from schemashim.core.paths import EACH
from schemashim.schema.kinds import overlap
from schemashim.schema.paths import FieldPath
from schemashim.schema.places import shared_definition
from schemashim.schema.shape import Shape, union
from schemashim.schema.variant import Variant
from schemashim.source.findings import Findings


class Planner:
    def __init__(self, contract: Contract, mapping: Mapping, up: bool, findings: Findings) -> None:
        self.mapping = mapping
        self.faults = Faults(mapping, up, findings)
        self.tasks = Tasks(contract, mapping, up)
        self.used: set[Rule] = set()
        self._up = up
        self._unread = add_readings(self.tasks, mapping, up, findings)
        self.definitions = Definitions(self.tasks.from_definitions)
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

    def link_channel(self, channel: Channel, source: Members, target: Members, where: Where) -> int:
        ours = [Field(where.child(p).source, s) for p in channel.sources if (s := source.at(p))]
        theirs = [
            Field(where.child((), p).target, s) for p in channel.targets if (s := target.at(p))
        ]
        task = channel.task
        if not (task and task.rule.converter):
            for rule in self.definitions.bypassed(
                source, target, channel.sources[0], channel.targets[0]
            ):
                self.faults.half_applying(rule, Where(ours[0].path, theirs[0].path))
        if task and task.rule.is_hook:
            self._nodes.append(self._converted(task.rule, ours, theirs))
            return len(self._nodes) - 1
        own = [replace(task, sources=((),), targets=((),))] if task else []
        inner = Where(ours[0].path, theirs[0].path)
        return self.link(ours[0].shape, theirs[0].shape, own + channel.inner, inner)

    def link(self, source: Shape, target: Shape, tasks: list[Task], where: Where) -> int:
        """The index of the node that takes values of one shape to the other."""
        tasks = self._with_definitions(source, target, tasks)
        sides = list(source.variants), list(target.variants)
        for rule in self.definitions.half_applying(*sides, tasks, whole=True):
            self.faults.half_applying(rule, where)
        whole = [task.rule for task in tasks if task.paths == ((), ())]
        self.used.update(whole)
        own = max(whole, key=lambda rule: bool(rule.converter), default=None)
        if not (own and own.converter) and not any(task.needs_box for task in tasks):
            parts = parts_of(source, target, self.definitions.tasks)
            self.faults.compare_meanings(
                own or next((part.rule for part in parts), None),
                Field(where.source, source),
                Field(where.target, target),
            )
        signature = self.definitions.signature
        # A conversion compares the meanings itself, and the notes name each of its places.
        key = (
            signature(source),
            signature(target),
            tuple(tasks),
            (source, where.source) if own and own.converter else None,
        )
        if key not in self._known:
            self._known[key] = len(self._nodes)
            self._waiting.append((len(self._nodes), tasks, own))
            self._nodes.append(Node(source, target, where))
        return self._known[key]

    def _with_definitions(self, source: Shape, target: Shape, tasks: list[Task]) -> list[Task]:
        """A rule that only moves a value here leaves it to its definition's rule to change it."""
        own = [task for task in tasks if task.paths == ((), ())]
        if any(task.rule.converter for task in own):
            return tasks
        whole = list(self.definitions.for_whole(source, target))
        if any(task.rule.converter or task.needs_box for task in whole):
            self.used.update(task.rule for task in own)
            tasks = [task for task in tasks if task not in own]
        return list(dict.fromkeys([*tasks, *whole]))

    def _complete(self, index: int, tasks: list[Task], own: Rule | None) -> None:
        bare = self._nodes[index]
        readings = [task for task in tasks if task.reading and EACH not in task.sources[0]]
        others = [task for task in tasks if task not in readings]
        node = self._node(bare.source, bare.target, others, own, bare.where)
        found = tuple((task.reading, task.sources[0]) for task in readings if task.reading)
        self._nodes[index] = replace(node, readings=found)

    def _node(
        self, source: Shape, target: Shape, tasks: list[Task], own: Rule | None, where: Where
    ) -> Node:
        if any(task.needs_box for task in tasks):
            ours, theirs = (Members({BOX: shape}, frozenset({BOX})) for shape in (source, target))
            boxed = [task.under((BOX,)) for task in tasks]
            plan = plan_object(self, ours, theirs, boxed, replace(where, boxed=True))
            return Node(source, target, where, objects=(plan,))
        if own and own.converter:
            return self._converted(
                own, [Field(where.source, source)], [Field(where.target, target)]
            )
        tasks = [task for task in tasks if task.paths != ((), ())]
        ruled = tasks or self.definitions.reaching(source, target)
        if not ruled and source.essence == target.essence:
            return Node(source, target, where, identical=True)
        parts = list(parts_of(source, target, self.definitions.tasks))
        blurred = [part.rule for part in parts if not part.is_distinct]
        for rule in [*blurred, *self.definitions.out_of_reach(source)]:
            self.faults.out_of_reach(rule, where)
        if source.kinds and target.kinds and not (parts or overlap(source.kinds, target.kinds)):
            self.faults.no_shared_type(own, where, source, target)

        taken = {variant for part in parts for variant in part.variants}

        def others(shape: Shape, kind: str) -> list[Variant]:
            return [variant for variant in shape.of_kind(kind) if variant not in taken]

        crossing = [task for task in tasks if task.role == "elsewhere"]
        return Node(
            source,
            target,
            where,
            crossed=bool(crossing),
            leaving=tuple(path for task in crossing for path in task.sources),
            parts=tuple(self.link(part.source, part.target, [], where) for part in parts),
            objects=self._objects(others(source, "object"), others(target, "object"), tasks, where),
            items=self._items(others(source, "array"), others(target, "array"), tasks, where),
        )

    def _converted(self, rule: Rule, sources: list[Field], targets: list[Field]) -> Node:
        self.used.add(rule)
        self.faults.compare_converted(rule, sources, targets)
        source, target = sources[0], targets[0]
        node = Node(source.shape, target.shape, Where(source.path, target.path))
        if isinstance(rule.converter, Wrap | Entries):
            for task in self.definitions.reaching(source.shape, target.shape):
                if task.rule is not rule and task.role == "rule":
                    self.faults.covered(task.rule, rule)
        drop_keys = self.mapping.unknown_keys == "drop"
        pair = FieldPair(source.shape, target.shape, self._up, rule.lossy, drop_keys)
        try:
            return replace(node, conversion=rule.converter.join(pair) if rule.converter else None)
        except Misfit as misfit:
            self.faults.misfit(rule, source, target, str(misfit))
            return node

    def _objects(
        self, sources: list[Variant], targets: list[Variant], tasks: list[Task], where: Where
    ) -> tuple[ObjectPlan, ...]:
        plans = []
        in_union = len(sources) > 1 or len(targets) > 1
        paired: set[Variant] = set()
        for variant in sources if targets else ():
            ours = Members.of([variant])
            partners = counterparts(
                variant, sources, targets, tasks, self.definitions.tasks, self._up
            )
            if not partners:
                plans.append(ObjectPlan(ours, None, where))
                continue
            paired.update([variant, *partners])
            theirs = Members.of(partners)
            crossing = {path for task in tasks if task.role == "elsewhere" for path in task.paths}
            shared = [
                task
                for task in self.definitions.for_members([variant], partners)
                if not (task.two_sided and crossing.intersection(task.paths))
            ]
            given = list(dict.fromkeys(tasks + shared))
            moot = [
                task
                for task in (given if in_union else shared)
                if _is_moot(task, given, ours, theirs)
            ]
            wanted = [task for task in given if task not in moot]
            for rule in self.definitions.half_applying([variant], partners, wanted, whole=False):
                self.faults.half_applying(rule, where)
            names = shared_definition(variant, in_union), shared_definition(partners[0], in_union)
            inner = Where(FieldPath((), names[0]), FieldPath((), names[1])) if all(names) else where
            plans.append(plan_object(self, ours, theirs, wanted, inner))
        for in_source, side in ((True, sources), (False, targets)):
            for lone in (variant for variant in side if variant not in paired):
                self.used.update(self._rules_within(lone, tasks, in_source=in_source))
        return tuple(plans)

    def _rules_within(self, lone: Variant, tasks: list[Task], *, in_source: bool) -> list[Rule]:
        """A branch that one version lacks needs no rules, but may have one-sided ones."""
        members = Members.of([lone])
        own = [task for task in tasks if members.at(task.paths[0])]
        own += self.definitions.within(lone, in_source=in_source)
        return [task.rule for task in own if not (task.targets if in_source else task.sources)]

    def _items(
        self, sources: list[Variant], targets: list[Variant], tasks: list[Task], where: Where
    ) -> int | None:
        source, target = (union(variant.items for variant in side) for side in (sources, targets))
        if not (source and target and source.variants and target.variants):
            return None
        tasks = tasks + self.definitions.for_members(sources, targets)
        inner = [task.below(1, 1) for task in tasks if task.paths[0][0] is EACH]
        return self.link(source, target, inner, where.child((EACH,), (EACH,)))


def _is_moot(task: Task, tasks: list[Task], source: Members, target: Members) -> bool:
    """A one-sided rule is not about a branch in which both versions have the field."""
    if task.two_sided or task.role != "rule":
        return False
    path = task.paths[0]
    counterparts = (other.targets if task.sources else other.sources for other in tasks)
    return bool(source.at(path) and target.at(path)) and not any(
        path in side for side in counterparts
    )
