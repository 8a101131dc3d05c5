"""A whole contract, as a back end gets it."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any

from schemashim.core.values import ABSENT, Object
from schemashim.ir.adapters import Adapter
from schemashim.ir.types import Reference, Type


@dataclass(frozen=True)
class Fact:
    path: str
    outline: Object
    """With `*` in the path, that of one value."""
    digits: bool = False
    always: bool = False
    type: str = ""
    """The type of an API from which the path starts."""


@dataclass(frozen=True)
class Copy:
    """`field` repeats `original` in each object at `scope`."""

    field: str
    original: str
    scope: str = ""


@dataclass(frozen=True)
class DeprecatedField:
    path: str
    use: str | None = None
    removed_in: str | None = None
    varies: bool = False
    """It lies in a union, a map or a recursion, so the schema must tell where it is."""


@dataclass(frozen=True)
class Message:
    """How a request or response of an API is written in HTTP."""

    media_types: tuple[str, ...] = ()
    """Those of its JSON body."""
    has_other_body: bool = False
    query: dict[str, tuple[str, bool]] = field(default_factory=dict)
    """Each parameter's `style` and `explode`."""
    header: dict[str, tuple[str, bool]] = field(default_factory=dict)
    path: Object = field(default_factory=dict)
    """Each parameter's schema."""


@dataclass(frozen=True)
class Version:
    name: str
    identifier: str
    schema: Object
    """Draft 2020-12. In an API each property of its root is a type."""
    types: dict[str, Reference]
    """Each type by its name in this version."""
    roots: dict[str, str]
    """The name in `types` of the payload, under an empty key, or of each component of an API."""
    reader_schemas: dict[str, Object] = field(default_factory=dict)
    """For consumers that `reject` or `ignore` extra keys, where that makes a difference."""
    markers: dict[str, Any] = field(default_factory=dict)
    optional_markers: tuple[str, ...] = ()
    """Of a marker in several parts, those that a payload may lack."""
    facts: dict[str, Fact] = field(default_factory=dict)
    copies: tuple[Copy, ...] = ()
    deprecated_fields: tuple[DeprecatedField, ...] = ()
    deprecated: date | bool = False
    sunset: date | None = None
    retired: bool = False
    openapi: Object | None = None
    messages: dict[str, Message] = field(default_factory=dict)
    base_paths: tuple[str, ...] = ()
    code: str | None = None
    snapshot: Object | None = None
    """The document that was written from the code."""


@dataclass(frozen=True)
class Command:
    argv: tuple[str, ...]
    timeout: float


@dataclass(frozen=True)
class Consumer:
    name: str
    reads: str
    needs: tuple[str, ...]
    reader_schema: str | None = None
    """A key of its version's `reader_schemas`."""
    command: Command | None = None
    type: str = ""


@dataclass(frozen=True)
class Output:
    name: str
    version: str
    payload: Any = ABSENT
    file: str | None = None
    command: Command | None = None
    adapt: str | None = None
    params: Object = field(default_factory=dict)
    facts: Object = field(default_factory=dict)
    expect: dict[str, str] = field(default_factory=dict)
    is_control: bool = False
    """It is wrong on purpose."""
    type: str = ""


@dataclass(frozen=True)
class Case:
    name: str
    facts: Object
    outputs: tuple[Output, ...]
    request: Any = ABSENT
    restated: dict[str, Object] = field(default_factory=dict)
    """By version, the facts that have another value there."""


@dataclass(frozen=True)
class Promise:
    """What the generated tests hold one adapter to, for one type."""

    source: str
    target: str
    kept: dict[str, str]
    """The values that pass through unchanged, by source and target path."""
    unless_unfit: dict[str, str] = field(default_factory=dict)
    """As `kept`, but each may be left out, or give way to one of `stand_ins`."""
    stand_ins: tuple[Any, ...] = ()
    defaults: Object = field(default_factory=dict)
    """By target path, the value of each field for which the source has none."""
    filled: tuple[str, ...] = ()
    """The target paths that always get a value."""
    removed: tuple[str, ...] = ()
    """The target paths that never have one."""
    returning: tuple[str, ...] = ()
    """The source paths whose values survive a round trip, although others are lost."""
    converted: tuple[str, ...] = ()
    """The target paths of values that a converter or a condition handles, which must go back."""
    lossless: bool = False
    respells: tuple[str, ...] = ()
    may_reject: bool = False
    may_reject_all: bool = False
    type: str = ""


@dataclass(frozen=True)
class Control:
    """A way to spoil a valid payload, after which its version must reject it."""

    version: str
    damage: str
    path: str


@dataclass(frozen=True)
class Witness:
    """Two outputs of a case, and the paths at which the first must adapt to the second."""

    case: str
    source: str
    target: str
    paths: list[str]


@dataclass(frozen=True)
class Tests:
    promises: tuple[Promise, ...]
    controls: tuple[Control, ...]
    witnesses: tuple[Witness, ...]
    neighbours: tuple[tuple[str, str], ...]
    """Versions of which the first must reject the second's payloads."""

    @property
    def are_lossless(self) -> bool:
        """Whether every adapter's input comes back as it was spelt."""
        return all(one.lossless and not one.respells for one in self.promises)


@dataclass(frozen=True)
class Api:
    header: str
    prefix: str | None
    skip: tuple[str, ...]


@dataclass(frozen=True)
class Program:
    name: str
    versions: dict[str, Version]
    types: tuple[Type, ...]
    adapters: tuple[Adapter, ...]
    consumers: tuple[Consumer, ...]
    cases: tuple[Case, ...]
    tests: Tests
    changelog: list[Object]
    version_fields: tuple[str, ...] = ()
    hooks: str | None = None
    """The text of `hooks.py`."""
    envelope: bool = False
    default_version: str | None = None
    integrations: tuple[str, ...] = ()
    """Those of a producer in Python."""
    webmcp: bool = False
    api: Api | None = None
    role: str = "response"

    @property
    def serves(self) -> bool:
        """Whether its package has a producer, which chooses each caller's version."""
        return self.envelope or bool(self.integrations or self.api)
