"""The name that a place in a message has in a neighbouring version."""

from collections.abc import Sequence
from typing import TypeAlias

from ...paths import Place, Steps
from .declared import Declared

Moves: TypeAlias = Sequence[tuple[Steps, Steps]]
"""Each from the object that holds both ends. Which object that is, only the schemas tell."""


def renamed(place: Place, moves: Moves, here: Declared, there: Declared) -> Place:
    """It stops at the parent of a field that the other version does not have."""
    if not place or not here:
        return place
    fitting = [(a, b) for a, b in moves if here.field_at(a) and there.field_at(b)]
    for source, target in sorted(fitting, key=lambda move: -len(move[0])):
        if place[: len(source)] == source and _is_moved(source, fitting, there):
            inner = renamed(
                place[len(source) :], moves, here.field_at(source), there.field_at(target)
            )
            return (*map(str, target), *inner)
    key = str(place[0])
    if (key in here.fields or here.members) and not there.member(key):
        return ()
    return (place[0], *renamed(place[1:], moves, here.member(key), there.member(key)))


def _is_moved(source: Steps, moves: Moves, there: Declared) -> bool:
    """A field that both versions have has moved only if another takes its name."""
    return not there.field_at(source) or any(end == source for _, end in moves)
