"""Tables of values."""

from collections.abc import Hashable
from copy import deepcopy
from typing import Any

from ..errors import Unrepresentable
from ..values import ARRAY, exact


class ValueTable:
    """Pairs of source and target value; the first match wins."""

    def __init__(self, pairs: list[list[Any]]) -> None:
        self._targets = {identity(source): target for source, target in reversed(pairs)}
        self._taken = {identity(target) for _, target in pairs}

    def translate(self, value: Any, at: str) -> Any:
        key = identity(value)
        if key in self._targets:
            target = self._targets[key]
            return deepcopy(target) if isinstance(target, dict | list) else target
        if key in self._taken:
            raise Unrepresentable("in the target version this value stands for another", at)
        return value


def translate(value: Any, *, table: ValueTable, at: str = "") -> Any:
    return table.translate(value, at)


def identity(value: Any) -> Hashable:
    """A key that two values share just when they are equal as JSON."""
    if isinstance(value, bool):
        return bool, value
    if isinstance(value, float):
        return exact(value)
    if isinstance(value, dict):
        return frozenset((key, identity(member)) for key, member in value.items())
    if isinstance(value, ARRAY):
        return list, *map(identity, value)
    scalar: Hashable = value
    return scalar
