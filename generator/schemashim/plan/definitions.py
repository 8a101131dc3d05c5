"""The rules whose paths start at a definition, and the places where they apply."""

from collections.abc import Iterator

from schemashim.contract import Rule
from schemashim.plan.tasks import DefinitionTask, Task
from schemashim.schema.shape import Shape
from schemashim.schema.variant import Variant


def _trail(variants: list[Variant]) -> tuple[str, ...]:
    return tuple(pointer for variant in variants for pointer in variant.trail)


def _not_null(shape: Shape) -> list[Variant]:
    return [variant for variant in shape.variants if variant.kinds != {"null"}]


class Definitions:
    def __init__(self, tasks: list[DefinitionTask]) -> None:
        self.tasks = tasks
        self._pointers = frozenset().union(*(d.source_pointers | d.target_pointers for d in tasks))

    def signature(self, shape: Shape) -> object:
        """Equal for shapes that plan alike, such as two references to one definition."""
        return tuple((v, self._pointers.intersection(v.trail)) for v in shape.variants)

    def for_members(self, sources: list[Variant], targets: list[Variant]) -> list[Task]:
        """The tasks about the fields or elements of these variants."""
        found = (d.task for d in self.tasks if d.applies(_trail(sources), _trail(targets)))
        return [task for task in found if not task.is_about_whole]

    def for_whole(self, source: Shape, target: Shape) -> Iterator[Task]:
        """The tasks about the value itself, which must be of the definition in every branch."""
        pairs = [(one, other) for one in _not_null(source) for other in _not_null(target)]
        for definition in (d for d in self.tasks if d.task.is_about_whole):
            fits = [definition.applies(one.trail, other.trail) for one, other in pairs]
            if any(fits) and (all(fits) or definition.task.reading):
                yield definition.task

    def for_unlinked(self, variants: list[Variant], *, in_source: bool) -> list[Task]:
        """The one-sided rules of the definitions that an unlinked object has."""
        trails = (_trail(variants), ()) if in_source else ((), _trail(variants))
        return [d.task for d in self.tasks if d.task.role == "rule" and d.applies(*trails)]

    def half_applying(
        self, sources: list[Variant], targets: list[Variant], tasks: list[Task], *, whole: bool
    ) -> Iterator[Rule]:
        """The two-sided rules whose definition only one version has here, with no rule instead."""
        for definition in self.tasks:
            task = definition.task
            ours = not definition.source_pointers.isdisjoint(_trail(sources))
            theirs = not definition.target_pointers.isdisjoint(_trail(targets))
            named = [other.sources if ours else other.targets for other in tasks]
            path = task.paths[0 if ours else -1]
            is_open = task.two_sided and not any(path in paths for paths in named)
            if ours != theirs and is_open and task.is_about_whole == whole:
                yield task.rule

    def reaching(self, source: Shape, target: Shape) -> list[Task]:
        """The tasks that apply somewhere in either shape."""
        if not self.tasks:
            return []
        ours, theirs = _starts(source), _starts(target)
        return [
            definition.task
            for definition in self.tasks
            if any(f"{at}/".startswith(ours) for at in definition.source_pointers)
            or any(f"{at}/".startswith(theirs) for at in definition.target_pointers)
        ]


def _starts(shape: Shape) -> tuple[str, ...]:
    pointers = [pointer for option in shape.options for pointer in option]
    pointers += [f"/$defs/{name}" for name in shape.as_schema.get("$defs", ())]
    return tuple(f"{pointer}/" for pointer in pointers)
