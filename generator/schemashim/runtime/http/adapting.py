"""What the payload and API middlewares share: error statuses, and relaying a response body."""

from abc import ABC, abstractmethod
from typing import Any, Literal, TypeAlias

from ..errors import ContractError, ContractMismatch, InvalidJson, MissingParameter, Unrepresentable
from ..media_types import Codec, charset
from . import bodies
from .conditions import READS
from .exchange import Exchange, Head, Relay, Request, Response
from .headers import OF_THE_BYTES, OF_THE_SUCCESS, HeaderEdit, Headers, in_utf_8
from .readers import MalformedBody, RequestTooLarge, UnsupportedMediaType

Handling: TypeAlias = Literal["whole", "lines", "events", "sniffed", "unread", "refused"]
"""What is done with a response's body. A sniffed one is read whole if it starts as JSON does."""

_STATUSES: dict[type[ContractError], int] = {
    InvalidJson: 400,
    MalformedBody: 400,
    RequestTooLarge: 413,
    UnsupportedMediaType: 415,
    MissingParameter: 500,
}
_FOR_AN_ERROR = HeaderEdit(OF_THE_SUCCESS)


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
        headers = _FOR_AN_ERROR.applied(self.versioned(head).headers)
        if head.status >= 400:  # Keep the application's error status.
            return self.refusal(head.status, error, headers)
        if self.request.method not in READS:  # A 4xx would imply that the write did not happen.
            error.detail += "; the request was carried out, but its response cannot be given"
            return self.refusal(500, error, headers, carried_out=True)
        is_unfit = isinstance(error, Unrepresentable) and not isinstance(error, MissingParameter)
        return self.refusal(406 if is_unfit else 500, error, headers)


class ReplyPlan:
    """What is decided once for all the responses of one kind."""

    def __init__(
        self,
        status: int,
        handling: Handling,
        content_type: str,
        stamp: HeaderEdit,
        relabel: str | None = None,
    ) -> None:
        """`status` is the caller's, as is `relabel`, which replaces the content type."""
        self.status = status
        self.handling = handling
        self.content_type = content_type
        self.charset = charset(content_type)
        self.is_labelled = bool(content_type or relabel)
        self.for_same_body = stamp | {"content-type": relabel} if relabel else stamp
        self.for_new_body = self.for_same_body | OF_THE_BYTES
        if self.charset != "utf-8":  # A new body is always UTF-8.
            self.for_new_body |= {"content-type": in_utf_8(relabel or content_type)}


def handling_of(codec: Codec | None) -> Handling:
    if codec is None:
        return "sniffed"
    if codec is Codec.LINES:
        return "lines"
    return "events" if codec.is_stream else "whole"


class Reply(ABC):
    """One response of the application, whose body is read as its plan says."""

    def __init__(self, exchange: Adapting, head: Head, plan: ReplyPlan) -> None:
        self._exchange = exchange
        self._head = head
        self._plan = plan

    @abstractmethod
    def adapt_whole(self, body: bytes) -> Response: ...

    @abstractmethod
    def adapt_record(self, text: bytes) -> bytes: ...

    @abstractmethod
    def adapt_event(self, event: bodies.Event) -> bodies.Event: ...

    @abstractmethod
    def unread_headers(self) -> Headers:
        """Return the headers for a body that passes as it is."""

    @abstractmethod
    def stream_headers(self) -> Headers:
        """Return the headers for a body that is adapted record by record."""

    def relay(self) -> Relay:
        try:
            match self._plan.handling:
                case "whole":
                    return bodies.Whole(self._whole)
                case "lines":
                    return bodies.Records(self._stream_head(), self._record, b"\n")
                case "events":
                    return bodies.Events(self._stream_head(), self._event)
                case "sniffed":
                    return bodies.Sniffed(bodies.Whole(self._whole), self._unread)
                case "unread":
                    return self._unread()
                case "refused":
                    kind = self._plan.content_type
                    raise ContractMismatch(f"a response of the type {kind:.80} is not adapted")
        except ContractError as error:
            return self._failed(error)

    def _stream_head(self) -> Head:
        return Head(self._plan.status, self.stream_headers())

    def _unread(self) -> Relay:
        try:
            return Relay(Head(self._plan.status, self.unread_headers()))
        except ContractError as error:
            return self._failed(error)

    def _failed(self, error: ContractError) -> Relay:
        return bodies.Replaced(lambda: self._exchange.failure(self._head, error))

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
            return start + self.adapt_record(bodies.as_utf_8(text, self._plan.charset))
        except ContractError as error:
            return start + self._exchange.refusal(500, error, []).body

    def _event(self, event: bodies.Event) -> bodies.Event:
        try:
            return self.adapt_event(event)
        except ContractError as error:
            text = self._exchange.refusal(500, error, []).body.decode()
            return event | {"event": "error", "data": text}
