"""Compares values by meaning, ignoring how a converter has spelt them."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from .convert.durations import text_to_duration
from .paths import Place
from .values import ABSENT, ARRAY, same


def plain_number(text: str) -> str:
    """Remove a decimal number's leading and trailing zeros."""
    match = re.fullmatch(r"(-?)([0-9]+)(?:\.([0-9]+))?", text)
    if not match:
        return text
    digits = f"{match[2].lstrip('0') or 0}.{(match[3] or '').rstrip('0')}".removesuffix(".")
    return digits if digits == "0" else match[1] + digits


def plain_time(text: str) -> str:
    """An RFC 3339 time in UTC."""
    match = re.fullmatch(r"(.{10}T.{8})(\.[0-9]+)?(Z|[+-]..:..)", text.upper())
    with suppress(ValueError, OverflowError):
        if match:
            time = datetime.fromisoformat(match[1] + match[3]).astimezone(UTC)
            return f"{time.isoformat()[:19]}{(match[2] or '').rstrip('0').rstrip('.')}Z"
    return text


def plain_duration(text: str) -> str:
    with suppress(ValueError):
        style = "iso" if "P" in text else "go"
        return f"{text_to_duration(text, unit='nanoseconds', style=style)}ns"
    return text


def lacking(whole: Any, part: Any) -> Place | None:
    """Return the first place where `part` has a value that `whole` lacks, or None.

    An empty object in `part` counts as absent.
    """
    if part is ABSENT or part is whole:
        return None
    if isinstance(part, dict) and (whole is ABSENT or isinstance(whole, dict)):
        members = whole if isinstance(whole, dict) else {}
        pairs = [(key, members.get(key, ABSENT), member) for key, member in part.items()]
    elif isinstance(part, ARRAY) and isinstance(whole, ARRAY) and len(part) == len(whole):
        pairs = [*zip(range(len(part)), whole, part, strict=True)]
    elif isinstance(part, str) and isinstance(whole, str) and part != whole:
        is_same = any(one(part) == one(whole) for one in (plain_number, plain_time, plain_duration))
        return None if is_same else ()
    else:
        return None if same(whole, part) else ()
    for key, theirs, ours in pairs:
        if (place := lacking(theirs, ours)) is not None:
            return (key, *place)
    return None


def includes(whole: Any, part: Any) -> bool:
    return lacking(whole, part) is None
