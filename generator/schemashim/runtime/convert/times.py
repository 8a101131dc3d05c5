"""Unix time and RFC 3339 text."""

import re
from datetime import date
from fractions import Fraction
from typing import Any, TypeVar

from ..errors import Unrepresentable
from ..values import Number
from .numbers import as_fraction, as_number, as_whole

_Value = TypeVar("_Value")

_EPOCH_DAY = date(1970, 1, 1).toordinal()
_FIRST_SECOND, _LAST_SECOND = -62_135_596_800, 253_402_300_799  # The years 1 to 9999.
_PAIRS = [f"{number:02}" for number in range(60)]
_WITHIN_HOUR = [f"{minute}:{second}Z" for minute in _PAIRS for second in _PAIRS]
_MAX_CACHED = 1 << 15
_TIMESTAMP = re.compile(
    r"\d{4}-\d\d-\d\d[Tt](?:[01]\d|2[0-3]):([0-5]\d:(?:[0-5]\d|60))(?:\.(\d{1,1000}))?"
    r"([Zz]|[+-](?:[01]\d|2[0-3]):[0-5]\d)",
    re.ASCII,
)


# Caches. A time then takes a lookup for each of its halves: `2023-11-14T22:` and `13:20+02:00`.
_hour_texts: dict[int, str] = {}
_hour_starts: dict[str, int] = {}
_seconds_after_start: dict[str, int] = {}


def epoch_to_text(time: Number, per_second: int = 1, at: str = "") -> str:
    if type(time) is int and per_second == 1:
        try:
            return _hour_texts[time // 3600] + _WITHIN_HOUR[time % 3600]
        except KeyError:
            pass
    return _formatted(time, per_second, at)


def _formatted(time: Number, per_second: int, at: str) -> str:
    units, places = (time, 0) if type(time) is int else _scaled_to_whole(as_fraction(time, at))
    places += len(str(per_second)) - 1
    seconds, fraction = divmod(units, 10**places)
    if not _FIRST_SECOND <= seconds <= _LAST_SECOND:
        raise Unrepresentable("expected a time in the years 1 to 9999", at)
    hours, within = divmod(seconds, 3600)
    text = (_hour_texts.get(hours) or _hour_text(hours)) + _WITHIN_HOUR[within]
    return f"{text[:-1]}.{str(fraction).zfill(places).rstrip('0')}Z" if fraction else text


def _hour_text(hours: int) -> str:
    day = date.fromordinal(_EPOCH_DAY + hours // 24)
    return _cached(_hour_texts, hours, f"{day}T{_PAIRS[hours % 24]}:")


def _scaled_to_whole(amount: Fraction) -> tuple[int, int]:
    places = 0
    while amount.denominator != 1:
        amount, places = amount * 10, places + 1
    return amount.numerator, places


def text_to_epoch(
    text: str,
    per_second: int = 1,
    fractions: bool = False,
    lossy: bool = False,
    minimum: float | None = None,
    at: str = "",
) -> Any:
    time: Any
    start, seconds = _hour_starts.get(text[:14]), _seconds_after_start.get(text[14:])
    if start is not None and seconds is not None:
        time = (start + seconds) * per_second
    else:
        units, rest = _parsed(text, per_second, lossy, at)
        time = (as_number if fractions else as_whole)(units + rest, lossy, at) if rest else units
    if minimum is not None and time < minimum:
        raise Unrepresentable(f"the target's Unix time starts at {minimum}", at)
    return time


def _parsed(text: str, per_second: int, lossy: bool, at: str) -> tuple[int, Fraction | None]:
    """Return the time in whole units, and the fraction of a unit that is left."""
    match = _TIMESTAMP.fullmatch(text)
    start = _hour_starts.get(text[:14]) or _hour_start(text[:14]) if match else None
    if start is None or not match:
        raise Unrepresentable(
            "expected an RFC 3339 time with an offset, in the years 1 to 9999", at
        )
    clock, fraction, zone = match.groups("0")
    if clock.endswith("60"):
        if not lossy:
            raise Unrepresentable("Unix time has no leap seconds", at)
        clock, fraction = f"{clock[:3]}59", "999"
    seconds = _seconds_after_start.get(clock + zone) or _seconds_after(clock, zone)
    units, rest = divmod(int(fraction) * per_second, 10 ** len(fraction))
    units += (start + seconds) * per_second
    return units, Fraction(rest, 10 ** len(fraction)) if rest else None


def _seconds_after(clock: str, zone: str) -> int:
    """The seconds from the start of the written hour, as if that were in UTC."""
    offset = 0 if zone in "Zz" else int(zone[:3]) * 3600 + int(zone[0] + zone[4:]) * 60
    into_hour = int(clock[:2]) * 60 + int(clock[3:])
    return _cached(_seconds_after_start, clock + zone, into_hour - offset)


def _hour_start(hour: str) -> int | None:
    try:
        days = date.fromisoformat(hour[:10]).toordinal() - _EPOCH_DAY
    except ValueError:
        return None
    return _cached(_hour_starts, hour, (days * 24 + int(hour[11:13])) * 3600)


def _cached(cache: dict[Any, _Value], key: object, value: _Value) -> _Value:
    if len(cache) >= _MAX_CACHED:
        cache.clear()
    cache[key] = value
    return value
