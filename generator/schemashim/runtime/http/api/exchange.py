"""One call of an operation that has to be rewritten."""

from functools import partial

from ...decoding import decode_exact, encode
from ...errors import (
    ContractError,
    InvalidJson,
    MissingParameter,
    Unrepresentable,
)
from ...values import ABSENT
from .. import bodies
from ..conditions import READS, conditions, with_tag_suffix
from ..exchange import Exchange, Forward, Head, Relay, RequestTooLarge, Response
from ..headers import (
    OF_THE_BYTES,
    OF_THE_SUCCESS,
    PLAIN,
    WHOLE_AND_PLAIN,
    in_utf_8,
    media_type,
    merged,
    value_of,
    without,
)
from .callers import Call
from .links import LINKS, with_links
from .plans import Passage, Plan
from .requests import UnsupportedMediaType, adapted_request, content_type, is_json, reads_body
from .responses import adapted_response, in_callers_names
from .routing import Match

_STATUSES: dict[type, int] = {InvalidJson: 400, UnsupportedMediaType: 415, MissingParameter: 500}
_OF_A_BAD_REQUEST = (400, 422)
_OF_THE_VERSION = {*LINKS, "etag"}
_OF_THE_BODY = OF_THE_BYTES | {"content-type"}


class Unadapted(Exchange):
    """Its bodies are not touched, but its method, its path or its conditions are."""

    def __init__(self, call: Call, forward: Forward) -> None:
        self._call = call
        self._forward = forward
        self._suffix = ""

    def too_large(self) -> Response:
        return self._call.refusal(413, RequestTooLarge(f"expected at most {self.body_limit} bytes"))

    def forward(self, body: bytes | None) -> Forward | Response:
        call = self._call
        if not call.request.is_conditional:
            return self._forward
        own = conditions(call.request, self._suffix, names_version=call.names_version)
        return self._forward._replace(headers={**self._forward.headers, **own})

    def relay(self, head: Head) -> Relay:
        self._call.record("ok", facts_kept=True)
        return Relay(self._finished(head))

    def _finished(self, head: Head) -> Head:
        headers = head.headers
        if not _OF_THE_VERSION.isdisjoint(dict(headers)):
            headers = with_tag_suffix(with_links(self._call, self._forward, head), self._suffix)
        return Head(head.status, merged(headers, self._call.headers))


class Adapted(Unadapted):
    def __init__(self, call: Call, forward: Forward, plan: Plan, match: Match) -> None:
        super().__init__(call, forward)
        self._plan, self._match = plan, match
        if plan.changes_successes:
            self._suffix = call.audience.suffix
        if reads_body(call.request, plan.request):
            self.body_limit = call.audience.service.max_request_bytes

    def forward(self, body: bytes | None) -> Forward | Response:
        try:
            adapted = adapted_request(self._call, self._plan, self._match, body)
        except ContractError as error:
            return self._call.refusal(_STATUSES.get(type(error), 422), error)
        headers = dict(adapted.headers)
        if self._plan.reads_responses:
            headers |= WHOLE_AND_PLAIN if self._plan.changes_successes else PLAIN
        for kind, own in self._plan.media_types.items():
            if kind in (accept := self._call.request.header("accept")).lower():
                headers["accept"] = f"{accept}, {own}"
        method, path = self._forward[:2]
        self._forward = Forward(method, path, adapted.query, headers, adapted.body)
        return super().forward(body)

    def relay(self, head: Head) -> Relay:
        status, passage, _ = self._plan.answer(head.status)
        head = head if passage else Head(status, head.headers)
        if not (passage or self._may_name_fields(head)) or head.status == 304:
            return super().relay(head)
        kind = media_type(value_of(head.headers, "content-type"))
        whole = bodies.Whole(partial(self._whole, head, passage))
        if passage is None:
            return whole if bodies.JSON.fullmatch(kind) else super().relay(head)
        form = passage.source
        if not form.http.media_types:
            return self._unread(head, passage)
        if is_json(kind, form):
            return whole
        if form.http.has_other_body and kind:
            return self._unread(head, passage)
        return bodies.Sniffed(whole, partial(self._unread, head, passage))

    def _may_name_fields(self, head: Head) -> bool:
        return head.status in _OF_A_BAD_REQUEST and self._plan.request.converts

    def _unread(self, head: Head, passage: Passage) -> Relay:
        """A response without JSON has only its headers adapted."""
        http = passage.source.http
        if http.media_types and not http.has_other_body:  # So it is not the documented one.
            return super().relay(head)
        outcome = self._adapted(head, passage, b"")
        if outcome.body:
            return bodies.Whole(lambda _: outcome)
        return Relay(outcome.head)

    def _whole(self, head: Head, passage: Passage | None, body: bytes) -> Response:
        if body.strip():
            return self._adapted(head, passage, body)
        # As for HEAD. What the application says of the bytes and of changed headers would be false.
        changed = passage.source.http.header if passage and passage.changes_headers else {}
        headers = without(head.headers, OF_THE_BYTES | changed.keys())
        headers += [("content-length", "0")] * (
            self._call.request.method != "HEAD" and head.status != 204
        )
        self._call.record("ok", facts_kept=None)
        return Response(self._finished(Head(self._plan.answer(head.status).status, headers)), b"")

    def _adapted(self, head: Head, passage: Passage | None, body: bytes) -> Response:
        call, plan = self._call, self._plan
        status, _, check = plan.answer(head.status)
        headers, stated = head.headers, value_of(head.headers, "content-type")
        try:
            data = (
                decode_exact(bodies.as_utf_8(body, stated), unique_keys=False) if body else ABSENT
            )
            is_renamed = self._may_name_fields(head) and in_callers_names(plan.request, data)
            if passage:
                headers, data = adapted_response(call, passage, check, headers, data)
                stated = content_type(stated, passage)
            elif is_renamed:
                stated = in_utf_8(stated)
            else:
                return self._as_it_is(head, body)
            served = b"" if data is ABSENT else encode(data)
        except ContractError as error:
            if head.status >= 300 and not isinstance(error, Unrepresentable):
                return self._as_it_is(head, body)  # Such as a framework's own error.
            return self._failure(head, error)
        if body or served:
            kind = [("content-type", stated or "application/json")] if served else []
            length = [("content-length", str(len(served)))]
            headers = [*without(headers, _OF_THE_BODY), *kind, *length]
        call.record("ok", facts_kept=None)
        return Response(self._finished(Head(status, headers)), served)

    def _as_it_is(self, head: Head, body: bytes) -> Response:
        self._call.record("ok", facts_kept=True)
        return Response(self._finished(head), body)

    def _failure(self, head: Head, error: ContractError) -> Response:
        """An error keeps its status, since that is what the caller must act on."""
        headers = without(self._finished(head).headers, OF_THE_SUCCESS)
        if head.status >= 400:
            return self._call.refusal(head.status, error, headers)
        if self._call.request.method not in READS:
            error.detail += "; the request was carried out, but its response cannot be given"
            return self._call.refusal(500, error, headers, carried_out=True)
        is_unfit = isinstance(error, Unrepresentable) and not isinstance(error, MissingParameter)
        return self._call.refusal(406 if is_unfit else 500, error, headers)
