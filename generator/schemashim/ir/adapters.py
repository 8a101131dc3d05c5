"""An adapter: the functions that take the types of one version to those of another."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from schemashim.ir.field_map import FieldMap
from schemashim.ir.operations import (
    Agree,
    Attempt,
    Call,
    Each,
    EachEntry,
    Match,
    Move,
    Operation,
    Operations,
    Variable,
)
from schemashim.runtime.routes import shortest_routes
from schemashim.runtime.values import Object

CALLING = (Call, Each, EachEntry)


@dataclass(frozen=True)
class Function:
    """The operations for one pair of linked types."""

    name: str
    source: Object
    """The type's outline; see `ir.types`."""
    target: Object
    operations: Operations
    form: Literal["value", "object", "box", "literal"] = "value"
    """An `object` is edited field by field. A `literal` is built anew from its moves and fills."""
    edits: bool = False
    """False for a function that only checks."""
    fails: bool = False
    keeps_source: bool = False
    """Its operations read the object as it was given, so it is never edited in place."""
    is_typed: bool = False
    """A type checker can follow this literal from the one type to the other."""
    variables: tuple[Variable, ...] = ()
    needs_path: bool = False


@dataclass(frozen=True)
class Root:
    target: str
    function: str | None = None
    """None where the value passes as it is."""
    is_needed: bool = True
    """False for a component of an API, whose rules need not be complete in this direction."""
    rejects_all: bool = False
    """Every value is rejected, by itself or for something that it always holds."""


@dataclass(frozen=True)
class Adapter:
    name: str
    source: str
    target: str
    is_up: bool
    roots: dict[str, Root]
    """By the source's type. A payload contract has one, with an empty name."""
    functions: dict[str, Function] = field(default_factory=dict)
    params: dict[str, Object] = field(default_factory=dict)
    """The schema of each parameter."""
    in_place_after: tuple[str, ...] = ()
    """It may edit in place after the adapter from one of these, which has copied all it needs."""
    changed: tuple[str, ...] = ()
    """For a middleware: the paths that do not arrive as they are."""
    layout: dict[str, Object] = field(default_factory=dict)
    """For `restore`; see `compiler.layouts`."""
    fields: FieldMap = field(default_factory=FieldMap)

    def reached(self, roots: Iterable[str] | None = None) -> list[Function]:
        """The functions that these types, or all, can be given to."""
        names = [self.roots[name].function for name in (self.roots if roots is None else roots)]
        found = {name: self.functions[name] for name in names if name}
        waiting = list(found.values())
        for function in waiting:  # The list grows.
            for operation in walk(function.operations):
                if isinstance(operation, CALLING) and operation.function not in found:
                    found[operation.function] = self.functions[operation.function]
                    waiting.append(found[operation.function])
        return waiting


def inside(operation: Operation) -> Operations:
    if isinstance(operation, Match | Agree):
        return tuple(one for case in operation.cases for one in case.operations)
    if isinstance(operation, Attempt):
        return (operation.operation,)
    return operation.operations if isinstance(operation, Move) else ()


def walk(operations: Operations) -> Iterator[Operation]:
    """Each operation and those inside it, without following calls."""
    for operation in operations:
        yield operation
        yield from walk(inside(operation))


def route(adapters: Iterable[Adapter], source: str, target: str) -> list[Adapter] | None:
    """The shortest chain, or None where there is none."""
    by_edge = {(adapter.source, adapter.target): adapter for adapter in adapters}
    chains = shortest_routes(by_edge, source).get(target)
    return [by_edge[edge] for edge in pairwise(chains[0])] if chains else None
