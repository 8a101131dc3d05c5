"""One call of an operation whose messages no rule touches."""

from typing import Any

from ...errors import ContractError
from ..adapting import Adapting
from ..conditions import conditions
from ..exchange import Forward, Head, Relay, Request, Response
from ..headers import HeaderEdit, Headers
from .callers import Callers
from .links import Links, has_links


class PlainCall(Adapting):
    """A call whose path or conditional headers are rewritten, or whose use is recorded."""

    def __init__(self, callers: Callers, request: Request, path: str) -> None:
        self.request = request
        self.callers = callers
        self._path = path
        """As the application sees it."""
        self._method = request.method

    @property
    def links(self) -> Links:
        return self.callers.links(self.request, self._path)

    def forward(self) -> Forward:
        if not self.request.is_conditional:
            return Forward(path=self._path)
        return Forward(path=self._path, headers=HeaderEdit(self._conditions("")))

    def _conditions(self, tag_suffix: str) -> dict[str, str | None]:
        return conditions(self.request, tag_suffix, names_version=self.callers.names_version)

    def relay(self, head: Head) -> Relay:
        self.callers.record(self.request, "ok", facts_kept=True)
        return Relay(self.versioned(head))

    def with_links(self, status: int, headers: Headers) -> Headers:
        if self.callers.has_other_urls and has_links(headers):
            return self.links.in_headers(status, headers, self._method)
        return headers

    def versioned(self, head: Head) -> Head:
        headers = self.with_links(head.status, head.headers)
        return Head(head.status, self.callers.stamp.applied(headers))

    def refusal(self, status: int, error: ContractError, headers: Headers, **more: Any) -> Response:
        return self.callers.refusal(self.request, status, error, headers, **more)
