"""What becomes of a request, once its version is known."""

from ..exchange import (
    Decision,
    Forward,
    Head,
    Pass,
    Request,
    Rerouted,
    Response,
    with_encoded_slashes,
)
from ..headers import Headers
from .callers import Call, Served, Service
from .exchange import Adapted, Unadapted
from .links import LINKS, with_links
from .problems import RemovedOperation, UnknownOperation
from .routing import Match, Router, method_of


class Marked(Pass):
    """Says which version a response is in, and gives its links as that version has them."""

    def __init__(self, served: Served) -> None:
        self._has_own_links = bool(served.prefix[1]) or not served.audience.is_current
        super().__init__(served.headers, watched=LINKS * self._has_own_links)
        self.served = served
        self.audience = served.audience

    def finish(self, request: Request, head: Head) -> Headers:
        if self._has_own_links:
            base, prefix = self.served.prefix
            call = Call(request, self.served, base + request.path.removeprefix(base + prefix))
            head = Head(head.status, with_links(call, Forward(), head))
        return super().finish(request, head)


def dispatch(call: Call, marked: Marked) -> Decision:
    request, audience = call.request, call.audience
    root, match = _find(audience.router, request, request.method, call.path)
    if match is None:
        return _unrouted(call, marked)
    route = audience.route(match.operation, match.base)
    call.plan = plan = route.plan
    if plan and plan.is_gone:
        last = plan.request.target.version.name
        return call.refusal(410, RemovedOperation(f"this was removed after version {last}"))
    method, path = None, call.path
    if route.is_moved:
        path = match.moved(route.operation, route.base, plan.order if plan else ()).removeprefix(
            root
        )
        if method_of(route.operation) != method_of(match.operation):
            method = method_of(route.operation)
    elif path != request.path:
        path = with_encoded_slashes(request, path)
    if route.may_be_hidden:
        router = audience.service.routers(audience.service.source)
        _, reached = _find(router, request, method_of(route.operation), path)
        if reached and reached.operation != route.operation:
            return _lacking(call)
    forward = Forward(method, None if path == request.path else path)
    if plan and plan.is_changed:
        return Adapted(call, forward, plan, match)
    if route.is_moved or request.is_conditional:
        return Unadapted(call, forward)
    call.record("ok", facts_kept=True)
    return marked if forward.path is None else Rerouted(marked, forward.path)


def is_documented(service: Service, request: Request, path: str) -> bool:
    """Whether any version has the path, for any method."""
    paths = dict.fromkeys([path, with_encoded_slashes(request, path), request.root + path])
    return any(map(service.any_version.has_path, paths))


def _unrouted(call: Call, marked: Marked) -> Decision:
    service = call.audience.service
    if not call.audience.is_current:
        _, match = _find(service.any_version, call.request, call.request.method, call.path)
        if match and not service.api.is_skipped(match.operation):
            return _lacking(call)
    if call.prefix[1]:
        return Rerouted(marked, call.path)
    return marked if call.audience.is_current else None


def _lacking(call: Call) -> Response:
    detail = f"version {call.audience.version} has no such operation"
    return call.refusal(404, UnknownOperation(detail))


def _find(router: Router, request: Request, method: str, path: str) -> tuple[str, Match | None]:
    """The match, and the mount's path if the document has that in its own paths."""
    match = router.find(method, path)
    # Frameworks route by the decoded path, so `%2F` is a slash wherever it can be one.
    if not match and (whole := with_encoded_slashes(request, path)) != path:
        match = router.find(method, whole)
    if not match and path.startswith("//"):  # Flask takes these for one.
        match = router.find(method, f"/{path.lstrip('/')}")
    if match or not request.root:
        return "", match
    return request.root, router.find(method, request.root + path)
