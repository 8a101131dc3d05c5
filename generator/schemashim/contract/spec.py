"""The contract file as it is written."""

from datetime import date
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from pydantic_core import PydanticCustomError

from schemashim.runtime.values import ABSENT
from schemashim.schema.dialects import DialectName
from schemashim.schema.formats import FormatName
from schemashim.source.yaml_values import Typed, plain


def _as_typed(value: Any) -> Any:
    return value.text if isinstance(value, Typed) else value


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _as_argv(value: Any) -> Any:
    if isinstance(value, str):
        message = "expected a list such as [python, tool.py], since no shell splits the command"
        raise PydanticCustomError("argv", message)
    return value


def _as_date(value: Any) -> Any:
    if isinstance(value, bool):
        return value
    try:
        return date.fromisoformat(value)
    except (TypeError, ValueError):
        raise PydanticCustomError("date", "expected a date such as 2030-06-30") from None


def _as_formats(value: Any) -> Any:
    if isinstance(value, dict):
        return value
    if value not in ("assert", "ignore"):
        raise PydanticCustomError("formats", "expected assert, ignore or {ignore: [date-time]}")
    return {"ignore": ["*"] if value == "ignore" else []}


def _true_as_empty(value: Any) -> Any:
    return {} if value is True else None if value is False else value


Text: TypeAlias = Annotated[str, BeforeValidator(_as_typed), Field(min_length=1)]
Whole: TypeAlias = Annotated[int, BeforeValidator(lambda value: plain(value))]
Value: TypeAlias = Annotated[Any, BeforeValidator(lambda value: plain(value))]
Texts: TypeAlias = Annotated[list[Text], BeforeValidator(_as_list)]
Paths: TypeAlias = Annotated[
    list[Annotated[str, BeforeValidator(_as_typed)]], BeforeValidator(_as_list)
]
Argv: TypeAlias = Annotated[list[Text], BeforeValidator(_as_argv), Field(min_length=1)]
Seconds: TypeAlias = Annotated[float, BeforeValidator(lambda v: plain(v)), Field(gt=0, le=3600)]
Letter: TypeAlias = Literal["C", "R", "S", "E"]
Stability: TypeAlias = Literal["stable", "experimental", "private"]
Integration: TypeAlias = Literal[
    "argparse", "click", "typer", "http", "kubernetes", "mcp", "webmcp"
]


class Spec(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, defer_build=True)


class DigitsSpec(Spec):
    min: Whole = 0
    max: Whole | None = None
    leading_zeros: bool = False


class DeprecationSpec(Spec):
    use: Text | None = None
    removed_in: Text | None = None


class NoteSpec(Spec):
    fact: Text | None = None
    means: dict[str, Value] = {}
    digits: Annotated[DigitsSpec | None, BeforeValidator(_true_as_empty)] = None
    same_as: Text | None = None
    key: Text | None = None
    stability: Stability | None = None
    deprecated: Annotated[DeprecationSpec | None, BeforeValidator(_true_as_empty)] = None


class VersionSpec(Spec):
    file: Text | None = Field(None, alias="schema")
    openapi: Text | None = None
    code: Text | None = None
    marker: Any = ABSENT
    fields: dict[str, NoteSpec] = {}
    deprecated: Annotated[date | bool, BeforeValidator(_as_date)] = False
    sunset: Annotated[date, BeforeValidator(_as_date)] | None = None
    retired: bool = False


class AfterSpec(Spec):
    up: Text | None = None
    down: Text | None = None


class RuleSpec(Spec):
    old: Paths = []
    new: Paths = []
    field: Paths = []
    union: Text | None = None
    convert: Any = None
    after: AfterSpec | None = None
    default: Any = ABSENT
    missing: Literal["reject"] | None = None
    drop: bool = True
    lossy: bool = False
    changes: Texts = []
    undeclared: bool = False
    unfit: Any = None
    when: dict[str, Value] = {}
    defaults: Literal["write", "ignore"] | None = None
    keep: bool = False


class MappingSpec(Spec):
    old: Text
    new: Text
    direction: Literal["both", "up", "down"] = "both"
    unknown_keys: Literal["reject", "drop", "adopt"] = "reject"
    unfit: Literal["reject", "omit"] | None = None
    rules: list[Any] = []


class ConsumerSpec(Spec):
    reads: Text
    type: Text | None = None
    extra_keys: Literal["reject", "ignore"] | None = None
    needs: Texts | None = None
    run: Argv | None = None
    timeout: Seconds = 10


class OutputSpec(Spec):
    version: Text
    type: Text | None = None
    payload: Value = ABSENT
    file: Text | None = None
    run: Argv | None = None
    adapt: Text | None = None
    params: dict[str, Value] = {}
    facts: dict[str, Value] = {}
    expect: dict[str, Letter] = {}
    timeout: Seconds = 10


class CaseSpec(Spec):
    request: Value = ABSENT
    facts: dict[str, Value] = {}
    outputs: dict[str, OutputSpec] = Field(min_length=1)


class FormatsSpec(Spec):
    ignore: Annotated[list[FormatName], BeforeValidator(_as_list)] = []


class ApiSpec(Spec):
    header: Text = "Schema-Version"
    prefix: Text | None = None
    skip: Texts = []


class AcceptedSpec(Spec):
    id: Text
    reason: Text


class ContractSpec(Spec):
    """The items of each section are validated one by one, so that one fault hides no other."""

    api: Annotated[ApiSpec | None, BeforeValidator(_true_as_empty)] = None
    version_field: Texts = []
    dialect: DialectName | None = None
    formats: Annotated[FormatsSpec, BeforeValidator(_as_formats)] = FormatsSpec()
    role: Literal["response", "request"] = "response"
    envelope: bool = False
    stash: Text | None = None
    default_version: Text | None = None
    deprecation_window: Annotated[Whole, Field(ge=0)] | None = None
    integrations: Annotated[list[Integration], BeforeValidator(_as_list)] = []
    versions: dict[str, Any] = Field(min_length=1)
    mappings: list[Any] = []
    consumers: dict[str, Any] = {}
    cases: dict[str, Any] = {}
    accepted: list[AcceptedSpec] = []
