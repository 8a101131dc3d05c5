"""The callers who ask for one version in one way, and what becomes of their requests."""

from functools import cache, cached_property, partial
from typing import Any

from ...errors import ContractError
from ..conditions import suffix_for
from ..exchange import Head, Pass, Request, Response, consumer_of
from ..headers import Headers
from .links import LINKS, Links
from .problems import problem
from .service import Service

NO_PREFIX = ("", "")


class Callers(Pass):
    """Also a `Pass`, which lets a request through and adds the version's headers."""

    def __init__(
        self,
        service: Service,
        version: str,
        headers: Headers,
        prefix: tuple[str, str],
        is_named: bool,
    ) -> None:
        self.service = service
        self.version = version
        self.prefix = prefix
        """The version's prefix in the URL, after the base path that stands before it."""
        self.names_version = is_named
        """Their requests give the version's exact name, which no pin or default can change."""
        self.is_current = version == service.source
        self.has_other_urls = bool(prefix[1]) or service.has_other_urls(version)
        self.tag_suffix = suffix_for(version)
        self.rewritten_headers = {*LINKS, "etag", *dict(headers)}
        """A response that has none of these only needs ours appended."""
        self.router = service.router(version)
        self.plan = cache(partial(service.plan, version))
        self.is_untouched = cache(self._is_untouched)
        super().__init__(headers, watched=LINKS if self.has_other_urls else ())

    @cached_property
    def needs_routing(self) -> bool:
        operations = self.service.table(self.version).operations.values()
        return not self.is_current or self.has_other_urls or any(one.is_kept for one in operations)

    def _is_untouched(self, operation: str) -> bool:
        """Whether the application serves the operation as it is, but for its base path."""
        plan = self.plan(operation)
        if plan is None:
            return True
        if plan.is_changed or plan.is_moved or plan.is_gone or plan.may_be_hidden:
            return False
        if plan.takes_json_patch and self.service.resources(self.version, operation):
            return False
        return not (plan.has_urls and self.has_other_urls)

    def links(self, request: Request, path: str) -> Links:
        return Links(self.service, self.version, self.prefix, request, path)

    def finish(self, request: Request, head: Head) -> Headers:
        if self.has_other_urls:
            base, prefix = self.prefix
            links = self.links(request, base + request.path.removeprefix(base + prefix))
            head = Head(head.status, links.in_headers(head, request.method))
        return super().finish(request, head)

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
        return problem(status, error, headers, self.service.on_error, version=self.version, **more)
