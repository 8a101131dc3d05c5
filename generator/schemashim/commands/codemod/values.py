"""What an expression is known to be. None stands for anything else."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import libcst as cst

from schemashim.core.paths import Step, Steps


@dataclass(frozen=True)
class Data:
    """A payload, or the value at a path in one."""

    contract: str
    version: str | None
    """None where the payload's marker decides."""
    form: Literal["model", "dict"]
    steps: Steps = ()

    def child(self, step: Step) -> Data:
        return replace(self, steps=(*self.steps, step))


@dataclass(frozen=True)
class Many:
    """A list, a set or an iterator."""

    element: Value


@dataclass(frozen=True)
class Keyed:
    """A dict, of which only the values matter."""

    element: Value


@dataclass(frozen=True)
class Row:
    """A tuple."""

    elements: tuple[Value, ...]


@dataclass(frozen=True)
class Imported:
    """Something known only by its dotted name."""

    name: str

    def called(self) -> Imported:
        """Whatever it returns, which is not one of the user's objects either."""
        return Imported(f"{self.name}()")


@dataclass(frozen=True)
class Function:
    node: cst.FunctionDef
    is_bound: bool = False


@dataclass(frozen=True)
class Class:
    node: cst.ClassDef


@dataclass(frozen=True)
class Instance:
    node: cst.ClassDef


@dataclass(frozen=True)
class EnvelopeReader:
    contract: str


class Nothing:
    """None, an empty list or a cycle: it gives way to whatever else a name is bound to."""


NOTHING = Nothing()

Code: TypeAlias = Imported | Function | Class | Instance | EnvelopeReader
Value: TypeAlias = Data | Many | Keyed | Row | Code | Nothing | None


def agreed(values: Iterable[Value]) -> Value:
    """The one thing that all the values are, or None."""
    found = {value for value in values if value is not NOTHING}
    for container in (Many, Keyed):
        elements = [value.element for value in found if isinstance(value, container)]
        if found and len(elements) == len(found):
            return container(agreed(elements))
    return NOTHING if not found else found.pop() if len(found) == 1 else None


def is_informative(value: Value) -> bool:
    inner = value.element if isinstance(value, Many | Keyed) else value
    return any(data_in(value)) or isinstance(inner, Instance | EnvelopeReader)


def data_in(value: Value) -> Iterator[Data]:
    match value:
        case Data():
            yield value
        case Many(element) | Keyed(element):
            yield from data_in(element)
        case Row(elements):
            for element in elements:
                yield from data_in(element)
