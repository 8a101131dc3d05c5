"""The edits to one object that take more than a line of dict code.

The object is the adapter's own. Any object inside it is copied before it is changed.
"""

from collections.abc import Callable, Iterable
from typing import Any, Literal

from .errors import ConflictingFields, Unrepresentable
from .paths import find, join, lookup, split
from .values import ABSENT, INCOMPLETE, PARTIAL, Object, copied, same

_WOULD_BE_TAKEN = "the target would take this undeclared key for its field"
_DIFFERS = "this undeclared key differs from what a rule writes"


def parent_of(new: Object, path: str) -> dict[Any, Any]:
    """The object that holds the path's last key, copied along the way or made."""
    parent: dict[Any, Any] = new
    for key in split(path)[:-1]:
        child = parent.get(key, {})
        if not isinstance(child, dict):
            raise Unrepresentable("this moves into a value that is not an object", path)
        parent[key] = parent = child.copy()
    return parent


def _lacks(new: Object, path: str) -> bool:
    """Whether the field is absent, and its parent is not."""
    *parents, key = split(path)
    parent = lookup(new, join(parents)) if parents else new
    return isinstance(parent, dict) and key not in parent


def _write(new: Object, path: str, value: Any) -> None:
    parent_of(new, path)[split(path)[-1]] = value


def _remove(new: Object, path: str) -> Any:
    return ABSENT if lookup(new, path) is ABSENT else parent_of(new, path).pop(split(path)[-1])


def fill(new: Object, path: str, default: Any) -> None:
    """Write a default where the field is absent and its parent is not."""
    if default is not ABSENT and _lacks(new, path):
        _write(new, path, copied(default))


def fill_with(new: Object, path: str, compute: Callable[[], Any]) -> None:
    if _lacks(new, path):
        fill(new, path, compute())


def require(new: Object, path: str, *, at: str, final: bool = False) -> None:
    if _lacks(new, path) and not PARTIAL.get() and not INCOMPLETE.get():
        raise Unrepresentable("the target version requires a value here", at, final=final)


def forbid(new: Object, path: str) -> None:
    """Reject a field that the target has no place for, and that may not be dropped."""
    for place, _ in find(new, split(path)):
        raise Unrepresentable(
            "the target version has no place for this field", join(place), final=True
        )


def dissolve(
    new: Object,
    path: str,
    leftovers: Literal["keep", "drop", "reject"],
    *,
    at: str,
    or_null: bool = False,
) -> None:
    """Remove a parent whose declared children have left. Undeclared ones are its leftovers."""
    parent = lookup(new, path)
    if parent is ABSENT:
        return
    if parent is None and not or_null:
        raise Unrepresentable("the target version has no place for this null", at, final=True)
    if parent in (None, {}) or (leftovers == "drop" and isinstance(parent, dict)):
        _remove(new, path)
    elif leftovers != "keep" or not isinstance(parent, dict):
        raise Unrepresentable(
            "the target version has no place for what is left of this", at, final=True
        )


def keep_null(old: Any, new: Object, path: str, to: str) -> None:
    """A null stays null where it stands for an object whose fields move."""
    if lookup(old, path) is None:
        _write(new, to, None)


def reject_keys(new: Object, *keys: str) -> None:
    """Reject undeclared keys that the target would take for its own fields."""
    for key in keys:
        if key in new:
            raise Unrepresentable(_WOULD_BE_TAKEN, join([key]), final=True)


def reject_unless_same(new: Object, key: str, moved: Any) -> None:
    """Reject an undeclared key, unless it repeats the value that is about to be moved to it."""
    if moved is ABSENT:
        reject_keys(new, key)
    elif not same(moved, new.pop(key)):
        raise ConflictingFields(_DIFFERS, join([key]))


def set_aside(new: Object, keys: tuple[str, ...]) -> Object | None:
    """Remove undeclared keys that the target would take for its own fields; see `settle`."""
    if new.keys().isdisjoint(keys):
        return None
    return set_aside_within(new, [join([key]) for key in keys])


def set_aside_within(new: Object, paths: Iterable[str]) -> Object:
    return {path: value for path in paths if (value := _remove(new, path)) is not ABSENT}


def settle(
    new: Object, undeclared: Object, policy: Literal["reject", "drop", "adopt"] = "reject"
) -> None:
    """Decide on undeclared values, by path, now that the rules have written theirs."""
    for path, value in undeclared.items():
        written = lookup(new, path)
        if written is not ABSENT:
            if not same(written, value):
                raise ConflictingFields(_DIFFERS, path)
        elif policy == "adopt":
            _write(new, path, value)
        elif policy == "reject":
            raise Unrepresentable(_WOULD_BE_TAKEN, path, final=True)


def overwrite(
    new: Object, path: str, value: Any, policy: Literal["reject", "drop", "adopt"] = "reject"
) -> None:
    """Write a value, unless it is `ABSENT`. What is there already must agree with it."""
    undeclared = set_aside_within(new, [path])
    if value is not ABSENT:
        _write(new, path, copied(value))
    settle(new, undeclared, policy)


def drop_undeclared(
    new: Object, declared: frozenset[str], fits: Callable[[Object], bool] | None = None
) -> None:
    """Remove the undeclared keys that the target cannot hold."""
    for key in new.keys() - declared:
        if not (fits and fits({key: new[key]})):
            del new[key]


def reject_undeclared(
    new: Object, declared: frozenset[str], fits: Callable[[Object], bool] | None = None
) -> None:
    if new.keys() <= declared:
        return
    for key in new:
        if key not in declared and not (fits and fits({key: new[key]})):
            raise Unrepresentable(
                "the target version cannot hold this undeclared key", join([key]), final=True
            )
