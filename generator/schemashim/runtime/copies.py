"""Fields that repeat another field (`same_as`)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from .errors import ConflictingFields
from .fields import overwrite, set_aside_within
from .paths import EACH, Steps, find, join, lookup, split
from .values import ABSENT, ARRAY, Object, same


@dataclass(frozen=True)
class Copy:
    """`field` repeats `original` in each object at `scope`, the path that the two share."""

    field: str
    original: str
    scope: str = ""

    @cached_property
    def _steps(self) -> Steps:
        return split(self.scope) if self.scope else ()

    def require_agreement(self, data: Any) -> None:
        for place, owner in find(data, self._steps):
            copied, original = lookup(owner, self.field), lookup(owner, self.original)
            if copied is not ABSENT and original is not ABSENT and not same(copied, original):
                error = ConflictingFields(f"expected the same value as {self.original}", self.field)
                error.nest_under(join(place))
                raise error

    def read(self, data: Any) -> Any:
        """Fill in the original wherever the data has only the copy."""

        def restore(owner: Object) -> None:
            if self._is_alone(owner):
                overwrite(owner, self.original, lookup(owner, self.field))

        is_alone = any(self._is_alone(owner) for _, owner in find(data, self._steps))
        return _edited(data, self._steps, restore) if is_alone else data

    def _is_alone(self, owner: Any) -> bool:
        copied = lookup(owner, self.field)
        if copied is ABSENT or lookup(owner, self.original) is not ABSENT:
            return False
        steps = split(self.original)
        parents = (lookup(owner, join(steps[:length])) for length in range(1, len(steps)))
        return copied is not None or None not in parents  # A null parent implies a null original.

    def removed(self, data: Any) -> Any:
        return _edited(data, self._steps, lambda owner: set_aside_within(owner, [self.field]))

    def write(self, data: Any, unknown_keys: Literal["reject", "drop", "adopt"] = "reject") -> Any:
        """Set the copy from its original."""

        def repeat(owner: Object) -> None:
            overwrite(owner, self.field, lookup(owner, self.original), unknown_keys)

        return _edited(data, self._steps, repeat)


def _edited(data: Any, steps: Steps, edit: Callable[[Object], object]) -> Any:
    if steps and steps[0] is EACH and isinstance(data, ARRAY):
        return [_edited(element, steps[1:], edit) for element in data]
    if not isinstance(data, dict):
        return data
    result = dict(data)
    if not steps:
        edit(result)
    else:
        for key in result.keys() if steps[0] is EACH else result.keys() & {steps[0]}:
            result[key] = _edited(result[key], steps[1:], edit)
    return result
