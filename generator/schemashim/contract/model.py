"""A contract once it is loaded: what every later stage reads."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from schemashim.backends.python.runtime.copies import Copy
from schemashim.backends.python.runtime.fields import UnknownKeys
from schemashim.core.paths import join
from schemashim.core.values import ABSENT
from schemashim.schema.paths import FieldPath, through_last_star
from schemashim.source.findings import Position
from schemashim.source.layout import module_name
from schemashim.source.names import pascal_case, version_identifier

if TYPE_CHECKING:
    from schemashim.contract.converters.base import Converter
    from schemashim.contract.spec import CaseSpec, Integration, Stability
    from schemashim.schema.shape import Schema


@dataclass(frozen=True)
class Deprecation:
    use: FieldPath | None = None
    removed_in: str | None = None


@dataclass(frozen=True)
class Note:
    """What the contract, or the schema itself, says about one field."""

    path: FieldPath
    position: Position
    fact: str | None = None
    means: dict[str, Any] = field(default_factory=dict)
    same_as: FieldPath | None = None
    stability: Stability = "stable"
    deprecated: Deprecation | None = None


@dataclass(frozen=True)
class Version:
    name: str
    position: Position
    schema: Schema
    marker: Any
    """`ABSENT` where the schema has no version field."""
    notes: dict[FieldPath, Note]
    deprecated: date | bool = False
    sunset: date | None = None
    retired: bool = False

    @property
    def identifier(self) -> str:
        return version_identifier(self.name)

    @property
    def status(self) -> Literal["supported", "deprecated", "retired"]:
        if self.retired:
            return "retired"
        return "deprecated" if self.deprecated else "supported"

    @property
    def facts(self) -> dict[str, Note]:
        return {note.fact: note for note in self.notes.values() if note.fact}

    @property
    def copies(self) -> dict[FieldPath, FieldPath]:
        """The original of each `same_as` field."""
        return {path: note.same_as for path, note in self.notes.items() if note.same_as}

    @property
    def runtime_copies(self) -> list[Copy]:
        """The same, with the paths from the innermost element that the two share."""
        found = []
        for copy, original in self.copies.items():
            shared = len(through_last_star(copy.steps))
            paths = copy.steps[shared:], original.steps[shared:], copy.steps[:shared]
            found.append(Copy(*map(join, paths)))
        return found

    def notes_over(self, path: FieldPath) -> list[Note]:
        """The notes of a field and of its parents, innermost first."""
        paths = (FieldPath(path.steps[:length]) for length in range(len(path.steps), 0, -1))
        return [self.notes[path] for path in paths if path in self.notes]

    def tier(self, path: FieldPath) -> Stability:
        """A field is no more stable than its parents."""
        tiers = {note.stability for note in self.notes_over(path)}
        return (
            "private"
            if "private" in tiers
            else "experimental"
            if "experimental" in tiers
            else "stable"
        )


def major(version_name: str) -> int | None:
    digits = re.match(r"v?([0-9]{1,9})", version_name)
    return int(digits[1]) if digits else None


@dataclass(frozen=True)
class Param:
    """`{param: name}`: a keyword argument of the adapter."""

    name: str


@dataclass(frozen=True)
class Sibling:
    """`{from: path}`: another field's value."""

    path: FieldPath


@dataclass(frozen=True, eq=False)
class Rule:
    position: Position
    old: tuple[FieldPath, ...]
    new: tuple[FieldPath, ...]
    converter: Converter | None = None
    default: Any = ABSENT
    reject_missing: bool = False
    drop: bool = True
    lossy: bool = False
    changes: tuple[str, ...] = ()

    @property
    def is_hook(self) -> bool:
        return self.converter is not None and self.converter.name == "hook"

    @property
    def constants(self) -> list[Any]:
        """Its values that may be `Param` or `Sibling`."""
        return [self.default, *(self.converter.constants if self.converter else ())]


def directions(declared: str) -> list[str]:
    """Those that a mapping's `direction` stands for."""
    return ["up", "down"] if declared == "both" else [declared]


@dataclass(frozen=True)
class Mapping:
    position: Position
    old: Version
    new: Version
    direction: Literal["both", "up", "down"]
    unknown_keys: UnknownKeys
    rules: tuple[Rule, ...]
    refused_paths: frozenset[FieldPath] = frozenset()
    """What the rules that were refused name."""


@dataclass(frozen=True)
class Consumer:
    name: str
    position: Position
    reads: Version
    extra_keys: Literal["reject", "ignore"] | None
    needs: tuple[str, ...]
    run: tuple[str, ...] | None = None
    timeout: float = 10
    lists_needs: bool = False


@dataclass(frozen=True)
class Case:
    name: str
    position: Position
    spec: CaseSpec
    output_positions: dict[str, Position]


@dataclass(frozen=True)
class Contract:
    name: str
    folder: Path
    position: Position
    versions: dict[str, Version]
    version_field: FieldPath | None = None
    mappings: tuple[Mapping, ...] = ()
    consumers: tuple[Consumer, ...] = ()
    cases: tuple[Case, ...] = ()
    hooks: str | None = None
    envelope: bool = False
    default_version: str | None = None
    deprecation_window: int = 0
    integrations: tuple[Integration, ...] = ()
    dialect: str | None = None
    unusable_versions: frozenset[str] = frozenset()
    """Those of which something was refused. They are missing above, or incomplete."""
    unusable_consumers: frozenset[str] = frozenset()
    role: Literal["response", "request"] = "response"
    accepted: dict[str, str] = field(default_factory=dict)
    """Why each verdict of `diff` may pass, by its id."""

    @property
    def module(self) -> str:
        return module_name(self.name)

    @property
    def version_names(self) -> tuple[str, ...]:
        return tuple(self.versions)

    @property
    def serves(self) -> bool:
        """Whether its package has a producer, which chooses each caller's version."""
        return self.envelope or bool(self.integrations)

    @property
    def edges(self) -> list[tuple[str, str]]:
        """The source and the target of each declared adapter."""
        up = [(one.old.name, one.new.name) for one in self.mappings if one.direction != "down"]
        down = [(one.new.name, one.old.name) for one in self.mappings if one.direction != "up"]
        return up + down

    def removal(self, version: Version, note: Note) -> str | None:
        """The version that a deprecated field is announced to leave in, else does leave in."""
        if note.deprecated and note.deprecated.removed_in:
            return note.deprecated.removed_in
        later = list(self.versions.values())[list(self.versions).index(version.name) :]
        return next((one.name for one in later if not one.schema.root.at(note.path.steps)), None)

    def model_name(self, version: Version) -> str:
        return f"{pascal_case(self.name)}V{version.identifier[1:]}"
