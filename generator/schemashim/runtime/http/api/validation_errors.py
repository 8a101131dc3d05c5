"""The application's own errors about a request, in the caller's names."""

from collections.abc import Iterator
from typing import Any

from ...paths import Place, members
from .routes import MessageRoute

_PARTS = {
    "body": "request",
    "path": "path",
    "query": "query",
    "header": "header",
    "cookie": "cookie",
}


def in_callers_names(route: MessageRoute, body: Any) -> Any:
    """The body with its fields renamed, or None unless it is a list of errors that needs that."""
    if not isinstance(body, dict):
        return None
    errors = body.get("detail")
    if isinstance(errors, list) and all(isinstance(one, dict) for one in errors):
        renamed = [_pydantic_error(route, one) for one in errors]
        return None if renamed == errors else body | {"detail": renamed}
    return _by_field(route, body)


def _pydantic_error(route: MessageRoute, error: dict[str, Any]) -> dict[str, Any]:
    """As FastAPI sends it."""
    place = error.get("loc")
    if not (isinstance(place, list) and place and _PARTS.get(str(place[0])) in route.parts):
        return error
    part, *rest = route.for_caller((_PARTS[place[0]], *place[1:])) or place[:1]
    # Its `input` is the adapted value, which the caller never sent.
    others = {key: value for key, value in error.items() if key != "input"}
    return others | {"loc": ["body" if part == "request" else part, *rest]}


def _by_field(route: MessageRoute, errors: dict[str, Any]) -> Any:
    """Messages under their fields' names, as Django REST framework and marshmallow send them."""
    found = [*_leaves(errors, ())]
    if not all(one == {} or _is_messages(one) for _, one in found):
        return None
    part = "request" if "request" in route.parts else "query"
    places = [route.for_caller((part, *place))[1:] or place for place, _ in found]
    if places == [place for place, _ in found]:
        return None
    renamed: dict[str, Any] = {}
    for place, (_, messages) in zip(places, found, strict=True):
        _put(renamed, place, messages)
    return renamed


def _is_messages(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(one, str) for one in value)


def _leaves(value: Any, place: Place) -> Iterator[tuple[Place, Any]]:
    if value and isinstance(value, dict | list) and not _is_messages(value):
        for key, member in members(value):
            yield from _leaves(member, (*place, key))
    else:
        yield place, value


def _put(parent: Any, place: Place, messages: Any) -> None:
    """Where two fields have become one, the messages of the later stand."""
    key, *rest = place
    if isinstance(parent, list):
        parent += [{} for _ in range(len(parent), int(key) + 1)]
    if not rest:
        parent[key] = messages
        return
    kind = list if isinstance(rest[0], int) else dict
    child = parent[int(key)] if isinstance(parent, list) else parent.get(key)
    if not isinstance(child, kind) or _is_messages(child):
        child = parent[key] = kind()
    _put(child, tuple(rest), messages)
