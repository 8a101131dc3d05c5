"""What is decided once for the callers of one version, and what is known of one call."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

from ...api import Api
from ...errors import ContractError
from ...serving.producer import Producer
from ..conditions import suffix_for
from ..exchange import Request, Response, consumer_of
from ..headers import Headers, version_headers
from .plans import Plan
from .problems import OnError, problem
from .routing import Router, may_overlap, same_url


@dataclass(frozen=True)
class Service:
    """The application, and the middleware's options."""

    api: Api
    producer: Producer
    source: str
    base_path: str | None
    max_request_bytes: int
    on_error: OnError | None
    params: Mapping[str, Any] | Callable[[Request], Mapping[str, Any]]

    @cached_property
    def routers(self) -> Callable[[str], Router]:
        return cache(self._router)

    def _router(self, version: str) -> Router:
        bases = self.api.base_paths[version] if self.base_path is None else (self.base_path,)
        # A skipped path that no document has must not be taken for a template that it fits.
        hidden = [one for one in self.api.skip if not {*"*?[{"}.intersection(one) and " /" in one]
        return Router({*self.api.operations(version), *hidden}, bases)

    @cached_property
    def any_version(self) -> Router:
        api = self.api
        bases = {base for version in api.versions for base in self.routers(version).bases}
        return Router({one for name in api.versions for one in api.operations(name)}, [*bases])

    def base(self, base: str, source: str, target: str) -> str:
        """The counterpart of one version's base path in another."""
        ours, theirs = self.routers(source).bases, self.routers(target).bases
        if base in theirs or base not in ours:
            return base
        return theirs[ours.index(base) if len(ours) == len(theirs) else 0]


class Route(NamedTuple):
    """Where one operation of a caller's version leads."""

    plan: Plan | None
    """None where the application serves the operation as it is."""
    operation: str
    base: str
    is_moved: bool
    may_be_hidden: bool
    """Under `/orders/{id}`, an old caller could reach a later `/orders/export`."""
    is_untouched: bool


class Audience:
    """The callers of one version."""

    def __init__(self, service: Service, version: str) -> None:
        self.service = service
        self.version = version
        self.is_current = version == service.source
        self.headers = version_headers(service.api.versions[version], service.api.header)
        self.suffix = suffix_for(version)
        self.router = service.routers(version)
        self.plan = cache(self._plan)
        self.route = cache(self._route)

    def _plan(self, operation: str) -> Plan | None:
        api = self.service.api
        if self.is_current or api.is_skipped(operation):
            return None
        return Plan(api, operation, self.version, self.service.source)

    def _route(self, operation: str, base: str) -> Route:
        service, plan = self.service, self.plan(operation)
        target = plan.operation if plan else operation
        target_base = service.base(base, self.version, service.source)
        is_moved = target_base != base or not same_url(operation, target)
        others = {*service.api.operations(service.source)} - {target}
        others -= set() if is_moved else {*service.api.operations(self.version)}
        may_be_hidden = bool(plan) and any(may_overlap(target, other) for other in others)
        is_touched = is_moved or may_be_hidden or (plan and (plan.is_changed or plan.is_gone))
        return Route(plan, target, target_base, is_moved, may_be_hidden, not is_touched)

    @cached_property
    def by_target(self) -> dict[str, str]:
        """Each operation of this version, by its name in the application's."""
        api, found = self.service.api, dict[str, str]()
        for operation in api.operations(self.version):
            name: str | None = operation
            if not api.is_skipped(operation):
                for hop in api.hops(self.version, self.service.source):
                    name = name and hop.follow(name)
            found |= {name: operation} if name else {}
        return found


class Served(NamedTuple):
    """One version, as one way of asking for it gets it."""

    audience: Audience
    headers: Headers
    """To add to each response."""
    prefix: tuple[str, str]
    """The version's prefix in the URL, after the base path that stands before it."""
    is_named: bool
    """In full, and so whatever becomes of pins and defaults."""


class Call:
    def __init__(self, request: Request, served: Served, path: str) -> None:
        """`path` is without the version's prefix."""
        self.request = request
        self.audience, self.headers, self.prefix, self.names_version = served
        self.path = path
        self.plan: Plan | None = None

    @property
    def params(self) -> Mapping[str, Any]:
        given = self.audience.service.params
        return given(self.request) if callable(given) else given

    def record(self, outcome: str, *, facts_kept: bool | None) -> None:
        service = self.audience.service
        if service.producer.is_recording:
            version, consumer = self.audience.version, consumer_of(self.request)
            service.producer.record(
                service.source, version, consumer, outcome, facts_kept=facts_kept
            )

    def refusal(
        self, status: int, error: ContractError, headers: Headers | None = None, **more: Any
    ) -> Response:
        self.record(error.code, facts_kept=False)
        on_error, version = self.audience.service.on_error, self.audience.version
        return problem(status, error, headers or self.headers, on_error, version=version, **more)
