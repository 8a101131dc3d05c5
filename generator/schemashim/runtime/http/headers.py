"""The headers of a response, and those that say which version it is in."""

import re
from collections.abc import Container, Iterable
from datetime import UTC, date, datetime
from email.utils import format_datetime
from functools import cache, lru_cache
from typing import Any, TypeAlias
from urllib.parse import quote

from ..version import Version

Headers: TypeAlias = list[tuple[str, str]]
"""A list of headers, with names in lower case."""

DIGESTS = {"content-md5", "digest", "content-digest", "repr-digest"}
OF_THE_BYTES = DIGESTS | {"content-length", "transfer-encoding", "accept-ranges"}
"""The headers that are wrong once a body is rewritten."""
OF_THE_SUCCESS = OF_THE_BYTES | {
    "content-encoding", "content-disposition", "etag", "last-modified", "expires",
}  # fmt: skip
"""The headers that are wrong once an error replaces the body."""
PLAIN = {"accept-encoding": "identity"}
WHOLE_AND_PLAIN = {**PLAIN, "range": None, "if-range": None}
"""Request header changes that ask for a whole, uncompressed body, which can be adapted."""

_LISTS = {"vary", "access-control-expose-headers"}
_CHARSET = re.compile(r';\s*charset="?([^";\s]*)"?', re.IGNORECASE)


def listed(names: Iterable[str]) -> Iterable[str]:
    return [names] if isinstance(names, str) else names


def value_of(headers: Headers, name: str) -> str:
    return ", ".join([value for key, value in headers if key == name])


def without(headers: Headers, names: Container[str]) -> Headers:
    return [header for header in headers if header[0] not in names]


def merged(headers: Headers, added: Headers) -> Headers:
    """Add headers. Each replaces a header of the same name, or extends it if that is a list."""
    names = dict(added)
    for name in _LISTS.intersection(names, dict(headers)):
        # On one line, since other middleware often reads only the first.
        names[name] = ", ".join(filter(None, [value_of(headers, name), names[name]]))
    return [*without(headers, names), *names.items()]


def decoded(headers: Iterable[tuple[bytes, bytes]]) -> Headers:
    return [(name.decode("latin-1").lower(), value.decode("latin-1")) for name, value in headers]


def encoded(headers: Headers) -> list[tuple[bytes, bytes]]:
    return [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers]


@lru_cache(64)
def in_utf_8(content_type: str) -> str:
    return _CHARSET.sub("; charset=utf-8", content_type)


@cache
def version_headers(version: Version[Any], name: str) -> Headers:
    """Return the response headers for a version. `name` is the version header's name."""
    headers = [(name.lower(), quote(version.name, safe="+"))]
    if version.deprecated:  # RFC 9745 has only dates, and one in the past means "already".
        day = version.deprecated if isinstance(version.deprecated, date) else date(1970, 1, 1)
        headers.append(("deprecation", f"@{_midnight(day).timestamp():.0f}"))
    if version.sunset:  # RFC 8594.
        headers.append(("sunset", format_datetime(_midnight(version.sunset), usegmt=True)))
    return [*headers, ("access-control-expose-headers", f"{name}, Deprecation, Sunset")]


def _midnight(day: date) -> datetime:
    return datetime(day.year, day.month, day.day, tzinfo=UTC)
