"""The rules whose paths start at a definition, and the places where they apply."""

from collections.abc import Iterable, Iterator
from itertools import product

from schemashim.compiler.linking.members import Members
from schemashim.compiler.linking.tasks import DefinitionTask, Task
from schemashim.contract.model import Rule
from schemashim.runtime.paths import EACH, Steps
from schemashim.schema.paths import are_nested
from schemashim.schema.shape import Shape, Variant
from schemashim.schema.targets import Targets
from schemashim.schema.walk import pointer_to


def _visited(variants: Iterable[Variant]) -> tuple[str, ...]:
    return tuple(pointer for variant in variants for pointer in variant.visited)


class Definitions:
    def __init__(self, tasks: list[DefinitionTask]) -> None:
        self.tasks = tasks
        self._pointers = frozenset().union(*(d.source_pointers | d.target_pointers for d in tasks))
        self._converting = [one for one in tasks if one.task.rule.converter or one.task.rule.after]
        self._by_pointer: list[dict[str, list[int]]] = [{}, {}]
        for index, definition in enumerate(tasks):
            sides = definition.source_pointers, definition.target_pointers
            for table, pointers in zip(self._by_pointer, sides, strict=True):
                for pointer in pointers:
                    table.setdefault(pointer, []).append(index)
        self._in_source, self._in_target = map(Targets, self._by_pointer)

    def at(self, sources: Iterable[Variant], targets: Iterable[Variant]) -> list[DefinitionTask]:
        """The tasks of the definitions that any of these variants is of."""
        found: set[int] = set()
        for table, side in zip(self._by_pointer, (sources, targets), strict=True):
            for variant in side:
                for at in table.keys() & variant.visited:
                    found.update(table[at])
        return [self.tasks[index] for index in sorted(found)]

    def are_within(self, source: Shape, target: Shape) -> bool:
        """Whether any task applies somewhere in either shape."""
        return self._in_source.are_in(source) or self._in_target.are_in(target)

    def signature(self, shape: Shape) -> object:
        """Equal for shapes that plan alike, such as two references to one definition."""
        return tuple((v, self._pointers.intersection(v.visited)) for v in shape.variants)

    def for_members(self, sources: list[Variant], targets: list[Variant]) -> list[Task]:
        """The tasks about the fields or elements of these variants."""
        visited = _visited(sources), _visited(targets)
        found = (one.task for one in self.at(sources, targets) if one.applies(*visited))
        return [task for task in found if not task.is_about_whole]

    def for_whole(self, source: Shape, target: Shape) -> Iterator[Task]:
        """The tasks about the value itself, which must be of the definition in every branch."""
        for definition in (
            d for d in self.at(source.variants, target.variants) if d.task.is_about_whole
        ):
            pairs = product(source.not_null, target.not_null)
            fits = [definition.applies(one.visited, other.visited) for one, other in pairs]
            if any(fits) and (all(fits) or definition.task.reading):
                yield definition.task

    def for_unlinked(self, variants: list[Variant], *, in_source: bool) -> list[Task]:
        """The one-sided rules of the definitions that an unlinked object has."""
        sides = (variants, []) if in_source else ([], variants)
        found = (d.task for d in self.at(*sides) if d.applies(*map(_visited, sides)))
        return [task for task in found if task.role == "rule"]

    def half_applying(
        self, sources: list[Variant], targets: list[Variant], tasks: list[Task], *, whole: bool
    ) -> Iterator[Rule]:
        """The rules that link two definitions of which only one is here, and have no stand-in."""
        for definition in self.at(sources, targets):
            task = definition.task
            ours = not definition.source_pointers.isdisjoint(_visited(sources))
            theirs = not definition.target_pointers.isdisjoint(_visited(targets))
            # To move a value is not to say whether it is converted.
            deciding = (
                t for t in tasks if t.rule.converter or not (t.two_sided and task.rule.converter)
            )
            named = [other.sources if ours else other.targets for other in deciding]
            path = task.paths[0 if ours else -1]
            moves = task.two_sided and task.sources != task.targets
            changes = task.rule.converter or task.rule.after or moves
            is_open = changes and not any(path in paths for paths in named)
            # A move between two definitions is not about the places where one meets itself.
            pointers = definition.source_pointers if ours else definition.target_pointers
            is_missed = task.rule.converter or pointers.isdisjoint(
                _visited(targets if ours else sources)
            )
            if ours != theirs and is_open and is_missed and task.is_about_whole == whole:
                yield task.rule

    def bypassed(
        self, source: Members, target: Members, start: Steps, end: Steps
    ) -> Iterator[Rule]:
        """The converting rules that a link would miss by reaching into their definition."""
        for definition in self._converting:
            task = definition.task
            if _lies_on(source, start, definition.source_pointers, task.sources) or _lies_on(
                target, end, definition.target_pointers, task.targets
            ):
                yield task.rule

    def out_of_reach(self, source: Shape) -> Iterator[Rule]:
        """The converting rules whose definition holds here in a way that no adapter follows."""
        for definition, variant in product(self._converting, source.variants):
            pointers, steps = definition.source_pointers, definition.task.sources[0]
            is_of_it = not pointers.isdisjoint(variant.visited)
            is_conditional = not is_of_it and not pointers.isdisjoint(variant.maybe_visited)
            # The arrays of a union are adapted alike, so the rule would change this one too.
            is_rival = (
                not is_of_it
                and "array" in variant.kinds
                and steps[:1] == (EACH,)
                and variant.items.at(steps[1:]) is not None
                and not pointers.isdisjoint(_visited(source.of_kind("array")))
            )
            is_hidden = any(
                _reaches(hidden, pointers) and not (seen and _reaches(seen, pointers))
                for hidden, seen in _unfollowed(variant)
            )
            if is_conditional or is_rival or is_hidden:
                yield definition.task.rule

    def within(self, lone: Variant, *, in_source: bool) -> list[Task]:
        """The tasks that apply anywhere in an object that only one version has."""
        inner = (task for shape in lone.properties.values() for task in self.reaching(shape, shape))
        return [*self.for_unlinked([lone], in_source=in_source), *inner]

    def reaching(self, source: Shape, target: Shape) -> list[Task]:
        """The tasks that apply somewhere in either shape."""
        return [
            definition.task
            for definition in self.tasks
            if _reaches(source, definition.source_pointers)
            or _reaches(target, definition.target_pointers)
        ]


def _lies_on(
    members: Members, path: Steps, pointers: frozenset[str], ruled: tuple[Steps, ...]
) -> bool:
    """Whether the path enters the definition, and there meets one of the ruled paths."""
    parents = ((members.at(path[:n]), path[n:]) for n in range(1, len(path)))
    return any(
        are_nested(one, rest)
        for parent, rest in parents
        if parent and not pointers.isdisjoint(_visited(list(parent.variants)))
        for one in ruled
    )


def _unfollowed(variant: Variant) -> Iterator[tuple[Shape, Shape | None]]:
    """The subschemas that the variant's members leave out, each with what is followed instead."""
    schema = variant.schema
    for at in variant.applied + variant.maybe_applied:
        node = schema.node(at)
        for keyword in node.keys() & {"propertyNames", "unevaluatedItems"}:
            yield schema.shape((f"{at}/{keyword}",)), None
        if at in variant.maybe_applied:
            for key in node.get("properties", ()):
                yield schema.shape((pointer_to(at, "properties", key),)), variant.child(key)
            for keyword in node.keys() & {"items", "additionalProperties"}:
                yield schema.shape((f"{at}/{keyword}",)), variant.child(EACH)


def _reaches(shape: Shape, pointers: frozenset[str]) -> bool:
    return Targets(pointers).are_in(shape)
