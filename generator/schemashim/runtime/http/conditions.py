"""Conditional requests, where one state of a resource has a representation in each version.

The application knows one entity tag for them all. Callers get it with a suffix that names their
version, so that no cache takes one version's body for another's.
"""

import re
from functools import partial
from urllib.parse import quote

from .exchange import Request
from .headers import HeaderEdit

READS = ("GET", "HEAD")

_TAG = re.compile(r'(?:W/)?"[^"]*"|[^,\s]+')
_SUFFIX = re.compile(r';schema=[^",\s]*')


def suffix_for(variant: str) -> str:
    return f";schema={quote(variant, safe='+')}"


def with_tag_suffix(stamp: HeaderEdit, suffix: str) -> HeaderEdit:
    if not suffix:
        return stamp
    return HeaderEdit(stamp.changes, {**stamp.rewrites, "etag": partial(_tagged, suffix)})


def conditions(request: Request, suffix: str, *, names_version: bool) -> dict[str, str | None]:
    """The request's conditional headers, as the application is to see them."""
    # Strip the suffix: a write depends on the resource's state, whatever the version.
    seen: dict[str, str | None] = {
        name: _SUFFIX.sub("", value)
        for name in ("if-match", "if-none-match")
        if (value := request.header(name))
    }
    if request.method in READS:
        tags = _TAG.findall(request.header("if-none-match"))
        own = [tag for tag in tags if tag == "*" or "".join(_SUFFIX.findall(tag)) == suffix]
        seen["if-none-match"] = _SUFFIX.sub("", ", ".join(own)) or None
        # A date does not say which version the caller has cached, and pins and defaults can change.
        if tags or not names_version:
            seen["if-modified-since"] = None
    return seen


def _tagged(suffix: str, tag: str) -> str:
    if tag.endswith('"'):
        return f'{tag[:-1]}{suffix}"'
    return tag and tag + suffix
