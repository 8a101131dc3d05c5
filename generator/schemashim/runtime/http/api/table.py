"""The tables that the compiler writes for the middleware: the operations, and their adapters."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self, TypeAlias

from ...media_types import Codec
from ...values import Object

URL = "url"
"""Stands for the status in the key of a request's path and query, as a link has them."""

UrlFields: TypeAlias = Mapping[str, Mapping[str, str | None]]
"""By type, the keys that lead to a URL: each with its value's type, or None for the URL itself."""


class MessageKey(NamedTuple):
    operation: str
    """Such as `GET /orders/{id}`."""
    status: str
    """`201`, `4XX` or `default`. A request has none."""
    media_type: str
    """That of its body, if it has one."""


class Step(NamedTuple):
    """What one mapping does to a message. A message without a step passes as it is."""

    target: MessageKey
    function: Callable[..., Any] | None = None
    """It takes the message as an object of its parts."""
    parts: tuple[str, ...] = ()
    """Those that the function reads or writes."""
    fields: str | None = None
    """The message's entry in the map of the fields."""
    params: tuple[str, ...] = ()


@dataclass(frozen=True)
class Parameter:
    """How a parameter, a header or a form's field is written. The default is plain text."""

    types: tuple[str, ...] = ()
    style: str = ""
    """One of OpenAPI's, or `json`. Only a list or an object has one, and in a form it may not."""
    explode: bool = False
    members: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The types of an object's keys, and under `*` of a list's elements."""


@dataclass(frozen=True)
class Body:
    codec: Codec
    definition: str
    """That of the message with this body, in the version's schema."""
    fields: Mapping[str, Parameter] = field(default_factory=dict)
    """Those of a form that are lists or objects."""
    urls: str | None = None
    """The body's type in `UrlFields`."""


@dataclass(frozen=True)
class Message:
    definition: str
    bodies: Mapping[str, Body] = field(default_factory=dict)
    """By media type."""
    opaque: tuple[str, ...] = ()
    """The media types of the bodies that no rule can touch, such as files."""
    parameters: Mapping[str, Mapping[str, Parameter]] = field(default_factory=dict)
    """By part, and then by name."""

    @classmethod
    def read(cls, data: Object) -> Self:
        bodies = {
            media_type: Body(
                Codec(one["codec"]),
                one["definition"],
                _parameters(one.get("fields", {})),
                one.get("urls"),
            )
            for media_type, one in data.get("bodies", {}).items()
        }
        parameters = {part: _parameters(own) for part, own in data.get("parameters", {}).items()}
        return cls(data["definition"], bodies, data.get("opaque", ()), parameters)

    @property
    def first_type(self) -> str:
        return next(iter(self.bodies), "")


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    request: Message
    responses: Mapping[str, Message] = field(default_factory=dict)
    """By status."""
    base_paths: tuple[str, ...] = ()
    """Its own, in place of its version's. `{}` is any segment."""
    patterns: Mapping[str, str] = field(default_factory=dict)
    """Of the path parameters that are not just any one segment."""
    ends_typed: bool = False
    """Its path ends in a number, a UUID or a listed value, of which `.json` cannot be a part."""
    is_kept: bool = False
    """The application serves it, though only for the callers of earlier versions."""

    @classmethod
    def read(cls, data: Object) -> Self:
        responses = {status: Message.read(one) for status, one in data.get("responses", {}).items()}
        read: Object = {"request": Message.read(data["request"]), "responses": responses}
        return cls(**data | read)

    @cached_property
    def name(self) -> str:
        return f"{self.method} {self.path}"


@dataclass(frozen=True)
class Table:
    """All that one version serves."""

    operations: Mapping[str, Operation]
    base_paths: tuple[str, ...] = ("",)
    urls: UrlFields = field(default_factory=dict)

    @classmethod
    def read(cls, data: Object) -> Self:
        read: Object = {"operations": {k: Operation.read(v) for k, v in data["operations"].items()}}
        return cls(**data | read)


def _parameters(data: Object) -> dict[str, Parameter]:
    return {name: Parameter(**one) for name, one in data.items()}
