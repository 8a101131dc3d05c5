"""Serializers of generated models, each of which leaves a nested model to its own.

pydantic makes its serializers by recursion through the annotations, which fails where some hundred
types refer to each other.
"""

from functools import partial
from operator import is_
from typing import Any, get_args, get_origin

from pydantic import BaseModel
from pydantic_core import CoreSchema, SchemaSerializer
from pydantic_core import core_schema as core

from .hints import ParsedDigits, choices_of, hints_of
from .values import ABSENT

is_absent = partial(is_, ABSENT)


def serializer_of(model: type[BaseModel]) -> SchemaSerializer:
    hints = hints_of(model)
    if model.__pydantic_root_model__:
        return SchemaSerializer(core.model_schema(model, _writer(hints["root"]), root_model=True))
    fields = {}
    for name, field in model.model_fields.items():
        schema = _writer(hints[name])
        fields[name] = core.model_field(schema, serialization_alias=field.alias)
        if ABSENT in get_args(hints[name]):
            fields[name]["schema"] = core.with_default_schema(schema, default=ABSENT)
            fields[name]["serialization_exclude_if"] = is_absent
    body = core.model_fields_schema(fields, extra_behavior="allow")
    config = core.CoreConfig(serialize_by_alias=True, extra_fields_behavior="allow")
    return SchemaSerializer(core.model_schema(model, body, config=config))


def _writer(hint: Any) -> CoreSchema:
    if _has_digits(hint):
        respelt = core.plain_serializer_function_ser_schema(partial(_with_digits, hint))
        return core.any_schema(serialization=respelt)
    return core.any_schema()


def _has_digits(hint: Any) -> bool:
    return hint is ParsedDigits or any(map(_has_digits, get_args(hint)))


def _with_digits(hint: Any, value: Any) -> Any:
    for choice in choices_of(hint):
        origin, arguments = get_origin(choice), get_args(choice)
        if ParsedDigits in arguments and type(value) is int:
            return str(value)
        if origin is list and isinstance(value, list):
            return [_with_digits(arguments[0], member) for member in value]
        if origin is dict and isinstance(value, dict):
            return {key: _with_digits(arguments[1], member) for key, member in value.items()}
    return value
