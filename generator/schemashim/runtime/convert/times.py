"""Unix time and RFC 3339 text."""

import re
from datetime import date
from fractions import Fraction
from typing import Any

from ..errors import Unrepresentable
from ..values import Number
from .numbers import as_fraction, as_number, as_whole

_EPOCH_DAY = date(1970, 1, 1).toordinal()
_FIRST_SECOND, _LAST_SECOND = -62_135_596_800, 253_402_300_799  # The years 1 to 9999.
_PAIRS = [f"{number:02}" for number in range(60)]
_WITHIN_HOUR = [f"{minute}:{second}Z" for minute in _PAIRS for second in _PAIRS]
_SECONDS_INTO_HOUR = {text[:-1]: seconds for seconds, text in enumerate(_WITHIN_HOUR)}
_CACHED_HOURS = 1 << 15
_TIMESTAMP = re.compile(
    r"\d{4}-\d\d-\d\d[Tt](?:[01]\d|2[0-3]):([0-5]\d:(?:[0-5]\d|60))(?:\.(\d{1,1000}))?"
    r"([Zz]|[+-](?:[01]\d|2[0-3]):[0-5]\d)",
    re.ASCII,
)


# Caches. A time then takes a lookup for each of its parts: `2023-11-14T22:`, `13:20` and `+02:00`.
_hour_texts: dict[int, str] = {}
_hour_starts: dict[str, int] = {}
_offsets = {"Z": 0, "z": 0}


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
    if len(_hour_texts) >= _CACHED_HOURS:
        _hour_texts.clear()
    day = date.fromordinal(_EPOCH_DAY + hours // 24)
    return _hour_texts.setdefault(hours, f"{day}T{_PAIRS[hours % 24]}:")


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
    offset, start = _offsets.get(text[19:]), _hour_starts.get(text[:14])
    within = _SECONDS_INTO_HOUR.get(text[14:19])
    if offset is not None and start is not None and within is not None:
        time = (start + within - offset) * per_second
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
    if clock not in _SECONDS_INTO_HOUR:
        if not lossy:
            raise Unrepresentable("Unix time has no leap seconds", at)
        clock, fraction = f"{clock[:3]}59", "999"
    if zone not in _offsets:
        seconds = int(zone[1:3]) * 3600 + int(zone[4:]) * 60
        _offsets[zone] = -seconds if zone[0] == "-" else seconds
    units, rest = divmod(int(fraction) * per_second, 10 ** len(fraction))
    units += (start + _SECONDS_INTO_HOUR[clock] - _offsets[zone]) * per_second
    return units, Fraction(rest, 10 ** len(fraction)) if rest else None


def _hour_start(hour: str) -> int | None:
    if len(_hour_starts) >= _CACHED_HOURS:
        _hour_starts.clear()
    try:
        days = date.fromisoformat(hour[:10]).toordinal() - _EPOCH_DAY
    except ValueError:
        return None
    return _hour_starts.setdefault(hour, (days * 24 + int(hour[11:13])) * 3600)
