"""The map of the fields: where each goes from one version to the next, and what happens on the way.

Linking writes it. It lists only what changes, and values refer to each other by number, so that a
recursive schema gives a finite map.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from schemashim.runtime.paths import Steps

BOX = "element"
"""The only key of the object that stands in for a value which a rule moves or replaces whole."""


@dataclass(frozen=True)
class MappedConverter:
    function: str
    """One of `runtime.convert`, or with `is_hook` one of the user's."""
    how: str
    is_hook: bool = False
    key: str | None = None
    """The field by which it flattens a list, or makes a map of one."""
    loses: str | None = None
    respells: str | None = None
    """What may come back in another spelling."""


@dataclass(frozen=True)
class MappedValue:
    """A field's value, an element or an entry."""

    number: int | None
    """Its key in `FieldMap.values`. None where it arrives as it is."""
    may_be_replaced: bool = False
    """If the target cannot hold it, `unfit` leaves it out or gives another."""


@dataclass(frozen=True)
class MappedField:
    """Only a hook has several sources or targets. Paths start at the field's object."""

    sources: tuple[Steps, ...]
    targets: tuple[Steps, ...]
    value: MappedValue
    is_conditional: bool = False
    """Its schema declares it only at times. At others it stays as it is."""
    gets_default: bool = False
    """Where it is absent, its schema's default is written."""


@dataclass(frozen=True)
class RemovedField:
    path: Steps
    reason: Literal["rule", "forbidden", "branch", "marker", "copy", "parent"]
    """Only with `rule` is a value lost. A `parent` goes once its fields have left."""


@dataclass(frozen=True)
class FilledField:
    path: Steps
    is_marker: bool = False
    is_derived: bool = False
    """Its value comes from a parameter, another field or a hook."""


@dataclass(frozen=True)
class ObjectMap:
    """One branch of a union, under one condition of the rules."""

    keys: tuple[str, ...]
    """Those that the source declares."""
    when: dict[str, Any] = field(default_factory=dict)
    """The condition: a value for each of some fields."""
    is_lacking: bool = False
    """The target has no such branch."""
    is_boxed: bool = False
    """Its paths start with `BOX`."""
    fields: tuple[MappedField, ...] = ()
    removed: tuple[RemovedField, ...] = ()
    filled: tuple[FilledField, ...] = ()
    added: tuple[Steps, ...] = ()
    """The fields that only the target has, filled or not."""
    entries: MappedValue | None = None


@dataclass(frozen=True)
class ValueMap:
    place: str
    """The first at which such a value is found, in the source's names."""
    converter: MappedConverter | None = None
    objects: tuple[ObjectMap, ...] = ()
    elements: MappedValue | None = None
    branches: tuple[MappedValue, ...] = ()
    """Those of a union that a rule converts whole."""
    content: MappedValue | None = None
    """The JSON in a string."""
    branch_names: tuple[str, ...] = ()
    """The tags and definitions of the target's union."""


@dataclass(frozen=True)
class FieldMap:
    values: dict[int, ValueMap] = field(default_factory=dict)
    roots: dict[str, int] = field(default_factory=dict)
    """The number of each type that changes. A payload's name is empty."""

    def moves(self) -> Iterator[list[Any]]:
        """The map as rows of JSON: a value's number, a field's two paths, and its own number.

        The paths are None in the row for each element or entry.
        """
        for number, value in self.values.items():
            for inner in value.objects:
                start = 1 if inner.is_boxed else 0
                for one in inner.fields:
                    source = [*one.sources[0][start:]]
                    yield from (
                        [number, source, [*t[start:]], one.value.number] for t in one.targets
                    )
            for member in filter(None, [value.elements, *(one.entries for one in value.objects)]):
                yield [number, None, None, member.number]
