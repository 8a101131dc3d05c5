"""Numbers, in exact arithmetic."""

import math
import re
from contextlib import suppress
from contextvars import ContextVar
from decimal import Context, Inexact
from fractions import Fraction
from typing import Any

from ..errors import Unrepresentable
from ..values import Number, exact

EXACT_RESULTS = ContextVar("EXACT_RESULTS", default=False)
"""Whether converters may return a `Decimal`. It is set when the result goes straight to JSON."""

_MAX_DIGITS = 4000
_TOO_LARGE = 10**_MAX_DIGITS
_DECIMAL = re.compile(rf"-?[0-9]{{1,{_MAX_DIGITS // 2}}}(\.[0-9]{{1,{_MAX_DIGITS // 2}}})?")


def as_fraction(number: Number, at: str) -> Fraction:
    if type(number) is int and abs(number) < _TOO_LARGE:
        return Fraction(number)
    spelt = exact(number)
    if not spelt.is_finite():
        raise Unrepresentable("expected a finite number", at)
    # The limit keeps 1e999999999 from filling the memory.
    if spelt and max(abs(spelt.adjusted()), len(spelt.as_tuple().digits) - 1) >= _MAX_DIGITS:
        raise Unrepresentable(f"expected a number of at most {_MAX_DIGITS} digits", at)
    return Fraction(spelt)


def as_whole(amount: Fraction, lossy: bool, at: str) -> int:
    return _quotient(amount.numerator, amount.denominator, lossy, at)


def _quotient(numerator: int, denominator: int, lossy: bool, at: str) -> int:
    whole, rest = divmod(numerator, denominator)
    if rest and not lossy:
        raise Unrepresentable("the target holds fewer decimal places than this needs", at)
    if abs(numerator) // denominator >= _TOO_LARGE:
        raise Unrepresentable(f"expected a result of at most {_MAX_DIGITS} digits", at)
    return whole


def as_number(amount: Fraction, lossy: bool, at: str) -> Number:
    """An integer, or else the double that JSON spells as exactly this amount."""
    if amount.denominator != 1 and EXACT_RESULTS.get():
        with suppress(Inexact):
            context = Context(prec=3 * _MAX_DIGITS, traps=[Inexact])
            return context.divide(amount.numerator, amount.denominator)
    if amount.denominator == 1 or abs(amount) >= 2**53:
        return as_whole(amount, lossy, at)
    double = float(amount)
    spelt = Fraction(exact(double))
    if spelt != amount and not lossy:
        raise Unrepresentable("no double holds the exact result", at)
    return double if spelt <= amount else math.nextafter(double, -math.inf)


def int_to_digits(number: Number, lossy: bool = False, at: str = "") -> str:
    if type(number) is int and abs(number) < _TOO_LARGE:
        return str(number)
    return str(as_whole(as_fraction(number, at), lossy, at))


def digits_to_int(text: str, *, at: str = "") -> int:
    try:
        return int(text)
    except ValueError:
        raise Unrepresentable("expected digits", at) from None


def scale(
    number: Number, *, by: Fraction, fractions: bool = False, lossy: bool = False, at: str = ""
) -> Any:
    return (as_number if fractions else as_whole)(as_fraction(number, at) * by, lossy, at)


def int_to_decimal(number: Number, *, places: int, lossy: bool = False, at: str = "") -> str:
    if type(number) is not int or abs(number) >= _TOO_LARGE:
        number = as_whole(as_fraction(number, at), lossy, at)
    text = str(number).zfill(places + 2 if number < 0 else places + 1)  # The sign counts.
    return f"{text[:-places]}.{text[-places:]}" if places else text


def decimal_to_int(text: str, *, places: int, lossy: bool = False, at: str = "") -> int:
    if not _DECIMAL.fullmatch(text):
        raise Unrepresentable("expected a decimal number such as 15.00", at)
    whole, _, fraction = text.partition(".")
    if len(fraction) <= places:
        return int(whole + fraction.ljust(places, "0"))
    return _quotient(int(whole + fraction) * 10**places, 10 ** len(fraction), lossy, at)
