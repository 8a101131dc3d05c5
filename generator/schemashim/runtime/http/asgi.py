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
from .headers import DIGESTS, decoded, encoded, without
from .readers import BodyReader

Scope: TypeAlias = Any
Message: TypeAlias = Any
Receive: TypeAlias = Callable[[], Awaitable[Message]]
Send: TypeAlias = Callable[[Message], Awaitable[None]]
App: TypeAlias = Callable[[Scope, Receive, Send], Awaitable[None]]

_START, _BODY, _TRAILERS = "http.response.start", "http.response.body", "http.response.trailers"
_CONDITIONS = frozenset(name.encode() for name in CONDITIONS)
_CHUNK = 64 * 1024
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
        key = name.lower().encode()
        return [line.decode("latin-1") for own, line in self.state["headers"] if own.lower() == key]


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
        while type(decision) is Deferred:
            decision = decision.resume(await decision.value)
        if isinstance(decision, Pass):
            await self._app(scope, receive, _adding(decision, request, send))
        elif isinstance(decision, Rerouted):
            scope = _at(request, decision.path)
            await self._app(scope, receive, _adding(decision.added, request, send))
        elif decision is None:
            await self._app(scope, receive, send)
        elif isinstance(decision, Response):
            await _respond(decision, send)
        elif isinstance(decision, Exchange):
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
            if forward.body is not None:
                file, length = as_file(forward.body)
                stated = {"content-length": str(length), "transfer-encoding": None}
                forward = forward._replace(headers={**forward.headers, **stated})
                receive = _replaying(file, length, receive)
            elif reader:
                receive = _replaying(*as_file(reader.body), receive)
            await self._app(_rewritten(request, forward), receive, _RelayingSend(exchange, send))
        finally:
            if reader:
                reader.close()


class _RelayingSend:
    """The `send` that the application gets."""

    def __init__(self, exchange: Exchange, send: Send) -> None:
        self._exchange = exchange
        self._send = send
        self._relay: Relay | None = None
        self._held: Message | None = None

    async def __call__(self, message: Message) -> None:
        kind = message["type"]
        if kind == _START:
            head = Head(message["status"], decoded(message.get("headers", ())))
            self._relay, self._held = self._exchange.relay(head), message
        elif kind == _BODY and self._relay:
            last = not message.get("more_body")
            body = self._relay.feed(bytes(message.get("body", b"")), last=last)
            message = {**message, "body": body}
        elif kind == _TRAILERS and type(self._relay) is not Relay:
            trailers = without(decoded(message.get("headers", ())), DIGESTS)
            message = {**message, "headers": encoded(trailers)}
        if self._held and self._relay and (ready := self._relay.head):
            start, self._held = self._held, None
            await self._send({**start, "status": ready.status, "headers": encoded(ready.headers)})
        is_nothing_yet = kind == _BODY and not message.get("body") and message.get("more_body")
        if kind != _START and not is_nothing_yet:
            await self._send(message)


def _adding(added: Pass, request: AsgiRequest, send: Send) -> Send:
    def send_with_headers(message: Message) -> Awaitable[None]:
        if message["type"] != _START:
            return send(message)
        start, own = message.copy(), [*message.get("headers", ())]
        start["headers"] = own + added.encoded
        for name, _ in own:
            if name.lower() in added.names:
                start["headers"] = encoded(
                    added.finish(request, Head(start["status"], decoded(own)))
                )
                break
        return send(start)

    return send_with_headers


async def _respond(response: Response, send: Send) -> None:
    status, headers = response.head
    await send({"type": _START, "status": status, "headers": encoded(headers)})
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


def _at(request: AsgiRequest, path: str | None) -> Scope:
    """A copy of the scope, at this path if there is one."""
    scope = dict(request.state)
    if path is not None:
        path = scope["path"].removesuffix(request.path) + path
        scope["path"] = path.replace(ENCODED_SLASH, "/")
        scope["raw_path"] = quoted_path(path).encode()
    return scope


def _rewritten(request: AsgiRequest, forward: Forward) -> Scope:
    scope, changes = _at(request, forward.path), forward.headers
    if forward.method is not None:
        scope["method"] = forward.method
    if forward.query is not None:
        scope["query_string"] = forward.query.encode("latin-1")
    lines = [line for line in scope["headers"] if line[0].lower().decode("latin-1") not in changes]
    for name, value in changes.items():
        for line in [value] if isinstance(value, str) else value or ():
            lines.append((name.encode("latin-1"), line.encode("latin-1")))
    scope["headers"] = lines
    # Hide the extensions that send a file by name, since that body would bypass the relay.
    if extensions := scope.get("extensions"):
        scope["extensions"] = {k: v for k, v in extensions.items() if k not in _SENDING_FILES}
    return scope
