"""Finds what a client has moved, in its own version, where no rule disguises the value."""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Any

from .paths import EACH, Steps
from .values import ARRAY, identity


def without_moved(view: Any, edit: Any) -> Any:
    """Return the view without the values that the edit has at another path instead."""
    before, after = Counter(_parts(view, ())), Counter(_parts(edit, ()))
    arrived = {content for _, content in after - before}
    # An object whose field still holds an object was edited where it is.
    vacated = Counter(path for path, _ in before.elements())
    vacated -= Counter(path for path, _ in after.elements())
    moved = {
        (path, content)
        for path, content in before - after
        if content in arrived and (path[-1] is EACH or path in vacated)
    }
    return _without(view, (), moved) if moved else view


def _members(value: Any, path: Steps) -> list[tuple[Steps, Any]]:
    if isinstance(value, dict):
        return [((*path, key), one) for key, one in value.items()]
    return [((*path, EACH), one) for one in value] if isinstance(value, ARRAY) else []


def _parts(value: Any, path: Steps) -> Iterator[tuple[Steps, Hashable]]:
    """Yield the path and content of each element, and of each object that is not empty."""
    for inner, one in _members(value, path):
        if inner[-1] is EACH or (one and isinstance(one, dict)):
            yield inner, identity(one)
        yield from _parts(one, inner)


def _without(value: Any, path: Steps, moved: set[tuple[Steps, Hashable]]) -> Any:
    kept = [
        (inner[-1], _without(one, inner, moved))
        for inner, one in _members(value, path)
        if (inner, identity(one)) not in moved
    ]
    if isinstance(value, dict):
        return dict(kept)
    return [one for _, one in kept] if isinstance(value, ARRAY) else value
