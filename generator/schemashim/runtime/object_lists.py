"""Reaches the objects in a list of an unchecked message."""

from collections.abc import Callable
from typing import Any

from .coercion import coerced, expect
from .descent import place_in
from .errors import ContractError


def objects_in(value: Any, *, at: str = "") -> list[Any]:
    """The objects in what should be a list of them. Anything else in it must pass `expect`."""
    if isinstance(value, list):
        for element in value:
            if not isinstance(element, dict):
                break
        else:
            return value
    found: list[Any] = []
    edit_objects(lambda element, _: found.append(element), value, at=at)
    return found


def edit_objects(
    edit: Callable[[Any, bool], Any], value: Any, *, coerce: bool = False, at: str = ""
) -> Any:
    """Edit in place each object in what should be a list of them, and return the list."""
    if coerce and type(value) is not list:
        value = coerced(value, ("array",), lax=True, at=at)
    if not isinstance(value, list):
        expect(value, ("array",), at=at)
        return value
    try:
        for element in value:
            if isinstance(element, dict):
                edit(element, True)
            else:
                expect(element, ("object",))
    except ContractError as error:
        error.nest_under(place_in(value, element, at=at))
        raise
    return value
