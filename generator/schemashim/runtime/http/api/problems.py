"""Errors as RFC 9457 problems."""

from collections.abc import Callable
from http.client import responses
from typing import Any, TypeAlias

from ...errors import ContractError
from ...paths import join
from ...values import Object
from ..exchange import Response, error_response
from ..headers import Headers
from .routes import place_of

OnError: TypeAlias = Callable[[Object], Any]
"""From a problem to the body to send, or to a status and that body. None keeps the problem."""

_PLACES = {"request": "body"} | {one: one for one in ("body", "path", "query", "header", "cookie")}


class UnknownOperation(ContractError):
    code = "unknown_operation"


class RemovedOperation(ContractError):
    code = "removed_operation"


def problem(
    status: int, error: ContractError, headers: Headers, on_error: OnError | None, **more: Any
) -> Response:
    """The error's path starts at a message."""
    place = place_of(error)
    part = _PLACES.get(str(place[0])) if place else None
    path = join(place[1:] if part else place)
    body = {
        "title": responses.get(status, "Error"),
        "status": status,
        "detail": f"{path}: {error.detail}" if path else error.detail,
        "code": error.code,
        "path": path,
        **({"in": part} if part else {}),
        **more,
    }
    shaped = on_error(body) if on_error else None
    if shaped is None:
        return error_response(status, body, headers, "application/problem+json")
    status, shaped = shaped if isinstance(shaped, tuple) else (status, shaped)
    return error_response(status, shaped, headers)
