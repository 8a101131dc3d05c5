"""Reads a field's unit from its name or its description."""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from schemashim.compiler.checks.words import description, key_of, words
from schemashim.compiler.linking.faults import FieldShape


@dataclass(frozen=True)
class Unit:
    name: str
    dimension: str
    """Only the units of one dimension are multiples of each other."""
    size: Fraction


# By dimension: each unit's name, its size, and its other spellings.
_TABLE = {
    "time": [
        ("nanoseconds", "1e-9", "nanos nano ns nsec nsecs"),
        ("microseconds", "1e-6", "micros us usec usecs µs"),
        ("milliseconds", "1e-3", "millis milli ms msec msecs millisec millisecs"),
        ("seconds", "1", "s sec secs"),
        ("minutes", "60", "min mins"),
        ("hours", "3600", "h hr hrs"),
        ("days", "86400", ""),
        ("weeks", "604800", ""),
    ],
    "calendar": [("months", "1", ""), ("years", "12", "yrs")],
    "size": [
        ("bits", "1/8", ""),
        ("bytes", "1", "octets"),
        ("kilobytes", "1e3", "kb kbytes"),
        ("megabytes", "1e6", "mb mbytes"),
        ("gigabytes", "1e9", "gb gbytes"),
        ("terabytes", "1e12", "tb"),
        ("kibibytes", "1024", "kib ki"),
        ("mebibytes", "1048576", "mib"),
        ("gibibytes", "1073741824", "gib gi"),
        ("tebibytes", "1099511627776", "tib"),
    ],
    "size/time": [
        ("kbit/s", "125", "kbps"),
        ("Mbit/s", "125e3", "mbps"),
        ("Gbit/s", "125e6", "gbps"),
    ],
    "money": [
        ("cents", "1/100", "minor pence pennies"),
        ("major units", "1", "major"),
    ],
    "length": [
        ("millimetres", "1e-3", "mm millimeter millimeters"),
        ("centimetres", "1e-2", "cm centimeter centimeters"),
        ("metres", "1", "m meter meters"),
        ("kilometres", "1e3", "km kilometer kilometers"),
        ("inches", "0.0254", "inch"),
        ("feet", "0.3048", "ft"),
        ("yards", "0.9144", "yd"),
        ("miles", "1609.344", ""),
    ],
    "mass": [
        ("milligrams", "1e-3", "mg"),
        ("grams", "1", "g"),
        ("kilograms", "1e3", "kg kilos"),
        ("tonnes", "1e6", ""),
        ("ounces", "28.349523125", "oz"),
        ("pounds", "453.59237", "lb lbs"),
    ],
    "volume": [("millilitres", "1e-3", "ml milliliters"), ("litres", "1", "liter liters")],
    "share": [
        ("basis points", "1e-4", "bps bp"),
        ("permille", "1e-3", ""),
        ("percent", "1e-2", "pct percentage percents"),
        ("fractions", "1", "ratio"),
    ],
    "frequency": [("hertz", "1", "hz"), ("kHz", "1e3", "khz"), ("MHz", "1e6", "mhz")],
    # No factor joins any two of these.
    "celsius": [("celsius", "1", "")],
    "fahrenheit": [("fahrenheit", "1", "")],
    "kelvin": [("kelvin", "1", "")],
    "degrees": [("degrees", "1", "deg")],
    "radians": [("radians", "1", "rad")],
    "dollars": [("dollars", "1", "usd")],
    "euros": [("euros", "1", "eur")],
    "sterling": [("sterling", "1", "gbp")],
}
_UNITS = {
    spelling: Unit(name, dimension, Fraction(size))
    for dimension, rows in _TABLE.items()
    for name, size, others in rows
    for spelling in (name, name.removesuffix("s"), *others.split())
}
_CURRENCIES = {"dollars", "euros", "sterling"}
_ONLY_LAST = {"s", "m", "g", "h", "us", "min", "second", "minor", "major"}
"""Elsewhere in a name these are other words, as in `min_age` and `second_try`."""
_JOINING = {"in", "unit", "units"}
# The word after "in" or "number of", in brackets or at the start, and any "per second" after it.
_STATEMENT = re.compile(
    r"(?:\b(?:in|(?:number|amount) of|how many|as an?|units?(?: is|:))\s+|[(\[]|^)"
    r"(?=(?:(?:whole|the|unix|epoch|degrees)\s+)?([^\W\d]+|%)((?:\s+per\s+|/)[^\W\d]+)?)",
    re.IGNORECASE,
)


def _words(key: str) -> list[str]:
    """The words of a name, in which `MiB`, `MilliSeconds` and `basis_points` are one each."""
    text = " ".join(words(re.sub(r"([KMGT]i?)B(?![A-Za-z])", r"_\1b", key.replace("%", "_pct"))))
    text = re.sub(r"(milli|micro|nano|kilo|mega|giga|centi) (?=sec|byte|met|gram)", r"\1", text)
    return re.sub(r"\bper cent\b", "pct", re.sub("basis points?", "bps", text)).split()


@lru_cache(maxsize=4096)
def split_name(key: str) -> tuple[tuple[str, ...], Unit | None]:
    """The words of a name without its unit, and the unit."""
    name = _words(key)
    if "per" in name[:-1] and (below := _UNITS.get(name[name.index("per") + 1])):
        stem, above = split_name("_".join(name[: name.index("per")]))
        return stem, _rate(above, below)
    for index in reversed(range(len(name))):
        is_last = index > 0 and _JOINING.issuperset(name[index + 1 :])
        if name[index] in _UNITS and (is_last or name[index] not in _ONLY_LAST):
            rest = name[:index] + name[index + 1 :]
            return tuple(word for word in rest if word not in _JOINING), _UNITS[name[index]]
    return tuple(name), None


def _rate(above: Unit | None, below: Unit) -> Unit:
    above = above or Unit("units", "count", Fraction(1))
    name = f"{above.name} per {below.name.removesuffix('s')}"
    return Unit(name, f"{above.dimension}/{below.dimension}", above.size / below.size)


@lru_cache(maxsize=4096)
def _described(sentence: str) -> Unit | None:
    """The unit of "in seconds", "number of bytes" or "(ms)", unless several are stated."""
    sentence = re.sub(r"(?i)basis points", "bps", sentence)
    sentence = re.sub(r"(?i)smallest (currency unit|unit of (the )?currency)", "cents", sentence)
    found = set()
    for match in _STATEMENT.finditer(sentence):
        word = "percent" if match[1] == "%" else match[1].lower()
        above = _UNITS.get(word)
        if match[2] and (below := _UNITS.get(words(match[2])[-1])):
            found.add(_rate(above, below))
        elif above and (match[0] or word not in _ONLY_LAST):
            found.add(above)
    return found.pop() if len(found) == 1 else None


def unit_of(field: FieldShape) -> Unit | None:
    named, described = split_name(key_of(field))[1], _described(description(field.shape))
    # `price_usd` may be "in cents".
    if named and described and named.dimension in _CURRENCIES and described.dimension == "money":
        return described
    return named or described


def may_differ_in_unit(old: FieldShape, new: FieldShape) -> bool:
    """Whether they state different units, or one's name states a unit and the other has none."""
    before, after = unit_of(old), unit_of(new)
    if before and after:
        return before != after
    return any(split_name(key_of(one))[1] for one in (old, new))


def factor(old: FieldShape, new: FieldShape) -> Fraction | None:
    """By what the old value is multiplied, if the schemas tell."""
    before, after = unit_of(old), unit_of(new)
    if before and not after:
        after = _unstated(new, old, before)
    elif after and not before:
        before = _unstated(old, new, after)
    if not (before and after):
        return None
    dimensions = {before.dimension, after.dimension}
    is_one_currency = "money" in dimensions and bool(dimensions & _CURRENCIES)
    return before.size / after.size if len(dimensions) == 1 or is_one_currency else None


def _unstated(field: FieldShape, other: FieldShape, known: Unit) -> Unit | None:
    """The likely unit of a field that states none, beside one that does."""
    for keyword in ("default", "maximum"):
        ours, theirs = (one.shape.annotation(keyword) for one in (field, other))
        if all(type(one) in (int, float) and one for one in (ours, theirs)):
            size = known.size * Fraction(str(theirs)) / Fraction(str(ours))
            units = (one for one in _UNITS.values() if one.dimension == known.dimension)
            return next((one for one in units if one.size == size), None)
    has_fractions = "fraction" in field.shape.kinds and "fraction" not in other.shape.kinds
    if known.name == "cents" and has_fractions:
        return _UNITS["major"]
    return known if known.name in ("seconds", "bytes") else None


def scale_converter(old: FieldShape, new: FieldShape) -> str | None:
    """None where the factor is unknown."""
    ratio = factor(old, new)
    if ratio is None:
        return None
    written = format(Decimal(ratio.numerator) / ratio.denominator, "f")
    is_exact = Fraction(written) == ratio == Fraction(repr(float(written)))
    return f"{{scale: {written}}}" if is_exact else f"{{scale: {ratio}}}"
