"""JSON values: their types, absence and equality."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any, TypeAlias

from pydantic_core import MISSING as ABSENT

__all__ = ["ABSENT", "ARRAY", "Number", "Object", "Payload", "exact", "same"]

Object: TypeAlias = dict[str, Any]
Number: TypeAlias = int | float | Decimal
Payload: TypeAlias = bytes | Mapping[str, object] | Sequence[object] | float | None
"""JSON text (`str` or `bytes`) or decoded data."""

ARRAY = (list, tuple)


def exact(number: Number) -> Decimal:
    """The number as JSON spells it: 19.99, not the binary fraction nearest to it."""
    return Decimal(float.__repr__(number)) if isinstance(number, float) else Decimal(number)


def same(left: object, right: object) -> bool:
    """JSON equality: 1 is 1.0, but true is not 1."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same(left[key], right[key]) for key in left)
    if isinstance(left, ARRAY) and isinstance(right, ARRAY):
        return len(left) == len(right) and all(map(same, left, right))
    if isinstance(left, bool) or isinstance(right, bool):
        return left is right
    if isinstance(left, float | Decimal) and isinstance(right, float | Decimal):
        return exact(left) == exact(right)
    return left == right
