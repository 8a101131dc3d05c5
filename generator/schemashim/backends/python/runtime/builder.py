"""Builds models from valid data, without judging it again."""

from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel, RootModel
from pydantic_core import CoreSchema, SchemaValidator
from pydantic_core import core_schema as core

from schemashim.core.validation import first_fault
from schemashim.core.values import ABSENT, ARRAY

from .errors import ContractMismatch, Unrepresentable
from .inputs import as_json
from .judge import Judge


class ParsedDigits:
    """Marks an `int` that is a string on the wire."""


class Blueprint:
    """How one model is judged and built."""

    def __init__(
        self, model: type[BaseModel], judge: Judge[Any], pointers: tuple[str, ...]
    ) -> None:
        self.model = model
        self.judge = judge
        self.pointers = pointers

    @cached_property
    def build(self) -> Any:
        """The function from valid data to the model."""
        has_copies = self.judge.copies and self.pointers == ("",)
        return self._build_with_originals if has_copies else self._build_as_given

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
        models: list[type[BaseModel]] = []
        root = _schema_of(self.model, models)
        # The list grows as models refer to others.
        schema = core.definitions_schema(root, [_model_schema(model, models) for model in models])
        # The models' own validators would judge each nested object once more.
        return SchemaValidator(schema, _use_prebuilt=False).validate_python

    def judge_and_build(self, value: Any) -> Any:
        if self.pointers == ("",):
            return self.build(self.judge.check_data(value))
        data = as_json(value)
        if fault := first_fault(self.judge.part(*self.pointers), data):
            raise ContractMismatch(*fault)
        return self.build(data)


def _unset_restored(built: Any, data: Any) -> None:
    """A dump leaves out the fields that are not set, and so gives the payload back."""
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


def _schema_of(hint: Any, models: list[type[BaseModel]]) -> CoreSchema:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return _union([choice for choice in arguments if choice is not ABSENT], models)
    if origin is Annotated and ParsedDigits in arguments:
        return core.no_info_plain_validator_function(int)
    if origin is list:
        return core.list_schema(_schema_of(arguments[0], models))
    if origin is dict:
        return core.dict_schema(values_schema=_schema_of(arguments[1], models))
    if hint is int:
        whole = core.no_info_plain_validator_function(int)  # For 1e30, which pydantic refuses.
        return core.union_schema([core.int_schema(), whole], mode="left_to_right")
    if _is_model(hint):
        if hint not in models:
            models.append(hint)
        return core.definition_reference_schema(hint.__name__)
    return core.any_schema()


def _model_schema(model: type[BaseModel], models: list[type[BaseModel]]) -> CoreSchema:
    if model.__pydantic_root_model__:
        root = _schema_of(model.model_fields["root"].rebuild_annotation(), models)
        return core.model_schema(model, root, root_model=True, ref=model.__name__)
    hints = get_type_hints(model, include_extras=True)
    fields = {}
    for name, field in model.model_fields.items():
        schema = _schema_of(hints[name], models)
        if ABSENT in get_args(hints[name]):
            schema = core.with_default_schema(schema, default=ABSENT)
        fields[name] = core.model_field(schema, validation_alias=field.alias)
    body = core.model_fields_schema(fields, extra_behavior="allow")
    return core.model_schema(model, body, ref=model.__name__)


def _union(choices: list[Any], models: list[type[BaseModel]]) -> CoreSchema:
    if NoneType in choices:
        return core.nullable_schema(_union([c for c in choices if c is not NoneType], models))
    if len(choices) == 1:
        return _schema_of(choices[0], models)
    schemas = {index: _schema_of(choice, models) for index, choice in enumerate(choices)}
    if float in choices and int in choices:
        number = [core.int_schema(strict=True), core.float_schema()]  # A `Decimal` becomes a float.
        if len(choices) == 2:
            return core.union_schema([*number], mode="left_to_right")
        del schemas[choices.index(int)]
    schemas = {index: schema for index, schema in schemas.items() if schema["type"] != "any"}
    if not schemas:
        return core.any_schema()

    def choose(value: Any) -> int:
        return next((index for index in schemas if _holds(choices[index], value)), -1)

    return core.tagged_union_schema({**schemas, -1: core.any_schema()}, choose)


def _holds(choice: Any, value: Any) -> bool:
    if _is_model(choice):
        blueprint: Blueprint = choice.__blueprint__
        return isinstance(value, dict) and blueprint.judge.part(*blueprint.pointers).is_valid(value)
    if choice is int:
        return type(value) in (float, Decimal)
    kinds: dict[Any, Any] = {list: ARRAY, dict: dict, Annotated: str}
    return isinstance(value, kinds[get_origin(choice)])


def _is_model(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, BaseModel)
