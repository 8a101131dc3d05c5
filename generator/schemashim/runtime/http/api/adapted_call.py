"""One call of a changed operation. Its request goes up here, and `ApiReply` takes the response."""

from typing import IO, Any

from ...coercion import HAS_JSON
from ...decoding import decode_lenient
from ...errors import ContractError, Unrepresentable
from ...media_types import Codec, codec_of
from ...paths import join
from ...values import Object, copied
from ..exchange import Forward, Head, Relay, Request, Response
from ..headers import DIGESTS
from ..patches import patched_parts
from ..readers import BodyReader, NoBody, UnsupportedMediaType
from .call import PlainCall
from .callers import Callers
from .header_parts import HeaderParts
from .links import rewrite_urls
from .plans import OperationPlan, is_opaque
from .problems import UnknownOperation
from .replies import ApiReply
from .request_body import FormReader, RequestBody, read_body
from .routing import PathMatch
from .urls import Url

_Changes = dict[str, Any]
_Body = bytes | IO[bytes] | None
_WITHOUT_DIGESTS = dict.fromkeys(DIGESTS)


class AdaptedCall(PlainCall):
    def __init__(
        self,
        callers: Callers,
        request: Request,
        path: str,
        plan: OperationPlan,
        match: PathMatch,
        base: str,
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
        kind = plan.documented_type(content_type)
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
        headers: _Changes = {**plan.asks_for}
        if request.is_conditional:
            headers |= self._conditions()
        for kind, own in plan.media_types.items():
            if kind in (accept := request.header("accept")).lower():
                headers["accept"] = f"{accept}, {own}"
        if self._kind in plan.request_types:
            headers["content-type"] = plan.request_types[self._kind]
        url: tuple[str | None, str | None] = None, None
        body = None
        if plan.changes_parameters:
            url, body = self._adapt_message(headers)
        elif plan.changes_requests or self.reader:
            _, body = self._adapt_body({}, headers)
        own_path, query = url
        if own_path is not None or self._base != self._match.base:
            self._path = self._match.moved(self._path, self._base, own_path)
        if plan.may_be_hidden:
            self._require_reached()
        if plan.changes_method:
            self._method = plan.target.method
        return Forward(self._method, self._other_path, query, headers, body)

    def _adapt_message(self, headers: _Changes) -> tuple[tuple[str | None, str], _Body]:
        """Gives the operation's own path, the query and the body, and adds to `headers`."""
        route, request = self._route, self.request
        url = Url(route, self._match, request.query)
        header_parts = HeaderParts(route, request.lines)
        adapted, body = self._adapt_body(url.message | header_parts.message, headers)
        try:
            headers |= header_parts.changes(adapted)
            return (url.path(adapted, self._plan.target), url.query(adapted)), body
        except ContractError as error:
            route.tell_caller(error)
            raise

    def _adapt_body(self, parameters: Object, headers: _Changes) -> tuple[Object, _Body]:
        """Gives the adapted message and the body to send, and adds to `headers`."""
        route, params, body = self._route, self.params, self._body()
        values = body.values if body else []
        has_new_links = self.callers.has_other_urls and self._links_for_application(values)
        if len(values) > 1:  # Each record is adapted with the parameters as they were sent.
            messages = [copied(parameters) | {"request": value} for value in values]
        else:
            messages = [parameters | {"request": values[0]} if values else parameters]
        before = HAS_JSON.set(bool(body and values and body.is_json))
        try:
            adapted = [route.convert(message, params) for message in messages]
        finally:
            HAS_JSON.reset(before)
        values = [message["request"] for message in adapted if "request" in message]
        if values and body is None:
            raise UnsupportedMediaType("a value must move into this body, which cannot be read")
        must_write = "request" in route.parts or self._plan.drops_body or has_new_links
        if body is None or not (must_write or isinstance(self.reader, FormReader)):
            return adapted[0], None
        headers |= _WITHOUT_DIGESTS
        if not values:
            headers["content-type"] = None
            return adapted[0], b""
        if body.content_type:
            headers["content-type"] = body.content_type
        try:
            return adapted[0], body.written(values)
        except ContractError as error:
            route.tell_caller(error)
            raise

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
        urls = values and self._route.source.bodies[self._kind].urls
        if not urls:
            return False
        types = self.callers.service.table(self.callers.version).urls
        rewrite = self.links.for_application
        changed = [rewrite_urls(value, urls, types, rewrite) for value in values]
        return any(changed)

    def _require_reached(self) -> None:
        target, service = self._plan.target, self.callers.service
        reached = service.router(service.source).find(target.method, self._match.root + self._path)
        if reached and reached.operation.name != target.name:
            raise UnknownOperation(f"version {self.callers.version} has no such operation")

    def refuse(self, error: ContractError) -> Response:
        is_unknown = isinstance(error, UnknownOperation)
        return self.refusal(404, error, []) if is_unknown else super().refuse(error)

    def relay(self, head: Head) -> Relay:
        return ApiReply(self, head, self._plan, self._route).relay()
