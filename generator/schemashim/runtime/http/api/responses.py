"""Adapts a response by the schema of its status."""

from typing import Any

from ...errors import ContractMismatch, Unrepresentable
from ...values import ABSENT, Object, copied
from ..headers import Headers, value_of, without
from .callers import Call
from .plans import Form, Passage, place_of

_PARTS = {"body": "request", "query": "query", "header": "header"}


def adapted_response(
    call: Call, passage: Passage, check: Form | None, headers: Headers, body: Any
) -> tuple[Headers, Any]:
    """`ContractMismatch` means that the application's own document does not allow it."""
    header = _header(passage, headers) if passage.header.declared else {}
    message = {"header": copied(header) if header else {}}
    if body is not ABSENT:
        message["body"] = body
    try:
        _require_valid(passage.source, message, passage)
    except ContractMismatch as error:
        passage.tell_caller(error, 0)
        raise
    result = passage.convert(message, call.params)
    if check:
        try:
            _require_valid(check, result, passage)
        except ContractMismatch as error:
            raise Unrepresentable(error.detail, error.path) from None
    if changes := passage.target.header.changes(passage.header, header, result["header"]):
        headers = without(headers, changes) + [pair for own in changes.values() for pair in own]
    return headers, result.get("body", ABSENT)


def _header(passage: Passage, headers: Headers) -> Object:
    sent = ((name, value_of(headers, name)) for name in passage.header.declared)
    return passage.header.read([pair for pair in sent if pair[1]])


def _require_valid(form: Form, message: Object, passage: Passage) -> None:
    """A header that no version changes may be one that an outer layer has still to add."""
    try:
        form.judge.require_decoded(message)
    except ContractMismatch as error:
        if place_of(error)[:1] != ("header",) or passage.changes_headers:
            raise
        if "body" in message:
            form.body_judge.require_decoded({"body": message["body"]})


def in_callers_names(passage: Passage, body: Any) -> bool:
    """Rename the places in pydantic's list of errors, as FastAPI sends it. True if it is one."""
    errors = body.get("detail") if isinstance(body, dict) else None
    is_found = False
    for error in errors if isinstance(errors, list) else ():
        place = error.get("loc") if isinstance(error, dict) else None
        if isinstance(place, list) and place and str(place[0]) in _PARTS:
            own = passage.for_caller((_PARTS[place[0]], *place[1:]), len(passage.forms) - 1)
            part = str(own[0]) if own else place[0]
            error["loc"] = ["body" if part == "request" else part, *own[1:]]
            error.pop("input", None)  # It is the adapted value, which the caller never sent.
            is_found = True
    return is_found
