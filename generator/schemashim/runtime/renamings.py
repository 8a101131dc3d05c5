"""Follows a field's name from one version to the next, without any payload."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from .paths import EACH, Place, Steps, members, split


class Renaming(NamedTuple):
    """A field that moves, is converted, or holds one that changes. Paths start at its object."""

    source: str | None
    """None for a field that only the target has."""
    target: str | None
    inner: str | None = None
    """The entry for its own fields, if any of those change."""


class TypeRenamings(NamedTuple):
    """What changes in one type."""

    links: tuple[Renaming, ...]
    branches: tuple[str, ...] = ()
    """The names of a union's branches, which validators put into the place of an error."""


class Renamings:
    def __init__(self, entries: Mapping[str, TypeRenamings]) -> None:
        self.entries = entries

    def renamed(self, entry: str | None, place: Place, *, back: bool = False) -> Place:
        """The place in the target version, or with `back` in the source.

        It stops at the parent of a field that the other version does not have.
        """
        if entry is None or not place:
            return place
        fields = self.entries[entry]
        if back and len(place) > 1 and place[0] in fields.branches:
            return (place[0], *self.renamed(entry, place[1:], back=True))
        ends = [
            (link.target, link.source, link.inner) if back else tuple(link) for link in fields.links
        ]
        found = [
            (_steps(here), there, inner)
            for here, there, inner in ends
            if here is not None and _starts_with(place, _steps(here))
        ]
        if not found:
            return place
        here, there, inner = max(found, key=lambda one: (len(one[0]), EACH not in one[0]))
        if there is None:
            return ()
        start = place[:1] if here == (EACH,) else tuple(map(str, _steps(there)))
        return (*start, *self.renamed(inner, place[len(here) :], back=back))

    def changed(self, entry: str | None, value: Any, place: Place = ()) -> Iterator[Place]:
        """Each place in the value that is a changed field, by either version's name for it."""
        for link in self.entries[entry].links if entry else ():
            is_only_a_parent = link.source == link.target and link.inner
            for path in dict.fromkeys((link.source, link.target)):
                for at, member in () if path is None else _found(value, _steps(path), place):
                    yield from self.changed(link.inner, member, at) if is_only_a_parent else [at]


def _steps(path: str) -> Steps:
    return split(path) if path else ()


def _starts_with(place: Place, steps: Steps) -> bool:
    pairs = zip(place, steps, strict=False)
    return len(steps) <= len(place) and all(step is EACH or step == key for key, step in pairs)


def _found(value: Any, steps: Steps, place: Place) -> Iterator[tuple[Place, Any]]:
    if not steps:
        yield place, value
        return
    for key, member in members(value):
        if steps[0] is EACH or steps[0] == key:
            yield from _found(member, steps[1:], (*place, key))
