"""What is decided once for the callers of one version, and what is known of one call."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from schemashim.core.errors import ContractError

from ...api import Api
from ...serving.producer import Producer
from ..exchange import Request, Response, consumer_of
from ..headers import Headers, version_headers
from .plans import Plan
from .problems import OnError, problem
from .routing import Match, Router, may_overlap, same_url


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

    def base(self, base: str, source: str, target: str) -> str:
        """The counterpart of one version's base path in another."""
        ours, theirs = self.routers(source).bases, self.routers(target).bases
        if base in theirs or base not in ours:
            return base
        return theirs[ours.index(base) if len(ours) == len(theirs) else 0]


class Audience:
    """The callers of one version."""

    def __init__(self, service: Service, version: str) -> None:
        self.service = service
        self.version = version
        self.is_current = version == service.source
        self.headers = version_headers(service.api.versions[version], service.api.header)
        self.router = service.routers(version)
        self.plan = cache(self._plan)
        self._is_untouched = cache(self._untouched)

    def passes(self, method: str, path: str) -> bool:
        """Whether the request is of an operation that the application serves as it is."""
        found = self.router.locate(method, path)
        return found is not None and self._is_untouched(found)

    def _untouched(self, found: tuple[str, str]) -> bool:
        (operation, base), service = found, self.service
        if service.base(base, self.version, service.source) != base:
            return False
        if (plan := self.plan(operation)) is None:
            return True
        if not plan.request.arrives or plan.is_changed or not same_url(operation, plan.operation):
            return False
        added = {*service.api.operations(service.source)} - {*service.api.operations(self.version)}
        return not any(may_overlap(operation, other) for other in added - {plan.operation})

    def _plan(self, operation: str) -> Plan | None:
        """None where the application serves the operation as it is."""
        api = self.service.api
        if self.is_current or api.is_skipped(operation):
            return None
        return Plan(api, operation, self.version, self.service.source)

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


@dataclass
class Call:
    request: Request
    audience: Audience
    headers: Headers
    """To add to its response."""
    path: str
    """Without the version's prefix."""
    prefix: tuple[str, str] = ("", "")
    """The base path before that prefix, and the prefix."""
    names_version: bool = False
    match: Match | None = None
    plan: Plan | None = None

    @cached_property
    def params(self) -> Mapping[str, Any]:
        given = self.audience.service.params
        return given(self.request) if callable(given) else given

    def record(self, outcome: str, *, facts_kept: bool | None) -> None:
        service = self.audience.service
        consumer = consumer_of(self.request)
        service.producer.record(
            service.source, self.audience.version, consumer, outcome, facts_kept=facts_kept
        )

    def refusal(
        self, status: int, error: ContractError, headers: Headers | None = None, **more: Any
    ) -> Response:
        self.record(error.code, facts_kept=False)
        on_error, version = self.audience.service.on_error, self.audience.version
        return problem(status, error, headers or self.headers, on_error, version=version, **more)
