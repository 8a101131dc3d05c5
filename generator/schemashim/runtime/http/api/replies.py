"""Takes one response of a changed operation down to the caller's version."""

from contextlib import suppress
from typing import Any

from ...decoding import decode_lenient, encode_lenient
from ...errors import ContractError, InvalidJson, Unrepresentable
from ...media_types import Codec
from ...values import ABSENT, Object
from ..adapting import Reply
from ..bodies import Event, as_utf_8
from ..exchange import Response
from ..headers import HeaderEdit, Headers, lines_of
from .call import PlainCall
from .header_parts import HeaderParts
from .links import rewrite_urls
from .reply_plans import ApiReplyPlan
from .validation_errors import in_callers_names


class ApiReply(Reply):
    _exchange: PlainCall
    _plan: ApiReplyPlan

    def unread_headers(self) -> Headers:
        return self._for_caller(self._headers_alone(), self._plan.for_same_body)

    def stream_headers(self) -> Headers:
        return self._for_caller(self._headers_alone(), self._plan.for_new_body)

    def adapt_whole(self, body: bytes) -> Response:
        plan = self._plan
        if not body or body.isspace():
            return self._without_body()
        try:
            data = decode_lenient(as_utf_8(body, plan.charset))
        except InvalidJson:
            if plan.changes_body and (self._head.status < 300 or plan.is_compressed):
                raise
            return self._as_it_came(body)  # Such as a proxy's own error.
        renamed = plan.request and in_callers_names(plan.request, data)
        data = renamed or data
        has_new_links = plan.urls and self._links_for_caller(data)
        if plan.changes_body and plan.body:
            headers, data = self._adapted(data)
            return self._written(headers, data)
        if renamed or has_new_links:
            return self._written(self._headers_alone(), data)
        return self._as_it_came(body)

    def _as_it_came(self, body: bytes) -> Response:
        return Response(self._plan.status, self.unread_headers(), body)

    def _without_body(self) -> Response:
        plan, is_head = self._plan, self._exchange.request.method == "HEAD"
        if plan.changes_body and not (plan.body or is_head):  # A rule makes the body.
            return self._written(*self._adapted(ABSENT))
        length = 0 if plan.states_length and not is_head else None
        headers = self._for_caller(self._headers_alone(), plan.for_new_body, length)
        return Response(plan.status, headers, b"")

    def _written(self, headers: Headers, data: Any) -> Response:
        plan, edit = self._plan, self._plan.for_new_body
        body = b"" if data is ABSENT else encode_lenient(data)
        if not (body and plan.is_labelled):
            edit |= {"content-type": "application/json" if body else None}
        length = len(body) if plan.states_length else None
        return Response(plan.status, self._for_caller(headers, edit, length), body)

    def _for_caller(self, headers: Headers, edit: HeaderEdit, length: int | None = None) -> Headers:
        """Every response that reaches the caller gets its headers here, and so is recorded once."""
        call, plan = self._exchange, self._plan
        call.callers.record(call.request, "ok", facts_kept=plan.keeps_facts)
        return edit.applied(call.with_links(plan.status, headers), length)

    def _headers_alone(self) -> Headers:
        """Where a rule needs a body that is not there, the headers that it touches are left out."""
        plan, headers = self._plan, self._head.headers
        if plan.route and plan.changes_headers:
            try:
                headers, _ = self._adapted(ABSENT)
            except ContractError:
                if not plan.changes_body:
                    raise
                headers = HeaderEdit(dict.fromkeys(plan.route.declared["header"])).applied(headers)
        return headers

    def _adapted(self, data: Any) -> tuple[Headers, Any]:
        call, route, headers = self._exchange, self._plan.route, self._head.headers
        assert route
        message: Object = {} if data is ABSENT else {"body": data}
        params = call.callers.service.params_for(route, call.request)
        if not self._plan.changes_headers:
            return headers, route.convert(message, params).get("body", ABSENT)
        parts = HeaderParts(route, lambda name: lines_of(headers, name.encode()))
        adapted = route.convert(message | parts.message, params)
        return HeaderEdit(parts.changes(adapted)).applied(headers), adapted.get("body", ABSENT)

    def _links_for_caller(self, data: Any) -> bool:
        assert self._plan.urls
        service = self._exchange.callers.service
        types = service.table(service.source).urls
        return rewrite_urls(data, self._plan.urls, types, self._exchange.links.for_caller)

    def _adapted_record(self, data: Any) -> Any:
        if self._plan.urls:
            self._links_for_caller(data)
        _, adapted = self._adapted(data)
        if adapted is ABSENT:
            raise Unrepresentable("the caller's version has no such record", "body")
        return adapted

    def adapt_record(self, text: bytes) -> bytes:
        return encode_lenient(self._adapted_record(decode_lenient(text)))

    def adapt_event(self, event: Event) -> Event:
        if self._plan.body and self._plan.body.codec is Codec.EVENTS:
            fields: Object = {**event}
            with suppress(KeyError, ValueError):
                fields["retry"] = int(fields["retry"])
            return {name: str(value) for name, value in self._adapted_record(fields).items()}
        if "{" not in event["data"] and not _is_json(event["data"]):  # Such as `[DONE]`.
            return event
        return event | {"data": self.adapt_record(event["data"].encode()).decode()}


def _is_json(text: str) -> bool:
    try:
        decode_lenient(text.encode())
    except InvalidJson:
        return False
    return True
