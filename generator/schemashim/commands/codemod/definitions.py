"""Analyses `def`, `lambda` and `class`, and their type annotations."""

from collections.abc import Callable
from functools import partial

import libcst as cst

from schemashim.commands.codemod.access import last_name
from schemashim.commands.codemod.flow import Flow
from schemashim.commands.codemod.values import FlowCell, Function, Instance, Unknown, Value

_TRANSPARENT = {
    "staticmethod", "classmethod", "property", "cached_property", "cache", "lru_cache", "dataclass"
}  # fmt: skip
_INERT_BASES = {"object", "ABC", "Generic", "NamedTuple", "BaseModel"}
_LISTS = {"list", "List", "Sequence", "Collection", "Iterable", "Iterator", "AsyncIterator"}


class DefinitionAnalysis:
    def __init__(self, flow: Flow, evaluate: Callable[[cst.CSTNode], FlowCell]) -> None:
        self._flow = flow
        self._evaluate = evaluate
        self.made: list[Value] = []

    def function(self, node: Function) -> Value:
        flow, parameters = self._flow, node.params
        ordered = [*parameters.posonly_params, *parameters.params]
        for one in (
            *ordered,
            *parameters.kwonly_params,
            parameters.star_arg,
            parameters.star_kwarg,
        ):
            if isinstance(one, cst.Param):
                self._parameter(
                    node, one, is_receiver=flow.sources.is_method(node) and [one] == ordered[:1]
                )
        if isinstance(node, cst.FunctionDef):
            if node.returns:
                self.annotate(node.returns, node.returns.annotation, flow.cell(node, "(result)"))
            if (
                node.name.value.startswith("__")
                and node.name.value.endswith("__")
                and node.name.value != "__init__"
            ):
                flow.escape(node, node)
        return self._decorated(node)

    def _parameter(self, function: Function, node: cst.Param, *, is_receiver: bool) -> None:
        flow, cell = self._flow, self._flow.cell(node, node.name.value)
        cell.include(*map(self._evaluate, filter(None, [node.default])))
        if is_receiver:
            owner = flow.sources.enclosing(function, cst.ClassDef)
            is_class = any(
                last_name(one.decorator) == "classmethod"
                for one in getattr(function, "decorators", ())
            )
            cell.include(flow.new(owner) if is_class else flow.cell(owner, "(instances)"))
        elif node.annotation:
            self.annotate(function, node.annotation.annotation, cell)
        else:
            flow.cell(function, "(exposed)").watch(lambda _: cell.add(Unknown(node)))
        if node.star in ("*", "**"):
            cell.add(Unknown(node))
        flow.unknown_if_empty(cell, node)

    def class_(self, node: cst.ClassDef) -> Value:
        """Inheritance is not followed: both classes escape, and the base's `self` is anything."""
        flow = self._flow
        flow.cell(node, "(instances)").add(Instance(node))
        for one in (*node.bases, *node.keywords):
            if last_name(one.value) not in _INERT_BASES:
                flow.lose(base := self._evaluate(one.value), node)
                base.watch(
                    lambda base: flow.cell(base, "(instances)").add(Unknown(node, is_foreign=True))
                )
                flow.escape(node, node)
        return self._decorated(node)

    def _decorated(self, node: Function | cst.ClassDef) -> Value:
        """Return the defined value. An unknown decorator makes it escape, and may replace it."""
        self.made.append(node)
        wrappers = [
            one.decorator
            for one in getattr(node, "decorators", ())
            if last_name(one.decorator) not in _TRANSPARENT
        ]
        for wrapper in wrappers:
            self._flow.lose(self._evaluate(wrapper), wrapper, "receiver")
            self._flow.escape(node, node)
        return Unknown(node) if wrappers else node

    def annotate(self, owner: cst.CSTNode, hint: cst.CSTNode, cell: FlowCell) -> None:
        """Add the values that a type hint describes to a cell.

        Payloads and instances are added at once. Other values are added only if code outside the
        analysis can call the owner.
        """
        flow, typed = self._flow, self._flow.new()
        described = flow.cell(cell, "(described)").include(self._described(owner, typed, hint))
        flow.parsed.append((hint, described, cell))
        typed.include(flow.cell(owner, "(exposed)")).watch(lambda _: cell.include(described))

    def _described(self, owner: cst.CSTNode, typed: FlowCell, hint: cst.CSTNode) -> FlowCell:
        flow, inner, result = self._flow, partial(self._described, owner, typed), self._flow.new()
        if isinstance(hint, cst.SimpleString) and (quoted := flow.sources.unquote(hint)):
            return inner(quoted)
        if isinstance(hint, cst.BinaryOperation):
            return result.include(inner(hint.left), inner(hint.right))
        if not isinstance(hint, cst.Subscript):
            self._evaluate(hint).watch(partial(self._instances, hint, typed, result))
            return result
        name = last_name(hint)
        hints = [getattr(one.slice, "value", hint.value) for one in hint.slice]
        parts = (
            [*map(inner, hints[:1] if name == "Annotated" else hints)] if name != "Literal" else []
        )
        if name in ("Optional", "Union", "Annotated", "Final", "ClassVar"):
            result.include(*parts)
        elif name in (*_LISTS, "dict", "Dict", "Mapping") or isinstance(hints[-1], cst.Ellipsis):
            is_list = name in _LISTS or len(parts) < 2 or isinstance(hints[-1], cst.Ellipsis)
            made = (
                flow.container(hint, parts[0])
                if is_list
                else flow.container(hint, parts[1], parts[0])
            )
            flow.cell(owner, "(held)").include(made.added)  # An unseen caller sees what is added.
            result.add(made)
        elif name.lower() == "tuple":
            result.add(tuple(parts))
        else:
            flow.unknown(tuple(parts), hint, "whole", result)
        return result

    def _instances(
        self, hint: cst.CSTNode, typed: FlowCell, result: FlowCell, named: Value
    ) -> None:
        symbol = self._flow.symbol(named)
        if symbol or isinstance(named, cst.ClassDef):
            own = [f"{named}()" if symbol.kind == "reader" else symbol.data] if symbol else []
            result.include(self._flow.new(*own), self._flow.cell(named, "(instances)"))
            typed.add(None)
        elif named is not None and last_name(hint) != "ABSENT":
            self._flow.escape(named, hint, "receiver")
            result.add(
                Unknown(hint, isinstance(named, str) and last_name(hint) not in ("Any", "object"))
            )
