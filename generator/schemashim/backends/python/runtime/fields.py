"""Edits to one object of a payload. They copy what they change, apart from the object itself."""

from collections.abc import Callable, Collection
from typing import Any, Literal, TypeAlias

from schemashim.core.paths import Steps, find, join, lookup, split
from schemashim.core.values import ABSENT, Object, same

from .errors import ConflictingFields, Unrepresentable

UnknownKeys: TypeAlias = Literal["reject", "drop", "adopt"]


def take(result: Object, path: str) -> Any:
    """Remove and return the value at a path, or `ABSENT`."""
    steps = split(path)
    if len(steps) > 1 and lookup(result, path) is ABSENT:
        return ABSENT
    parent: dict[Any, Any] = _own_parent(result, steps) if len(steps) > 1 else result
    return parent.pop(steps[-1], ABSENT)


def put(result: Object, path: str, value: Any, unknown_keys: UnknownKeys = "reject") -> None:
    """Write a value, making its parents. What is there already must agree with it."""
    if value is ABSENT:
        undeclared = take(result, path)
    else:
        steps = split(path)
        parent: dict[Any, Any] = _own_parent(result, steps) if len(steps) > 1 else result
        undeclared = parent.get(steps[-1], ABSENT)
        parent[steps[-1]] = value
    if undeclared is not ABSENT:
        settle(result, {path: undeclared}, unknown_keys)


def fill(result: Object, path: str, default: Any) -> None:
    """Write a default where the field is absent and its parent is not."""
    *parents, key = split(path)
    parent: Any = result
    for step in parents:
        parent = parent.get(step) if isinstance(parent, dict) else None
    if isinstance(parent, dict) and key not in parent:
        put(result, path, default)


def forbid(result: Object, path: str) -> None:
    """Reject a field that the target lacks and that may not be dropped."""
    for place, _ in find(result, split(path)):
        detail = "the target version lacks this field, which may not be dropped"
        raise Unrepresentable(detail, join(place))


def dissolve(
    result: Object,
    path: str,
    leftovers: Literal["keep", "drop", "reject"],
    or_null: bool = False,
) -> None:
    """Remove a parent whose declared children have left. Undeclared ones are its leftovers."""
    parent = lookup(result, path)
    if parent is ABSENT:
        return
    if parent is None and not or_null:
        raise Unrepresentable("the target version has no place for this null", path)
    if parent in (None, {}) or (leftovers == "drop" and isinstance(parent, dict)):
        take(result, path)
    elif leftovers != "keep" or not isinstance(parent, dict):
        raise Unrepresentable("the target version has no place for what is left of this", path)


def keep_null(source: Object, result: Object, path: str, to: str | None = None) -> None:
    """A null stays null where it stands for an object whose fields move."""
    if lookup(source, path) is None:
        take(result, to or path)
        put(result, to or path, None)


def set_aside(result: Object, keys: tuple[str, ...]) -> Object | None:
    """Remove undeclared keys that the target would take for its own fields; see `settle`."""
    for key in keys:
        if key in result:
            return _taken_out(result, keys)
    return None


def _taken_out(result: Object, keys: tuple[str, ...]) -> Object:
    # A comprehension in `set_aside` itself would slow its every call.
    return {join([key]): result.pop(key) for key in keys if key in result}


def settle(result: Object, undeclared: Object, unknown_keys: UnknownKeys = "reject") -> None:
    """Decide on undeclared values, by path, now that the rules have written theirs."""
    for path, value in undeclared.items():
        written = lookup(result, path)
        if written is not ABSENT:
            if not same(written, value):
                raise ConflictingFields("this undeclared key differs from what a rule writes", path)
        elif unknown_keys == "adopt":
            put(result, path, value)
        elif unknown_keys == "reject":
            raise Unrepresentable("the target would take this undeclared key for its field", path)


def drop_undeclared(
    result: Object, declared: Collection[str], fits: Callable[[Object], bool] | None = None
) -> None:
    """Remove the undeclared keys that the target cannot hold."""
    for key in result.keys() - set(declared):
        if not (fits and fits({key: result[key]})):
            del result[key]


def _own_parent(result: Object, steps: Steps) -> dict[Any, Any]:
    """The object that holds the last step, copied along the way or made."""
    parent: dict[Any, Any] = result
    for key in steps[:-1]:
        child = parent.get(key, {})
        if not isinstance(child, dict):
            raise Unrepresentable("this moves into a value that is not an object", join(steps))
        parent[key] = parent = child.copy()
    return parent
