"""One call of a changed operation. Its request goes up here, and `ApiReply` takes the response."""

from typing import IO, Any

from ...coercion import HAS_JSON
from ...decoding import decode_lenient
from ...errors import ContractError, Unrepresentable
from ...paths import join
from ...values import Object, copied
from ..exchange import Forward, Head, Relay, Request, Response
from ..headers import body_format
from ..patches import patched_parts
from ..readers import UnsupportedMediaType
from .call import PlainCall
from .callers import Callers
from .header_parts import HeaderParts
from .links import rewrite_urls
from .plans import OperationPlan
from .problems import UnknownOperation
from .replies import ApiReply
from .reply_plans import reply_plan
from .request_body import RequestBody, read_body
from .request_plans import request_plan
from .routing import PathMatch
from .urls import Url

_Changes = dict[str, Any]
_Body = bytes | IO[bytes] | None


class AdaptedCall(PlainCall):
    def __init__(
        self,
        callers: Callers,
        request: Request,
        path: str,
        operation: OperationPlan,
        match: PathMatch,
        base: str,
    ) -> None:
        """`base` is the base path in the application's version."""
        super().__init__(callers, request, path)
        self._match = match
        self._base = base
        content_type = request.header("content-type") if operation.takes_body else ""
        self._plan = plan = request_plan(callers, operation, content_type)
        if plan.new_reader:
            self.reader = plan.new_reader()

    def forward(self) -> Forward:
        plan, operation, request = self._plan, self._plan.operation, self.request
        changes: _Changes = self._conditions(operation.tag_suffix) if request.is_conditional else {}
        for kind, own in operation.media_types:
            if kind in (accept := request.header("accept")).lower():
                changes["accept"] = f"{accept}, {own}"
        own_path = query = body = None
        if operation.changes_parameters:
            own_path, query, body = self._adapt_message(changes)
        elif operation.changes_requests or self.reader:
            _, body = self._adapt_body({}, changes)
        if own_path is not None or self._base != self._match.base:
            self._path = self._match.moved(self._path, self._base, own_path)
        if operation.may_be_hidden:
            self._require_reached()
        if operation.changes_method:
            self._method = operation.target.method
        headers = plan.headers | changes if changes else plan.headers
        return Forward(self._method, self._path, query, headers, body)

    def _adapt_message(self, changes: _Changes) -> tuple[str | None, str, _Body]:
        """Gives the operation's own path, the query and the body, and adds to `changes`."""
        route, request = self._plan.route, self.request
        url = Url(route, self._match, request.query)
        header_parts = HeaderParts(route, request.lines)
        adapted, body = self._adapt_body(url.message | header_parts.message, changes)
        try:
            changes |= header_parts.changes(adapted)
            return url.path(adapted, self._plan.operation.target), url.query(adapted), body
        except ContractError as error:
            route.tell_caller(error)
            raise

    def _adapt_body(self, parameters: Object, changes: _Changes) -> tuple[Object, _Body]:
        """Gives the adapted message and the body to send, and adds to `changes`."""
        plan, route, body = self._plan, self._plan.route, self._body()
        values = body.values if body else []
        has_new_links = plan.urls and self._links_for_application(values, plan.urls)
        if len(values) > 1:  # Each record is adapted with the parameters as they were sent.
            messages = [copied(parameters) | {"request": value} for value in values]
        else:
            messages = [parameters | {"request": values[0]} if values else parameters]
        params = self.callers.service.params_for(route, self.request)
        before = HAS_JSON.set(bool(body and values and body.is_json))
        try:
            adapted = [route.convert(message, params) for message in messages]
        finally:
            HAS_JSON.reset(before)
        values = [message["request"] for message in adapted if "request" in message]
        if values and body is None:
            raise UnsupportedMediaType("a value must move into this body, which cannot be read")
        if body is None or not (plan.writes_body or has_new_links):
            return adapted[0], None
        if not values:
            changes["content-type"] = None
            return adapted[0], b""
        if body.content_type:
            changes["content-type"] = body.content_type
        try:
            return adapted[0], body.written(values)
        except ContractError as error:
            route.tell_caller(error)
            raise

    def _body(self) -> RequestBody | None:
        """None where it goes on as it came."""
        plan, reader = self._plan, self.reader
        if reader and plan.is_json_patch:
            self._require_unchanged_patch(reader.body)
            return None
        if reader or plan.writes_body:
            return read_body(plan.route, plan.body, self.request, reader)
        return None

    def _require_unchanged_patch(self, body: bytes) -> None:
        """A JSON Patch names fields in its strings, where no adapter looks."""
        resources = self.callers.service.resources(self.callers.version, self._match.operation.name)
        for part in patched_parts(decode_lenient(body) if body else []):
            for route, key in resources:
                for place in route.changed({key: part}):
                    detail = "this differs between the versions, and a JSON Patch is not adapted"
                    raise Unrepresentable(detail, join(["request", *place[1:]]))

    def _links_for_application(self, values: list[Any], urls: str) -> bool:
        types = self.callers.service.table(self.callers.version).urls
        rewrite = self.links.for_application
        changed = [rewrite_urls(value, urls, types, rewrite) for value in values]
        return any(changed)

    def _require_reached(self) -> None:
        target, service = self._plan.operation.target, self.callers.service
        reached = service.router(service.source).find(target.method, self._match.root + self._path)
        if reached and reached.operation.name != target.name:
            raise UnknownOperation(f"version {self.callers.version} has no such operation")

    def refuse(self, error: ContractError) -> Response:
        is_unknown = isinstance(error, UnknownOperation)
        return self.refusal(404, error, []) if is_unknown else super().refuse(error)

    def relay(self, head: Head) -> Relay:
        operation, route = self._plan.operation, self._plan.route
        content_type, is_compressed = body_format(head.headers)
        plan = reply_plan(self.callers, operation, route, head.status, content_type, is_compressed)
        return ApiReply(self, head, plan).relay()
