"""What becomes of each field of an object that no link takes care of."""

from dataclasses import replace
from typing import Literal

from schemashim.compiler.linking.linker import Linker
from schemashim.compiler.linking.members import Members
from schemashim.compiler.linking.model import Dissolve, Drop, DropReason, Fill, FillReason, Where
from schemashim.compiler.linking.ownership import Ownership
from schemashim.compiler.linking.tasks import OUTER, Task
from schemashim.contract.model import ComputedDefault, Rule
from schemashim.contract.variables import Param, Sibling
from schemashim.runtime.paths import EACH, Steps
from schemashim.runtime.values import ABSENT
from schemashim.schema.paths import starts_with
from schemashim.schema.shape import Shape

_DROP_REASONS: dict[str, DropReason] = {"rule": "rule", "marker": "marker", "copy": "copy"}
_FILL_REASONS: dict[str, FillReason] = {"marker": "marker", "optional marker": "optional marker"}


def _decision(task: Task) -> object:
    rule = task.rule
    return task.role, repr(rule.default), rule.drop, rule.reject_missing


class _Unlinked:
    """One side of an object: the paths that links name, and those that one-sided tasks do."""

    in_source: bool

    def __init__(
        self, linker: Linker, owners: Ownership, source: Members, target: Members, where: Where
    ) -> None:
        self._linker = linker
        self._owners = owners
        self._source = source
        self._target = target
        self._where = where
        self._linked = owners.by_source if self.in_source else owners.by_target
        self._tasks: dict[Steps, Task] = {}
        for task in owners.own:
            if task.role != "reading" and bool(task.sources) == self.in_source:
                self._note(task)

    def _note(self, task: Task) -> None:
        self._linker.used.add(task.rule)
        path = task.paths[0]
        # A base and a definition that extends it may both have the same rule for one field.
        first = self._tasks.setdefault(path, task)
        if _decision(first) != _decision(task) or path in self._linked:
            self._linker.faults.clashing_rule(task.rule)

    def _unlinked(self, parent: Steps, members: Members) -> list[tuple[Steps, Shape, Task | None]]:
        """The members that are left to settle, each with its task if it has one."""
        paths = {(*parent, key): shape for key, shape in members.properties.items()}
        found = [(path, shape, self._task_for(path, shape)) for path, shape in paths.items()]
        return [
            (path, shape, task)
            for path, shape, task in found
            if path not in self._linked and not (task and task.role == "outer")
        ]

    def _unmapped(self, path: Steps, shape: Shape, required: bool) -> None:
        self._linker.faults.unmapped(
            self._where, path, shape, required, self._source, self._target, in_source=self.in_source
        )

    def _task_for(self, path: Steps, shape: Shape) -> Task | None:
        """A list whose elements' fields all have one-sided rules has one itself."""
        if (
            path in self._tasks
            or list(shape.children()) != [EACH]
            or not self._is_ruled(path, shape)
        ):
            return self._tasks.get(path)
        task = next(task for other, task in self._tasks.items() if starts_with(other, path))
        return replace(task, rule=replace(task.rule, default=ABSENT, drop=True))

    def _is_ruled(self, path: Steps, shape: Shape) -> bool:
        if not any(starts_with(other, path) for other in self._tasks):
            return False
        children = shape.children().items()
        return path in self._tasks or all(self._is_ruled((*path, k), one) for k, one in children)

    def _opened(self, path: Steps, shape: Shape) -> Members | None:
        """The members of an unlinked object, if rules name any of them."""
        objects = shape.of_kind("object")
        below = (other for other in [*self._tasks, *self._linked] if len(other) > len(path))
        if not objects or not any(starts_with(p, path) and p[len(path)] is not EACH for p in below):
            return None
        for task in self._linker.definitions.for_unlinked(objects, in_source=self.in_source):
            placed = task.under(path)
            if placed.paths[0] not in self._tasks and placed.paths[0] not in self._linked:
                self._note(placed)
        return Members.of(objects)


class UnlinkedSources(_Unlinked):
    """What is dropped, and which parents go once their children have left."""

    in_source = True

    def settle(self) -> None:
        self.drops = [
            Drop(path, "forbidden", task.rule)
            for path, task in self._tasks.items()
            if EACH in path and not task.rule.drop
        ]
        self.dissolves: list[Dissolve] = []
        self._settle((), self._source, covered=False)

    def _settle(self, parent: Steps, members: Members, *, covered: bool) -> None:
        for path, shape, task in self._unlinked(parent, members):
            if inner := self._opened(path, shape):
                self._settle(path, inner, covered=covered or bool(task))
            if task and not task.rule.drop:
                self.drops.append(Drop(path, "forbidden", task.rule))
            elif covered:
                continue
            elif task:
                self.drops.append(Drop(path, _DROP_REASONS[task.role], task.rule))
            elif inner:
                is_open = inner.values is not None or bool(shape.kinds - {"object", "null"})
                self.dissolves.append(Dissolve(path, self._leftovers(path), is_open))
            elif path in members.common:
                self.drops.append(Drop(path, "branch", OUTER))
            else:
                self._unmapped(path, shape, path[-1] in members.required)
                self.drops.append(Drop(path, "forbidden", OUTER))

    def _leftovers(self, path: Steps) -> Literal["keep", "drop", "reject"]:
        if self._target.values and path[0] not in self._target.properties:
            return "keep"
        return "drop" if self._linker.mapping.unknown_keys == "drop" else "reject"


class UnlinkedTargets(_Unlinked):
    """What is filled, and what the target requires and may not get."""

    in_source = False

    def settle(self) -> None:
        self.fills: list[Fill] = []
        self.added: list[Steps] = []
        self.unassured: list[Steps] = []
        self.unfillable: list[Steps] = []
        self.rules = {path: task.rule for path, task in self._tasks.items()}
        for path, link in self._linked.items():
            self.rules |= {path: link.task.rule} if link.task else {}
            if self._target.requires(path):
                self._assure(path, link.sources, link.task.rule if link.task else None)
        self._settle((), self._target, covered=False, exists=True)
        self._fill_entered_objects()
        self.fills.sort(key=lambda fill: len(fill.path))

    def is_brought(self, key: str) -> bool:
        """Whether an outer object writes the key, and so answers for what is there."""
        return (key,) in self._tasks and self._tasks[key,].role == "outer"

    def _assure(self, path: Steps, sources: tuple[Steps, ...], rule: Rule | None) -> None:
        is_sure = all(map(self._source.guarantees, sources))
        if rule and rule.default is not ABSENT:
            if not is_sure or rule.is_hook:
                self._fill(rule, path, "required")
        elif (rule and rule.is_hook) or (not is_sure and not self._alone_makes_parent(path)):
            self.unassured.append(path)

    def _alone_makes_parent(self, path: Steps) -> bool:
        """Whether the value's parent is made only for it, and so is absent whenever it is."""
        parent = path[:-1]
        if not parent or self._target.requires(parent) or self._owners.target_owner(path):
            return False
        return sum(starts_with(other, parent) for other in self._linked) == 1

    def _settle(self, parent: Steps, members: Members, *, covered: bool, exists: bool) -> None:
        for path, shape, task in self._unlinked(parent, members):
            required = path[-1] in members.required
            if task and task.rule.default is not ABSENT:
                self._fill(task.rule, path, _FILL_REASONS.get(task.role, "added"))
                required = False
            if task and task.role == "rule" and not covered:
                self.added.append(path)
            if inner := self._opened(path, shape):
                if required and not self._surely_arrives(path):
                    self.fills.append(Fill(path, {}, "parent"))
                is_made = (required and exists) or self._may_arrive(path)
                self._settle(path, inner, covered=covered or bool(task), exists=is_made)
            elif not (task or covered or path in members.common):
                self._unmapped(path, shape, required)
                if required:
                    self.unassured.append(path)
            elif required and exists:
                self._leave_empty(path, task.rule if task else None)

    def _leave_empty(self, path: Steps, rule: Rule | None) -> None:
        may_adopt = self._linker.mapping.unknown_keys == "adopt" and self._source.values
        if not may_adopt and not (rule and rule.reject_missing):
            self._linker.faults.missing_value(rule, self._where.child(target=path).target)
        self.unfillable.append(path)
        self.unassured.append(path)

    def _may_arrive(self, parent: Steps) -> bool:
        brought = [path for path, task in self._tasks.items() if task.role != "rule"]
        return any(starts_with(path, parent) for path in [*self._linked, *brought])

    def _surely_arrives(self, parent: Steps) -> bool:
        return any(
            starts_with(path, parent)
            and self._source.guarantees(link.sources[0])
            and not self._may_be_omitted(path)
            for path, link in self._linked.items()
        )

    def _may_be_omitted(self, path: Steps) -> bool:
        unfit = (rule := self.rules.get(path)) and rule.unfit
        action = unfit.action if unfit else self._linker.unfit
        return action == "omit" and not self._target.requires(path)

    def _fill_entered_objects(self) -> None:
        """A marker or a moved field can make an absent object, whose defaults are then due."""
        entering = [task for task in self._owners.entering if EACH not in task.targets[0]]
        made = {task.targets[0][:-1] for task in entering if task.role == "outer"}
        for task in entering:
            path, default = task.targets[0], task.rule.default
            if task.role == "marker" and not self._source.guarantees(path[:-1]):
                self.fills.append(Fill(path, default, "marker"))
            elif (
                task.role == "rule"
                and default is not ABSENT
                and any(starts_with(one, path[:-1]) for one in made)
            ):
                self.fills.append(Fill(path, default, "entered", task.rule))

    def _fill(self, rule: Rule, path: Steps, reason: FillReason) -> None:
        shape, value = self._target.at(path), rule.default
        is_constant = reason not in _FILL_REASONS and not isinstance(
            value, Param | Sibling | ComputedDefault
        )
        if shape and is_constant and not shape.accepts(value):
            self._linker.faults.unfit_default(rule, self._where.child(target=path).target)
        self.fills.append(Fill(path, value, reason, rule))
