"""Data flow analysis. A value that reaches code which it cannot follow is recorded as an escape."""

from collections import defaultdict, deque
from typing import NamedTuple

import libcst as cst

from schemashim.commands.codemod import values
from schemashim.commands.codemod.sources import Sources
from schemashim.commands.codemod.symbols import Symbol, Symbols
from schemashim.commands.codemod.values import (
    Container,
    FlowCell,
    Instance,
    Unknown,
    Value,
    is_string,
)


class Escape(NamedTuple):
    value: Value
    site: cst.CSTNode
    use: str
    """One of whole, each, len, truth, type, address, receiver, .attribute and [key]."""


class Flow:
    def __init__(self, sources: Sources, symbols: Symbols) -> None:
        self.sources = sources
        self.symbols = symbols
        self.expressions: dict[cst.CSTNode, FlowCell] = {}
        self.escapes: dict[Escape, None] = {}
        self.parsed: list[tuple[cst.CSTNode, FlowCell, FlowCell]] = []
        """For each parser call and annotation: its node, the type it names, and its input."""
        self.called: set[cst.CSTNode] = set()
        self._fallbacks: list[tuple[FlowCell, cst.CSTNode, Value]] = []
        self._queue: deque[tuple[values.Watcher, Value]] = deque()
        self._cells: dict[tuple[object, ...], FlowCell] = defaultdict(self.new)
        self._opened: set[Value] = set()

    def new(self, *initial: Value) -> FlowCell:
        cell = FlowCell(self._queue)
        cell.values = dict.fromkeys(initial)
        return cell

    def cell(self, *key: object) -> FlowCell:
        """Return the cell of a variable (binding, name) or of a node's role (node, "(result)")."""
        return self._cells[key]

    def container(
        self, site: object, elements: FlowCell, keys: FlowCell | None = None
    ) -> Container:
        """Return the container made at a place in the code. One per place keeps loops finite."""
        added, keys = self.cell(site, "(added)"), keys and self.cell(site, "(keys)").include(keys)
        return Container(self.cell(site, "(elements)").include(elements, added), keys, added)

    def values(self, node: cst.CSTNode) -> list[Value]:
        return [*self.expressions[node].values] if node in self.expressions else []

    def symbol(self, value: Value) -> Symbol | None:
        return self.symbols.find(value) if isinstance(value, str) else None

    def members(self, owner: cst.ClassDef | cst.Module, only: str | None = None) -> list[FlowCell]:
        """The variables in the body of a class or a module, or those of one name."""
        return [self.cell(*binding) for binding in self.sources.members(owner, only)]

    def lose(self, cell: FlowCell, site: cst.CSTNode, use: str = "whole") -> None:
        cell.watch(lambda value: self.escape(value, site, use))

    def unknown(self, value: Value, site: cst.CSTNode, use: str, result: FlowCell) -> None:
        """Record an operation that is not followed: the value escapes, the result is unknown."""
        self.escape(value, site, use)
        result.add(Unknown(site))

    def escape(self, value: Value, site: cst.CSTNode, use: str = "whole") -> None:
        """Record that code outside the analysis gets a value, and all that it refers to."""
        is_new = Escape(value, site, use) not in self.escapes
        self.escapes[Escape(value, site, use)] = None
        if not is_new or use in ("truth", "type") or value in self._opened:
            return
        reached: list[FlowCell] = []
        if isinstance(value, Container):
            value.elements.add(Unknown(site))
            reached = [value.elements]
            if value.keys:  # The user's own dict may have any keys.
                value.keys.watch(lambda one: None if is_string(one) else self.escape(one, site))
        elif isinstance(value, tuple):
            reached = [*value]
        elif isinstance(value, str):
            reached = [one for home in self.sources.modules(value) for one in self.members(home)]
        elif isinstance(value, cst.CSTNode | Instance):
            self._opened.add(value)
            node = value.node if isinstance(value, Instance) else value
            self.cell(value, "(exposed)").add(None)
            reached = [self.cell(node, "(held)"), self.cell(node, "(result)")]
            reached += self.members(node) if isinstance(node, cst.ClassDef) else []
        for cell in reached:
            self.lose(cell, site, use)

    def unknown_if_empty(self, cell: FlowCell, site: cst.CSTNode, owner: Value = None) -> None:
        """If the cell is still empty at the end, make it unknown and let its owner escape."""
        self._fallbacks.append((cell, site, owner))

    def solve(self, definitions: list[Value]) -> None:
        """Follow all that is known, and only then assume unseen callers and unknown values."""
        self._drain()
        for one in definitions:
            if isinstance(one, cst.CSTNode) and one not in self.called:
                self.escape(one, one)
        self._drain()
        for cell, site, owner in self._fallbacks:  # The list grows.
            if not cell.values:
                self.unknown(owner, site, "whole", cell)
                self._drain()

    def _drain(self) -> None:
        while self._queue:
            watcher, value = self._queue.popleft()
            watcher(value)
