"""Runs a core in front of an ASGI application."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import IO, Any, TypeAlias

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
    quoted_path,
)
from .headers import DIGESTS, OF_THE_BYTES, HeaderEdit, lines_of
from .readers import BodyReader

Scope: TypeAlias = Any
Message: TypeAlias = Any
Receive: TypeAlias = Callable[[], Awaitable[Message]]
Send: TypeAlias = Callable[[Message], Awaitable[None]]
App: TypeAlias = Callable[[Scope, Receive, Send], Awaitable[None]]

_START, _BODY, _TRAILERS = "http.response.start", "http.response.body", "http.response.trailers"
_CONDITIONS = frozenset(name.encode() for name in CONDITIONS)
_CHUNK = 64 * 1024
_FOR_A_NEW_BODY = HeaderEdit(OF_THE_BYTES)
_WITHOUT_DIGESTS = HeaderEdit(DIGESTS)
_SENDING_FILES = ("http.response.pathsend", "http.response.zerocopysend")


class AsgiRequest:
    """An ASGI scope as a `Request`. It reads lazily, since most requests only pass through."""

    __slots__ = ("_headers", "is_conditional", "method", "path", "root", "state")

    def __init__(self, scope: Scope) -> None:
        lines = scope["headers"]
        if type(lines) is not list:  # ASGI allows an iterator, which can be read only once.
            lines = scope["headers"] = list(lines)
        headers: dict[bytes, bytes] = dict(lines)
        if len(headers) != len(lines) or not b"".join(headers).islower():
            headers = _joined(lines)
        self._headers = headers
        self.is_conditional = not _CONDITIONS.isdisjoint(headers)
        self.state = scope
        self.method: str = scope["method"]
        self.path: str = scope["path"]
        self.root: str = scope.get("root_path", "")
        if self.root and f"{self.path}/".startswith(f"{self.root}/"):
            self.path = self.path.removeprefix(self.root)

    @property
    def raw_path(self) -> str:
        return str(self.state.get("raw_path") or b"", "latin-1")

    @property
    def query(self) -> str:
        return str(self.state.get("query_string", b""), "latin-1")

    def header(self, name: str) -> str:
        return self._headers.get(name.lower().encode(), b"").decode("latin-1")

    def lines(self, name: str) -> list[str]:
        return lines_of(self.state["headers"], name.lower().encode())


def _joined(lines: list[tuple[bytes, bytes]]) -> dict[bytes, bytes]:
    values: dict[bytes, list[bytes]] = {}
    for name, value in lines:
        values.setdefault(name.lower(), []).append(value)
    return {name: b", ".join(own) for name, own in values.items()}


class AsgiDriver:
    def __init__(self, app: App, core: Core) -> None:
        self._app = app
        self._core = core

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = AsgiRequest(scope)
        decision = self._core.decide(request)
        while isinstance(decision, Deferred):
            decision = decision.resume(await decision.value)
        if isinstance(decision, Pass):
            await self._app(scope, receive, _stamping(decision, request, send))
        elif decision is None:
            await self._app(scope, receive, send)
        elif isinstance(decision, Rerouted):
            scope = {**scope, **_moved(request, decision.path)}
            await self._app(scope, receive, _stamping(decision.passing, request, send))
        elif isinstance(decision, Response):
            await _respond(decision, send)
        else:
            await self._run(decision, request, receive, send)

    async def _run(
        self, exchange: Exchange, request: AsgiRequest, receive: Receive, send: Send
    ) -> None:
        reader = exchange.reader
        try:
            try:
                if reader and not await _read(request, receive, reader):
                    return None
                forward = exchange.forward()
            except ContractError as error:
                return await _respond(exchange.refuse(error), send)
            scope = _rewritten(request, forward)
            if forward.body is not None:
                file, length = as_file(forward.body)
                scope["headers"] = _FOR_A_NEW_BODY.applied(scope["headers"], length)
                receive = _replaying(file, length, receive)
            elif reader:
                receive = _replaying(*as_file(reader.body), receive)
            await self._app(scope, receive, _relaying(exchange, send))
        finally:
            if reader:
                reader.close()


def _relaying(exchange: Exchange, send: Send) -> Send:
    relay: Relay | None = None
    start: Message | None = None  # It is held until the relay has a head to send.

    async def send_relayed(message: Message) -> None:
        nonlocal relay, start
        kind = message["type"]
        if kind == _START:
            relay = exchange.relay(Head(message["status"], [*message.get("headers", ())]))
            start, message = message, None
        elif kind == _BODY and relay:
            last = not message.get("more_body")
            body = relay.feed(bytes(message.get("body", b"")), last=last)
            message = {**message, "body": body} if body or last else None
        elif kind == _TRAILERS and type(relay) is not Relay:
            trailers = _WITHOUT_DIGESTS.applied([*message.get("headers", ())])
            message = {**message, "headers": trailers}
        if start and relay and (head := relay.head):
            ready, start = {**start, "status": head.status, "headers": head.headers}, None
            await send(ready)
        if message:
            await send(message)

    return send_relayed


def _stamping(passing: Pass, request: AsgiRequest, send: Send) -> Send:
    def send_stamped(message: Message) -> Awaitable[None]:
        if message["type"] == _START:
            headers = passing.finish(request, message["status"], [*message.get("headers", ())])
            message = {**message, "headers": headers}
        return send(message)

    return send_stamped


async def _respond(response: Response, send: Send) -> None:
    await send({"type": _START, "status": response.status, "headers": response.headers})
    await send({"type": _BODY, "body": response.body})


async def _read(request: AsgiRequest, receive: Receive, reader: BodyReader) -> bool:
    """Feed the request body to the reader. Return False if the client disconnects."""
    reader.announce(request.header("content-length"))
    while (message := await receive())["type"] == "http.request":
        reader.feed(message.get("body", b""))
        if not message.get("more_body"):
            return True
    return False


def _replaying(file: IO[bytes], length: int, receive: Receive) -> Receive:
    has_more = True

    async def replay() -> Message:
        nonlocal has_more
        if not has_more:
            return await receive()
        body = file.read(_CHUNK)
        has_more = file.tell() < length
        return {"type": "http.request", "body": body, "more_body": has_more}

    return replay


def _moved(request: AsgiRequest, path: str) -> dict[str, Any]:
    """The scope's entries for another path."""
    path = request.state["path"].removesuffix(request.path) + path
    return {"path": path.replace(ENCODED_SLASH, "/"), "raw_path": quoted_path(path).encode()}


def _rewritten(request: AsgiRequest, forward: Forward) -> Scope:
    scope = dict(request.state)
    if forward.path is not None and forward.path != request.path:
        scope |= _moved(request, forward.path)
    if forward.method is not None:
        scope["method"] = forward.method
    if forward.query is not None:
        scope["query_string"] = forward.query.encode("latin-1")
    scope["headers"] = forward.headers.applied(scope["headers"])
    # Hide the extensions that send a file by name, since that body would bypass the relay.
    if extensions := scope.get("extensions"):
        scope["extensions"] = {k: v for k, v in extensions.items() if k not in _SENDING_FILES}
    return scope
