"""A mapping's rules, turned for one direction, as the tasks that planning hands down the tree."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from schemashim.compiler.linking.model import Reading
from schemashim.contract.model import Contract, Mapping, Rule, Version
from schemashim.runtime.paths import Steps
from schemashim.runtime.values import identity
from schemashim.schema.paths import FieldPath, before_first_star
from schemashim.schema.places import definition_pointers, shape_at
from schemashim.source.findings import Position

Role = Literal["rule", "marker", "optional marker", "copy", "outer", "reading"]
"""An `outer` task stands for a field that an enclosing object moves in or out."""
OUTER = Rule(Position(""), (), ())


@dataclass(frozen=True)
class Task:
    """A rule, with its paths relative to the place that planning has reached."""

    rule: Rule
    sources: tuple[Steps, ...]
    targets: tuple[Steps, ...]
    role: Role = "rule"
    reading: Reading | None = None
    undeclared: tuple[bool, bool] = (False, False)
    """Whether the sources, and the targets, may be keys that are not declared."""
    skips_shared: bool = False
    """The rule drops or adds a field, and skips each branch where both versions have it."""

    @property
    def two_sided(self) -> bool:
        return bool(self.sources and self.targets)

    @property
    def paths(self) -> tuple[Steps, ...]:
        return self.sources + self.targets

    @property
    def needs_box(self) -> bool:
        """Whether the value itself moves into or out of an object, or goes to a hook."""
        at_top = {not before_first_star(path) for path in self.paths}
        return self.two_sided and (len(at_top) > 1 or (() in self.paths and self.rule.is_hook))

    @property
    def is_about_whole(self) -> bool:
        return () in self.paths or self.needs_box or self.role == "reading"

    def below(self, source_steps: int, target_steps: int) -> "Task":
        sources = tuple(path[source_steps:] for path in self.sources)
        return replace(self, sources=sources, targets=tuple(p[target_steps:] for p in self.targets))

    def under(self, prefix: Steps) -> "Task":
        sources = tuple((*prefix, *path) for path in self.sources)
        return replace(self, sources=sources, targets=tuple((*prefix, *p) for p in self.targets))


@dataclass(frozen=True)
class DefinitionTask:
    """A task that starts wherever a definition applies."""

    task: Task
    source_pointers: frozenset[str]
    target_pointers: frozenset[str]

    def applies(self, source_visited: tuple[str, ...], target_visited: tuple[str, ...]) -> bool:
        sides = ((self.source_pointers, source_visited), (self.target_pointers, target_visited))
        return all(not pointers or not pointers.isdisjoint(visited) for pointers, visited in sides)


class Tasks:
    def __init__(self, contract: Contract, mapping: Mapping, up: bool) -> None:
        self._source, self._target = (
            (mapping.old, mapping.new) if up else (mapping.new, mapping.old)
        )
        self._sides = ("old", "new") if up else ("new", "old")
        self.from_root: list[Task] = []
        self.from_definitions: list[DefinitionTask] = []
        self.rules = effective_rules(contract, mapping)
        for rule in self.rules:
            self.add(rule, *((rule.old, rule.new) if up else (rule.new, rule.old)))
        for copy in self._source.copies:
            self.add(Rule(mapping.position, (), ()), (copy,), (), "copy")
        for copy in self._target.copies:
            self.add(OUTER, (), (copy,), "outer")
        sources = {path for rule in self.rules for path in (rule.old if up else rule.new)}
        targets = {path for rule in self.rules for path in (rule.new if up else rule.old)}
        for field in contract.version_fields:
            self._add_marker(
                Rule(mapping.position, (), ()),
                field,
                sources,
                targets,
                len(contract.version_fields) > 1,
            )

    def _add_marker(
        self,
        rule: Rule,
        field: FieldPath,
        sources: set[FieldPath],
        targets: set[FieldPath],
        is_part: bool,
    ) -> None:
        if field in self._source.markers and field not in sources:
            self.add(rule, (_everywhere(field, self._source),), (), "marker")
        if field in self._target.markers and field not in targets:
            # A payload that had a marker stays known by the parts that it had.
            is_optional = is_part and not self._target.schema.root.guarantees(field.steps)
            role: Role = "optional marker" if is_optional and self._source.markers else "marker"
            written = replace(rule, default=self._target.markers[field])
            self.add(written, (), (_everywhere(field, self._target),), role)

    def add(
        self,
        rule: Rule,
        sources: tuple[FieldPath, ...],
        targets: tuple[FieldPath, ...],
        role: Role = "rule",
        reading: Reading | None = None,
    ) -> None:
        ours, theirs = (tuple(path.steps for path in side) for side in (sources, targets))
        before, after = (
            role == "rule" and (rule.carries or side in rule.undeclared) for side in self._sides
        )
        task = Task(rule, ours, theirs, role, reading, (before, after))
        if all(path.definition is None for path in sources + targets):
            self.from_root.append(task)
            return
        source_pointers, target_pointers = (
            frozenset(definition_pointers(version.schema, side[0].definition or "") if side else ())
            for version, side in ((self._source, sources), (self._target, targets))
        )
        self.from_definitions.append(DefinitionTask(task, source_pointers, target_pointers))


def _everywhere(marker: FieldPath, version: Version) -> FieldPath:
    """A root that contains itself, with the marker as its constant, has one at every level."""
    nested = replace(marker, definition="#")
    is_recursive = None not in version.schema.origins
    shape = shape_at(version.schema, nested) if is_recursive else None
    return (
        nested
        if shape and {*map(identity, shape.constants or ())} == {identity(version.markers[marker])}
        else marker
    )


def effective_rules(contract: Contract, mapping: Mapping) -> list[Rule]:
    """The rules without those that markers and copies make needless, and with copies resolved."""
    rules = []
    for rule in mapping.rules:
        if any(set(rule.old + rule.new) == {field} for field in contract.version_fields):
            continue
        if all(p in mapping.old.copies for p in rule.old) and all(
            p in mapping.new.copies for p in rule.new
        ):
            continue
        old = tuple(mapping.old.copies.get(path, path) for path in rule.old)
        new = tuple(mapping.new.copies.get(path, path) for path in rule.new)
        rules.append(
            rule if (old, new) == (rule.old, rule.new) else replace(rule, old=old, new=new)
        )
    named_old = {path for rule in rules for path in rule.old}
    named_new = {path for rule in rules for path in rule.new}
    return rules + [
        Rule(mapping.position, (before,), (after,))
        for before, after in _linked_through_copies(mapping)
        if before not in named_old and after not in named_new
    ]


def _linked_through_copies(mapping: Mapping) -> Iterator[tuple[FieldPath, FieldPath]]:
    """A field in the same place as the other version's copy is linked to that copy's original."""

    def pairs(plain: Version, copying: Version) -> Iterator[tuple[FieldPath, FieldPath]]:
        for copy, original in copying.copies.items():
            is_rival = plain.schema.root.at(original.steps) and plain.copies.get(original) != copy
            if plain.schema.root.at(copy.steps) and copy not in plain.copies and not is_rival:
                yield copy, original

    swapped = ((original, copy) for copy, original in pairs(mapping.new, mapping.old))
    yield from dict.fromkeys([*pairs(mapping.old, mapping.new), *swapped])
