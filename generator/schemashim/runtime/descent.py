"""Applying an adapter's functions to the parts of a payload, with the path kept for errors."""

from collections.abc import Callable, Collection, Sequence
from contextvars import ContextVar
from functools import partial
from operator import length_hint
from typing import Any, TypeAlias

from .errors import ContractError, ContractMismatch, Unrepresentable
from .paths import Place, join
from .values import ABSENT, Object, copied, same

Adapt: TypeAlias = Callable[..., Any]
"""It takes a value, and whether it may edit that value in place."""


def within(adapt: Adapt, value: Any, in_place: bool, *, at: str) -> Any:
    try:
        return adapt(value, in_place)
    except ContractError as error:
        error.nest_under(at)
        raise


def in_part(key: str, adapt: Adapt) -> Adapt:
    """The function for a message of an API in which just one part changes, such as its body."""

    def convert(message: Object, in_place: bool = False, **params: Any) -> Object:
        if key not in message:
            return message
        bound = partial(adapt, **params) if params else adapt
        return {**message, key: within(bound, message[key], in_place, at=key)}

    return convert


def attempt(
    adapt: Adapt,
    value: Any,
    in_place: bool,
    *,
    at: str = "",
    otherwise: Any = ABSENT,
    takes_all: bool = False,
) -> Any:
    """As `within`, with a stand-in for a value that the target cannot hold."""
    try:
        return within(adapt, value, in_place, at=at)
    except Unrepresentable as error:
        if error.is_defect or (error.final and not takes_all):
            raise
    except ContractMismatch:  # Unchecked traffic has values that a rule cannot read.
        if not takes_all:
            raise
    return copied(otherwise)


def insist(adapt: Adapt, value: Any, in_place: bool, *, at: str = "") -> Any:
    """As `within`, where no `attempt` further out may stand in for the value."""
    try:
        return within(adapt, value, in_place, at=at)
    except Unrepresentable as error:
        error.final = True
        raise


def each(
    adapt: Adapt, values: Sequence[Any], in_place: bool, *, at: str = "", path: Place | None = None
) -> list[Any]:
    remaining = iter(values)
    try:
        if path is None:
            return [adapt(value, in_place) for value in remaining]
        return [adapt(value, in_place, path=(*path, n)) for n, value in enumerate(remaining)]
    except ContractError as error:
        error.nest_under(str(len(values) - length_hint(remaining) - 1))
        error.nest_under(at)
        raise


def place_in(values: Any, element: Any, *, at: str = "") -> str:
    """The path of an element, for an error. To count in the loop would slow every request."""
    index = next(index for index, one in enumerate(values) if one is element)
    return f"{at}.{index}" if at else str(index)


OMITTED: ContextVar[dict[int, tuple[Any, list[bool]]]] = ContextVar("OMITTED")
"""Where it is set, it collects each list by `id`, with which of its elements were left out."""


def without_absent(values: list[Any], sources: Sequence[Any]) -> list[Any]:
    kept = [value for value in values if value is not ABSENT]
    if len(kept) < len(values):
        OMITTED.get({})[id(sources)] = sources, [value is ABSENT for value in values]
    return kept


def each_entry(
    adapt: Adapt,
    new: Object,
    in_place: bool,
    *,
    declared: Collection[str] = (),
    only: Callable[[str], bool] | None = None,
    path: Place | None = None,
) -> Object:
    """A map with its entries adapted, apart from its declared keys."""
    result = {}
    for key, value in new.items():
        if key not in declared and (only is None or only(key)):
            try:
                value = (
                    adapt(value, in_place)
                    if path is None
                    else adapt(value, in_place, path=(*path, key))
                )
            except ContractError as error:
                error.nest_under(join([key]))
                raise
        if value is not ABSENT:
            result[key] = value
    return result


def agreed(value: Any, *branches: tuple[Callable[[Any], bool], Adapt | None]) -> Any:
    """Adapt a value that may be of several branches of a union, each given with its test."""
    results = [adapt(value, False) if adapt else value for fits, adapt in branches if fits(value)]
    if not results or not all(same(results[0], result) for result in results[1:]):
        raise Unrepresentable("this fits several branches of a union, and their rules disagree")
    return results[0]
