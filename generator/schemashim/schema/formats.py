"""Formats to which OpenAPI and pydantic give another meaning than JSON Schema does."""

from typing import Any, Literal, TypeAlias

from schemashim.runtime.values import Object
from schemashim.schema.dialects import Dialect

_INTEGER_BITS = {"int32": 32, "int64": 64}
_BASE64 = "^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$"

FormatName: TypeAlias = Literal[
    "date-time", "date", "time", "duration", "email", "idn-email", "hostname", "idn-hostname",
    "ipv4", "ipv6", "uri", "uri-reference", "iri", "iri-reference", "uri-template", "uuid",
    "json-pointer", "relative-json-pointer", "regex", "byte", "int32", "int64", "*",
]  # fmt: skip
"""The formats that can reject a value, and `*` for all."""

_LEAP_YEAR = "(?:[0-9]{2}(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00)"
_MONTH_AND_DAY = (
    "(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)"
    "|(?:0[13578]|1[02])-31)"
)
_TIME = r"(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:\.[0-9]+)?"
_SECONDS = r"[0-9]+(?:\.[0-9]+)?S"
_CLOCK = f"T(?:[0-9]+H(?:[0-9]+M)?(?:{_SECONDS})?|[0-9]+M(?:{_SECONDS})?|{_SECONDS})"
_ALSO_FROM_PYDANTIC = {
    # Without an offset.
    "date-time": f"^(?:[0-9]{{4}}-{_MONTH_AND_DAY}|{_LEAP_YEAR}-02-29)T{_TIME}$",
    "time": f"^{_TIME}$",
    # With a sign, a fraction, or a unit left out between two others.
    "duration": f"^-?P(?:(?:[0-9]+Y(?:[0-9]+D)?|[0-9]+D)(?:{_CLOCK})?|{_CLOCK})$",
    # As browsers write them, with brackets, bars and other signs left unescaped.
    "uri": "^[A-Za-z][A-Za-z0-9+.-]*:(?:/[!-~]*|[ -.0-~][ -~]*)?$",
    # With a zone.
    "ipv6": "^[0-9a-f.]*(?::[0-9a-f.]*){2,7}%[^%/]+$",
}
_DECIMAL_START = "^(?!^[-+.]*$)"
_EXPONENT = r"^-?[0-9](?:\.[0-9]+)?E[-+][0-9]+$"


def check_openapi_format(node: Object, types: list[Any], dialect: Dialect) -> None:
    """Spell `int32`, `int64` and `byte` as bounds and a pattern, in place."""
    name = str(node.get("format"))
    if name in _INTEGER_BITS and types != ["string"]:
        del node["format"]
        limit = 2 ** (_INTEGER_BITS[name] - 1)
        _tighten(node, "minimum", "exclusiveMinimum", -limit)
        _tighten(node, "maximum", "exclusiveMaximum", limit - 1)
    elif name == "byte":
        _require(node, "pattern", _BASE64)
    elif name == "duration" and dialect == Dialect.KUBERNETES:
        del node["format"]  # Kubernetes means Go's "1h30m", not ISO 8601.


def widen_for_pydantic(node: Object) -> None:
    """Admit what pydantic emits under a format or pattern that forbids it, in place."""
    name = str(node.get("format"))
    if name in _ALSO_FROM_PYDANTIC:
        either = [{"format": node.pop("format")}, {"pattern": _ALSO_FROM_PYDANTIC[name]}]
        _require(node, "anyOf", either)
    elif name == "email":
        node["format"] = "idn-email"
    elif name == "regex":
        del node["format"]  # It is a pattern in Python's syntax.
    if node.get("type") == "number":
        node.pop("multipleOf", None)  # pydantic allows a float to be slightly off.
    if str(node.get("pattern")).startswith(_DECIMAL_START):
        node["pattern"] += f"|{_EXPONENT}"


def _tighten(node: Object, keyword: str, exclusive: str, bound: int) -> None:
    """Add a bound, unless the schema's own is as tight."""
    own = {key: node[key] for key in (keyword, exclusive) if key in node}
    if any(type(value) not in (int, float) for value in own.values()):
        return  # A bound that is not a number is refused later.
    if not any(value >= bound if bound < 0 else value <= bound for value in own.values()):
        node.pop(exclusive, None)
        node[keyword] = bound


def _require(node: Object, keyword: str, value: Any) -> None:
    if keyword not in node:
        node[keyword] = value
    elif isinstance(parts := node.get("allOf", []), list):
        node["allOf"] = [*parts, {keyword: value}]
