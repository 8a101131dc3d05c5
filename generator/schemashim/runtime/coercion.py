"""Coerces unvalidated values to the types that a rule expects, as web frameworks do."""

import re
from collections.abc import Collection
from contextlib import suppress
from contextvars import ContextVar
from decimal import Decimal
from typing import Any

from .decoding import decode_exact, encode_lenient
from .errors import ContractMismatch, InvalidJson
from .values import ABSENT, same


class Blank(str):
    """An empty form field. Frameworks read it as null or as "", depending on the field's type."""


BLANK = Blank()
HAS_JSON = ContextVar("HAS_JSON", default=False)
"""Whether the message has a JSON body. Only in a form or a URL can `a=1` mean the list `[1]`."""

_NUMBER = re.compile(r"\s*+(?:\+|(-))?([0-9]*+)(?:\.([0-9]*+))?([eE][-+]?[0-9]++)?\s*")
_BOOLEANS = dict.fromkeys(["true", "t", "1", "yes", "y", "on"], True)
_BOOLEANS |= dict.fromkeys(["false", "f", "0", "no", "n", "off"], False)
_TYPES: dict[type, tuple[str, ...]] = {
    str: ("string",),
    Blank: ("string",),
    bool: ("boolean",),
    # Any number passes as an integer, since the converter checks for a fraction itself.
    int: ("integer", "number"),
    float: ("integer", "number"),
    Decimal: ("integer", "number"),
}


def coerced(value: Any, types: Collection[str], *, lax: bool = False, at: str = "") -> Any:
    """Coerce a value to one of these JSON types. With `lax`, a mismatch is left to `expect`."""
    if (found := _as_one_of(value, types)) is not ABSENT:
        return found
    if not lax:
        raise _mismatch(types, at)
    expect(value, types, at=at)
    return value


def expect(value: Any, types: Collection[str], *, at: str = "") -> None:
    """Reject a value of the wrong type if it holds fields, since the rules would miss them."""
    if isinstance(value, dict):
        has_fields = bool(value) and "object" not in types
    else:
        is_stray_list = isinstance(value, list) and "array" not in types
        has_fields = is_stray_list and any(isinstance(one, dict | list) for one in value)
    if has_fields:
        raise _mismatch(types, at)


def reads_as(value: Any, wanted: Any) -> bool:
    """Whether the value is this constant, or a spelling of it."""
    return same(_as_one_of(value, _TYPES.get(type(wanted), ())), wanted) or same(value, wanted)


def from_text(text: str, types: Collection[str]) -> Any:
    """The number or boolean that the text spells, if it is of these types. Else `ABSENT`."""
    if "integer" in types or "number" in types:
        match = _NUMBER.fullmatch(text)
        if match and (match[2] or match[3]):
            sign, whole, fraction, exponent = match.groups("")
            whole = whole.lstrip("0") or "0"
            with suppress(InvalidJson):
                return decode_exact(f"{sign}{whole}{fraction and '.'}{fraction}{exponent}")
    return _BOOLEANS.get(text.lower(), ABSENT) if "boolean" in types else ABSENT


def _as_one_of(value: Any, types: Collection[str]) -> Any:
    if value is None or any(name in types for name in _TYPES.get(type(value), ())):
        return value
    if isinstance(value, dict):
        return value if "object" in types else _as_list(value) if "array" in types else ABSENT
    if isinstance(value, list):
        return value if "array" in types else ABSENT
    if type(value) is str:
        found = from_text(value, types)
        is_element = found is ABSENT and "array" in types and not HAS_JSON.get()
        return [value] if is_element else found
    if type(value) in (int, float, Decimal):
        text = encode_lenient(value).decode()
        return text if "string" in types else from_text(text, types)
    return ABSENT


def _as_list(value: dict[str, Any]) -> Any:
    """A form writes a list as `a[0]` and `a[1]`, or as `a[]` again and again."""
    if value.keys() == {""} and not isinstance(value[""], dict):
        return list(value[""]) if isinstance(value[""], list) else [value[""]]
    if value and all(key.isascii() and key.isdecimal() and len(key) < 10 for key in value):
        return [value[key] for key in sorted(value, key=int)]
    return ABSENT


def _mismatch(types: Collection[str], at: str) -> ContractMismatch:
    return ContractMismatch(f"expected a value of the type {' or '.join(types)}", at)
