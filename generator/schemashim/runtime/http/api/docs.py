"""Each version's OpenAPI document, and the application's own pages that show it."""

import re
from urllib.parse import quote

from ...decoding import encode
from ...values import Object
from .. import bodies
from ..exchange import Exchange, Forward, Head, Relay, Response
from ..headers import OF_THE_SUCCESS, WHOLE_AND_PLAIN, media_type, merged, value_of, without
from .callers import Call

VERSION_PARAMETER = "schema_version"

_UNCONDITIONAL = dict.fromkeys(["if-none-match", "if-modified-since"]) | WHOLE_AND_PLAIN


class _Documentation(Exchange):
    """The application is asked first, so that whatever guards its documentation still does."""

    def __init__(self, call: Call) -> None:
        self._call = call

    def forward(self, body: bytes | None) -> Forward:
        return Forward(path=self._call.path, headers=_UNCONDITIONAL)

    def _response(self, head: Head, kind: str, body: bytes) -> Response:
        own = [("content-type", kind), ("content-length", str(len(body))), *self._call.headers]
        return Response(Head(200, merged(without(head.headers, OF_THE_SUCCESS), own)), body)


class Document(_Documentation):
    def __init__(self, call: Call, *, is_named_by_url: bool) -> None:
        super().__init__(call)
        self._is_named_by_url = is_named_by_url

    def relay(self, head: Head) -> Relay:
        if head.status not in (200, 404):
            return Relay(head)
        return bodies.Whole(lambda _: self._response(head, "application/json", self._text()))

    def _text(self) -> bytes:
        api, version = self._call.audience.service.api, self._call.audience.version
        document, root = api.openapi(version), self._call.request.root.rstrip("/")
        servers = document.get("servers") or []
        if root and "openapi" in document and all(one["url"] != root for one in servers):
            document = document | {"servers": [{"url": root}, *servers]}
        if self._is_named_by_url:
            document = _with_header(document, api.header, version)
        return encode(document)


class Page(_Documentation):
    """Such as Swagger UI, which is made to load the document of the caller's version."""

    def __init__(self, call: Call, openapi_url: str) -> None:
        super().__init__(call)
        self._link = re.compile(re.escape(openapi_url.encode()) + rb"(?=['\"])")

    def relay(self, head: Head) -> Relay:
        kind = value_of(head.headers, "content-type")
        if head.status != 200 or media_type(kind) != "text/html":
            return Relay(head)
        query = f"?{VERSION_PARAMETER}={quote(self._call.audience.version, safe='')}".encode()
        return bodies.Whole(
            lambda page: self._response(head, kind, self._link.sub(lambda at: at[0] + query, page))
        )


def _with_header(document: Object, header: str, version: str) -> Object:
    """So that "try it", or a client that is made from the document, speaks this version."""
    schema = {"type": "string", "enum": [version], "default": version}
    parameter = {"name": header, "in": "header", "required": True}
    parameter |= {"schema": schema} if "openapi" in document else schema

    def with_parameter(item: Object) -> Object:
        shared = item.get("parameters") or []
        others = [one for one in shared if str(one.get("name")).lower() != header.lower()]
        return item | {"parameters": [*others, parameter]}

    paths = document.get("paths") or {}
    return document | {
        "paths": {
            path: with_parameter(item) if path[0] == "/" else item for path, item in paths.items()
        }
    }
