"""Runs a core in front of a WSGI application."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from http.client import responses
from io import BytesIO
from sys import maxsize
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from ..errors import ContractError
from .exchange import (
    CONDITIONS,
    ENCODED_SLASH,
    Core,
    Deferred,
    Exchange,
    Forward,
    Head,
    Pass,
    Relay,
    Rerouted,
    Response,
    as_file,
)
from .headers import OF_THE_BYTES, decoded, encoded, listed
from .readers import BodyReader

_Headers = list[tuple[str, str]]

_CONDITIONS = [f"HTTP_{name.upper().replace('-', '_')}" for name in CONDITIONS]


class WsgiRequest:
    __slots__ = ("method", "path", "query", "root", "state")

    def __init__(self, environ: WSGIEnvironment) -> None:
        self.state = environ
        self.method: str = environ["REQUEST_METHOD"].upper()  # As frameworks do.
        self.query: str = environ.get("QUERY_STRING", "")
        self.path = _text(environ.get("PATH_INFO", ""))
        self.root = _text(environ.get("SCRIPT_NAME", ""))

    @property
    def raw_path(self) -> str:
        """The raw path. WSGI does not define it, but servers add it under these names."""
        url: str = self.state.get("RAW_URI") or self.state.get("REQUEST_URI", "")
        return url.partition("?")[0]

    @property
    def is_conditional(self) -> bool:
        return not self.state.keys().isdisjoint(_CONDITIONS)

    def header(self, name: str) -> str:
        value: str = self.state.get(variable(name), "")
        return value

    def lines(self, name: str) -> list[str]:
        return [self.header(name)] if variable(name) in self.state else []


class WsgiDriver:
    def __init__(self, app: WSGIApplication, core: Core) -> None:
        self._app = app
        self._core = core

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        request = WsgiRequest(environ)
        decision = self._core.decide(request)
        if decision is None:
            return self._app(environ, start_response)
        if isinstance(decision, Pass):
            return self._app(environ, _stamping(decision, request, start_response))
        if isinstance(decision, Rerouted):
            environ = environ | {"PATH_INFO": _native(decision.path)}
            return self._app(environ, _stamping(decision.passing, request, start_response))
        if isinstance(decision, Deferred):
            raise TypeError("under WSGI nothing can be awaited, so give a plain function")
        outcome = (
            decision
            if isinstance(decision, Response)
            else self._run(decision, request, start_response)
        )
        if not isinstance(outcome, Response):
            return outcome
        start_response(_status_line(outcome.status), decoded(outcome.headers))
        return [] if request.method == "HEAD" else [outcome.body]

    def _run(
        self, exchange: Exchange, request: WsgiRequest, start_response: StartResponse
    ) -> Response | _RelayingIterable:
        reader = exchange.reader
        relaying = None
        try:
            try:
                if reader:
                    _read(request, reader)
                forward = exchange.forward()
            except ContractError as error:
                return exchange.refuse(error)
            environ = _rewritten(request, forward, reader)
            relaying = _RelayingIterable(exchange, start_response, self._app, environ)
            return relaying
        finally:
            if reader and not relaying:  # Otherwise the server closes it, through the iterable.
                reader.close()


class _RelayingIterable:
    """Calls the application, and is the iterable that the server gets."""

    def __init__(
        self,
        exchange: Exchange,
        start_response: StartResponse,
        app: WSGIApplication,
        environ: WSGIEnvironment,
    ) -> None:
        self._exchange = exchange
        self._start_response = start_response
        self._status = ""
        self._relay = Relay(None)
        self._write: Callable[[bytes], object] | None = None
        self._chunks = app(environ, self._begin)

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._chunks:
            body = self._feed(chunk, last=False)
            if self._write:
                yield body
        yield self._feed(b"", last=True)

    def close(self) -> None:
        if self._exchange.reader:
            self._exchange.reader.close()
        if hasattr(self._chunks, "close"):
            self._chunks.close()

    def _begin(
        self, status: str, headers: _Headers, exc_info: Any = None
    ) -> Callable[[bytes], object]:
        if self._write:  # The head is already sent, so the server will raise.
            return self._start_response(status, headers, exc_info)
        self._status = status
        self._relay = self._exchange.relay(Head(int(status[:3]), encoded(headers)))
        return self._push

    def _push(self, chunk: bytes) -> None:
        body = self._feed(chunk, last=False)
        if self._write:
            self._write(body)

    def _feed(self, chunk: bytes, *, last: bool) -> bytes:
        body = self._relay.feed(chunk, last=last)
        if not self._write and (head := self._relay.head):
            is_same = self._status.startswith(str(head.status))
            status = self._status if is_same else _status_line(head.status)
            self._write = self._start_response(status, decoded(head.headers))
        return body


def _stamping(passing: Pass, request: WsgiRequest, start_response: StartResponse) -> StartResponse:
    def start(status: str, headers: _Headers, exc_info: Any = None) -> Callable[[bytes], object]:
        stamped = passing.finish(request, int(status[:3]), encoded(headers))
        return start_response(status, decoded(stamped), exc_info)

    return start


def _read(request: WsgiRequest, reader: BodyReader) -> None:
    stated = request.header("content-length")
    reader.announce(stated)
    if stated.isdecimal():
        wanted = int(min(float(stated), maxsize))
    else:  # With no length, read only if the server ends the stream. Otherwise it would block.
        wanted = maxsize if request.state.get("wsgi.input_terminated") else 0
    while wanted > 0 and (chunk := request.state["wsgi.input"].read(min(wanted, 1 << 16))):
        reader.feed(chunk)
        wanted -= len(chunk)


def _rewritten(
    request: WsgiRequest, forward: Forward, reader: BodyReader | None
) -> WSGIEnvironment:
    environ, changes = dict(request.state), forward.headers.changes
    if forward.method is not None:
        environ["REQUEST_METHOD"] = forward.method
    if forward.path is not None and forward.path != request.path:
        environ["PATH_INFO"] = _native(forward.path)
    if forward.query is not None:
        environ["QUERY_STRING"] = forward.query
    if forward.body is not None:
        environ["wsgi.input"], length = as_file(forward.body)
        changes = {**changes, **OF_THE_BYTES, "content-length": str(length)}
    elif reader and not reader.is_empty:
        # Keep the stated length, so that the application can still detect a truncated body.
        environ["wsgi.input"] = BytesIO(reader.body)
    for name, lines in changes.items():
        if lines is None or lines == []:
            environ.pop(variable(name), None)
        else:
            environ[variable(name)] = ",".join(listed(lines))
    return environ


@lru_cache(1024)
def variable(header: str) -> str:
    name = header.upper().replace("-", "_")
    return name if name in ("CONTENT_TYPE", "CONTENT_LENGTH") else f"HTTP_{name}"


def _text(native: str) -> str:
    """WSGI gives the bytes of a path as Latin-1."""
    return native if native.isascii() else native.encode("latin-1").decode(errors="replace")


def _native(path: str) -> str:
    return path.replace(ENCODED_SLASH, "/").encode().decode("latin-1")


def _status_line(status: int) -> str:
    return f"{status} {responses.get(status, 'Unknown')}"
