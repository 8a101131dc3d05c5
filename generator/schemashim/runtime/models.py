"""The base classes of generated models. The schema validates, and annotations only give types."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, wraps
from inspect import get_annotations
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, TypeAlias, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PlainSerializer,
    RootModel,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import PydanticCustomError, SchemaValidator, core_schema

from .blueprints import Blueprint
from .decoding import decode_noting_decimals, with_floats
from .errors import ContractError
from .hints import ParsedDigits
from .judge import Judge
from .serializers import is_absent, serializer_of
from .slots import FIELDS_SET, PRIVATE, may_have_unset_values
from .values import ABSENT

Root = TypeVar("Root")

Digits: TypeAlias = Annotated[
    int,
    ParsedDigits,
    PlainSerializer(str, return_type=str),
    WithJsonSchema({"type": "string", "pattern": "^-?[0-9]+$"}),
]
"""A digit-only string on the wire, and an `int` here."""


class _Judged(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        defer_build=True,
        serialize_by_alias=True,
        hide_input_in_errors=True,
        protected_namespaces=(),
    )
    __blueprint__: ClassVar[Blueprint]

    def __init_subclass__(cls, **options: Any) -> None:
        """An absent field stays out of dumps and of JSON schemas, in users' models too."""
        super().__init_subclass__(**options)
        for name in get_annotations(cls):
            given = vars(cls).get(name)
            if given is ABSENT or getattr(given, "default", None) is ABSENT:
                alias = getattr(given, "alias", None)
                field = Field(default_factory=lambda: ABSENT, alias=alias, exclude_if=is_absent)
                setattr(cls, name, field)

    # In wrap mode it takes the place of pydantic's own validation, as in a field of a user's model.
    @model_validator(mode="wrap")
    @classmethod
    def _judge(cls, value: Any, _: ValidatorFunctionWrapHandler) -> Any:
        return _judged(cls, value)

    if not TYPE_CHECKING:
        __pydantic_fields_set__ = FIELDS_SET

        def __init__(self, /, **fields):
            built = self.model_validate(fields["root"] if self.__pydantic_root_model__ else fields)
            self.__setstate__(built.__getstate__())

        # Leave out an original that was filled in from its copy, since the payload lacks it.
        @wraps(BaseModel.model_dump)
        def model_dump(self, **options):
            options.setdefault("exclude_unset", may_have_unset_values(self))
            return super().model_dump(**options)

        @wraps(BaseModel.model_dump_json)
        def model_dump_json(self, **options):
            options.setdefault("exclude_unset", may_have_unset_values(self))
            return super().model_dump_json(**options)

        @classmethod
        def model_rebuild(cls, *, force=False, raise_errors=True, **_):
            """Rebuild from this frame, so that forward references miss the caller's classes."""
            return super().model_rebuild(force=force, raise_errors=raise_errors)

        @classmethod
        def model_validate_json(cls, json_data, **options):
            """As pydantic's, but a repeated key is an error, and a long integer is exact."""
            try:
                data, has_decimals = decode_noting_decimals(json_data)
                if has_decimals:
                    cls.model_validate(data, **options)  # Validate the exact numbers first.
                    data = with_floats(data, keep_integers=True)
            except ContractError as error:
                faults = [{"type": _for_pydantic(error), "input": None}]
                raise ValidationError.from_exception_data(cls.__name__, faults) from None
            return cls.model_validate(data, **options)


class Model(_Judged):
    """An object. Undeclared keys are kept, and an absent field is `ABSENT`, which is not None."""

    model_config = ConfigDict(extra="allow")

    if not TYPE_CHECKING:
        __pydantic_private__ = PRIVATE


class ValueModel(_Judged, RootModel[Root], Generic[Root]):
    """A payload that is not always one kind of object. `root` holds the value."""

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name.startswith("_") or name == "root":
                return super().__getattr__(name)
            return getattr(self.root, name)


@dataclass
class _OnFirstUse:
    """A class attribute that is made when it is first read."""

    name: str
    make: Callable[[], Any]

    def __get__(self, instance: object, owner: type) -> Any:
        setattr(owner, self.name, made := self.make())
        return made


def bind(judge: Judge[Any], pointers: dict[type[_Judged], list[str]]) -> None:
    """Tell each model which subschemas validate it."""
    for model, subschemas in pointers.items():
        model.__blueprint__ = Blueprint(model, judge, tuple(subschemas))
        makers: dict[str, Callable[[], Any]] = {
            "__pydantic_validator__": partial(_validator, model),
            "__pydantic_serializer__": partial(serializer_of, model),
        }
        for name, make in makers.items():
            setattr(model, name, _OnFirstUse(name, make))


def _validator(model: type[_Judged]) -> SchemaValidator:
    schema = core_schema.no_info_plain_validator_function(partial(_judged, model))
    config = core_schema.CoreConfig(title=model.__name__, hide_input_in_errors=True)
    return SchemaValidator(schema, config)


def _judged(model: type[_Judged], value: Any) -> Any:
    if isinstance(value, model):
        return value
    try:
        return model.__blueprint__.judge_and_build(value)
    except ContractError as error:
        raise _for_pydantic(error) from None


def _for_pydantic(error: ContractError) -> PydanticCustomError:
    return PydanticCustomError(error.code, "{fault}", {"fault": str(error)})
