"""Parents that a client emptied without having seen them.

Such a parent is left out of the result. But a later hop of `restore` may find hidden fields in it,
and so must tell it from an object that the client removed.
"""

from collections.abc import Callable
from typing import Any

from .values import ABSENT, ARRAY, Object


class Emptied(dict[str, Any]):
    """Stands where such a parent was. It holds nothing but others of its kind."""

    before: Object


def emptied(members: Object, before: Object) -> Object:
    """Return what is left of a parent, marked if that is nothing."""
    if not all(isinstance(one, Emptied) for one in members.values()):
        return members
    marked = Emptied(members)
    marked.before = before
    return marked


def without_emptied(value: Any) -> Any:
    return _replaced(value, lambda _: ABSENT)


def with_emptied(value: Any) -> list[Any]:
    """Return the value with these parents empty, and with them as they were before the edit."""
    return [_replaced(value, _skeleton), _replaced(value, lambda parent: parent.before)]


def marked(value: Any, fuller: Any) -> Any:
    """Mark as emptied each object that only `fuller` has."""
    if value is ABSENT and isinstance(fuller, dict):
        return emptied(marked({}, fuller), fuller)
    if isinstance(value, dict) and isinstance(fuller, dict):
        members = {key: marked(value.get(key, ABSENT), fuller.get(key)) for key in fuller | value}
        return {key: members[key] for key in value | members if members[key] is not ABSENT}
    if isinstance(value, ARRAY) and isinstance(fuller, ARRAY) and len(value) == len(fuller):
        return [*map(marked, value, fuller)]
    return value


def _skeleton(parent: Object) -> Object:
    return {key: _skeleton(one) for key, one in parent.items()}


def _replaced(value: Any, replace: Callable[[Emptied], Any]) -> Any:
    if isinstance(value, Emptied):
        return replace(value)
    if isinstance(value, dict):
        members = ((key, _replaced(one, replace)) for key, one in value.items())
        return {key: one for key, one in members if one is not ABSENT}
    return [_replaced(one, replace) for one in value] if isinstance(value, ARRAY) else value
