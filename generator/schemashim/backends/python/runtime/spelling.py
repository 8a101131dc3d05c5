"""Comparing values by what they say, however a converter has spelt it."""

import re
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from typing import Any

from schemashim.core.convert.durations import text_to_duration
from schemashim.core.paths import Place
from schemashim.core.values import ABSENT, ARRAY, same


def number_in(text: str) -> object:
    return Decimal(text) if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", text) else text


def time_in(text: str) -> object:
    with suppress(ValueError):
        time = datetime.fromisoformat(text.upper())
        return time, re.findall(r"\.\d{6}(\d*[1-9])", text)  # It stops at microseconds.
    return text


def duration_in(text: str) -> object:
    with suppress(ValueError):
        style = "iso" if "P" in text else "go"
        return text_to_duration(text, unit="nanoseconds", style=style)
    return text


def lacking(whole: Any, part: Any) -> Place | None:
    """The first place where `part` says what `whole` does not. An empty object says nothing."""
    if part is ABSENT:
        return None
    if isinstance(part, dict) and (whole is ABSENT or isinstance(whole, dict)):
        members = whole if isinstance(whole, dict) else {}
        pairs = [(key, members.get(key, ABSENT), member) for key, member in part.items()]
    elif isinstance(part, ARRAY) and isinstance(whole, ARRAY) and len(part) == len(whole):
        pairs = [*zip(range(len(part)), whole, part, strict=True)]
    elif isinstance(part, str) and isinstance(whole, str) and part != whole:
        is_same = any(read(part) == read(whole) for read in (number_in, time_in, duration_in))
        return None if is_same else ()
    else:
        return None if same(whole, part) else ()
    for key, theirs, ours in pairs:
        if (place := lacking(theirs, ours)) is not None:
            return (key, *place)
    return None


def includes(whole: Any, part: Any) -> bool:
    return lacking(whole, part) is None
