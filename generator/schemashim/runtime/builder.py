"""Builds models from valid data, without validating it again.

pydantic's own validators would take longer over it than the decoding and the schema do together.
"""

from collections.abc import Callable
from decimal import Decimal
from typing import Any, TypeAlias, get_args, get_origin

from pydantic import BaseModel

from .hints import ParsedDigits, choices_of, hints_of
from .slots import set_extra, set_values
from .values import ABSENT, ARRAY, Object, exact

Build: TypeAlias = Callable[[Any, bool], Any]
"""It takes valid data, and whether it may edit that data in place.

In place, each decoded dict is reused or freed at once, which spares the garbage collector.
"""
Builds: TypeAlias = dict[type, Build]
"""What to do with a value of each Python type. A value of any other type stays as it is."""

_new = object.__new__


def model_builder(model: type[BaseModel]) -> Build:
    return _root_builder(model) if model.__pydantic_root_model__ else _ObjectBuilder(model).build


class _ObjectBuilder:
    def __init__(self, model: type[BaseModel]) -> None:
        self._model = model
        self._names = {field.alias or name: name for name, field in model.model_fields.items()}
        self._has_aliases = any(key != name for key, name in self._names.items())
        self._all_absent: Object = dict.fromkeys(model.model_fields, ABSENT)
        self._order, self._count = list(self._all_absent), len(self._all_absent)
        self._fields: list[tuple[str, Builds]] | None = None

    def _read_hints(self) -> list[tuple[str, Builds]]:
        """The fields whose values may need building."""
        fields = ((name, _builds_of(hint)) for name, hint in hints_of(self._model).items())
        return [(name, builds) for name, builds in fields if builds]

    def _by_name(self, data: Object) -> tuple[Object, Object]:
        """The value of each field by its attribute's name, and the undeclared keys."""
        values, extra = self._all_absent.copy(), {}
        for key, value in data.items():
            if key in self._names:
                values[self._names[key]] = value
            else:
                extra[key] = value
        return values, extra

    def build(self, data: Object, in_place: bool) -> Any:
        if self._fields is None:  # Not before the first object, as types may refer to each other.
            self._fields = self._read_hints()
        if self._has_aliases:
            values, extra = self._by_name(data)
        elif in_place and len(data) == self._count and list(data) == self._order:
            values, extra = data, {}  # It has just the fields, in their order.
        else:
            values, extra = self._all_absent | data, {}
            if len(values) > self._count:  # Undeclared keys come after the fields.
                for key in list(values)[self._count :]:
                    extra[key] = values.pop(key)
        for name, builds in self._fields:
            value = values[name]
            if value is not ABSENT and type(value) in builds:
                values[name] = builds[type(value)](value, in_place)
        built = _new(self._model)
        set_values(built, values)
        set_extra(built, extra)
        return built


def _root_builder(model: type[BaseModel]) -> Build:
    builds = _builds_of(hints_of(model)["root"])

    def build(data: Any, in_place: bool) -> Any:
        built = _new(model)
        set_values(built, {"root": builds.get(type(data), _unchanged)(data, in_place)})
        return built

    return build


def _builds_of(hint: Any) -> Builds:
    choices = choices_of(hint)
    builds: Builds = {}
    if int in choices and float in choices:
        builds[Decimal] = _float
    elif int in choices:
        builds[float] = builds[Decimal] = _whole
    models, other_objects = [], None
    for choice in choices:
        origin, arguments = get_origin(choice), get_args(choice)
        if ParsedDigits in arguments:
            builds[str] = _digits
        elif origin is list:
            builds |= dict.fromkeys(ARRAY, _list_builder(_builds_of(arguments[0])))
        elif origin is dict:
            other_objects = _map_builder(_builds_of(arguments[1]))
        elif isinstance(choice, type) and issubclass(choice, BaseModel):
            models.append(choice)
    if build := _union_builder(models, other_objects):
        builds[dict] = build
    return builds


def _union_builder(models: list[Any], other_objects: Build | None) -> Build | None:
    """An object becomes the first model whose schema holds it."""
    blueprints = [model.__blueprint__ for model in models]
    if not blueprints:
        return other_objects
    if len(blueprints) == 1 and not other_objects:
        only: Build = blueprints[0].build_as_given
        return only

    def build(data: Object, in_place: bool) -> Any:
        for blueprint in blueprints:
            if blueprint.holds(data):
                return blueprint.build_as_given(data, in_place)
        return other_objects(data, in_place) if other_objects else data

    return build


def _list_builder(builds: Builds) -> Build:
    def build(data: list[Any], in_place: bool) -> list[Any]:
        elements = data if in_place else list(data)
        if builds:
            for index, element in enumerate(elements):
                if type(element) in builds:
                    elements[index] = builds[type(element)](element, in_place)
        return elements

    return build


def _map_builder(builds: Builds) -> Build:
    def build(data: Object, in_place: bool) -> Object:
        entries = data if in_place else data.copy()
        if builds:
            for key, value in entries.items():
                if type(value) in builds:
                    entries[key] = builds[type(value)](value, in_place)
        return entries

    return build


def _unchanged(value: Any, in_place: bool) -> Any:
    return value


def _whole(number: float | Decimal, in_place: bool) -> int:
    return int(exact(number))


def _float(number: Decimal, in_place: bool) -> float:
    return float(number)


def _digits(text: str, in_place: bool) -> int:
    return int(text)
