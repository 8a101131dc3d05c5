"""The abstract values of the analysis, and the cells that collect them."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import libcst as cst

from schemashim.runtime.paths import Step, Steps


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
class Container:
    """A list, an iterator or, with keys, a dict."""

    elements: FlowCell
    keys: FlowCell | None
    added: FlowCell


@dataclass(frozen=True)
class Instance:
    node: cst.ClassDef


@dataclass(frozen=True)
class Unknown:
    """What comes from a literal, or from a place that the analysis does not see into."""

    origin: cst.CSTNode
    is_foreign: bool = False
    """Whether it is certainly not a model, but a literal or a library's object."""


LITERAL = Unknown(cst.Ellipsis(), is_foreign=True)
"""Stands for every literal, except strings that contain a name that changes."""

Function: TypeAlias = cst.FunctionDef | cst.Lambda
Code: TypeAlias = Function | cst.ClassDef | Instance | str
"""A `str` is the dotted name of something imported or built in."""
Value: TypeAlias = "Data | Container | tuple[FlowCell, ...] | Code | Unknown | None"
Watcher: TypeAlias = Callable[[Value], object]


def is_string(value: Value) -> bool:
    strings = cst.SimpleString | cst.FormattedStringText
    return isinstance(value, Unknown) and isinstance(value.origin, strings)


class FlowCell:
    """A growing set of values. Each watcher gets each value once, by way of a shared queue."""

    def __init__(self, queue: deque[tuple[Watcher, Value]]) -> None:
        self.values: dict[Value, None] = {}
        self._watchers: list[Watcher] = []
        self._sources: set[FlowCell] = set()
        self._queue = queue

    def add(self, value: Value) -> None:
        if value not in self.values:
            self.values[value] = None
            self._queue.extend((watcher, value) for watcher in self._watchers)

    def watch(self, watcher: Watcher) -> None:
        self._watchers.append(watcher)
        self._queue.extend((watcher, value) for value in self.values)

    def include(self, *others: FlowCell) -> FlowCell:
        for other in (one for one in others if one not in self._sources):
            self._sources.add(other)
            other.watch(self.add)
        return self
