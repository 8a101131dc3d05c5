"""A contract once it is loaded: what every later stage reads."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, Literal

from schemashim.contract.converters.base import Converter
from schemashim.contract.spec import AfterSpec, ApiSpec, CaseSpec, Integration, Stability
from schemashim.contract.variables import Sibling
from schemashim.runtime.paths import join
from schemashim.runtime.values import ABSENT
from schemashim.schema.openapi import Api, Operation
from schemashim.schema.paths import FieldPath, through_last_star
from schemashim.schema.shape import Schema
from schemashim.source.findings import Position
from schemashim.source.layout import module_name
from schemashim.source.names import pascal_case, version_identifier


@dataclass(frozen=True)
class Deprecation:
    use: FieldPath | None = None
    removed_in: str | None = None


@dataclass(frozen=True)
class Note:
    """What the contract, or the schema itself, says about one field."""

    path: FieldPath
    locate: Callable[[], Position] = field(compare=False)
    """Called only for a finding, since a position in a large file takes a search."""
    fact: str | None = None
    means: dict[str, Any] = field(default_factory=dict)
    same_as: FieldPath | None = None
    stability: Stability = "stable"
    deprecated: Deprecation | None = None
    key: str | None = None
    """The field that identifies an element of this list."""

    @property
    def position(self) -> Position:
        return self.locate()


@dataclass(frozen=True, eq=False)
class Version:
    name: str
    position: Position
    schema: Schema
    markers: dict[FieldPath, Any]
    """The value of each part of the version field that the schema has."""
    notes: dict[FieldPath, Note]
    deprecated: date | bool = False
    sunset: date | None = None
    retired: bool = False
    api: Api | None = None
    code: str | None = None
    """The `module:name` that the document is a snapshot of."""
    served: dict[str, Operation] = field(default_factory=dict)
    """The API's operations, including those that `contract.served` adds."""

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
    def scoped_copies(self) -> list[tuple[str, str, str]]:
        """Each copy as (field, original, scope). The first two paths are relative to the scope."""
        found = []
        for copy, original in self.copies.items():
            scope = through_last_star(copy.steps)
            own, other = copy.steps[len(scope) :], original.steps[len(scope) :]
            found.append((join(own), join(other), join(scope)))
        return found

    def notes_over(self, path: FieldPath) -> list[Note]:
        """The notes of a field and of its parents, innermost first."""
        paths = (FieldPath(path.steps[:length]) for length in range(len(path.steps), 0, -1))
        return [self.notes[path] for path in paths if path in self.notes]

    def tier(self, path: FieldPath) -> Stability:
        """Return a field's stability, which is never higher than that of its parents."""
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
class ComputedDefault:
    """`{hook: f}`: a default that the user's function computes from the source object."""

    hook: str


@dataclass(frozen=True, eq=False)
class Unfit:
    """What becomes of a value that the target cannot hold."""

    action: Literal["reject", "omit", "use"]
    value: Any = ABSENT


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
    undeclared: frozenset[str] = frozenset()
    """The sides, `old` and `new`, on which its paths may name keys that are not declared."""
    carries: bool = False
    """Whether the rule also applies where only one version declares the key."""
    unfit: Unfit | None = None
    when: dict[Sibling, list[Any]] = field(default_factory=dict)
    defaults: Literal["write", "ignore"] | None = None
    after: AfterSpec | None = None

    def after_hook(self, up: bool) -> str | None:
        """The hook that finishes the object in this direction."""
        return (self.after.up if up else self.after.down) if self.after else None

    @property
    def is_hook(self) -> bool:
        return self.converter is not None and self.converter.name == "hook"

    @property
    def constants(self) -> list[Any]:
        """The rule's values that may be a `Param` or a `Sibling`."""
        options = self.converter.constants if self.converter else []
        return [self.default, *options, *self.when, self.unfit.value if self.unfit else ABSENT]


@dataclass(frozen=True)
class TypeRule:
    """An operation, a response or a component of an API that is renamed, removed or added."""

    position: Position
    old: str | None
    new: str | None
    keeps: bool = False
    """The application still serves the operation, though its later documents lack it."""


@dataclass(frozen=True, eq=False)
class BranchRule:
    """A branch of a union that is renamed, removed, added or split."""

    position: Position
    union: FieldPath
    """In the old version."""
    old: tuple[str, ...]
    new: tuple[str, ...]
    unfit: Unfit | None = None
    up_hook: str | None = None
    down_hook: str | None = None

    @property
    def splits(self) -> bool:
        """Whether a hook makes a list of payloads from one, in either direction."""
        return bool(self.up_hook or self.down_hook)

    def hook(self, up: bool) -> str | None:
        return self.up_hook if up else self.down_hook


def directions(declared: str) -> list[str]:
    """Expand a mapping's `direction` to a list of "up" and "down"."""
    return ["up", "down"] if declared == "both" else [declared]


@dataclass(frozen=True, eq=False)
class Mapping:
    position: Position
    old: Version
    new: Version
    direction: Literal["both", "up", "down"]
    unknown_keys: Literal["reject", "drop", "adopt"]
    rules: tuple[Rule, ...]
    refused_paths: frozenset[FieldPath] = frozenset()
    """The paths that refused rules name."""
    unfit: Literal["reject", "omit"] | None = None
    type_rules: tuple[TypeRule, ...] = ()
    branch_rules: tuple[BranchRule, ...] = ()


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
    type: str | None = None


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
    version_fields: tuple[FieldPath, ...] = ()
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
    """The versions with a refusal. They are missing from `versions`, or incomplete."""
    unusable_consumers: frozenset[str] = frozenset()
    role: Literal["response", "request"] = "response"
    accepted: dict[str, str] = field(default_factory=dict)
    """The reason for each accepted verdict of `diff`, by the verdict's id."""
    api: ApiSpec | None = None
    stash: FieldPath | None = None
    """The text field in which `adapt` keeps what a version cannot hold."""

    @property
    def module(self) -> str:
        return module_name(self.name)

    @property
    def version_names(self) -> tuple[str, ...]:
        return tuple(self.versions)

    @property
    def serves(self) -> bool:
        """Whether its package has a producer, which chooses each caller's version."""
        return self.envelope or bool(set(self.integrations) - {"webmcp"} or self.api)

    @property
    def edges(self) -> list[tuple[str, str]]:
        """The source and the target of each declared adapter."""
        up = [(one.old.name, one.new.name) for one in self.mappings if one.direction != "down"]
        down = [(one.new.name, one.old.name) for one in self.mappings if one.direction != "up"]
        return up + down

    def removal(self, version: Version, note: Note) -> str | None:
        """Return the announced removal of a field, or else the first version that lacks it."""
        if note.deprecated and note.deprecated.removed_in:
            return note.deprecated.removed_in
        later = list(self.versions.values())[list(self.versions).index(version.name) :]
        return next((one.name for one in later if not one.schema.root.at(note.path.steps)), None)

    def model_name(self, version: Version) -> str:
        return f"{pascal_case(self.name)}V{version.identifier[1:]}"
