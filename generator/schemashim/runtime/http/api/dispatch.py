"""What becomes of a request, once its version is known."""

from dataclasses import replace

from ..exchange import Decision, Request, Rerouted, with_encoded_slashes
from .adapted_call import AdaptedCall
from .call import PlainCall
from .callers import Callers
from .near_misses import near_miss
from .problems import RemovedOperation, UnknownOperation
from .routing import PathMatch, Router
from .service import Service


def dispatch(callers: Callers, request: Request, path: str) -> Decision:
    """`path` is without the version's prefix."""
    is_plain = not (request.is_conditional or callers.service.producer.is_recording)
    if is_plain and not callers.needs_routing:
        return callers
    match = _find(callers.router, request, path)
    if match is None:
        return _unrouted(callers, request, path)
    base = match.base and callers.service.own_base(match, callers.version)
    if callers.prefix[1] or base != match.base:
        path = with_encoded_slashes(request, path)
    if (plan := callers.plan(match.operation.name)) is None:
        if base != match.base:
            path = match.moved(path, base, None)
        if not is_plain:
            return PlainCall(callers, request, path)
        return callers if path == request.path else Rerouted(callers, path)
    if plan.is_gone:
        last = plan.request.last_version
        error = RemovedOperation(
            f"this was removed after version {last}" if last else "this was removed"
        )
        return callers.refusal(request, 410, error, [])
    return AdaptedCall(callers, request, path, plan, match, base)


def _find(router: Router, request: Request, path: str) -> PathMatch | None:
    method = request.method
    if match := router.find(method, path):
        return match
    # Frameworks route by the decoded path, so `%2F` is a slash wherever it can be one.
    whole = with_encoded_slashes(request, path)
    if whole != path and (match := router.find(method, whole)):
        return match
    match = router.find(method, request.root + path) if request.root else None
    return match and replace(match, root=request.root)


def is_documented(service: Service, request: Request, path: str) -> bool:
    """Whether any version has the path, for any method."""
    paths = dict.fromkeys([path, with_encoded_slashes(request, path), request.root + path])
    return any(map(service.any_version.find_any, paths))


def _unrouted(callers: Callers, request: Request, path: str) -> Decision:
    service = callers.service
    if not callers.is_current:
        match = _find(service.any_version, request, path)
        if match and not service.api.is_skipped(match.operation.name):
            error = UnknownOperation(f"version {callers.version} has no such operation")
            return callers.refusal(request, 404, error, [])
        if not match and (exchange := near_miss(callers, request, path)):
            return exchange
    if callers.prefix[1]:
        return Rerouted(callers, with_encoded_slashes(request, path))
    return callers if callers.is_current else None
