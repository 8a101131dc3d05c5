"""Takes one response of a changed operation down to the caller's version."""

from contextlib import suppress
from typing import Any

from ...decoding import decode_lenient, encode_lenient
from ...errors import ContractError, ContractMismatch, InvalidJson, Unrepresentable
from ...media_types import Codec, codec_of
from ...values import ABSENT, Object
from .. import bodies
from ..adapting import Reply
from ..bodies import Event
from ..exchange import Head, Relay, Response
from ..headers import Headers, without
from .call import PlainCall
from .header_parts import HeaderParts
from .links import rewrite_urls
from .plans import OperationPlan
from .routes import MessageRoute
from .validation_errors import in_callers_names

_OF_A_BAD_REQUEST = (400, 422)
_WITHOUT_LENGTH = (204, 304)


class ApiReply(Reply):
    _exchange: PlainCall

    def __init__(
        self, call: PlainCall, head: Head, plan: OperationPlan, request: MessageRoute
    ) -> None:
        super().__init__(call, head)
        self._status, self._route, self._body, self._media_type = plan.answer(
            head.status, self._content_type
        )
        self._request = request if head.status in _OF_A_BAD_REQUEST and request.converts else None
        """Its route, if the response may name its fields."""
        self._urls = self._body.urls if self._body and call.callers.has_other_urls else None
        self._changes_body = self._route is not None and "body" in self._route.parts
        self._is_compressed = self._by_name.get("content-encoding", "") not in ("", "identity")

    def relay(self) -> Relay:
        route, body, codec = self._route, self._body, codec_of(self._content_type)
        if self._head.status == 304:
            return self.unread()
        if body is None or not (self._changes_body or self._urls):
            gets_body = (
                route and self._changes_body and route.target.bodies and not route.source.bodies
            )
            is_error_list = self._request and codec and codec.is_json
            return self.relay_as(Codec.JSON) if gets_body or is_error_list else self.unread()
        if body.codec.is_stream and not (codec and codec.is_stream):
            codec = Codec.JSON if codec and codec.is_json else body.codec
        elif codec and (codec.is_form or codec.is_stream != body.codec.is_stream):
            error = ContractMismatch(
                f"a response of the type {self._content_type:.80} is not adapted"
            )
            return self._failed(error) if self._changes_body else self.unread()
        elif self._is_compressed:
            codec = Codec.JSON  # It will not be decoded, and must not pass for some other text.
        try:
            return self.relay_as(codec)
        except ContractError as error:
            return self._failed(error)

    def _failed(self, error: ContractError) -> Relay:
        return bodies.Replaced(lambda: self._exchange.failure(self._head, error))

    def unread(self) -> Relay:
        try:
            head = self._exchange.versioned(self._head_alone())
        except ContractError as error:
            return self._failed(error)
        self._record_use()
        return Relay(head)

    def stream_head(self) -> Head:
        head = self.head_for(self._head_alone(), None)
        self._record_use()
        return head

    def _head_alone(self) -> Head:
        """Where a rule needs a body that is not there, the headers that it touches are left out."""
        route, headers = self._route, self._head.headers
        if route and "header" in route.parts:
            try:
                headers, _ = self._adapted(ABSENT)
            except ContractError:
                if not self._changes_body:
                    raise
                headers = without(headers, route.declared["header"])
        return self._callers_head(headers)

    def _callers_head(self, headers: Headers) -> Head:
        if self._media_type:
            headers = [*without(headers, ("content-type",)), ("content-type", self._media_type)]
        return Head(self._status, headers)

    def adapt_whole(self, body: bytes) -> Response:
        is_head = self._exchange.request.method == "HEAD"
        if not body or body.isspace():
            if is_head or self._body or not self._changes_body:
                self._record_use()
                length = None if is_head or self._status in _WITHOUT_LENGTH else 0
                return Response(self.head_for(self._head_alone(), length), b"")
            return self._written(*self._adapted(ABSENT))
        try:
            data = decode_lenient(self.text(body))
        except InvalidJson:
            if self._changes_body and (self._head.status < 300 or self._is_compressed):
                raise
            return self._as_it_came(body)  # Such as a proxy's own error.
        renamed = self._request and in_callers_names(self._request, data)
        data = renamed or data
        has_new_links = self._urls and self._links_for_caller(data)
        if self._changes_body and self._body:
            return self._written(*self._adapted(data))
        if renamed or has_new_links:
            return self._written(self._head_alone().headers, data)
        return self._as_it_came(body)

    def _as_it_came(self, body: bytes) -> Response:
        head = self._exchange.versioned(self._head_alone())
        self._record_use()
        return Response(head, body)

    def _written(self, headers: Headers, data: Any) -> Response:
        body = b"" if data is ABSENT else encode_lenient(data)
        head = self._callers_head(headers)
        if not body:
            head = Head(head.status, without(head.headers, ("content-type",)))
        elif not (self._content_type or self._media_type):
            head = Head(head.status, [*head.headers, ("content-type", "application/json")])
        self._record_use()
        length = None if self._status in _WITHOUT_LENGTH else len(body)
        return Response(self.head_for(head, length), body)

    def _adapted(self, data: Any) -> tuple[Headers, Any]:
        route, headers = self._route, self._head.headers
        assert route
        message: Object = {} if data is ABSENT else {"body": data}
        if "header" not in route.parts:
            return headers, route.convert(message, self._exchange.params).get("body", ABSENT)
        parts = HeaderParts(route, lambda name: [line for key, line in headers if key == name])
        adapted = route.convert(message | parts.message, self._exchange.params)
        changes = parts.changes(adapted)
        added = [(name, line) for name, lines in changes.items() for line in lines]
        return [*without(headers, changes), *added], adapted.get("body", ABSENT)

    def _links_for_caller(self, data: Any) -> bool:
        assert self._urls
        service = self._exchange.callers.service
        types = service.table(service.source).urls
        return rewrite_urls(data, self._urls, types, self._exchange.links.for_caller)

    def _record_use(self) -> None:
        call, is_adapted = self._exchange, self._route and self._route.converts
        call.callers.record(call.request, "ok", facts_kept=None if is_adapted else True)

    def _adapted_record(self, data: Any) -> Any:
        if self._urls:
            self._links_for_caller(data)
        _, adapted = self._adapted(data)
        if adapted is ABSENT:
            raise Unrepresentable("the caller's version has no such record", "body")
        return adapted

    def adapt_record(self, text: bytes) -> bytes:
        return encode_lenient(self._adapted_record(decode_lenient(text)))

    def adapt_event(self, event: Event) -> Event:
        if self._body and self._body.codec is Codec.EVENTS:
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
