"""The API's own URLs in headers and bodies, as the caller's version has them, and back."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import SplitResult, urljoin, urlsplit

from ...errors import ContractError
from ...paths import EACH, members, split
from ..exchange import Request, quoted_path, unquoted_path
from ..headers import Headers
from .routes import MessageRoute
from .routing import PathMatch
from .service import Service
from .table import Operation, UrlFields
from .urls import Url

_LINKS = frozenset([b"location", b"content-location", b"link"])
_TARGET = re.compile(r'("(?:[^"\\]|\\.)*")|<([^<>]*)>')
_URL_STARTS = ("http://", "https://", "/", "?")


class Links:
    """A URL stays as it is, unless the other version has one that leads to the same place."""

    def __init__(
        self, service: Service, version: str, prefix: tuple[str, str], request: Request, path: str
    ) -> None:
        """`path` is the one that the application sees, from which relative URLs start."""
        self._service = service
        self._version = version
        self._prefix = prefix
        self._request = request
        self._path = path
        self._hosts = (
            "",
            request.header("host").lower(),
            request.header("x-forwarded-host").lower(),
        )

    def in_headers(self, status: int, headers: Headers, method: str) -> Headers:
        """`method` is the request's, with which a 307 or a 308 is followed."""
        rewritten = []
        for name, value in headers:
            if (key := name.lower()) in _LINKS:
                text = value.decode("latin-1")
                if key == b"link":
                    text = _TARGET.sub(lambda at: at[1] or f"<{self.for_caller(at[2])}>", text)
                else:
                    is_repeated = key == b"location" and status in (307, 308)
                    text = self.for_caller(text, method if is_repeated else "GET")
                value = text.encode("latin-1")
            rewritten.append((name, value))
        return rewritten

    def for_caller(self, url: str, method: str = "GET") -> str:
        service, version = self._service, self._version
        parts, path = self._own(url)
        router = service.router(service.source)
        match = parts and (router.find(method, path) or router.find_any(path))
        if not (
            parts and match and match.operation.name in service.table(service.source).operations
        ):
            return url
        route = service.link_route(version, match.operation.name)
        if (target := service.table(version).operations.get(route.key.operation)) is None:
            return url
        base = service.base(match, service.source, target, version)
        own, query = self._adapted(route, match, parts, target, base, path)
        start, prefix = self._prefix
        if own.startswith(start) and not own.startswith(f"{start}{prefix}/"):
            own = start + prefix + own.removeprefix(start)
        return self._joined(url, parts, own, query)

    def for_application(self, url: str) -> str:
        """A client sends links back, to name the resources that they lead to."""
        service, version = self._service, self._version
        parts, path = self._own(url)
        start, prefix = self._prefix
        if path.startswith(f"{start}{prefix}/"):
            path = start + path.removeprefix(start + prefix)
        match = parts and service.router(version).find_any(path)
        plan = match and service.plan(version, match.operation.name)
        if not (parts and match and plan) or plan.is_gone:
            return url
        base = service.own_base(match, version)
        return self._joined(
            url, parts, *self._adapted(plan.request, match, parts, plan.target, base, path)
        )

    def _own(self, url: str) -> tuple[SplitResult | None, str]:
        """The URL in its parts, and its path within the application. None for a foreign one."""
        root = self._request.root
        try:
            parts = urlsplit(url)
            if not parts.path.startswith("/"):
                parts = urlsplit(urljoin(quoted_path(root + self._path), url))
        except ValueError:
            return None, ""
        path = unquoted_path(parts.path)
        is_ours = parts.netloc.lower() in self._hosts and path.startswith(f"{root}/")
        return (parts, path.removeprefix(root)) if is_ours else (None, "")

    def _adapted(
        self,
        route: MessageRoute,
        match: PathMatch,
        parts: SplitResult,
        target: Operation,
        base: str,
        path: str,
    ) -> tuple[str, str]:
        with suppress(ContractError):
            url = Url(route, match, parts.query.encode().decode("latin-1"))
            adapted = route.convert(url.message, self._service.params_for(route, self._request))
            own = url.path(adapted, target) or path.removeprefix(match.base)
            return base + own, url.query(adapted).encode("latin-1").decode()
        return path, parts.query

    def _joined(self, url: str, parts: SplitResult, path: str, query: str) -> str:
        path = self._request.root + path
        if (path, query) == (unquoted_path(parts.path), parts.query):
            return url
        return parts._replace(path=quoted_path(path), query=query).geturl()


def has_links(headers: Headers) -> bool:
    return not _LINKS.isdisjoint([name.lower() for name, _ in headers])


def rewrite_urls(owner: Any, kind: str, types: UrlFields, rewrite: Callable[[str], str]) -> bool:
    """In place, in each field of `format: uri`. True if any has changed."""
    fields: Mapping[str, str | None] = types[kind]
    is_changed = False
    for path, inner in fields.items():
        [step] = split(path)
        if step is EACH:
            keys = [key for key, _ in members(owner)]
        else:
            keys = [step] if isinstance(owner, dict) and step in owner else []
        for key in keys:
            value = owner[key]
            if type(value) is str and value.startswith(_URL_STARTS):
                owner[key] = rewrite(value)
                is_changed |= owner[key] != value
            elif inner:
                is_changed |= rewrite_urls(value, inner, types, rewrite)
    return is_changed
