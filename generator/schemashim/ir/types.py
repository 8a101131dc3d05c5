"""The table of types: one entry for a type, however many versions have it.

An outline is a JSON Schema that says only what a type checker can: `type`, `enum`, `items`,
`additionalProperties`, `anyOf`, and a `$ref` that is the name of a type in the version at hand.
`{}` is anything, and `x-digits` marks a digit string, which a parser gives as an integer.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from schemashim.runtime.values import Object


@dataclass(frozen=True)
class Field:
    key: str
    outline: Object
    required: bool
    description: str | None = None


@dataclass(frozen=True)
class Reference:
    """A type by the version that first has it, and its name there."""

    version: str
    name: str


@dataclass(frozen=True)
class Type:
    name: str
    version: str
    """The first that has it. Its outlines and pointers are in that version's terms."""
    fields: tuple[Field, ...]
    pointers: tuple[str, ...] = ()
    """The subschemas that judge its values. A base has none."""
    description: str | None = None
    base: Reference | None = None
    """The type that holds the fields which it shares with its neighbours in other versions."""
    is_value: bool = False
    """It is not always one kind of object. Its only field, `root`, stands for the whole value."""
    is_parsed: bool = True
    """Else it only describes a message of an API, and needs no model."""


def referred(outline: Object) -> Iterator[str]:
    """The names of the types in an outline."""
    if "$ref" in outline:
        yield outline["$ref"]
    for keyword in ("items", "additionalProperties"):
        if isinstance(outline.get(keyword), dict):
            yield from referred(outline[keyword])
    for choice in outline.get("anyOf", ()):
        yield from referred(choice)
