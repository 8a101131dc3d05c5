"""Validators, and what they say about an invalid value."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any, NamedTuple

import jsonschema_rs

from .paths import join
from .values import Object

NO_FRACTION = "x-no-fraction"
"""Keeps draft 4's meaning of `integer`, under which 1.0 is not one."""


class Fault(NamedTuple):
    expected: str
    path: str


class _NoFraction:
    def __init__(self, parent_schema: Any, value: Any, schema_path: Any) -> None:
        pass

    def validate(self, instance: Any) -> None:
        if isinstance(instance, float | Decimal):
            raise ValueError("the value is not an integer written without a fraction")  # noqa: TRY004


def compile_schema(schema: Object) -> jsonschema_rs.Draft202012Validator:
    return jsonschema_rs.Draft202012Validator(
        schema,
        validate_formats=True,
        offline=True,
        mask="the value",
        keywords={NO_FRACTION: _NoFraction},
    )


def resolve(schema: Object, pointer: str) -> Any:
    """The subschema at a JSON Pointer."""
    node: Any = schema
    for token in pointer.split("/")[1:]:
        key = token.replace("~1", "/").replace("~0", "~")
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
        return "this key is not declared, and no others are allowed", join(
            [*error.instance_path, key]
        )
    if error.kind.name in ("unevaluatedItems", "additionalItems"):
        return "the array has more elements than are allowed", join(error.instance_path)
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
