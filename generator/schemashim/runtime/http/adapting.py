"""What the payload and API middlewares share: error statuses, and relaying a response body."""

from abc import ABC, abstractmethod
from typing import Any

from ..errors import ContractError, InvalidJson, MissingParameter, Unrepresentable
from ..media_types import Codec, charset
from . import bodies
from .conditions import READS
from .exchange import Exchange, Head, Relay, Request, Response
from .headers import OF_THE_BYTES, OF_THE_SUCCESS, Headers, in_utf_8, without
from .readers import MalformedBody, RequestTooLarge, UnsupportedMediaType

_STATUSES: dict[type[ContractError], int] = {
    InvalidJson: 400,
    MalformedBody: 400,
    RequestTooLarge: 413,
    UnsupportedMediaType: 415,
    MissingParameter: 500,
}


class Adapting(Exchange):
    request: Request

    @abstractmethod
    def versioned(self, head: Head) -> Head:
        """Return the application's response head with the headers of the caller's version."""

    @abstractmethod
    def refusal(self, status: int, error: ContractError, headers: Headers, **more: Any) -> Response:
        """Build an error response in the middleware's format, with the version's headers added."""

    def refuse(self, error: ContractError) -> Response:
        return self.refusal(_STATUSES.get(type(error), 422), error, [])

    def failure(self, head: Head, error: ContractError) -> Response:
        """The answer in place of a response that cannot be adapted."""
        headers = without(self.versioned(head).headers, OF_THE_SUCCESS)
        if head.status >= 400:  # Keep the application's error status.
            return self.refusal(head.status, error, headers)
        if self.request.method not in READS:  # A 4xx would imply that the write did not happen.
            error.detail += "; the request was carried out, but its response cannot be given"
            return self.refusal(500, error, headers, carried_out=True)
        is_unfit = isinstance(error, Unrepresentable) and not isinstance(error, MissingParameter)
        return self.refusal(406 if is_unfit else 500, error, headers)


class Reply(ABC):
    """One response of the application, whose body is adapted whole or record by record."""

    def __init__(self, exchange: Adapting, head: Head) -> None:
        self._exchange = exchange
        self._head = head
        self._by_name = dict(head.headers)
        self._content_type = self._by_name.get("content-type", "")

    @abstractmethod
    def adapt_whole(self, body: bytes) -> Response: ...

    @abstractmethod
    def adapt_record(self, text: bytes) -> bytes: ...

    @abstractmethod
    def adapt_event(self, event: bodies.Event) -> bodies.Event: ...

    def unread(self) -> Relay:
        """Return the relay for a body that turns out not to be JSON."""
        return Relay(self._head)

    def stream_head(self) -> Head:
        return self.head_for(self._head, None)

    def relay_as(self, codec: Codec | None) -> Relay:
        if codec is None:
            return bodies.Sniffed(bodies.Whole(self._whole), self.unread)
        if codec is Codec.LINES:
            return bodies.Records(self.stream_head(), self._record, b"\n")
        if codec.is_stream:
            return bodies.Events(self.stream_head(), self._event)
        return bodies.Whole(self._whole)

    def head_for(self, head: Head, length: int | None) -> Head:
        """Return the head for a rewritten body, which is always UTF-8."""
        headers = without(head.headers, OF_THE_BYTES)
        if charset(self._content_type) != "utf-8":
            headers = [(k, in_utf_8(v) if k == "content-type" else v) for k, v in headers]
        if length is not None:
            headers.append(("content-length", str(length)))
        return self._exchange.versioned(Head(head.status, headers))

    def text(self, body: bytes) -> bytes:
        return bodies.as_utf_8(body, self._content_type)

    def _whole(self, body: bytes) -> Response:
        try:
            return self.adapt_whole(body)
        except ContractError as error:
            return self._exchange.failure(self._head, error)

    def _record(self, line: bytes) -> bytes:
        """Adapt one record. The status is already sent, so an error replaces the record."""
        text = line.lstrip(bodies.RECORD_SEPARATOR)
        start = line[: len(line) - len(text)]
        try:
            return start + self.adapt_record(self.text(text))
        except ContractError as error:
            return start + self._exchange.refusal(500, error, []).body

    def _event(self, event: bodies.Event) -> bodies.Event:
        try:
            return self.adapt_event(event)
        except ContractError as error:
            text = self._exchange.refusal(500, error, []).body.decode()
            return event | {"event": "error", "data": text}
