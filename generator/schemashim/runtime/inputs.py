"""Turns Python values into JSON data. Deep or cyclic data must not reach the validator."""

import marshal
import math
import sys
from decimal import Decimal
from enum import Enum
from typing import Any

import jiter
import jsonschema_rs

from .errors import InvalidJson
from .paths import Place, join
from .values import ARRAY

_MAX_DEPTH = 200
_TOO_LONG = 10**4300
_JSON_TYPES = ["object", "array", "string", "number", "boolean", "null"]
_ANY_JSON = jsonschema_rs.Draft202012Validator(
    {"type": _JSON_TYPES, "items": {"$ref": "#"}, "additionalProperties": {"$ref": "#"}}
)


def has_plain_types(data: Any) -> bool:
    """Whether data is all of built-in types. A validator lets an `Enum` pass."""
    try:
        return bool(marshal.dumps(data))  # `marshal` is the quickest way to refuse subclasses.
    except ValueError:
        return False


def is_json(data: Any) -> bool:
    """Whether the data is JSON that is safe to give to the validator."""
    try:
        # The writer bounds the depth; the validator then catches types that the writer converts.
        jiter.to_json(data, allow_inf_nan=False)
        return _ANY_JSON.is_valid(data)
    except (ValueError, TypeError, RecursionError):
        return False


def as_json(data: Any) -> Any:
    """The data itself, or a copy with the JSON of each pydantic model and `Enum` member."""
    return data if is_json(data) and has_plain_types(data) else _read(data, ())


def _read(value: Any, place: Place) -> Any:
    if isinstance(value, Enum):
        return _read(value.value, place)
    if isinstance(value, (dict, *ARRAY)):
        if len(place) >= _MAX_DEPTH:
            raise InvalidJson(f"expected JSON data, nested at most {_MAX_DEPTH} deep")
        if isinstance(value, dict):
            named = ((_key(key, place), member) for key, member in value.items())
            return {key: _read(member, (*place, key)) for key, member in named}
        return [_read(member, (*place, index)) for index, member in enumerate(value)]
    # pydantic is slow to import, and if it is not imported, the value cannot be a model.
    if (pydantic := sys.modules.get("pydantic")) and isinstance(value, pydantic.BaseModel):
        try:
            dumped = value.model_dump(mode="json", by_alias=True)
        except ValueError:
            raise InvalidJson("expected a model that can be written as JSON", join(place)) from None
        return dumped if is_json(dumped) else _read(dumped, place)
    if isinstance(value, str):
        value = str.__str__(value)
    if expected := _scalar_fault(value):
        raise InvalidJson(f"expected {expected}", join(place))
    return value


def _key(key: Any, place: Place) -> str:
    text = key.value if isinstance(key, Enum) else key
    if not isinstance(text, str) or _scalar_fault(text := str.__str__(text)):
        raise InvalidJson("expected an object whose keys are Unicode text", join(place))
    return text


def _scalar_fault(value: Any) -> str | None:
    kind = type(value)
    if kind is str:
        try:
            value.encode()
        except UnicodeEncodeError:
            return "Unicode text, without lone surrogates"
    elif kind is float or kind is Decimal:
        if not (math.isfinite(value) if kind is float else value.is_finite()):
            return "a finite number"
    elif kind is int:
        if abs(value) >= _TOO_LONG:
            return "an integer of at most 4,300 digits"
    elif value is not None and kind is not bool:
        return f"JSON data, and not {kind.__name__}"
    return None
