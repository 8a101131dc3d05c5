"""From JSON text to values, and the test that decoded data is JSON at all."""

import codecs
from typing import Any, Literal

import jiter
import jsonschema_rs

from .errors import InvalidJson

MAX_PAYLOAD_BYTES = 256 * 1024 * 1024
TEXT = (str, bytes, bytearray)
"""A payload of one of these types is JSON text."""

_NOT_JSON = (
    "expected JSON data: objects with text keys, arrays, Unicode text, finite numbers, "
    "booleans and null, nested at most 200 deep"
)
_JSON_TYPES = ["object", "array", "string", "number", "boolean", "null"]
_ANY_JSON = jsonschema_rs.Draft202012Validator(
    {"type": _JSON_TYPES, "items": {"$ref": "#"}, "additionalProperties": {"$ref": "#"}}
)


def decode(text: str | bytes | bytearray, fractions: Literal["float", "decimal"] = "float") -> Any:
    """Read one JSON value. An overflow gives an infinity, which `require_json` rejects."""
    try:
        data = text.encode() if isinstance(text, str) else bytes(text)
    except UnicodeEncodeError:
        raise InvalidJson("expected Unicode text, without lone surrogates") from None
    if len(data) > MAX_PAYLOAD_BYTES:
        raise InvalidJson(f"expected at most {MAX_PAYLOAD_BYTES >> 20} MiB of JSON text")
    try:
        return jiter.from_json(
            data.removeprefix(codecs.BOM_UTF8),
            allow_inf_nan=False,
            catch_duplicate_keys=True,
            float_mode=fractions,
        )
    except ValueError as error:
        raise InvalidJson(f"expected JSON text in UTF-8: {error!s:.200}") from None


def as_decoded(data: Any) -> Any:
    """Valid data as it is once written and read again: with no tuple and no `Decimal`."""
    return jiter.from_json(jiter.to_json(data))


def require_json(data: object) -> None:
    """Reject what a schema validator must never see: it can crash on deep or cyclic data."""
    try:
        # The writer bounds the depth; the validator then catches types that the writer converts.
        jiter.to_json(data, allow_inf_nan=False)
        is_json = _ANY_JSON.is_valid(data)
    except (ValueError, TypeError, RecursionError):
        is_json = False
    if not is_json:
        raise InvalidJson(_NOT_JSON)
