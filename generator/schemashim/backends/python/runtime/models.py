"""The bases of generated models. The schema judges; the annotations only give types."""

from functools import partialmethod
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, TypeAlias, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    PlainSerializer,
    RootModel,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import PydanticCustomError

from .builder import Blueprint, ParsedDigits
from .decoding import decode
from .errors import ContractError
from .judge import Judge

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

    @model_validator(mode="wrap")
    @classmethod
    def _judge(cls, value: Any, _: ValidatorFunctionWrapHandler) -> Any:
        if isinstance(value, cls):
            return value
        try:
            return cls.__blueprint__.judge_and_build(value)
        except ContractError as error:
            raise _for_pydantic(error) from None

    if not TYPE_CHECKING:

        def __init__(self, /, **fields):
            built = self.model_validate(fields["root"] if self.__pydantic_root_model__ else fields)
            self.__setstate__(built.__getstate__())

        __init__.__pydantic_base_init__ = True

        # An original that is read from its lone copy is not part of the payload.
        model_dump = partialmethod(BaseModel.model_dump, exclude_unset=True)
        model_dump_json = partialmethod(BaseModel.model_dump_json, exclude_unset=True)

        @classmethod
        def model_rebuild(cls, **options):
            """Else the first caller's own classes could stand in for forward references."""
            return super().model_rebuild(**options | {"_parent_namespace_depth": 0})

        @classmethod
        def model_validate_json(cls, json_data, **options):
            """As pydantic's, but a repeated key is an error."""
            try:
                data = decode(json_data)
            except ContractError as error:
                faults = [{"type": _for_pydantic(error), "input": None}]
                raise ValidationError.from_exception_data(cls.__name__, faults) from None
            return cls.model_validate(data, **options)


class Model(_Judged):
    """An object. Undeclared keys are kept, and an absent field is `ABSENT`, which is not None."""

    model_config = ConfigDict(extra="allow")


class ValueModel(_Judged, RootModel[Root], Generic[Root]):
    """A payload that is not always one kind of object. `root` holds the value."""

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name.startswith("_") or name == "root":
                return super().__getattr__(name)
            return getattr(self.root, name)


def bind(judge: Judge[Any], pointers: dict[type[_Judged], list[str]]) -> None:
    """Tell each model which subschemas judge it."""
    for model, subschemas in pointers.items():
        model.__blueprint__ = Blueprint(model, judge, tuple(subschemas))


def _for_pydantic(error: ContractError) -> PydanticCustomError:
    return PydanticCustomError(error.code, "{fault}", {"fault": str(error)})
