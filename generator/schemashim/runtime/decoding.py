"""From JSON text to values and back, with each number's exact value."""

import codecs
import json
import math
import re
from decimal import Decimal
from typing import Any, Literal, TypeAlias

import jiter

from .errors import InvalidJson
from .values import WRITTEN, mapped

MAX_PAYLOAD_BYTES = 256 * 1024 * 1024
TEXT = (str, bytes, bytearray)
"""A payload of one of these types is JSON text."""
Text: TypeAlias = str | bytes | bytearray

# An outline is JSON text with each byte replaced by its class, so that numbers are quick to find:
# `0` for a digit, sign or point, `e` for an exponent, and `,` for what can end a number.
_CLASSES = {b"0123456789.+-": b"0", b"eE": b"e", b",]} \t\r\n": b","}
_OUTLINE = b"".join(
    next((sign for members, sign in _CLASSES.items() if byte in members), b"_")
    for byte in range(256)
)
_LONG = b"0" * 17  # A float holds any 15 digits.
_LONG_NUMBER = re.compile(_LONG + rb"0*+(,?)")
_EXPONENT = re.compile(rb"0e00*+(?![_e])")
_PLUS = jiter.to_json(1e100)[2:-3]  # The sign of a positive exponent, if the writer gives one.
_WHITE_SPACE = b" \t\r\n"
_ESCAPED_COLON = re.compile(rb"\\u003[aA]")


def decode(
    text: Text, fractions: Literal["float", "decimal"] = "float", *, unique_keys: bool = True
) -> Any:
    """Read one JSON value. A float that overflows is an infinity, which no schema accepts."""
    return _parsed(_utf8(text), fractions, unique_keys)


def decode_exact(text: Text, *, unique_keys: bool = True) -> Any:
    """As `decode`, with a `Decimal` for each number that a float would change.

    Without `unique_keys` the last of a repeated key wins, which is quicker on one's own output.
    """
    return decode_noting_decimals(text, unique_keys)[0]


def decode_noting_decimals(text: Text, unique_keys: bool = True) -> tuple[Any, bool]:
    """Like `decode_exact`, but also return whether the data may contain a `Decimal`."""
    raw = _utf8(text)
    data = _parsed(raw, "float", False)
    if unique_keys:
        # To find repeated keys, encode the data again and compare. That takes half the time of the
        # parser's own check.
        written = _written(data, allow_inf_nan=True)
        # If the text is unchanged, no key was repeated and no float was rounded. A large float such
        # as 1e+23 is the exception: its value differs from its spelling.
        if _is_unchanged(raw, written) and not (_PLUS in raw and b"e" + _PLUS in raw):
            return data, False
        # A dropped key means one colon fewer, unless an escaped colon hides the difference.
        if written.count(b":") != raw.count(b":") or (b"\\" in raw and _ESCAPED_COLON.search(raw)):
            _parsed(raw, "float", True)
    if _floats_suffice(raw):
        return data, False
    return _with_decimals(raw), True


def _is_unchanged(raw: bytes, written: bytes) -> bool:
    """Whether the texts differ in white space at most. A false "no" only costs time."""
    if written == raw.rstrip():
        return True
    if b"\\" in raw:  # The writer spells most escapes in another way.
        return False
    return written.translate(None, _WHITE_SPACE) == raw.translate(None, _WHITE_SPACE)


def _with_decimals(raw: bytes) -> Any:
    try:
        # jiter has checked the text, but only `json` can choose the type of each number.
        return json.loads(raw.decode(), parse_float=_fraction)
    except ArithmeticError:
        raise InvalidJson("expected a number with a shorter exponent") from None


def decode_lenient(text: bytes) -> Any:
    """Like `decode_exact`, but allow NaN and repeated keys, as web frameworks do."""
    raw = _utf8(text)
    try:
        data = jiter.from_json(raw)
    except ValueError as error:
        raise InvalidJson(f"expected JSON text in UTF-8: {error!s:.200}") from None
    return data if _floats_suffice(raw) else _with_decimals(raw)


def encode_lenient(data: Any) -> bytes:
    return _written(data, allow_inf_nan=True)


def encode(data: Any) -> bytes:
    """Valid data as compact JSON text, with every digit of a `Decimal`."""
    return _written(data, allow_inf_nan=False)


def with_floats(data: Any, keep_integers: bool) -> Any:
    """Replace each `Decimal` with a float, and record its exact value in `WRITTEN`."""
    written = {}

    def rounded(number: Any) -> Any:
        if type(number) is not Decimal:
            return number
        double = float(number)
        if math.isinf(double):
            raise InvalidJson("expected a number within the range of a float")
        if keep_integers and number == number.to_integral_value():
            return int(number)
        written[id(double)] = double, number
        return double

    result = mapped(data, rounded)
    WRITTEN.set(written)
    return result


def _utf8(text: Text) -> bytes:
    try:
        raw = text.encode() if isinstance(text, str) else bytes(text)
    except UnicodeEncodeError:
        raise InvalidJson("expected Unicode text, without lone surrogates") from None
    if len(raw) > MAX_PAYLOAD_BYTES:
        raise InvalidJson(f"expected at most {MAX_PAYLOAD_BYTES >> 20} MiB of JSON text")
    return raw.removeprefix(codecs.BOM_UTF8)


def _parsed(raw: bytes, fractions: Literal["float", "decimal"], unique_keys: bool) -> Any:
    try:
        return jiter.from_json(
            raw,
            allow_inf_nan=False,
            catch_duplicate_keys=unique_keys,
            float_mode=fractions,
            cache_mode="keys",
        )
    except ValueError as error:
        raise InvalidJson(f"expected JSON text in UTF-8: {error!s:.200}") from None


def _written(data: Any, *, allow_inf_nan: bool) -> bytes:
    try:
        return jiter.to_json(data, allow_inf_nan=allow_inf_nan)
    except (ValueError, TypeError, RecursionError):
        raise InvalidJson("expected JSON data, nested at most 200 deep") from None


def _floats_suffice(raw: bytes) -> bool:
    """Whether floats hold every number in the text exactly. A false "no" only costs time."""
    outline = raw.translate(_OUTLINE) + b","
    if outline.rfind(b"0e0") >= 0 and _EXPONENT.search(outline):
        return False
    if _LONG + b"," not in outline:
        return True
    spans = [match.span() for match in _LONG_NUMBER.finditer(outline) if match[1]]
    numbers = b"[%b]" % b",".join([raw[start : end - 1] for start, end in spans])
    try:
        return jiter.to_json(jiter.from_json(numbers)) == numbers
    except ValueError:  # The digits were inside a string.
        return False


def _fraction(spelt: str) -> float | Decimal:
    double = float(spelt)
    # Above 2**53 a float is a whole number, and usually not the one that was written.
    if abs(double) < 2**53 and (repr(double) == spelt or Decimal(repr(double)) == Decimal(spelt)):
        return double
    return Decimal(spelt)
