"""Walks the two schemas of a mapping side by side, and links them."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from schemashim.compiler.linking.api import ApiPairs, MessagePair
from schemashim.compiler.linking.branch_rules import BranchRules
from schemashim.compiler.linking.definitions import Definitions
from schemashim.compiler.linking.faults import Faults, FieldShape
from schemashim.compiler.linking.members import Members
from schemashim.compiler.linking.model import Node, Plan, Root, Traffic, Where
from schemashim.compiler.linking.objects import plan_object
from schemashim.compiler.linking.ownership import PendingLink
from schemashim.compiler.linking.parts import parts_of
from schemashim.compiler.linking.readings import add_readings
from schemashim.compiler.linking.tasks import Task, Tasks
from schemashim.compiler.linking.unions import UnionPlanner
from schemashim.contract.converters.base import FieldPair, Misfit
from schemashim.contract.converters.entries import Entries
from schemashim.contract.converters.flatten import Flatten
from schemashim.contract.converters.wrap import Wrap
from schemashim.contract.model import Contract, Mapping, Rule
from schemashim.ir.field_map import BOX
from schemashim.runtime.http.api.table import URL, MessageKey
from schemashim.runtime.paths import EACH, Steps
from schemashim.schema.kinds import overlap
from schemashim.schema.paths import FieldPath
from schemashim.schema.shape import Shape, Variant, union
from schemashim.source.findings import Findings


class Planner:
    def __init__(self, contract: Contract, mapping: Mapping, up: bool, findings: Findings) -> None:
        self.mapping = mapping
        self.faults = Faults(mapping, up, findings)
        self.tasks = Tasks(contract, mapping, up)
        self.used: set[Rule] = set()
        self.up = up
        self._api = contract.api
        old, new = mapping.old.schema, mapping.new.schema
        self._source, self._target = (old, new) if up else (new, old)
        self.unfit = None if contract.api and up else mapping.unfit
        """The mapping's policy. Requests have none, since a lost filter changes what one means."""
        self._unread = add_readings(self.tasks, mapping, up, findings)
        self.definitions = Definitions(self.tasks.from_definitions)
        self.branch_rules = BranchRules(mapping, up)
        self._nodes: list[Node] = []
        self._known: dict[object, int] = {}
        # A queue rather than recursion, since definitions can refer to each other by the hundred.
        self._waiting: deque[tuple[int, list[Task], Rule | None]] = deque()

    def plan(self) -> Plan:
        traffic: list[Traffic] = []
        if self._api:
            pairs = ApiPairs(self.mapping, self.up, self._api.skip)
            messages = [*pairs.messages()]
            roots = [
                Root(*one.names, self._link_message(one, one.main_definitions))
                for one in messages
                if one.main_definitions
            ]
            traffic += [self._traffic(one) for one in messages if one.is_needed]
        else:
            root = self.link(self._source.root, self._target.root, self.tasks.from_root, Where())
            roots = [Root("", "", root)]
        while self._waiting:
            self._complete(*self._waiting.popleft())
        needed, faults = len(self._nodes), self.faults
        if self._api and not faults.needs_rules:
            self.faults = Faults(self.mapping, self.up, Findings())
            roots += [Root(*one, self._link_component(*one), False) for one in pairs.components()]
            traffic += [self._traffic(one) for one in messages if not one.is_needed]
            traffic += [] if self.up else self._urls(pairs)
            self._complete_unneeded()
            self.faults = faults
        return Plan(
            self.mapping,
            self.up,
            tuple(self._nodes),
            tuple(roots),
            needed,
            self._unread,
            self.unfit,
            tuple(traffic),
        )

    def _complete_unneeded(self) -> None:
        """Where the rules need not be complete, what would be refused is rejected at run time."""
        while self._waiting:
            self.faults = Faults(self.mapping, self.up, findings := Findings())
            index, tasks, own = self._waiting.popleft()
            self._complete(index, tasks, own)
            if any(finding.code != "missing_value" for finding in findings):
                self._nodes[index] = replace(self._nodes[index], refused=True)

    def _link_component(self, ours: str, theirs: str) -> int:
        source = self._source.root.variants[0].properties[ours]
        target = self._target.root.variants[0].properties[theirs]
        return self.link(source, target, [], Where(FieldPath((), ours), FieldPath((), theirs)))

    def _link_message(self, pair: MessagePair, definitions: tuple[str, str]) -> int:
        source = self._source.shape((f"/$defs/{definitions[0]}",))
        target = self._target.shape((f"/$defs/{definitions[1]}",))
        where = Where(FieldPath((), pair.names[0]), FieldPath((), pair.names[1]))
        return self.link(source, target, [*pair.tasks], where)

    def _traffic(self, pair: MessagePair) -> Traffic:
        node = self._link_message(pair, pair.definitions)
        return Traffic(pair.source, pair.target, node, pair.codec)

    def _urls(self, pairs: ApiPairs) -> Iterator[Traffic]:
        """A request goes up, but its path and query come down in the links of responses."""
        for old, new in pairs.operations:
            source = self._source.shape((f"/$defs/{new.request.definition}",))
            target = self._target.shape((f"/$defs/{old.request.definition}",))
            if not old.path or (old.name == new.name and self._is_untouched(source, target)):
                continue
            tasks = self.definitions.for_members([*source.variants], [*target.variants])
            tasks += pairs.path_tasks(old, new)
            ours, theirs = (
                Members(
                    {part: one.variants[0].properties[part] for part in ("path", "query")},
                    frozenset(),
                )
                for one in (source, target)
            )
            where = Where(FieldPath((), new.name), FieldPath((), old.name))
            inner = plan_object(self, ours, theirs, tasks, where)
            self._nodes.append(Node(source, target, where, objects=(inner,)))
            keys = MessageKey(new.name, URL, ""), MessageKey(old.name, URL, "")
            yield Traffic(*keys, len(self._nodes) - 1)

    def link_fields(self, link: PendingLink, source: Members, target: Members, where: Where) -> int:
        ours = [FieldShape(where.child(p).source, s) for p in link.sources if (s := source.at(p))]
        theirs = [
            FieldShape(where.child((), p).target, s) for p in link.targets if (s := target.at(p))
        ]
        task = link.task
        if not (task and task.rule.converter):
            for rule in self.definitions.bypassed(source, target, link.sources[0], link.targets[0]):
                self.faults.half_applying(rule, Where(ours[0].path, theirs[0].path))
        if task and task.rule.is_hook:
            self._nodes.append(self._converted(task.rule, ours, theirs))
            return len(self._nodes) - 1
        inner = Where(ours[0].path, theirs[0].path)
        if (
            task
            and not (task.rule.converter or link.inner)
            and self._is_opaque(link, source, target)
        ):
            self.used.add(task.rule)
            shapes = ours[0].shape, theirs[0].shape
            self._nodes.append(Node(*shapes, inner, task.rule, task.rule.unfit, opaque=True))
            return len(self._nodes) - 1
        if self._is_bare_path_parameter(link, inner, ours[0].shape, theirs[0].shape):
            self._nodes.append(Node(ours[0].shape, theirs[0].shape, inner, opaque=True))
            return len(self._nodes) - 1
        own = [replace(task, sources=((),), targets=((),))] if task else []
        return self.link(ours[0].shape, theirs[0].shape, own + link.inner, inner)

    def _is_bare_path_parameter(
        self, link: PendingLink, where: Where, source: Shape, target: Shape
    ) -> bool:
        """Unless a rule converts it, it is the same text in both versions, whatever its type."""
        is_ruled = link.inner or (link.task and link.task.rule.old)
        return (
            where.source.is_path_parameter
            and not (is_ruled or self.definitions.are_within(source, target))
            and source.essence != target.essence
        )

    def _is_opaque(self, link: PendingLink, source: Members, target: Members) -> bool:
        """A key that one version does not declare has no fields there that rules could name."""
        paths = link.sources[0], link.targets[0]
        ours, theirs = source.at(paths[0]), target.at(paths[1])
        if not (ours and theirs) or not (paths[0] in source.named or paths[1] in target.named):
            return False
        is_free = ours.is_anything or theirs.is_anything
        return is_free or (
            overlap(ours.kinds, theirs.kinds) and not self.definitions.are_within(ours, theirs)
        )

    def link(self, source: Shape, target: Shape, tasks: list[Task], where: Where) -> int:
        """The index of the node that takes values of one shape to the other."""
        given, tasks = tasks, self._with_definitions(source, target, tasks)
        policies = (task.rule.unfit for task in given + tasks if task.paths == ((), ()))
        unfit = next(filter(None, policies), None)
        sides = list(source.variants), list(target.variants)
        for rule in self.definitions.half_applying(*sides, tasks, whole=True):
            self.faults.half_applying(rule, where)
        whole = [task.rule for task in tasks if task.paths == ((), ())]
        self.used.update(whole)
        own = max(whole, key=lambda rule: bool(rule.converter), default=None)
        if not (own and own.converter) and not any(task.needs_box for task in tasks):
            parts = parts_of(source, target, self.definitions.at(*sides))
            self.faults.compare_meanings(
                own or next((part.rule for part in parts), None),
                FieldShape(where.source, source),
                FieldShape(where.target, target),
            )
        signature = self.definitions.signature
        # A conversion compares the meanings itself, and the notes name each of its places.
        key = (
            signature(source),
            signature(target),
            tuple(tasks),
            unfit,
            (source, where.source) if own and own.converter else None,
        )
        if key not in self._known:
            self._known[key] = len(self._nodes)
            self._waiting.append((len(self._nodes), tasks, own))
            self._nodes.append(Node(source, target, where, own, unfit))
        return self._known[key]

    def _with_definitions(self, source: Shape, target: Shape, tasks: list[Task]) -> list[Task]:
        """A rule that only moves a value here leaves it to its definition's rule to change it."""
        own = [task for task in tasks if task.paths == ((), ())]
        if any(task.rule.converter for task in own):
            return tasks
        whole = list(self.definitions.for_whole(source, target))
        if any(task.rule.converter or task.needs_box for task in whole):
            self.used.update(task.rule for task in own)
            tasks = [task for task in tasks if task not in own or task.rule.after]
        return list(dict.fromkeys([*tasks, *whole]))

    def _complete(self, index: int, tasks: list[Task], own: Rule | None) -> None:
        bare = self._nodes[index]
        readings = [task for task in tasks if task.reading and EACH not in task.sources[0]]
        finishing = [task for task in tasks if task.rule.after and task.paths == ((), ())]
        others = [task for task in tasks if task not in readings + finishing]
        # A definition's task comes last, and its hook runs first.
        after = tuple(task.rule for task in finishing[::-1] if task.rule.after_hook(self.up))
        node = self._node(bare.source, bare.target, others, own, bare.where, bool(after))
        # At the root of a payload, only the copies of `same_as` fields enter.
        if after and (node.leaving or (node.entered and (index or self._api))):
            self.faults.crosses_finished(after[0], bare.where)
        found = tuple((task.reading, task.sources[0]) for task in readings if task.reading)
        self._nodes[index] = replace(node, rule=own, unfit=bare.unfit, readings=found, after=after)

    def _node(
        self,
        source: Shape,
        target: Shape,
        tasks: list[Task],
        own: Rule | None,
        where: Where,
        is_hooked: bool,
    ) -> Node:
        if own and isinstance(own.converter, Flatten):
            node = self._converted(
                own, [FieldShape(where.source, source)], [FieldShape(where.target, target)]
            )
            inner = [task for task in tasks if task.paths != ((), ())]
            items = self._outer_elements(own.converter, node, inner) if node.conversion else None
            return replace(node, items=items)
        if any(task.needs_box for task in tasks):
            ours, theirs = (Members({BOX: shape}, frozenset({BOX})) for shape in (source, target))
            boxed = [task.under((BOX,)) for task in tasks]
            plan = plan_object(self, ours, theirs, boxed, replace(where, boxed=True))
            return Node(source, target, where, objects=(plan,))
        if own and own.converter:
            return self._converted(
                own, [FieldShape(where.source, source)], [FieldShape(where.target, target)]
            )
        tasks = [task for task in tasks if task.paths != ((), ())]
        if not (tasks or is_hooked) and self._is_untouched(source, target):
            return Node(source, target, where, identical=True)
        parts = list(
            parts_of(source, target, self.definitions.at(source.variants, target.variants))
        )
        blurred = [part.rule for part in parts if not part.is_distinct]
        for rule in [*blurred, *self.definitions.out_of_reach(source)]:
            self.faults.out_of_reach(rule, where)
        is_decided = own and own.unfit and own.unfit.action != "use"
        shares_a_type = parts or overlap(source.kinds, target.kinds)
        if source.kinds and target.kinds and not (shares_a_type or is_decided):
            self.faults.no_shared_type(own, where, source, target)

        taken = {variant for part in parts for variant in part.variants}

        def others(shape: Shape, kind: str) -> list[Variant]:
            return [variant for variant in shape.of_kind(kind) if variant not in taken]

        crossing = [task for task in tasks if task.role == "outer"]
        objects = UnionPlanner(
            self, others(source, "object"), others(target, "object"), tasks, where
        )
        return Node(
            source,
            target,
            where,
            entered=any(task.targets for task in crossing),
            leaving=tuple(path for task in crossing for path in task.sources),
            parts=tuple(self.link(part.source, part.target, [], where) for part in parts),
            objects=tuple(objects.plans(self.branch_rules)),
            items=self._items(others(source, "array"), others(target, "array"), tasks, where),
            content=self.link(source.content, target.content, tasks, where)
            if source.content and target.content
            else None,
        )

    def _is_untouched(self, source: Shape, target: Shape) -> bool:
        """Whether the two are the same, and no definition's rule or branch rule applies in them."""
        rules = self.definitions, self.branch_rules
        has_rules = any(one.are_within(source, target) for one in rules)
        return not has_rules and source.essence == target.essence

    def _outer_elements(self, converter: Flatten, node: Node, tasks: list[Task]) -> int | None:
        """The node for `flatten`'s outer elements, each of which holds a piece of the flat list."""
        flattens, inside = converter.flattens(self.up), (converter.key,) if converter.key else ()
        outer = (node.source if flattens else node.target).child(EACH)
        flat = node.target if flattens else node.source
        if outer is None:
            return None

        def placed(paths: tuple[Steps, ...], is_flat: bool) -> tuple[Steps, ...]:
            return tuple((*inside, *path) if is_flat else path[1:] for path in paths)

        inner = [
            replace(t, sources=placed(t.sources, not flattens), targets=placed(t.targets, flattens))
            for t in tasks
        ]
        where = node.where.child(source=(EACH,)) if flattens else node.where.child(target=(EACH,))
        shapes = (outer, flat) if flattens else (flat, outer)
        if not converter.key:
            return self.link(*shapes, inner, where)
        objects = outer.of_kind("object")
        holder = Members({converter.key: flat}, frozenset() if flattens else frozenset(inside))
        members = (Members.of(objects), holder) if flattens else (holder, Members.of(objects))
        inner += self.definitions.for_unlinked(objects, in_source=flattens)
        plan = plan_object(
            self, *members, inner, replace(where, holder="target" if flattens else "source")
        )
        self._nodes.append(Node(outer, outer, where, objects=(plan,)))
        return len(self._nodes) - 1

    def _converted(self, rule: Rule, sources: list[FieldShape], targets: list[FieldShape]) -> Node:
        self.used.add(rule)
        self.faults.compare_converted(rule, sources, targets)
        source, target = sources[0], targets[0]
        node = Node(source.shape, target.shape, Where(source.path, target.path))
        if isinstance(rule.converter, Wrap | Entries):
            for task in self.definitions.reaching(source.shape, target.shape):
                if task.rule is not rule and task.role == "rule":
                    self.faults.covered(task.rule, rule)
        drop_keys = self.mapping.unknown_keys == "drop"
        pair = FieldPair(source.shape, target.shape, self.up, rule.lossy, drop_keys)
        try:
            return (
                replace(node, conversion=rule.converter.conversion(pair))
                if rule.converter
                else node
            )
        except Misfit as misfit:
            self.faults.misfit(rule, source, target, str(misfit))
            return node

    def _items(
        self, sources: list[Variant], targets: list[Variant], tasks: list[Task], where: Where
    ) -> int | None:
        source, target = (union(variant.items for variant in side) for side in (sources, targets))
        if not (source and target and source.variants and target.variants):
            return None
        tasks = tasks + self.definitions.for_members(sources, targets)
        inner = [task.below(1, 1) for task in tasks if task.paths[0][0] is EACH]
        return self.link(source, target, inner, where.child((EACH,), (EACH,)))
