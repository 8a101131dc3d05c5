"""One call of an operation whose messages no rule touches."""

from collections.abc import Mapping
from typing import Any

from ...errors import ContractError
from ..adapting import Adapting
from ..conditions import conditions, with_tag_suffix
from ..exchange import Forward, Head, HeaderChanges, Relay, Request, Response
from ..headers import Headers, merged
from .callers import Callers
from .links import Links


class PlainCall(Adapting):
    """A call whose path or conditional headers are rewritten, or whose use is recorded."""

    def __init__(self, callers: Callers, request: Request, path: str) -> None:
        self.request = request
        self.callers = callers
        self._path = path
        """As the application sees it."""
        self._method = request.method
        self._tag_suffix = ""

    @property
    def links(self) -> Links:
        return self.callers.links(self.request, self._path)

    @property
    def params(self) -> Mapping[str, Any]:
        return self.callers.service.params_for(self.request)

    @property
    def _other_path(self) -> str | None:
        return None if self._path == self.request.path else self._path

    def forward(self) -> Forward:
        return Forward(path=self._other_path, headers=self._conditions())

    def _conditions(self) -> HeaderChanges:
        if not self.request.is_conditional:
            return {}
        return conditions(self.request, self._tag_suffix, names_version=self.callers.names_version)

    def relay(self, head: Head) -> Relay:
        self.callers.record(self.request, "ok", facts_kept=True)
        return Relay(self.versioned(head))

    def versioned(self, head: Head) -> Head:
        headers, callers = head.headers, self.callers
        if callers.rewritten_headers.isdisjoint(dict(headers)):
            return Head(head.status, headers + callers.headers)
        if callers.has_other_urls:
            headers = self.links.in_headers(head, self._method)
        headers = with_tag_suffix(headers, self._tag_suffix)
        return Head(head.status, merged(headers, callers.headers))

    def refusal(self, status: int, error: ContractError, headers: Headers, **more: Any) -> Response:
        headers = headers or self.callers.headers
        return self.callers.refusal(self.request, status, error, headers, **more)
