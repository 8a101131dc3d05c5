"""Chooses each request's version and operation, and leaves alone all that does not change."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache, partial
from inspect import isawaitable
from typing import Unpack
from urllib.parse import parse_qs

from schemashim.core.errors import ContractError, UnsupportedVersion

from ...api import Api
from ...serving.producer import Producer
from ..exchange import (
    MAX_REQUEST_BYTES,
    Decision,
    Deferred,
    Forward,
    Head,
    Pass,
    Request,
    consumer_of,
    with_encoded_slashes,
)
from ..headers import Headers, listed
from ..versions import version_key
from .callers import Audience, Call, Service
from .docs import VERSION_PARAMETER, Document, Page
from .exchange import Adapted, Redirected
from .links import LINKS, with_links
from .options import Options
from .problems import RemovedOperation, UnknownOperation, problem
from .routing import Match, method_of


class _Served(Pass):
    """How the responses of one version are marked, by what chose that version."""

    def __init__(self, audience: Audience, vary: Iterable[str], *, is_named: bool) -> None:
        headers = [*audience.headers, ("vary", ", ".join(vary))]
        super().__init__(headers, watched=() if audience.is_current else LINKS)
        self.audience = audience
        self.is_named = is_named

    def finish(self, request: Request, head: Head) -> Headers:
        if not self.audience.is_current:
            call = Call(request, self.audience, self.headers, request.path)
            head = Head(head.status, with_links(call, Forward(), head))
        return super().finish(request, head)


class ApiCore:
    """Serves each version of an API from an application that speaks version `source`."""

    def __init__(self, api: Api, producer: Producer, /, **options: Unpack[Options]) -> None:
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
        )
        self._header, self._key = api.header.lower(), version_key(api.name)
        self._version_for = options.get("version_for")
        self._vary = [api.header, "Schema-Consumer"]
        self._vary += listed(options.get("vary", "*")) if self._version_for else ()
        self._openapi_url = options.get("openapi_url", "/openapi.json") or ""
        pages = listed(options.get("docs_urls", ("/docs", "/redoc")))
        self._documentation = {self._openapi_url, *pages} if self._openapi_url else set()
        bases = [base for own in api.base_paths.values() for base in own if base]
        self._prefix = _prefix_pattern(api.prefix, [base_path] if base_path else bases)
        self._by_base = {
            f"{base}/": version
            for version, own in api.base_paths.items()
            for base in own
            if bases.count(base) == 1 and len(api.versions) > 1
        }
        self._audience = cache(partial(Audience, self._service))
        self._served = lru_cache(1024)(self._choose)

    def decide(self, request: Request) -> Decision:
        path, asked = request.path, request.header(self._header)
        if (self._prefix and self._prefix.match(path)) or path in self._documentation:
            return self._by_url(request, path, asked)
        if asked:
            return self._with_version(request, path, asked, True)
        return self._by_caller(request, path)

    def _choose(self, asked: str, is_named: bool) -> _Served:
        names = {self._producer.resolve(name.strip()).name for name in asked.split(",")}
        if len(names) > 1:
            raise self._api.unsupported("the request asks for several versions")
        version, source = names.pop(), self._service.source
        if not all(hop.is_up for hop in self._api.hops(version, source)):
            raise UnsupportedVersion(f"this service speaks no version after {source}")
        self._api.hops(source, version)
        vary = self._vary[:1] if is_named else self._vary
        return _Served(self._audience(version), vary, is_named=is_named and asked == version)

    def _by_url(self, request: Request, path: str, asked: str) -> Decision:
        """The URL may name the version: by a prefix, or for the documentation by its query."""
        prefix, in_url = ("", ""), ""
        found = self._prefix.match(path) if self._prefix else None
        if found and (found["version"] in self._api.versions or found["version"][0].isdecimal()):
            rest = found["base"] + path[found.end() :]
            if rest in self._documentation or self._is_documented(request, rest):
                path, prefix, in_url = rest, (found["base"], found["prefix"]), found["version"]
            elif found["version"] in self._api.versions:  # The documents' paths may have it too.
                in_url = found["version"]
        if path in self._documentation:
            in_url = in_url or ",".join(parse_qs(request.query).get(VERSION_PARAMETER, ()))
        if asked := ",".join(filter(None, [in_url, asked])):
            return self._with_version(request, path, asked, True, prefix)
        return self._by_caller(request, path)

    def _by_caller(self, request: Request, path: str) -> Decision:
        for base, version in self._by_base.items():
            if path.startswith(base) and not self._is_shared(path, version):
                return self._with_version(request, path, version, True)
        chosen = self._version_for(request) if self._version_for else None
        if chosen is not None and isawaitable(chosen):
            return Deferred(chosen, partial(self._by_default, request, path))
        return self._by_default(request, path, chosen)

    def _is_shared(self, path: str, version: str) -> bool:
        """Whether other versions have the path too, with that base as a part of their own."""
        others = (name for name in self._api.supported if name != version)
        return any(self._service.routers(name).has_path(path) for name in others)

    def _by_default(self, request: Request, path: str, chosen: object) -> Decision:
        try:
            asked = str(chosen or self._producer.resolve(None, consumer_of(request)).name)
        except ContractError as error:
            return self._refusal(request, path, error, None)
        return self._with_version(request, path, asked, False)

    def _with_version(
        self,
        request: Request,
        path: str,
        asked: str,
        is_named: bool,
        prefix: tuple[str, str] = ("", ""),
    ) -> Decision:
        try:
            served = self._served(asked, is_named)
        except ContractError as error:
            return self._refusal(request, path, error, asked)
        audience = served.audience
        request.state[self._key] = audience.version
        # Nothing is to be done for most requests, and this finds them with the least work.
        if (
            not (prefix[1] or self._producer.is_recording or request.is_conditional)
            and path not in self._documentation
            and (audience.is_current or audience.passes(request.method, path))
        ):
            return served
        call = Call(request, audience, served.headers, path, prefix, served.is_named)
        if path in self._documentation and request.method == "GET":
            if path != self._openapi_url:
                return Page(call, self._openapi_url)
            return Document(
                call, is_named_by_url=bool(prefix[1]) or VERSION_PARAMETER in request.query
            )
        return self._route(call, served)

    def _route(self, call: Call, served: _Served) -> Decision:
        request, audience, service = call.request, call.audience, self._service
        root, match = self._find(audience.version, request, call.path)
        if match is None:
            return self._unrouted(call, served)
        call.match, call.plan = match, (plan := audience.plan(match.operation))
        if plan and not plan.request.arrives:
            detail = (
                f"{match.operation} was removed after version {plan.request.target.version.name}"
            )
            return call.refusal(410, RemovedOperation(detail))
        base = service.base(match.base, audience.version, service.source)
        operation = plan.operation if plan else match.operation
        path = match.moved(operation, base, plan.order if plan else ()).removeprefix(root)
        is_same = method_of(operation) == method_of(match.operation)
        method = None if is_same else method_of(operation)
        # Under `/orders/{id}`, an old caller could reach a later `/orders/export`.
        reached = self._find(service.source, request, path, method)[1] if plan else None
        if (
            reached
            and reached.operation != operation
            and method_of(reached.operation) == method_of(operation)
        ):
            return self._lacking(call)
        if plan and plan.is_changed:
            return Adapted(call, method, None if path == request.path else path, plan, match)
        if method or path != request.path or request.is_conditional:
            return Redirected(call, method, None if path == request.path else path)
        call.record("ok", facts_kept=True)
        return served

    def _unrouted(self, call: Call, served: _Served) -> Decision:
        if not call.audience.is_current:
            for version in self._api.supported:
                match = self._find(version, call.request, call.path)[1]
                if match and not self._api.is_skipped(match.operation):
                    return self._lacking(call)
        if call.prefix[1]:
            return Redirected(call, None, call.path)
        return served if call.audience.is_current else None

    def _lacking(self, call: Call) -> Decision:
        detail = f"version {call.audience.version} has no such operation"
        return call.refusal(404, UnknownOperation(detail))

    def _find(
        self, version: str, request: Request, path: str, method: str | None = None
    ) -> tuple[str, Match | None]:
        """The match, and the mount's path if the document has that in its own paths."""
        find = partial(self._service.routers(version).find, method or request.method)
        # Frameworks route by the decoded path, so `%2F` is a slash wherever it can be one.
        match = find(path) or find(with_encoded_slashes(request, path))
        if match or not request.root:
            return "", match
        return request.root, find(request.root + path)

    def _is_documented(self, request: Request, path: str) -> bool:
        paths = {path, with_encoded_slashes(request, path), request.root + path}
        routers = map(self._service.routers, reversed(self._api.versions))
        return any(
            router.find(request.method, one) or router.has_path(one)
            for router in routers
            for one in paths
        )

    def _refusal(
        self, request: Request, path: str, error: ContractError, asked: str | None
    ) -> Decision:
        if path not in self._documentation and not self._is_documented(request, path):
            return None
        self._producer.record_refusal(self._service.source, asked, consumer_of(request), error)
        status = 400 if isinstance(error, UnsupportedVersion) else 500
        headers, on_error = [("vary", ", ".join(self._vary))], self._service.on_error
        return problem(status, error, headers, on_error, supported=self._api.supported)


def _prefix_pattern(prefix: str | None, bases: list[str]) -> re.Pattern[str] | None:
    """It may stand before a base path or after it."""
    if not prefix:
        return None
    start, end = map(re.escape, prefix.split("{version}"))
    base = "".join(f"|{re.escape(one)}" for one in bases)
    return re.compile(f"(?P<base>{base})(?P<prefix>{start}(?P<version>[^/]+){end})(?=/|$)")
