"""Each version's OpenAPI document, and the application's own pages that show it."""

import re
from urllib.parse import quote

from ...decoding import encode
from ...media_types import essence
from ...values import Object
from .. import bodies
from ..exchange import Forward, Head, Relay, Request, Response
from ..headers import OF_THE_SUCCESS, WHOLE_AND_PLAIN, HeaderEdit, body_format
from .call import PlainCall
from .callers import Callers

VERSION_PARAMETER = "schema_version"

_UNCONDITIONAL = HeaderEdit(WHOLE_AND_PLAIN) | dict.fromkeys(["if-none-match", "if-modified-since"])


class _Documentation(PlainCall):
    """The application is asked first, so that whatever guards its documentation still does."""

    def forward(self) -> Forward:
        return Forward(path=self._path, headers=_UNCONDITIONAL)

    def _response(self, head: Head, kind: str, body: bytes) -> Response:
        edit = self.callers.stamp | OF_THE_SUCCESS | {"content-type": kind}
        return Response(200, edit.applied(head.headers, len(body)), body)


class Document(_Documentation):
    def __init__(self, callers: Callers, request: Request, path: str, *, is_wanted: bool) -> None:
        """With `is_wanted` it is served even if the application has no document there."""
        super().__init__(callers, request, path)
        self._replaced = (200, 404) if is_wanted else (200,)

    def relay(self, head: Head) -> Relay:
        if head.status not in self._replaced:
            return Relay(head)
        return bodies.Whole(lambda _: self._response(head, "application/json", self._text()))

    def _text(self) -> bytes:
        api, version = self.callers.service.api, self.callers.version
        document, root = api.openapi(version), self.request.root.rstrip("/")
        servers = document.get("servers") or []
        if root and "openapi" in document and all(one["url"] != root for one in servers):
            document = document | {"servers": [{"url": root}, *servers]}
        if self.callers.prefix[1] or VERSION_PARAMETER in self.request.query:
            document = _with_header(document, api.header, version)
        return encode(document)


class Page(_Documentation):
    """Such as Swagger UI, which is made to load the document of the caller's version."""

    def __init__(self, callers: Callers, request: Request, path: str, openapi_url: str) -> None:
        super().__init__(callers, request, path)
        self._link = re.compile(re.escape(openapi_url.encode()) + rb"(?=['\"])")

    def relay(self, head: Head) -> Relay:
        kind, _ = body_format(head.headers)
        if head.status != 200 or essence(kind) != "text/html":
            return Relay(head)
        query = f"?{VERSION_PARAMETER}={quote(self.callers.version, safe='')}".encode()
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
