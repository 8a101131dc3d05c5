"""The places at which two payloads differ, and copies of a payload with one place changed."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from .paths import value_at
from .values import ABSENT, same

Keys: TypeAlias = tuple[str, ...]


def differences(one: Any, other: Any, keys: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    """Yield the places with the values of `one`. A list counts as a single value."""
    if isinstance(one, dict) and isinstance(other, dict):
        for key in one | other:
            yield from differences(one.get(key, ABSENT), other.get(key, ABSENT), (*keys, key))
    elif not same(one, other):
        yield keys, one


def overlap(keys: Keys, steps: Iterable[object]) -> bool:
    """Whether one of two places is the other, or inside it."""
    return all(key == step for key, step in zip(keys, steps, strict=False))


def with_value(data: Any, keys: Keys, value: Any) -> Any:
    """A copy with the value at the keys, or without one. It stays as it is if a parent is gone."""
    if not keys:
        return value
    if not isinstance(data, dict) or (keys[1:] and keys[0] not in data):
        return data
    member = with_value(data.get(keys[0]), keys[1:], value)
    if member is ABSENT:
        return {key: one for key, one in data.items() if key != keys[0]}
    return {**data, keys[0]: member}


def with_empties_of(view: Any, data: Any) -> Any:
    """The data with each empty list and object that only the view has."""
    for keys, value in [*differences(view, data)]:
        if is_empty(value) and value_at(data, keys) is ABSENT:
            data = with_value(data, keys, value)
    return data


def is_empty(value: Any) -> bool:
    return value == [] or (isinstance(value, dict) and all(map(is_empty, value.values())))
