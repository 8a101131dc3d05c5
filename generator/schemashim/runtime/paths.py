"""Dotted paths, such as `data.stations.*.name`, and the values at them."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum
from functools import lru_cache
from typing import Any, Final, TypeAlias

from .values import ABSENT, ARRAY


class Wildcard(Enum):
    EACH = "*"


EACH: Final = Wildcard.EACH
Step: TypeAlias = str | Wildcard
Steps: TypeAlias = tuple[Step, ...]
Place: TypeAlias = tuple[str | int, ...]
"""The keys and indices that lead to one value."""

_ESCAPES = str.maketrans({char: f"\\{char}" for char in ".*\\#"})
_STEP = re.compile(r"((?:\\.|[^.\\]|\\\Z)*)\.", re.DOTALL)


@lru_cache(maxsize=4096)
def split(path: str) -> Steps:
    """`a.*.b\\.c` gives `a`, `EACH` and `b.c`."""
    return tuple(
        EACH if step == "*" else re.sub(r"\\(.)", r"\1", step, flags=re.DOTALL)
        for step in _STEP.findall(f"{path}.")
    )


def join(steps: Iterable[Step | int]) -> str:
    """The reverse of `split`."""
    return ".".join("*" if step is EACH else str(step).translate(_ESCAPES) for step in steps)


def lookup(data: Any, path: str) -> Any:
    """The value at a path without `*`, or `ABSENT`."""
    for key in split(path):
        if not isinstance(data, dict):
            return ABSENT
        data = data.get(key, ABSENT)
    return data


def value_at(data: Any, steps: Steps) -> Any:
    """The first value that is present at the steps, or `ABSENT`."""
    return next((value for _, value in find(data, steps)), ABSENT)


def members(data: Any) -> Iterable[tuple[Any, Any]]:
    """What `*` stands for: the entries of a map or the numbered elements of an array."""
    if isinstance(data, dict):
        return data.items()
    return enumerate(data) if isinstance(data, ARRAY) else ()


def find(data: Any, steps: Steps, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    """Each value that is present at the steps, with its place."""
    if not steps:
        yield place, data
    elif steps[0] is EACH:
        for key, member in members(data):
            yield from find(member, steps[1:], (*place, key))
    elif isinstance(data, dict) and steps[0] in data:
        yield from find(data[steps[0]], steps[1:], (*place, steps[0]))
