"""Checks a request against the caller's version, and adapts it."""

from collections.abc import Mapping
from typing import Any

from ...decoding import decode_exact, encode
from ...errors import ContractError, InvalidJson
from ...fields import PATCHING
from ...values import ABSENT, Object, copied
from .. import bodies
from ..exchange import ENCODED_SLASH, Forward, Request
from ..headers import OF_THE_BYTES, in_utf_8, media_type
from .callers import Call
from .parameters import query_pairs, query_text
from .plans import Form, Passage, Plan
from .routing import Match, parameter_names


class UnsupportedMediaType(ContractError):
    code = "unsupported_media_type"


def reads_body(request: Request, passage: Passage) -> bool:
    """Where only JSON is documented, any body is taken for it, as many applications do."""
    source = passage.source.http
    if source.has_other_body:
        kind = media_type(request.header("content-type"))
        return bool(source.media_types) and (not kind or is_json(kind, passage.source))
    return bool(source.media_types or passage.target.http.media_types)


def is_json(kind: str, form: Form) -> bool:
    return kind in form.http.media_types or bool(bodies.JSON.fullmatch(kind))


def adapted_request(call: Call, plan: Plan, match: Match, body: bytes | None) -> Forward:
    """Its query, headers and body. Whatever has kept its value keeps its bytes."""
    request, passage = call.request, plan.request
    _check_path(passage.source, match)
    query = passage.query.read([*query_pairs(request.query).values()]) if request.query else {}
    header = _header(call, passage) if passage.header.declared else {}
    message = {"query": copied(query) if query else {}, "header": copied(header) if header else {}}
    if (
        body
        and passage.source.http.media_types
        and (data := _decoded(request, passage, body)) is not ABSENT
    ):
        message["request"] = data
    passage.source.judge.require_decoded(message)
    # A body where none is documented meant nothing then, and must not be read as one now.
    is_stray = bool(body) and not passage.source.http.media_types
    if not (passage.is_changed or is_stray):
        return Forward()

    had_body = "request" in message
    before = PATCHING.set(plan.is_patch)
    try:
        result = passage.convert(message, call.params)
    finally:
        PATCHING.reset(before)
    try:
        changes = passage.target.header.changes(passage.header, header, result["header"])
        text = _query(request.query, passage, query, result["query"])
    except ContractError as error:
        passage.tell_caller(error, len(passage.forms) - 1)
        raise
    headers = {name: pairs[0][1] if pairs else None for name, pairs in changes.items()}
    has_other_body = body != b"" and passage.source.http.has_other_body
    if not had_body and (has_other_body or not (body or "request" in result)):
        return Forward(query=text, headers=headers)
    headers |= dict.fromkeys(OF_THE_BYTES)
    kind = request.header("content-type") if had_body else "application/json"
    headers["content-type"] = content_type(kind, passage) or None
    body = encode(result["request"]) if "request" in result else b""
    return Forward(query=text, headers=headers, body=body)


def adapted_query(passage: Passage, text: str, params: Mapping[str, Any]) -> str:
    """Of a request that has nothing else."""
    query = passage.query.read([*query_pairs(text).values()])
    message = passage.source.judge.require_decoded({"query": copied(query), "header": {}})
    return _query(text, passage, query, passage.convert(message, params)["query"])


def content_type(sent: str, passage: Passage) -> str:
    """That of the adapted body."""
    kind, known = media_type(sent), passage.target.http.media_types
    if kind in passage.source.http.media_types and known and kind not in known:
        return next((one for one in known if "*" not in one), in_utf_8(sent))
    return in_utf_8(sent)


def _header(call: Call, passage: Passage) -> Object:
    sent = {name: call.request.header(name) for name in passage.header.declared}
    if (own := call.audience.service.api.header.lower()) in passage.source.header.declared:
        sent[own] = call.audience.version  # However the caller came by its version.
    return passage.header.read([pair for pair in sent.items() if pair[1]])


def _check_path(form: Form, match: Match) -> None:
    if form.limits_path:
        values = (value.replace(ENCODED_SLASH, "/") for value in match.values)
        pairs = [*zip(parameter_names(match.operation), values, strict=True)]
        form.path_judge.require_decoded({"path": form.path.read(pairs)})


def _decoded(request: Request, passage: Passage, body: bytes) -> Any:
    """`ABSENT` for a body of another documented kind."""
    stated, form = request.header("content-type"), passage.source
    if request.header("content-encoding").lower() not in ("", "identity"):
        raise UnsupportedMediaType("expected a body that is not compressed")
    if form.http.has_other_body and not stated and not bodies.looks_like_json(body):
        return ABSENT
    try:
        return decode_exact(bodies.as_utf_8(body, stated))
    except InvalidJson:
        if stated and not is_json(media_type(stated), form):
            raise UnsupportedMediaType("expected a JSON body") from None
        raise


def _query(text: str, passage: Passage, before: Object, after: Object) -> str:
    changes = passage.target.query.changes(passage.query, before, after)
    if not changes:
        return text
    owners = {at: passage.query.owner(name) for at, (name, _) in query_pairs(text).items()}
    kept = [part for at, part in enumerate(text.split("&")) if owners.get(at) not in changes]
    written = query_text([pair for pairs in changes.values() for pair in pairs])
    return "&".join(filter(None, kept + written))
