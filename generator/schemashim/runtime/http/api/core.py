"""Chooses each request's version."""

import re
from collections import Counter
from functools import cache, cached_property, lru_cache, partial
from inspect import isawaitable
from typing import Unpack
from urllib.parse import parse_qs

from ...api import Api
from ...errors import ContractError, UnsupportedVersion
from ...serving.producer import Producer
from ..exchange import Decision, Deferred, Request, consumer_of
from ..headers import encoded, listed, version_stamp
from ..readers import MAX_REQUEST_BYTES
from ..versions import version_key
from .callers import NO_PREFIX, Callers
from .dispatch import dispatch, is_documented
from .docs import VERSION_PARAMETER, Document, Page
from .options import Options
from .problems import problem
from .request_body import NewFormReader
from .routing import Router
from .service import Service


class ApiCore:
    """Serves each version of an API from an application that speaks version `source`."""

    def __init__(
        self,
        api: Api,
        producer: Producer,
        multipart: NewFormReader | None = None,
        /,
        **options: Unpack[Options],
    ) -> None:
        if unknown := sorted(options.keys() - Options.__optional_keys__):
            raise TypeError(f"the middleware has no option {unknown[0]}")
        self._api, self._producer = api, producer
        base_path = options["base_path"].rstrip("/") if "base_path" in options else None
        self._service = Service(
            api,
            producer,
            api.version(options.get("source", api.supported[-1])).name,
            base_path,
            options.get("max_request_bytes", MAX_REQUEST_BYTES),
            options.get("on_error"),
            options.get("params", {}),
            multipart,
        )
        self._header, self._key = api.header.lower(), version_key(api.name)
        self._version_for = options.get("version_for")
        self._vary = [api.header, "Schema-Consumer"]
        self._vary += listed(options.get("vary", "*")) if self._version_for else ()
        self._openapi_url = options.get("openapi_url", "/openapi.json") or ""
        self._wants_documents = "openapi_url" in options
        pages = listed(options.get("docs_urls", ("/docs", "/redoc")))
        self._documentation = {self._openapi_url, *pages} if self._openapi_url else set()
        self._callers = lru_cache(1024)(self._choose)
        self._rivals = cache(self._find_rivals)

    @cached_property
    def _bases(self) -> list[tuple[str, str]]:
        """Each version's base paths. Reading them loads every table, so it waits for a request."""
        tables = ((version, self._service.table(version)) for version in self._api.versions)
        return [(base, version) for version, table in tables for base in table.base_paths if base]

    @cached_property
    def _prefix(self) -> re.Pattern[str] | None:
        return (
            _prefix_pattern(self._api.prefix, [base for base, _ in self._bases])
            if self._api.prefix
            else None
        )

    @cached_property
    def _by_base(self) -> dict[str, str]:
        """The base paths that only one of several versions has."""
        counts = Counter(base for base, _ in self._bases)
        own = {f"{base}/": version for base, version in self._bases if counts[base] == 1}
        return own if len(self._api.versions) > 1 else {}

    def decide(self, request: Request) -> Decision:
        path, asked = request.path, request.header(self._header)
        prefix = NO_PREFIX
        if self._prefix and (found := self._prefix.match(path)):
            path, prefix, in_url = self._without_prefix(request, found)
            asked = f"{in_url},{asked}" if in_url and asked else in_url or asked
        if path in self._documentation:
            in_query = parse_qs(request.query).get(VERSION_PARAMETER, [])
            asked = ",".join(filter(None, [asked, *in_query]))
        if asked:
            return self._with_version(request, path, asked, True, prefix)
        for base, version in self._by_base.items():
            if path.startswith(base) and not any(one.find_any(path) for one in self._rivals(base)):
                return self._with_version(request, path, version, True, prefix)
        chosen = self._version_for(request) if self._version_for else None
        if chosen is not None and isawaitable(chosen):
            return Deferred(chosen, partial(self._by_default, request))
        return self._by_default(request, chosen)

    def _without_prefix(
        self, request: Request, found: re.Match[str]
    ) -> tuple[str, tuple[str, str], str]:
        """The path, the prefix and its version. A path that no document has keeps its prefix."""
        base, prefix, version = found.groups()
        is_known, service = version in self._api.versions, self._service
        rest = base + request.path[found.end() :]
        if (is_known or version[0].isdecimal()) and (
            service.router(version if is_known else service.source).find(request.method, rest)
            or rest in self._documentation
            or is_documented(service, request, rest)
        ):
            return rest, (base, prefix), version
        return request.path, NO_PREFIX, version if is_known else ""

    def _find_rivals(self, base: str) -> list[Router]:
        """The routers of the other versions that may have that base as a part of their paths."""
        others = (name for name in self._api.supported if name != self._by_base[base])
        routers = map(self._service.router, others)
        return [one for one in routers if one.may_serve_under(base.removesuffix("/"))]

    def _by_default(self, request: Request, chosen: object) -> Decision:
        try:
            asked = str(chosen or self._producer.resolve(None, consumer_of(request)).name)
        except ContractError as error:
            return self._refusal(request, request.path, error, None)
        return self._with_version(request, request.path, asked, False, NO_PREFIX)

    def _choose(self, asked: str, is_named: bool, prefix: tuple[str, str]) -> Callers:
        names = {self._producer.resolve(name.strip()).name for name in asked.split(",")}
        if len(names) > 1:
            raise self._api.unsupported("the request asks for several versions")
        version, source = names.pop(), self._service.source
        if not all(hop.is_up for hop in self._api.hops(version, source)):
            raise UnsupportedVersion(f"this service speaks no version after {source}")
        self._api.hops(source, version)  # Responses need a way too.
        vary = self._vary[:1] if is_named else self._vary
        stamp = version_stamp(self._api.versions[version], self._api.header, vary)
        return Callers(self._service, version, stamp, prefix, is_named and asked == version)

    def _with_version(
        self, request: Request, path: str, asked: str, is_named: bool, prefix: tuple[str, str]
    ) -> Decision:
        try:
            callers = self._callers(asked, is_named, prefix)
        except ContractError as error:
            return self._refusal(request, path, error, asked)
        request.state[self._key] = callers.version
        if path not in self._documentation or request.method != "GET":
            return dispatch(callers, request, path)
        if path == self._openapi_url:
            return Document(callers, request, path, is_wanted=self._wants_documents)
        return Page(callers, request, path, self._openapi_url)

    def _refusal(
        self, request: Request, path: str, error: ContractError, asked: str | None
    ) -> Decision:
        if path not in self._documentation and not is_documented(self._service, request, path):
            return None
        self._producer.record_refusal(self._service.source, asked, consumer_of(request), error)
        status = 400 if isinstance(error, UnsupportedVersion) else 500
        headers, on_error = encoded([("vary", ", ".join(self._vary))]), self._service.on_error
        return problem(status, error, headers, on_error, supported=self._api.supported)


def _prefix_pattern(prefix: str, bases: list[str]) -> re.Pattern[str]:
    """It may stand before a base path or after it."""
    start, end = map(re.escape, prefix.split("{version}"))
    base = "".join(f"|{'[^/]+'.join(map(re.escape, one.split('{}')))}" for one in bases)
    return re.compile(f"({base})({start}([^/]+){end})(?=/|$)")
