"""Lengths of time, as Go and ISO 8601 write them."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from ..errors import Unrepresentable
from ..values import Number
from .numbers import as_fraction, as_number, as_whole

_SECOND = 10**9
_NANOSECONDS = {
    "nanoseconds": 1,
    "microseconds": 10**3,
    "milliseconds": 10**6,
    "seconds": _SECOND,
    "minutes": 60 * _SECOND,
    "hours": 3600 * _SECOND,
}
_GO = {"h": 3600 * _SECOND, "m": 60 * _SECOND, "s": _SECOND, "ms": 10**6, "us": 10**3, "ns": 1}
_ISO = {"W": 604_800 * _SECOND, "D": 86_400 * _SECOND, "H": _GO["h"], "M": _GO["m"], "S": _SECOND}
_AMOUNT = r"[0-9]{1,100}(?:[.,][0-9]{1,100})?"
_GO_PART = re.compile(r"([0-9]{1,100}(?:\.[0-9]{0,100})?|\.[0-9]{1,100})(h|ms|m|s|[uµμ]s|ns)")
_GO_TEXT = re.compile(rf"[-+]?(?:0|(?:{_GO_PART.pattern}){{1,20}})")
_ISO_PART = re.compile(rf"({_AMOUNT})([WDHMS])")
# Years and months have no fixed length.
_ISO_TEXT = re.compile(
    rf"-?P(?=.)(?:{_AMOUNT}W)?(?:{_AMOUNT}D)?"
    rf"(?:T(?=.)(?:{_AMOUNT}H)?(?:{_AMOUNT}M)?(?:{_AMOUNT}S)?)?"
)


def text_to_duration(
    text: str, *, unit: str, style: str, fractions: bool = False, lossy: bool = False, at: str = ""
) -> Any:
    whole, part, sizes = (
        (_GO_TEXT, _GO_PART, _GO) if style == "go" else (_ISO_TEXT, _ISO_PART, _ISO)
    )
    if not whole.fullmatch(text):
        example = "1h5m" if style == "go" else "PT1H5M, with no year or month"
        raise Unrepresentable(f"expected a duration such as {example}", at)
    parts = (
        Fraction(n.replace(",", ".")) * sizes.get(name, _GO["us"]) for n, name in part.findall(text)
    )
    amount = sum(parts, Fraction()) / _NANOSECONDS[unit] * (-1 if text.startswith("-") else 1)
    return (as_number if fractions else as_whole)(amount, lossy, at)


def duration_to_text(number: Number, *, unit: str, style: str, at: str = "") -> str:
    """Return the shortest spelling of a duration. A tie goes to the largest unit."""
    total = as_whole(as_fraction(number, at) * _NANOSECONDS[unit], False, at)
    if abs(total) >= 10**100:
        raise Unrepresentable("expected a duration of at most 100 digits", at)
    spellings = _in_go(abs(total)) if style == "go" else _in_iso(abs(total))
    shortest = min(spellings, key=len)
    return f"-{shortest}" if total < 0 else shortest


def _in_go(total: int) -> Iterator[str]:
    for units in ("hms", "ms", "s"):
        yield "".join(f"{n}{name}" for n, name in _split(total, units, _GO) if n != "0") or "0s"
    yield from (
        f"{total // _GO[name]}{name}" for name in ("ms", "us", "ns") if not total % _GO[name]
    )


def _in_iso(total: int) -> Iterator[str]:
    for units in ("DHMS", "HMS", "MS", "S"):
        parts = [f"{n}{name}" for n, name in _split(total, units, _ISO)]
        days = parts.pop(0) if "D" in units else "0D"
        # RFC 3339 allows no gap between hours and seconds, so only the outer zeros go.
        time = re.sub(r"^(0[HMS])+|(?<=[HM])(0[MS])+$", "", "".join(parts))
        text = "P" if days == "0D" else f"P{days}"
        if time:
            text += f"T{time}"
        yield text if total else "PT0S"


def _split(total: int, units: str, sizes: dict[str, int]) -> Iterator[tuple[str, str]]:
    """The amount of each unit. The last, which is seconds, takes the fraction."""
    for name in units[:-1]:
        amount, total = divmod(total, sizes[name])
        yield str(amount), name
    seconds, rest = divmod(total, _SECOND)
    yield f"{seconds}.{rest:09}".rstrip("0").rstrip("."), units[-1]
