"""Turns Python values into JSON data. Deep or cyclic data must not reach the validator."""

import dataclasses
import marshal
import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from typing import Any

import jiter
import jsonschema_rs

from .errors import InvalidJson
from .paths import Place, join
from .values import ARRAY, SCALARS

_MAX_DEPTH = 200
_TOO_LONG = 10**4300
# `bool` has no subclasses, so loaders have their own. ruamel's is an `int`, and must not become 1.
_BOOLEANS = [("ruamel.yaml.scalarbool", "ScalarBoolean"), ("tomlkit.items", "Bool")]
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
    except (ValueError, TypeError, AttributeError, RuntimeError):
        return False


def as_json(data: Any) -> Any:
    """The data itself if it is plain JSON, and else a copy, written as pydantic would write it."""
    return data if is_json(data) and has_plain_types(data) else _read(data, ())


def _read(value: Any, place: Place) -> Any:
    if type(value) in SCALARS:
        if expected := _scalar_fault(value):
            raise InvalidJson(f"expected {expected}", join(place))
        return value
    if isinstance(value, Enum):
        return _read(value.value, place)
    if hasattr(type(value), "__pydantic_serializer__"):
        dumped = _dumped(value, place)
        return dumped if is_json(dumped) and has_plain_types(dumped) else _read(dumped, place)
    members = _members(value, place)
    if members is None and not isinstance(value, ARRAY):
        return _read(_plain_scalar(value, place), place)
    if len(place) >= _MAX_DEPTH:
        raise InvalidJson(f"expected JSON data, nested at most {_MAX_DEPTH} deep")
    if members is None:
        return [_read(member, (*place, index)) for index, member in enumerate(value)]
    result = {}
    for key, member in members:
        name = _key(key, place)
        if name in result:
            raise InvalidJson("expected keys that differ as text", join((*place, name)))
        result[name] = _read(member, (*place, name))
    return result


def _dumped(value: Any, place: Place) -> Any:
    """The JSON of a pydantic model or dataclass, which may have aliases and serializers."""
    try:
        if hasattr(type(value), "model_dump"):
            return value.model_dump(mode="json", by_alias=True)
        return value.__pydantic_serializer__.to_python(value, mode="json", by_alias=True)
    except (ValueError, TypeError):
        raise InvalidJson("expected a model that can be written as JSON", join(place)) from None


def _members(value: Any, place: Place) -> Iterable[tuple[Any, Any]] | None:
    """The keys and values of what is read as an object, or None for anything else."""
    if isinstance(value, Mapping):
        return value.items()
    if isinstance(value, Sequence) and callable(keys := getattr(value, "keys", None)):
        return zip(keys(), value, strict=False)  # A row with named columns, as in sqlite3.
    if dataclasses.is_dataclass(type(value)):
        names = [field.name for field in dataclasses.fields(value)]
        if unset := [name for name in names if not hasattr(value, name)]:
            raise InvalidJson("expected a field that has a value", join((*place, unset[0])))
        return [(name, getattr(value, name)) for name in names]
    return None


def _plain_scalar(value: Any, place: Place) -> Any:
    """The built-in scalar that a value stands for."""
    if any(_is_instance(value, *name) for name in _BOOLEANS):
        return bool(value)
    # The base type's own method gives the value, whatever the subclass overrides.
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, int):
        return int.__int__(value)
    if isinstance(value, float):
        return float.__float__(value)
    if isinstance(value, Decimal):
        return Decimal(value)
    if _is_instance(value, "uuid", "UUID"):
        return str(value)
    if isinstance(value, date | time | timedelta):
        return _iso_8601(value, place)
    raise InvalidJson(f"expected JSON data, and not {type(value).__name__}", join(place))


def _is_instance(value: Any, module: str, name: str) -> bool:
    """As `isinstance`, with no import: a class that is not loaded has no instances."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def _iso_8601(value: date | time | timedelta, place: Place) -> Any:
    from pydantic_core import to_jsonable_python  # It is slow to import, and seldom needed.

    # pydantic would drop the nanoseconds of pandas' types, and the seconds of an offset.
    if getattr(value, "nanosecond", 0) or getattr(value, "nanoseconds", 0):
        raise InvalidJson("expected a time in whole microseconds", join(place))
    try:
        offset = value.utcoffset() if isinstance(value, datetime | time) else None
        if not (offset and offset % timedelta(minutes=1)):
            return to_jsonable_python(value)
    except (ValueError, TypeError, NotImplementedError):
        pass  # The time zone gives no usable offset.
    raise InvalidJson("expected an offset from UTC in whole minutes", join(place))


def _key(key: Any, place: Place) -> str:
    try:
        name = _read(key, (*place, ""))  # One level down, so that the limit on depth holds.
    except InvalidJson:
        name = None
    # Other keys have no one spelling: YAML's `on` loads as True, and its `1.10` as 1.1.
    if type(name) not in (str, int):
        expected = "an object whose keys are Unicode text, integers, dates or UUIDs"
        raise InvalidJson(f"expected {expected}", join(place))
    return str(name)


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
    elif kind is int and abs(value) >= _TOO_LONG:
        return "an integer of at most 4,300 digits"
    return None
