"""Headers, the edits that are made to them, and those that say which version a response is in."""

import re
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, date, datetime
from email.utils import format_datetime
from functools import partial
from types import MappingProxyType
from typing import Any, TypeAlias
from urllib.parse import quote

from ..version import Version

Headers: TypeAlias = list[tuple[bytes, bytes]]
"""The lines as an ASGI server has them, with names in any case."""
HeaderChanges: TypeAlias = Mapping[str, str | list[str] | None]
"""By lower-case name: the new line or lines, or None to remove the header."""

DIGESTS = dict.fromkeys(["content-md5", "digest", "content-digest", "repr-digest"])
OF_THE_BYTES = DIGESTS | dict.fromkeys(["content-length", "transfer-encoding", "accept-ranges"])
"""Removes the headers that are wrong once a body is rewritten."""
OF_THE_SUCCESS = OF_THE_BYTES | dict.fromkeys(
    ["content-encoding", "content-disposition", "etag", "last-modified", "expires"]
)
"""Removes the headers that are wrong once an error replaces the body."""
PLAIN = {"accept-encoding": "identity"}
WHOLE_AND_PLAIN = {**PLAIN, "range": None, "if-range": None}
"""Asks for a whole, uncompressed body, which can be adapted."""

_CHARSET = re.compile(r';\s*charset="?([^";\s]*)"?', re.IGNORECASE)


class HeaderEdit:
    """Changes that are prepared once, and then made to many messages, each in one pass."""

    def __init__(
        self,
        changes: HeaderChanges = MappingProxyType({}),
        rewrites: Mapping[str, Callable[[str], str]] = MappingProxyType({}),
    ) -> None:
        """A rewrite makes a header's new value from its old one. "" stands for no header."""
        self.changes = changes
        self.rewrites = rewrites
        values = {**{name: rewrite("") or None for name, rewrite in rewrites.items()}, **changes}
        self._names = {name.encode() for name in values}
        self._rewrites = {name.encode(): rewrites[name] for name in rewrites.keys() - changes}
        self._added = encoded(
            (name, line) for name, value in values.items() for line in listed(value)
        )

    def __or__(self, changes: HeaderChanges) -> "HeaderEdit":
        return HeaderEdit({**self.changes, **changes}, self.rewrites)

    def applied(self, headers: Headers, length: int | None = None) -> Headers:
        """Return the edited headers. `length` is that of a body that has been written anew."""
        kept, added = [], self._added
        for line in headers:
            name = line[0].lower()
            if name not in self._names:
                kept.append(line)
            elif name in self._rewrites:
                value = self._rewrites[name](", ".join(lines_of(headers, name)))
                added = [one for one in added if one[0] != name]
                added.append((name, value.encode("latin-1")))
        kept += added
        if length is not None:
            kept.append((b"content-length", b"%d" % length))
        return kept


def listed(names: Iterable[str] | None) -> Iterable[str]:
    return [names] if isinstance(names, str) else names or ()


def lines_of(headers: Headers, name: bytes) -> list[str]:
    return [line.decode("latin-1") for own, line in headers if own.lower() == name]


def body_format(headers: Headers) -> tuple[str, bool]:
    """Return the content type, and whether the body is compressed."""
    content_type, is_compressed = b"", False
    for name, value in headers:
        name = name.lower()
        if name == b"content-type":
            content_type = value
        elif name == b"content-encoding":
            is_compressed = value not in (b"", b"identity")
    return content_type.decode("latin-1"), is_compressed


def decoded(headers: Headers) -> list[tuple[str, str]]:
    return [(name.decode("latin-1"), value.decode("latin-1")) for name, value in headers]


def encoded(headers: Iterable[tuple[str, str]]) -> Headers:
    return [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers]


def in_utf_8(content_type: str) -> str:
    return _CHARSET.sub("; charset=utf-8", content_type)


def version_stamp(version: Version[Any], name: str, vary: Iterable[str]) -> HeaderEdit:
    """Return the edit that marks a response as a version's. `name` is the version header's."""
    headers = {name.lower(): quote(version.name, safe="+")}
    if version.deprecated:  # RFC 9745 has only dates, and one in the past means "already".
        day = version.deprecated if isinstance(version.deprecated, date) else date(1970, 1, 1)
        headers["deprecation"] = f"@{_midnight(day).timestamp():.0f}"
    if version.sunset:  # RFC 8594.
        headers["sunset"] = format_datetime(_midnight(version.sunset), usegmt=True)
    lists = {
        "access-control-expose-headers": partial(_extended, f"{name}, Deprecation, Sunset"),
        "vary": partial(_extended, ", ".join(vary)),
    }
    return HeaderEdit(headers, lists)


def _extended(ours: str, theirs: str) -> str:
    """On one line, since other middleware often reads only the first."""
    return f"{theirs}, {ours}" if theirs else ours


def _midnight(day: date) -> datetime:
    return datetime(day.year, day.month, day.day, tzinfo=UTC)
