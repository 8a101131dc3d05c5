"""One call of a changed operation. Its request goes up here, and `ApiReply` takes the response."""

from typing import IO, Any

from ...decoding import decode_lenient
from ...errors import ContractError, Unrepresentable
from ...media_types import Codec, codec_of
from ...paths import join
from ...values import copied
from ..exchange import Forward, Head, Relay, Request, Response
from ..headers import OF_THE_BYTES
from ..patches import patched_parts
from ..readers import BodyReader, NoBody, UnsupportedMediaType
from .call import Call
from .callers import Callers
from .header_parts import HeaderParts
from .links import rewrite_urls
from .plans import Plan, documented_type, is_opaque
from .problems import UnknownOperation
from .replies import ApiReply
from .request_body import RequestBody, read_body
from .routing import Match
from .urls import Url

_Changes = dict[str, Any]


class AdaptedCall(Call):
    def __init__(
        self, callers: Callers, request: Request, path: str, plan: Plan, match: Match, base: str
    ) -> None:
        """`base` is the base path in the application's version."""
        super().__init__(callers, request, path)
        self._plan = plan
        self._match = match
        self._base = base
        self._route = plan.request
        self._kind = ""
        """The media type under which the caller's document describes the body, if it does."""
        self._is_opaque = False
        if plan.changes_successes:
            self._tag_suffix = callers.tag_suffix
        if plan.operation.request.bodies:
            self._choose_body(request.header("content-type"))

    def _choose_body(self, content_type: str) -> None:
        plan, service = self._plan, self.callers.service
        message = plan.operation.request
        kind = documented_type(message, content_type)
        if kind is None:
            self._is_opaque = is_opaque(message, content_type)
            if plan.reads_body and not self._is_opaque:
                listed = ", ".join([*message.bodies, *message.opaque])
                self.reader = NoBody(UnsupportedMediaType(f"expected a body of the type {listed}"))
            return
        self._kind, self._route = kind, plan.requests[kind]
        body = message.bodies[kind]
        has_links = body.urls and self.callers.has_other_urls
        if not ("request" in self._route.parts or has_links or body.codec is Codec.JSON_PATCH):
            return
        if codec_of(content_type) is not Codec.MULTIPART:
            self.reader = BodyReader(service.max_request_bytes)
        elif service.multipart:
            self.reader = service.multipart(service.max_request_bytes, content_type)
        elif "request" in self._route.parts:
            self.reader = NoBody(UnsupportedMediaType(f"expected a body of the type {kind}"))

    def forward(self) -> Forward:
        plan, request = self._plan, self.request
        headers: _Changes = {**plan.asks_for, **self._conditions()}
        for kind, own in plan.media_types.items():
            if kind in (accept := request.header("accept")).lower():
                headers["accept"] = f"{accept}, {own}"
        if self._kind in plan.request_types:
            headers["content-type"] = plan.request_types[self._kind]
        query, body = None, None
        if plan.changes_requests or plan.is_moved or self.reader:
            query, body = self._adapt_request(headers)
        else:
            self._move(None)
        self._method = plan.target.method if plan.changes_method else request.method
        return Forward(self._method, self._other_path, query, headers, body)

    def _adapt_request(self, headers: _Changes) -> tuple[str, bytes | IO[bytes] | None]:
        """Gives the query and the body, and adds to the changes of the headers."""
        route, request = self._route, self.request
        url, header_parts = (
            Url(route, self._match, request.query),
            HeaderParts(route, request.lines),
        )
        parameters, body = url.message | header_parts.message, self._body()
        values = body.values if body else []
        has_new_links = self._links_for_application(values)
        messages = [copied(parameters) | {"request": value} for value in values] or [parameters]
        params = self.params
        adapted = [route.convert(message, params) for message in messages]
        try:
            self._move(url.path(adapted[0], self._plan.target))
            headers |= header_parts.changes(adapted[0])
            query, values = url.query(adapted[0]), [m["request"] for m in adapted if "request" in m]
            if values and body is None:
                raise UnsupportedMediaType("a value must move into this body, which cannot be read")
            if body is None or not (has_new_links or self._must_write_body):
                return query, None
            headers |= dict.fromkeys(OF_THE_BYTES)
            if body.content_type or not values:
                headers["content-type"] = body.content_type if values else None
            return query, body.written(values) if values else b""
        except Unrepresentable as error:
            route.tell_caller(error)
            raise

    @property
    def _must_write_body(self) -> bool:
        is_kept_in_memory = self.reader is None or self.reader.body or self.reader.is_empty
        return "request" in self._route.parts or self._plan.drops_body or not is_kept_in_memory

    def _body(self) -> RequestBody | None:
        """None where it goes on as it came."""
        route, reader = self._route, self.reader
        if reader and self._kind and route.source.bodies[self._kind].codec is Codec.JSON_PATCH:
            self._require_unchanged_patch(reader.body)
            return None
        is_made = self._plan.drops_body or ("request" in route.parts and not self._is_opaque)
        return read_body(route, self._kind, self.request, reader) if reader or is_made else None

    def _require_unchanged_patch(self, body: bytes) -> None:
        """A JSON Patch names fields in its strings, where no adapter looks."""
        resources = self.callers.service.resources(self.callers.version, self._plan.operation.name)
        for part in patched_parts(decode_lenient(body) if body else []):
            for route, key in resources:
                for place in route.changed({key: part}):
                    detail = "this differs between the versions, and a JSON Patch is not adapted"
                    raise Unrepresentable(detail, join(["request", *place[1:]]))

    def _links_for_application(self, values: list[Any]) -> bool:
        urls = values and self.callers.has_other_urls and self._route.source.bodies[self._kind].urls
        if not urls:
            return False
        types = self.callers.service.table(self.callers.version).urls
        rewrite = self.links.for_application
        changed = [rewrite_urls(value, urls, types, rewrite) for value in values]
        return any(changed)

    def _move(self, own_path: str | None) -> None:
        """`own_path` is the operation's in the application, if it is not the one that was sent."""
        match, plan = self._match, self._plan
        if own_path is not None or self._base != match.base:
            self._path = match.moved(self._path, self._base, own_path)
        if plan.may_be_hidden:
            service = self.callers.service
            reached = service.router(service.source).find(
                plan.target.method, match.root + self._path
            )
            if reached and reached.operation.name != plan.target.name:
                raise UnknownOperation(f"version {self.callers.version} has no such operation")

    def refuse(self, error: ContractError) -> Response:
        is_unknown = isinstance(error, UnknownOperation)
        return self.refusal(404, error, []) if is_unknown else super().refuse(error)

    def relay(self, head: Head) -> Relay:
        return ApiReply(self, head, self._plan, self._route).relay()
