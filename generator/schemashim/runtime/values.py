"""JSON values: their types, absence and equality."""

import sys
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextvars import ContextVar, copy_context
from decimal import Decimal
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, Union

_Result = TypeVar("_Result")


class _Absent:
    """The value of a field that is not there. It is false, and serves in a union as None does."""

    def __bool__(self) -> bool:
        return False

    def __repr__(self) -> str:
        return "ABSENT"

    def __reduce__(self) -> str:
        return "ABSENT"

    def __or__(self, other: Any) -> Any:
        return Union[self, other]  # noqa: UP007

    def __ror__(self, other: Any) -> Any:
        return Union[other, self]  # noqa: UP007

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return {"type": "is-instance", "cls": type(self)}

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> Any:
        from pydantic_core import PydanticOmit

        raise PydanticOmit


if TYPE_CHECKING:
    from pydantic_core import MISSING as ABSENT  # Only a sentinel may be both value and type.
else:
    # Each generated package has a copy of this module, and all must share the one object.
    ABSENT = vars(sys).setdefault("_schemashim_absent", _Absent())

__all__ = ["ABSENT"]  # Type checkers see an import above, and would treat it as private.

Object: TypeAlias = dict[str, Any]
Number: TypeAlias = int | float | Decimal
Payload: TypeAlias = bytes | Mapping[str, object] | Sequence[object] | float | None
"""JSON text (`str` or `bytes`) or decoded data."""

SCALARS = frozenset({str, int, float, Decimal, bool, type(None)})
ARRAY = (list, tuple)
OBJECT: Any = dict
"""`dict` for `isinstance`, typed so that a TypedDict is not narrowed to a plain dict."""

PARTIAL = ContextVar("PARTIAL", default=False)
"""Whether the result will be merged into a whole payload, so that it may lack required fields."""
INCOMPLETE = ContextVar("INCOMPLETE", default=False)
"""Whether the payload may lack members. Unlike `PARTIAL`, it leaves the other checks on."""
WRITTEN: ContextVar[Mapping[int, tuple[float, Decimal]]] = ContextVar("WRITTEN")
"""The exact number behind each rounded float of the last decoded text, by the float's `id`.

They are plain floats, since a subclass would reach the caller, whose libraries may refuse it.
"""


def with_flag(flag: ContextVar[bool], function: Callable[..., _Result], *arguments: Any) -> _Result:
    """Call a function in a context of its own, in which the flag is set."""
    context = copy_context()
    context.run(flag.set, True)
    return context.run(function, *arguments)


def exact(number: Number) -> Decimal:
    """The number as JSON spells it: 19.99, not the binary fraction nearest to it."""
    if not isinstance(number, float):
        return Decimal(number)
    rounded = WRITTEN.get({}).get(id(number))
    return rounded[1] if rounded else Decimal(float.__repr__(number))


def mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    """A copy in which each scalar is changed."""
    if isinstance(value, dict):
        return {key: mapped(member, change) for key, member in value.items()}
    if isinstance(value, ARRAY):
        return [mapped(member, change) for member in value]
    return change(value)


def copied(value: Any) -> Any:
    """A copy that shares no object or array with the value."""
    if isinstance(value, dict):
        copy = dict(value)
        for key, member in value.items():
            if type(member) not in SCALARS:  # A call for each would take most of the time.
                copy[key] = copied(member)
        return copy
    return [copied(member) for member in value] if isinstance(value, ARRAY) else value


def same(left: object, right: object) -> bool:
    """JSON equality: 1 is 1.0, but true is not 1."""
    if left is right:
        return True
    if isinstance(left, str):
        return left == right
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(map(same, left.values(), map(right.get, left)))
    if isinstance(left, ARRAY) and isinstance(right, ARRAY):
        return len(left) == len(right) and all(map(same, left, right))
    if isinstance(left, bool) or isinstance(right, bool):
        return left is right
    if isinstance(left, float | Decimal) and isinstance(right, float | Decimal):
        return exact(left) == exact(right)
    return left == right


def identity(value: Any) -> Hashable:
    """Return a hashable key that is equal exactly when two values are equal as JSON."""
    if type(value) is str or type(value) is int:
        return value
    if isinstance(value, bool):
        return bool, value
    if isinstance(value, float):
        return exact(value)
    if isinstance(value, dict):
        return frozenset(zip(value, map(identity, value.values()), strict=True))
    if isinstance(value, ARRAY):
        return list, *map(identity, value)
    scalar: Hashable = value
    return scalar
