"""Validators, and what they say about an invalid value."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import jsonschema_rs

from .paths import join
from .values import Object

NO_FRACTION = "x-no-fraction"
"""Keeps draft 4's meaning of `integer`, under which 1.0 is not one."""


_WHOLE = "urn:schemashim:no-fraction"
_NOT_FRACTIONS = ["integer", "string", "boolean", "null", "array", "object"]
_DRAFT_4 = jsonschema_rs.Registry(
    [(_WHOLE, {"$schema": "http://json-schema.org/draft-04/schema#", "type": [*_NOT_FRACTIONS]})]
)
_PLAINER = {
    "anyOf": "the value fits no branch of the union",
    "oneOf": "the value fits no branch of the union, or more than one",
    "contains": "the array lacks the elements that its `contains` asks for",
    "falseSchema": "no value is allowed here",
    "unevaluatedItems": "the array has more elements than are allowed",
}


class Fault(NamedTuple):
    expected: str
    path: str


def compile_schema(schema: Object) -> jsonschema_rs.Draft202012Validator:
    return jsonschema_rs.Draft202012Validator(
        _with_draft_4_integers(schema) if NO_FRACTION in repr(schema) else schema,
        validate_formats=True,
        offline=True,
        mask="the value",
        registry=_DRAFT_4,
    )


def _with_draft_4_integers(node: Any) -> Any:
    """By reference to a draft 4 schema, since a keyword of our own would slow every validation."""
    if isinstance(node, list):
        return [_with_draft_4_integers(member) for member in node]
    if not isinstance(node, dict):
        return node
    copy = {key: _with_draft_4_integers(member) for key, member in node.items()}
    if copy.get(NO_FRACTION) is True:
        copy["allOf"] = [*copy.get("allOf", ()), {"$ref": _WHOLE}]
    return copy


def pointer_keys(pointer: str) -> list[str]:
    return [token.replace("~1", "/").replace("~0", "~") for token in pointer.split("/")[1:]]


def resolve(schema: Object, pointer: str) -> Any:
    """The subschema at a JSON Pointer."""
    node: Any = schema
    for key in pointer_keys(pointer):
        node = node[int(key)] if isinstance(node, list) else node[key]
    return node


def all_of(schema: Object, parts: Iterable[Any]) -> Object:
    """A schema that joins parts of another, with the definitions that they may refer to."""
    return {"allOf": [*parts] or [True], "$defs": schema.get("$defs", {})}


def first_fault(validator: jsonschema_rs.Draft202012Validator, data: Any) -> Fault | None:
    try:
        validator.validate(data)
    except jsonschema_rs.ValidationError as error:
        return Fault(*_explain(_most_specific(error)))
    return None


def _explain(error: jsonschema_rs.ValidationError) -> tuple[str, str]:
    facts: dict[str, Any] = error.kind.as_dict()
    if error.kind.name == "required":
        return "this required field is missing", join([*error.instance_path, facts["property"]])
    if error.kind.name in ("additionalProperties", "unevaluatedProperties"):
        key = str(facts["unexpected"][0])[:80]
        reason = "this key is not declared, and is not allowed as an extra one"
        return reason, join([*error.instance_path, key])
    if error.kind.name in _PLAINER:
        return _PLAINER[error.kind.name], join(error.instance_path)
    if str(error.absolute_keyword_location).startswith(_WHOLE):
        return "expected an integer written without a fraction", join(error.instance_path)
    if error.kind.name == "format":
        return f"expected text in the format {facts['format']}", join(error.instance_path)
    return error.message[:300], join(error.instance_path)


def _most_specific(error: jsonschema_rs.ValidationError) -> jsonschema_rs.ValidationError:
    """Of a union's branches, follow the one that the value was plainly meant for."""
    context: Any = error.kind.as_dict().get("context") or []
    depth = len(error.instance_path)
    plausible = [
        faults
        for faults in context
        if not any(
            (fault.kind.name, len(fault.instance_path) - depth) in (("type", 0), ("const", 1))
            for fault in faults
        )
    ]
    return _most_specific(plausible[0][0]) if len(plausible) == 1 and plausible[0] else error
