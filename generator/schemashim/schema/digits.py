"""The `digits` policy, as schema keywords."""

from schemashim.runtime.values import Object
from schemashim.schema.kinds import DIGITS

MAX_DIGITS = 1000
MAX_BOUND = 10**100
"""A bound becomes a regular expression, which grows with the square of its length."""


def digits_keywords(
    minimum: int = 0, maximum: int | None = None, leading_zeros: bool = False
) -> Object:
    zeros = "0*" if leading_zeros else ""
    choices = []
    if maximum is None or maximum >= 0:
        choices.append(zeros + _group(_naturals(max(minimum, 0), maximum)))
    if minimum < 0:
        least = 1 if maximum is None else max(1, -maximum)
        choices.append(f"-{zeros}{_group(_naturals(least, -minimum))}")
    policy = {"min": minimum, "max": maximum, "leading_zeros": leading_zeros}
    keywords = {"pattern": f"^{_group(choices)}$", DIGITS: policy}
    return keywords | {"maxLength": MAX_DIGITS} if leading_zeros else keywords


def _group(choices: list[str]) -> str:
    return choices[0] if len(choices) == 1 else f"(?:{'|'.join(choices)})"


def _any_digits(least: int, most: int) -> str:
    if most < 2 and least == most:
        return "[0-9]" * most
    return f"[0-9]{{{least}}}" if least == most else f"[0-9]{{{least},{most}}}"


def _naturals(low: int, high: int | None) -> list[str]:
    """Patterns for the numbers from low to high, written without leading zeros."""
    if low == 0:
        return ["0", *(_naturals(1, high) if high != 0 else [])]
    first, last = str(low), "9" * MAX_DIGITS if high is None else str(high)
    if len(first) == len(last):
        return _between(first, last)
    shortest, longest = len(first), len(last)
    head, tail = [], []
    if first.rstrip("0") != "1":
        head, shortest = _between(first, "9" * shortest), shortest + 1
    if last.strip("9"):
        tail, longest = _between("1".ljust(longest, "0"), last), longest - 1
    middle = [f"[1-9]{_any_digits(shortest - 1, longest - 1)}"] if shortest <= longest else []
    return head + middle + tail


def _between(low: str, high: str) -> list[str]:
    """Patterns for the digit strings from low to high. Both have the same length."""
    if low == high:
        return [low]
    if low[0] == high[0]:
        return [low[0] + rest for rest in _between(low[1:], high[1:])]
    width = len(low) - 1
    first, last = int(low[0]), int(high[0])
    head, tail = [], []
    if low[1:].strip("0"):
        head, first = _between(low, low[0] + "9" * width), first + 1
    if high[1:].strip("9"):
        tail, last = _between(high[0] + "0" * width, high), last - 1
    middle = [f"[{first}-{last}]{_any_digits(width, width)}"] if first <= last else []
    return head + middle + tail
