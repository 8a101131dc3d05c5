"""Unix time and RFC 3339 text."""

import re
from datetime import date, datetime
from fractions import Fraction
from functools import lru_cache
from typing import Any

from ..errors import Unrepresentable
from ..values import Number
from .numbers import as_fraction, as_number, as_whole

_EPOCH_DAY = date(1970, 1, 1).toordinal()
_FIRST_SECOND, _LAST_SECOND = -62_135_596_800, 253_402_300_799  # The years 1 to 9999.
_SECONDS = tuple(f"{second:02}Z" for second in range(60))
_TIMESTAMP = re.compile(
    r"(\d{4}-\d\d-\d\d[Tt](?:[01]\d|2[0-3]):\d\d:)([0-5]\d|60)(?:\.(\d{1,1000}))?"
    r"([Zz]|[+-]\d\d:[0-5]\d)",
    re.ASCII,
)
_EXPECTED_TIMESTAMP = "expected an RFC 3339 time with an offset, in the years 1 to 9999"


@lru_cache(maxsize=4096)
def _minute_text(minutes: int) -> str:
    """Cached, since the times in one payload tend to lie close together."""
    days, minute = divmod(minutes, 1440)
    return f"{date.fromordinal(_EPOCH_DAY + days)}T{minute // 60:02}:{minute % 60:02}:"


@lru_cache(maxsize=4096)
def _minute_start(minute: str, offset: str) -> int:
    return int(datetime.fromisoformat(f"{minute}00{offset}".upper()).timestamp())


def epoch_to_text(time: Number, *, per_second: int = 1, at: str = "") -> str:
    if type(time) is int and per_second == 1 and _FIRST_SECOND <= time <= _LAST_SECOND:
        return _minute_text(time // 60) + _SECONDS[time % 60]
    units, places = (time, 0) if type(time) is int else _scaled_to_whole(as_fraction(time, at))
    places += len(str(per_second)) - 1
    seconds, fraction = divmod(units, 10**places)
    if not _FIRST_SECOND <= seconds <= _LAST_SECOND:
        raise Unrepresentable("expected a time in the years 1 to 9999", at)
    text = epoch_to_text(seconds)
    return f"{text[:-1]}.{str(fraction).zfill(places).rstrip('0')}Z" if fraction else text


def _scaled_to_whole(amount: Fraction) -> tuple[int, int]:
    places = 0
    while amount.denominator != 1:
        amount, places = amount * 10, places + 1
    return amount.numerator, places


def text_to_epoch(
    text: str, *, per_second: int = 1, fractions: bool = False, lossy: bool = False, at: str = ""
) -> Any:
    match = _TIMESTAMP.fullmatch(text)
    if not match:
        raise Unrepresentable(_EXPECTED_TIMESTAMP, at)
    minute, second, fraction, offset = match.groups()
    if second == "60":
        if not lossy:
            raise Unrepresentable("Unix time has no leap seconds", at)
        second, fraction = "59", None
    try:
        time = (_minute_start(minute, offset) + int(second)) * per_second
    except ValueError:
        raise Unrepresentable(_EXPECTED_TIMESTAMP, at) from None
    if not fraction:
        return time
    amount = time + Fraction(int(fraction) * per_second, 10 ** len(fraction))
    return (as_number if fractions else as_whole)(amount, lossy, at)
