"""Tables of values."""

from typing import Any

from ..errors import Unrepresentable
from ..values import copied, identity


class ValueTable:
    """Pairs of source and target value; the first match wins."""

    def __init__(self, pairs: list[list[Any]]) -> None:
        self._targets = {identity(source): target for source, target in reversed(pairs)}
        self._taken = {identity(target) for _, target in pairs}

    def translate(self, value: Any, lossy: bool, at: str) -> Any:
        key = identity(value)
        if key in self._targets:
            return copied(self._targets[key])
        if key in self._taken and not lossy:
            raise Unrepresentable("in the target version this value stands for another", at)
        return value


def translate(value: Any, *, table: ValueTable, lossy: bool = False, at: str = "") -> Any:
    return table.translate(value, lossy, at)
