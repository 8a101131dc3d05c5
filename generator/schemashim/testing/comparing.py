"""Values as the tests compare them."""

from collections.abc import Callable, Iterable
from typing import Any

from schemashim.runtime.errors import ConflictingFields, ContractError, Unrepresentable
from schemashim.runtime.paths import EACH, find, split
from schemashim.runtime.values import mapped


def respelt(value: Any, *spellings: Callable[[str], str]) -> Any:
    def plain(scalar: Any) -> Any:
        for spell in spellings if type(scalar) is str else ():
            scalar = spell(scalar)
        return scalar

    return mapped(value, plain)


def without_empty(value: Any) -> Any:
    if isinstance(value, dict):
        members = ((key, without_empty(member)) for key, member in value.items())
        return {key: member for key, member in members if member not in ({}, [])}
    if isinstance(value, list):
        return [one for one in map(without_empty, value) if one not in ({}, [])]
    return value


def cut_down(value: Any, model: Any) -> Any:
    """Without the keys that the model lacks."""
    if isinstance(value, dict) and isinstance(model, dict):
        return {key: cut_down(value[key], model[key]) for key in value if key in model}
    if isinstance(value, list) and isinstance(model, list) and len(value) == len(model):
        return [*map(cut_down, value, model)]
    return value


def values_at(data: Any, path: str | Iterable[Any]) -> dict[str, Any]:
    """The values at a path, by what each `*` stands for."""
    steps = split(path) if isinstance(path, str) else tuple(path)
    return {
        str([key for key, step in zip(place, steps, strict=True) if step is EACH]): value
        for place, value in find(data, steps)
    }


def is_at(place: str, path: str) -> bool:
    """Whether an error's place is one that the path, with its `*`, stands for."""
    keys, steps = split(place), split(path)
    return len(keys) == len(steps) and all(b in (a, EACH) for a, b in zip(keys, steps, strict=True))


def is_declared(error: ContractError) -> bool:
    """A hook rejects a payload with a `ValueError`; anything else that it raises is a bug."""
    is_rejection = isinstance(error, Unrepresentable | ConflictingFields)
    return is_rejection and isinstance(error.__context__, ValueError | None)
