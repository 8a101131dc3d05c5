"""ASGI middleware that serves each caller the version that it asks for."""

import re
from collections.abc import Awaitable, Callable, Iterable
from datetime import UTC, date, datetime
from email.utils import format_datetime
from functools import cache
from typing import Any, ClassVar, TypeAlias
from urllib.parse import parse_qsl, quote

import jiter

from ..decoding import MAX_PAYLOAD_BYTES
from ..errors import ContractError, Unrepresentable, UnsupportedVersion
from ..serving.producer import Producer
from ..version import Version

Message: TypeAlias = Any
Receive: TypeAlias = Callable[[], Awaitable[Message]]
Send: TypeAlias = Callable[[Message], Awaitable[None]]
App: TypeAlias = Callable[[Message, Receive, Send], Awaitable[None]]
Headers: TypeAlias = list[tuple[bytes, bytes]]

_VERSION, _CONSUMER, _QUERY = b"schema-version", b"schema-consumer", "schema_version"
_VARY = "Schema-Version, Schema-Consumer"
_JSON = re.compile(r"application/([\w.-]+\+)?json\s*(;.*)?", re.IGNORECASE)
# With these the application would answer for its own bytes, which the caller never gets.
_HIDDEN_FROM_APP = {
    b"if-none-match",
    b"if-modified-since",
    b"if-range",
    b"range",
    b"accept-encoding",
}
_ABOUT_THE_OLD_BODY = {
    b"content-length", b"transfer-encoding", b"etag", b"last-modified", b"accept-ranges",
    b"content-md5", b"digest", b"content-digest", b"repr-digest", _VERSION,
}  # fmt: skip


class Middleware:
    """Adapts the successful JSON responses at `paths`, which the app gives in version `source`.

    In a path, `{name}` or `*` stands for one segment, and `{name:path}` for any number.
    """

    producer: ClassVar[Producer]

    def __init__(
        self,
        app: App,
        /,
        *,
        paths: Iterable[str],
        source: str,
        methods: Iterable[str] = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"),
        tool_version: str | None = None,
        **params: Any,
    ) -> None:
        self._app = app
        self._paths = re.compile(
            "|".join(map(_pattern, [paths] if isinstance(paths, str) else paths))
        )
        self._source = self.producer.contract.version(source).name
        self._methods = {method.upper() for method in methods}
        self._tool_version = tool_version
        self._params = params

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not self._is_ours(scope):
            await self._app(scope, receive, send)
            return
        consumer = next(iter(_values(scope["headers"], _CONSUMER)), "")[:100] or None
        try:
            version = self.producer.negotiate(self._requested(scope), consumer, self._source)
        except ContractError as error:
            await self._fail(send, 400 if isinstance(error, UnsupportedVersion) else 500, error)
            return
        start: Message | None = None
        body = bytearray()

        async def intercept(message: Message) -> None:
            nonlocal start
            if message["type"] == "http.response.start" and _is_json_success(message):
                start = message
            elif start is None:
                await send(message)
            elif message["type"] == "http.response.body":
                if (
                    len(body) <= MAX_PAYLOAD_BYTES
                ):  # Past the limit it is rejected, however it ends.
                    body.extend(message.get("body", b""))
                if not message.get("more_body"):
                    is_bodiless = scope["method"] == "HEAD" and not body
                    await self._answer(
                        send, start, None if is_bodiless else body, version, consumer
                    )

        headers = [
            header for header in scope["headers"] if header[0].lower() not in _HIDDEN_FROM_APP
        ]
        # Without the extensions that send a file by its name, every body passes through here.
        extensions = {
            k: v for k, v in (scope.get("extensions") or {}).items() if not k.endswith("send")
        }
        await self._app({**scope, "headers": headers, "extensions": extensions}, receive, intercept)

    def _is_ours(self, scope: Message) -> bool:
        paths = scope["path"], scope["path"].removeprefix(scope.get("root_path", ""))
        return scope["method"] in self._methods and any(map(self._paths.fullmatch, paths))

    def _requested(self, scope: Message) -> str | None:
        asked = set(filter(None, _values(scope["headers"], _VERSION)))
        if query := scope.get("query_string"):
            asked.update(
                value for key, value in parse_qsl(query.decode("latin-1")) if key == _QUERY
            )
        if len(asked) > 1:
            raise self.producer.contract.unsupported("the request asks for several versions")
        return next(iter(asked), None)

    async def _answer(
        self,
        send: Send,
        start: Message,
        body: bytearray | None,
        version: Version[Any],
        consumer: str | None,
    ) -> None:
        own = _version_headers(version)
        replaced = _ABOUT_THE_OLD_BODY | {name for name, _ in own}
        headers = [header for header in start["headers"] if header[0].lower() not in replaced]
        content = b""
        if body is not None:
            try:
                response = self.producer.serve(
                    body, self._source, version, self._tool_version, consumer, self._params
                )
            except ContractError as error:
                await self._fail(send, 406 if isinstance(error, Unrepresentable) else 500, error)
                return
            content = jiter.to_json(response)
            headers.append((b"content-length", b"%d" % len(content)))
        await _respond(send, start["status"], [*headers, *own], content)

    async def _fail(self, send: Send, status: int, error: ContractError) -> None:
        content = jiter.to_json(self.producer.failure(error))
        headers = [
            (b"content-type", b"application/json"),
            (b"content-length", b"%d" % len(content)),
        ]
        await _respond(send, status, headers, content)


async def _respond(send: Send, status: int, headers: Headers, content: bytes) -> None:
    varying = ", ".join([*_values(headers, b"vary"), _VARY]).encode("latin-1")
    headers = [*(header for header in headers if header[0].lower() != b"vary"), (b"vary", varying)]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": content})


def _pattern(path: str) -> str:
    parts = re.split(r"(\{[^{}]*\}|\*)", path)
    return "".join(
        re.escape(part) if index % 2 == 0 else ".*" if part.endswith(":path}") else "[^/]+"
        for index, part in enumerate(parts)
    )


def _values(headers: Headers, name: bytes) -> list[str]:
    return [value.decode("latin-1").strip() for key, value in headers if key.lower() == name]


def _is_json_success(start: Message) -> bool:
    types = _values(start.get("headers", []), b"content-type")
    has_content = 200 <= start["status"] < 300 and start["status"] not in (204, 205)
    return has_content and any(_JSON.fullmatch(media_type) for media_type in types)


@cache
def _version_headers(version: Version[Any]) -> Headers:
    headers = [(_VERSION, quote(version.name, safe="+").encode())]
    if version.deprecated:  # RFC 9745 has only dates, and one in the past means "already".
        since = (
            _midnight(version.deprecated).timestamp() if isinstance(version.deprecated, date) else 0
        )
        headers.append((b"deprecation", b"@%d" % since))
    if version.sunset:  # RFC 8594.
        headers.append(
            (b"sunset", format_datetime(_midnight(version.sunset), usegmt=True).encode())
        )
    return headers


def _midnight(day: date) -> datetime:
    return datetime(day.year, day.month, day.day, tzinfo=UTC)
