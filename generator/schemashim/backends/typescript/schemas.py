"""The schemas of a contract, with only what a validator reads."""

from collections.abc import Iterator
from dataclasses import is_dataclass
from typing import Any

from schemashim.backends.typescript.syntax import (
    Code,
    call,
    entry,
    is_large,
    listed,
    literal,
    member,
)
from schemashim.ir.program import Program
from schemashim.runtime.validation import rewritten
from schemashim.runtime.values import Object, mapped

_ASSERTIONS = {
    "$ref", "$defs", "type", "enum", "const", "allOf", "anyOf", "oneOf", "not", "if", "then",
    "else", "properties", "patternProperties", "additionalProperties", "unevaluatedProperties",
    "propertyNames", "required", "dependentRequired", "dependentSchemas", "minProperties",
    "maxProperties", "items", "prefixItems", "contains", "minContains", "maxContains",
    "unevaluatedItems", "minItems", "maxItems", "uniqueItems", "minLength", "maxLength", "pattern",
    "format", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
}  # fmt: skip
_FORMATS = {
    "date-time", "date", "time", "duration", "email", "idn-email", "hostname", "idn-hostname",
    "ipv4", "ipv6", "uri", "uri-reference", "iri", "iri-reference", "uri-template", "uuid",
    "json-pointer", "relative-json-pointer", "regex",
}  # fmt: skip
"""The standard's. The validator knows more, which Python would not check."""
_MIN_SHARED = 120
"""Characters. What is shorter reads better where it stands."""


def assertions(schema: Any) -> Any:
    def asserting(node: Object, _: Object) -> Object:
        is_checked = node.get("format") in _FORMATS
        return {k: v for k, v in node.items() if k in _ASSERTIONS and (k != "format" or is_checked)}

    return mapped(rewritten(schema, asserting), _as_double)


def _as_double(value: Any) -> Any:
    """A payload's number that meets such a bound is rejected; see `named_numbers`."""
    return Code(str(value)) if is_large(value) else value


def schema_constants(program: Program) -> dict[str, str]:
    """The source of each schema by its name. It refers to an earlier one for what they share."""
    constants: dict[str, str] = {}
    earlier: tuple[str, Any] = "", None
    for version in program.versions.values():
        name, schema = version.identifier.upper(), assertions(version.schema)
        constants[name] = literal(_stored(schema, *earlier))
        earlier = name, schema
        for policy, own in version.reader_schemas.items():
            constants[f"{name}_{policy.upper()}"] = literal(_stored(assertions(own), *earlier))
    return constants


def _stored(value: Any, name: str, earlier: Any) -> Any:
    """The value, with a reference for each long part that stands at the same place in `name`."""
    # As text, since in Python 1 equals true.
    if (text := repr(value)) == repr(earlier):
        return Code(name) if len(text) > _MIN_SHARED else value
    if not (isinstance(value, dict) and isinstance(earlier, dict)):
        return value
    changed = {
        key: _stored(one, member(name, key), earlier[key]) if key in earlier else one
        for key, one in value.items()
        if key not in earlier or repr(one) != repr(earlier[key])
    }
    kept = {key: one for key, one in value.items() if key not in changed}
    if len(repr(kept)) <= _MIN_SHARED:
        return value | changed
    gone = [key for key in earlier if key not in value]
    rest = call("without", Code(name), gone).text if gone else name
    entries = (entry(key, literal(one)) for key, one in changed.items())
    return Code(listed("{", [f"...{rest}", *entries], "}"))


def named_numbers(program: Program) -> list[Code]:
    """The fractions and large integers that a payload's numbers are compared with."""
    schemas = [_compared(one.schema) for one in program.versions.values()]
    found = {
        str(number): None
        for number in _scalars([schemas, [one.functions for one in program.adapters]])
        if is_large(number) or (type(number) is float and not number.is_integer())
    }
    return [*map(Code, found)]


def _compared(schema: Object) -> Any:
    return rewritten(schema, lambda node, _: {k: v for k, v in node.items() if k in _ASSERTIONS})


def _scalars(value: Any) -> Iterator[Any]:
    waiting = [value]
    for one in waiting:  # The list grows.
        if is_dataclass(one):
            waiting += vars(one).values()
        elif isinstance(one, dict | list | tuple):
            waiting += one.values() if isinstance(one, dict) else one
        else:
            yield one
