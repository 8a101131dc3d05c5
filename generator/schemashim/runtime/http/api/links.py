"""The URLs in a response's headers, as the caller's version has them."""

import re
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

from ...errors import ContractError
from ..exchange import Forward, Head, quoted_path, unquoted_path
from ..headers import Headers
from .callers import Call
from .parameters import query_pairs, query_text
from .plans import Passage
from .requests import adapted_query

LINKS = ("location", "content-location", "link")

_TARGET = re.compile(r'("(?:[^"\\]|\\.)*")|<([^<>]*)>')


def with_links(call: Call, forward: Forward, head: Head) -> Headers:
    """A URL stays as it is, unless the caller has one that surely leads to the same place."""
    headers = []
    for name, value in head.headers:
        if name == "link":
            value = _TARGET.sub(lambda at: at[1] or f"<{_url(call, forward, 'GET', at[2])}>", value)
        elif name in LINKS:
            is_repeated = name == "location" and head.status in (307, 308)
            method = (forward.method or call.request.method) if is_repeated else "GET"
            value = _url(call, forward, method, value)
        headers.append((name, value))
    return headers


def _url(call: Call, forward: Forward, method: str, url: str) -> str:
    request, audience, service = call.request, call.audience, call.audience.service
    try:
        parts = urlsplit(urljoin(quoted_path(request.root + (forward.path or call.path)), url))
    except ValueError:
        return url
    hosts = ("", request.header("host").lower(), request.header("x-forwarded-host").lower())
    path = unquoted_path(parts.path)
    if parts.netloc.lower() not in hosts or not path.startswith(f"{request.root}/"):
        return url
    found = service.routers(service.source).find(method, path.removeprefix(request.root))
    if not found or (operation := audience.by_target.get(found.operation)) is None:
        return url
    plan = audience.plan(operation)
    order = [*map(plan.order.index, range(len(plan.order)))] if plan else []
    own = found.moved(operation, service.base(found.base, service.source, audience.version), order)
    base, prefix = call.prefix
    if own.startswith(base) and not own.startswith(f"{base}{prefix}/"):
        own = base + prefix + own.removeprefix(base)
    query = parts.query
    if plan and plan is call.plan and query == forward.query:
        query = request.query
    elif plan and query and plan.request.is_changed:
        query = _query(call, plan.request, query)
    if (request.root + own, query) == (path, parts.query):
        return url
    return parts._replace(path=quoted_path(request.root + own), query=query).geturl()


def _query(call: Call, passage: Passage, query: str) -> str:
    """Requests only go up, so this renames the parameters and sees whether they come back."""
    pairs, last = [*query_pairs(query).values()], len(passage.forms) - 1
    places = ((passage.for_caller(("query", name), last), text) for name, text in pairs)
    own = "&".join(query_text([(str(at[1]), text) for at, text in places if len(at) == 2]))
    with suppress(ContractError):
        if sorted(query_pairs(adapted_query(passage, own, call.params)).values()) == sorted(pairs):
            return own
    return query
