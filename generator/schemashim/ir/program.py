"""A whole contract, as a back end gets it."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any

from schemashim.ir.adapters import Adapter
from schemashim.ir.effects import effects_of
from schemashim.ir.traffic import TrafficAdapter
from schemashim.ir.types import Reference, Type
from schemashim.runtime.descriptions import DeprecatedField
from schemashim.runtime.media_types import codec_of
from schemashim.runtime.values import Object
from schemashim.testing.cases import Case, Command
from schemashim.testing.expectations import Control, Promise, Witness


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
    code: str | None = None
    snapshot: Object | None = None
    """The document that was written from the code."""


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
class Example:
    """A payload that shows a rule, and what the rules make of it."""

    name: str
    source: str
    target: str
    type: str
    given: Any
    expected: Any
    """`ABSENT` for a rejection. Parts of it may be `Unknown`."""
    params: Object


@dataclass(frozen=True)
class Tests:
    examples: tuple[Example, ...]
    promises: tuple[Promise, ...]
    controls: tuple[Control, ...]
    witnesses: tuple[Witness, ...]
    neighbours: tuple[tuple[str, str], ...]
    """Versions of which the first must reject the second's payloads."""
    invalid: tuple[tuple[str, str, Any], ...]
    """The name, version and damaged payload of each control."""


@dataclass(frozen=True)
class Api:
    header: str
    prefix: str | None
    skip: tuple[str, ...]
    tables: dict[str, Object]
    """By version, as `Table.read` takes them."""
    traffic: tuple[TrafficAdapter, ...]

    @property
    def adapts_multipart(self) -> bool:
        """Whether a rule touches a body that callers may send as a multipart form."""
        return any(
            "request" in step.parts and (codec := codec_of(key.media_type)) and codec.is_form
            for one in self.traffic
            for key, step in one.steps.items()
        )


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
    stash: str | None = None
    role: str = "response"

    @property
    def serves(self) -> bool:
        """Whether its package has a producer, which chooses each caller's version."""
        return self.envelope or bool(self.integrations or self.api)

    @property
    def merges(self) -> bool:
        """Whether `restore` must merge. Where every input comes back as it was, it only adapts."""
        edges = {(one.source, one.target) for one in self.adapters}
        if self.api or any(edge[::-1] not in edges for edge in edges):
            return True
        effects = (effects_of(one, [""]) for one in self.adapters)
        return any(one.losses or one.respellings for one in effects)

    @property
    def moves(self) -> list[Object]:
        """Each adapter's moved fields, by which a tool's errors get the caller's names."""
        return [
            {
                "source": one.source,
                "target": one.target,
                "root": root,
                "moves": [*one.fields.moves()],
            }
            for one in self.adapters
            if (root := one.fields.roots.get("")) is not None
        ]
