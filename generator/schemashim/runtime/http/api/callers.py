"""The callers who ask for one version in one way, and what becomes of their requests."""

from functools import cache, cached_property
from typing import Any

from ...errors import ContractError
from ..exchange import Pass, Request, Response, consumer_of
from ..headers import HeaderEdit, Headers
from .links import Links, has_links
from .plans import OperationPlan
from .problems import problem
from .service import Service

NO_PREFIX = ("", "")


class Callers(Pass):
    """Also a `Pass`, which lets a request through and adds the version's headers."""

    def __init__(
        self,
        service: Service,
        version: str,
        stamp: HeaderEdit,
        prefix: tuple[str, str],
        is_named: bool,
    ) -> None:
        super().__init__(stamp)
        self.service = service
        self.version = version
        self.prefix = prefix
        """The version's prefix in the URL, after the base path that stands before it."""
        self.names_version = is_named
        """Their requests give the version's exact name, which no pin or default can change."""
        self.is_current = version == service.source
        self.has_other_urls = bool(prefix[1]) or service.has_other_urls(version)
        self.router = service.router(version)
        self.plan = cache(self._plan)

    @cached_property
    def needs_routing(self) -> bool:
        operations = self.service.table(self.version).operations.values()
        return not self.is_current or self.has_other_urls or any(one.is_kept for one in operations)

    def _plan(self, operation: str) -> OperationPlan | None:
        """None if the application serves the operation as it is, but for its base path."""
        plan = self.service.plan(self.version, operation)
        if plan is None or plan.is_changed or plan.is_moved or plan.is_gone or plan.may_be_hidden:
            return plan
        if plan.takes_json_patch and self.service.resources(self.version, operation):
            return plan
        return plan if plan.has_urls and self.has_other_urls else None

    def links(self, request: Request, path: str) -> Links:
        return Links(self.service, self.version, self.prefix, request, path)

    def finish(self, request: Request, status: int, headers: Headers) -> Headers:
        if self.has_other_urls and has_links(headers):
            base, prefix = self.prefix
            links = self.links(request, base + request.path.removeprefix(base + prefix))
            headers = links.in_headers(status, headers, request.method)
        return self.stamp.applied(headers)

    def record(self, request: Request, outcome: str, *, facts_kept: bool | None) -> None:
        service = self.service
        if service.producer.is_recording:
            consumer = consumer_of(request)
            service.producer.record(
                service.source, self.version, consumer, outcome, facts_kept=facts_kept
            )

    def refusal(
        self, request: Request, status: int, error: ContractError, headers: Headers, **more: Any
    ) -> Response:
        self.record(request, error.code, facts_kept=False)
        headers = headers or self.stamp.applied([])
        return problem(status, error, headers, self.service.on_error, version=self.version, **more)
