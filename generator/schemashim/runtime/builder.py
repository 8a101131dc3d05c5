"""Builds models from valid data without validating it again, and serializes them.

pydantic's own validators and serializers are made by recursion through the annotations, which
fails where some hundred types refer to each other.
"""

import sys
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, partial
from inspect import get_annotations
from operator import is_
from types import NoneType, SimpleNamespace, UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel, RootModel
from pydantic_core import CoreSchema, SchemaSerializer, SchemaValidator
from pydantic_core import core_schema as core

from .errors import ContractMismatch, Unrepresentable
from .inputs import as_json
from .judge import Judge
from .values import ABSENT, ARRAY, exact

is_absent = partial(is_, ABSENT)
_KINDS: dict[Any, tuple[type, ...]] = {list: ARRAY, int: (float, Decimal), Annotated: (str,)}
"""The Python types of data that each member of a union takes. A model or a map takes a `dict`."""


class ParsedDigits:
    """Marks an `int` that is a string on the wire."""


@dataclass(eq=False)
class Blueprint:
    """Validates, builds and serializes one model class."""

    model: type[BaseModel]
    judge: Judge[Any]
    pointers: tuple[str, ...]

    @cached_property
    def build(self) -> Any:
        """The function from valid data to the model."""
        if self.judge.copies and self.pointers == ("",):
            return self._build_with_originals
        return self._build_as_given

    def _build_with_originals(self, data: Any) -> Any:
        restored = data
        with suppress(Unrepresentable):  # The original's parent is not an object.
            restored = self.judge.with_originals(data)
        if restored is data or not self.judge.part("").is_valid(restored):
            return self._build_as_given(data)
        model = self._build_as_given(restored)
        _unset_restored(model, data)
        return model

    @cached_property
    def _build_as_given(self) -> Any:
        reached, definitions, waiting = {self.model}, [], [self]
        while waiting:
            definition, used = waiting.pop()._definition
            definitions.append(definition)
            waiting += [model.__blueprint__ for model in used - reached]
            reached |= used
        root = core.definition_reference_schema(str(id(self.model)))
        return SchemaValidator(core.definitions_schema(root, definitions)).validate_python

    @cached_property
    def _hints(self) -> dict[str, Any]:
        if self.model.__pydantic_root_model__:
            return {"root": self.model.model_fields["root"].rebuild_annotation()}
        # Evaluate the hints of the class and its direct base only. pydantic's own bases are slow.
        hints: dict[str, Any] = {}
        for owner in (self.model.__mro__[1], self.model):
            own = SimpleNamespace(__annotations__=get_annotations(owner))
            hints |= get_type_hints(own, vars(sys.modules[owner.__module__]), include_extras=True)
        return hints

    @cached_property
    def _definition(self) -> tuple[CoreSchema, set[Any]]:
        """The model's core schema, and the models that it refers to."""
        used: set[Any] = set()
        schemas = {name: _schema_of(hint, used) for name, hint in self._hints.items()}
        return self._model_schema(schemas), used

    def serializer(self) -> SchemaSerializer:
        """Build the model's serializer. Each nested model uses its own."""
        schemas = {name: _writer_of(hint) for name, hint in self._hints.items()}
        return SchemaSerializer(self._model_schema(schemas))

    def _model_schema(self, schemas: dict[str, CoreSchema]) -> CoreSchema:
        model, ref = self.model, str(id(self.model))
        if model.__pydantic_root_model__:
            return core.model_schema(model, schemas["root"], root_model=True, ref=ref)
        fields = {}
        for name, field in model.model_fields.items():
            aliases: Any = {"validation_alias": field.alias, "serialization_alias": field.alias}
            fields[name] = core.model_field(schemas[name], **aliases)
            if ABSENT in get_args(self._hints[name]):
                fields[name]["schema"] = core.with_default_schema(schemas[name], default=ABSENT)
                fields[name]["serialization_exclude_if"] = is_absent
        body = core.model_fields_schema(fields, extra_behavior="allow")
        config = core.CoreConfig(serialize_by_alias=True, extra_fields_behavior="allow")
        return core.model_schema(model, body, ref=ref, config=config)

    def judge_and_build(self, value: Any) -> Any:
        if self.pointers == ("",):
            return self.build(self.judge.check_data(value))
        if not self.judge.part(*self.pointers).is_valid(data := as_json(value)):
            raise ContractMismatch(*self.judge.find_fault(*self.pointers)(data))
        return self.build(data)


def _unset_restored(built: Any, data: Any) -> None:
    """Mark the fields that the payload lacks as unset, so that a dump gives the payload back."""
    if isinstance(built, RootModel):
        _unset_restored(built.root, data)
    elif isinstance(built, BaseModel):
        for name, field in type(built).model_fields.items():
            if (key := field.alias or name) in data:
                _unset_restored(getattr(built, name), data[key])
            else:
                built.model_fields_set.discard(name)
    elif isinstance(data, (dict, *ARRAY)):
        for place in data if isinstance(data, dict) else range(len(data)):
            _unset_restored(built[place], data[place])


def _choices(hint: Any) -> list[Any]:
    members = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    return [member for member in members if member is not ABSENT]


def _schema_of(hint: Any, used: set[Any]) -> CoreSchema:
    choices = _choices(hint)
    if len(choices) > 1:
        return _union(choices, used)
    hint = choices[0]
    origin, arguments = get_origin(hint), get_args(hint)
    if ParsedDigits in arguments:
        return core.no_info_plain_validator_function(int)
    if origin is list:
        return core.list_schema(_schema_of(arguments[0], used))
    if origin is dict:
        return core.dict_schema(values_schema=_schema_of(arguments[1], used))
    if hint is int:
        whole = core.no_info_plain_validator_function(_whole)  # For 1e30, which pydantic refuses.
        return core.union_schema([core.int_schema(strict=True), whole], mode="left_to_right")
    if _is_model(hint):
        used.add(hint)
        return core.definition_reference_schema(str(id(hint)))
    return core.any_schema()


def _whole(number: float | Decimal) -> int:
    return int(exact(number))


def _union(choices: list[Any], used: set[Any]) -> CoreSchema:
    if NoneType in choices:
        choices = [choice for choice in choices if choice is not NoneType]
        inner = _union(choices, used) if len(choices) > 1 else _schema_of(choices[0], used)
        return inner if inner["type"] == "any" else core.nullable_schema(inner)
    if set(choices) == {int, float}:  # A `Decimal` becomes a float.
        return core.union_schema(
            [core.int_schema(strict=True), core.float_schema()], mode="left_to_right"
        )
    schemas = {index: _schema_of(choice, used) for index, choice in enumerate(choices)}
    candidates: dict[type, list[int]] = {}
    for index, choice in enumerate(choices):
        if schemas[index]["type"] != "any" and not (choice is int and float in choices):
            for kind in _KINDS.get(get_origin(choice) or choice, (dict,)):
                candidates.setdefault(kind, []).append(index)
    if not candidates:
        return core.any_schema()
    is_closed = Any not in choices and dict[str, Any] not in choices

    def choose(value: Any) -> int:
        indices = candidates.get(type(value), ())
        if is_closed and len(indices) == 1:
            return indices[0]
        return next((index for index in indices if _holds(choices[index], value)), -1)

    return core.tagged_union_schema({**schemas, -1: core.any_schema()}, choose)


def _holds(choice: Any, value: Any) -> bool:
    if not _is_model(choice):
        return True
    blueprint: Blueprint = choice.__blueprint__
    return blueprint.judge.part(*blueprint.pointers).is_valid(value)


def _is_model(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, BaseModel)


def _writer_of(hint: Any) -> CoreSchema:
    if _has_digits(hint):
        respelt = core.plain_serializer_function_ser_schema(partial(_with_digits, hint))
        return core.any_schema(serialization=respelt)
    return core.any_schema()


def _has_digits(hint: Any) -> bool:
    return hint is ParsedDigits or any(map(_has_digits, get_args(hint)))


def _with_digits(hint: Any, value: Any) -> Any:
    for choice in _choices(hint):
        origin, arguments = get_origin(choice), get_args(choice)
        if ParsedDigits in arguments and type(value) is int:
            return str(value)
        if origin is list and isinstance(value, list):
            return [_with_digits(arguments[0], member) for member in value]
        if origin is dict and isinstance(value, dict):
            return {key: _with_digits(arguments[1], member) for key, member in value.items()}
    return value
