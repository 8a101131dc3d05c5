"""Follows values from generated parsers and annotations through expressions."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace

import libcst as cst

from schemashim.commands.codemod.access import Access, access_of, index_of, text_of
from schemashim.commands.codemod.annotations import Annotations
from schemashim.commands.codemod.classes import Classes
from schemashim.commands.codemod.functions import Functions
from schemashim.commands.codemod.names import Names
from schemashim.commands.codemod.sources import Sources
from schemashim.commands.codemod.symbols import Symbol, Symbols
from schemashim.commands.codemod.values import (
    NOTHING,
    Class,
    Data,
    EnvelopeReader,
    Function,
    Imported,
    Instance,
    Keyed,
    Many,
    Row,
    Value,
    agreed,
)
from schemashim.core.paths import EACH

SAME_ELEMENTS = {"list", "tuple", "sorted", "reversed", "iter"}
_EMPTY = {"builtins.list", "builtins.dict", "collections.deque"}
ONE_ELEMENT = {"next", "min", "max"}


class Inference:
    """A value is known only where every way of getting it agrees."""

    def __init__(self, sources: Sources, symbols: Symbols) -> None:
        self.sources = sources
        self.symbols = symbols
        self.annotations = Annotations(self)
        self.classes = Classes(self)
        self.functions = Functions(self)
        self.names = Names(self)
        self._known: dict[object, Value] = {}
        self._open: set[object] = set()
        self._cycles_met: set[object] = set()
        self._groups: dict[object, dict[Value, list[cst.CSTNode]]] = {}

    def remembered(self, key: object, find: Callable[[], Value]) -> Value:
        if key in self._known:
            return self._known[key]
        if key in self._open:
            self._cycles_met.add(key)
            return NOTHING
        self._open.add(key)
        value = find()
        self._open.remove(key)
        self._cycles_met.discard(key)
        if not self._cycles_met:  # Otherwise it rests on a value that is still being found.
            self._known[key] = value
        return value

    def by_value(self, key: object, nodes: Iterable[cst.CSTNode]) -> dict[Value, list[cst.CSTNode]]:
        """Grouped once for each key, since many classes and functions may share a name."""
        if key in self._groups:
            return self._groups[key]
        groups: dict[Value, list[cst.CSTNode]] = {}
        for node in nodes:
            groups.setdefault(self.value(node), []).append(node)
        if all(node in self._known for group in groups.values() for node in group):
            self._groups[key] = groups
        return groups

    def value(self, node: cst.CSTNode) -> Value:
        return self.remembered(node, lambda: self._value(node))

    def carried(self, value: Value) -> Value:
        """A function carries what it returns."""
        return self.functions.result(value.node) if isinstance(value, Function) else value

    def symbol(self, node: cst.CSTNode) -> Symbol | None:
        value = self.value(node)
        return self.symbols.find(value.name) if isinstance(value, Imported) else None

    def builtin(self, node: cst.CSTNode) -> str | None:
        value = self.value(node)
        if isinstance(value, Imported) and value.name.startswith("builtins."):
            return value.name.removeprefix("builtins.")
        return None

    def field(self, access: Access) -> Data | None:
        """The declared field that an access reads."""
        owner = self.value(access.owner)
        if not isinstance(owner, Data) or (owner.form == "model") != (access.style == "attribute"):
            return None
        names = self.symbols.attributes(owner)
        keys = (
            key
            for key, name in names.items()
            if access.name == (name if owner.form == "model" else key)
        )
        key = next(keys, None)
        return None if key is None else owner.child(key)

    def element(self, value: Value) -> Value:
        """What iterating gives."""
        if isinstance(value, Data) and self._is_only(value, "array"):
            return value.child(EACH)
        if isinstance(value, Row):
            return agreed(value.elements)
        return value.element if isinstance(value, Many) else NOTHING if value is NOTHING else None

    def entry(self, value: Value) -> Value:
        """What a map's values are."""
        if (
            isinstance(value, Data)
            and self._is_only(value, "object")
            and not self.symbols.attributes(value)
        ):
            return value.child(EACH)
        return value.element if isinstance(value, Keyed) else None

    def _is_only(self, data: Data, kind: str) -> bool:
        return any(shape.kinds - {"null"} == {kind} for shape in self.symbols.shapes(data))

    def _value(self, node: cst.CSTNode) -> Value:
        if (access := access_of(node)) and (field := self.field(access)):
            return field
        match node:
            case (
                cst.Name(value="None")
                | cst.List(elements=[])
                | cst.Tuple(elements=[])
                | cst.Dict(elements=[])
            ):
                return NOTHING
            case cst.Name():
                return self.names.value(node.value, node)
            case cst.Attribute():
                return self.member(self.value(node.value), node.attr.value)
            case cst.Subscript():
                return self._subscript(node)
            case cst.Call():
                return self._call(node)
            case cst.Await(expression=inner) | cst.NamedExpr(value=inner):
                return self.value(inner)
            case cst.IfExp(body=one, orelse=other) | cst.BooleanOperation(left=one, right=other):
                is_guard = isinstance(node, cst.BooleanOperation) and isinstance(
                    node.operator, cst.And
                )
                return agreed(map(self.value, [other] if is_guard else [one, other]))
            case cst.ListComp(elt=inner) | cst.GeneratorExp(elt=inner):
                return Many(self.value(inner))
            case cst.DictComp(value=inner):
                return Keyed(self.value(inner))
            case cst.List() | cst.Tuple() if all(
                isinstance(one, cst.Element) for one in node.elements
            ):
                values = tuple(self.value(one.value) for one in node.elements)
                return Row(values) if isinstance(node, cst.Tuple) else Many(agreed(values))
        return None

    def member(self, owner: Value, name: str) -> Value:
        match owner:
            case Imported():
                return self.names.imported(f"{owner.name}.{name}")
            case Instance(node) | Class(node):
                return self.classes.member(node, name, is_bound=isinstance(owner, Instance))
            case Data(form="model", steps=()) if name == "root":
                return owner
        return NOTHING if owner is NOTHING else None

    def _subscript(self, node: cst.Subscript) -> Value:
        owner, index = self.value(node.value), index_of(node)
        if isinstance(owner, Row) and isinstance(index, cst.Integer):
            return (
                owner.elements[index.evaluated_value]
                if index.evaluated_value < len(owner.elements)
                else None
            )
        element = self.element(owner)
        return (self.entry(owner) or element) if index else element and Many(element)

    def _call(self, node: cst.Call) -> Value:
        arguments = [self.value(one.value) for one in node.args if not one.keyword and not one.star]
        if symbol := self.symbol(node.func):
            return self._generated_call(symbol, node)
        if (name := self.builtin(node.func)) and arguments:
            return self._builtin_call(name, arguments)
        match self.value(node.func):
            case Imported("typing.cast") if node.args:
                return self.annotations.meaning(node.args[0].value, node)
            case Imported(empty) if empty.endswith(".defaultdict") or (
                empty in _EMPTY and not node.args
            ):
                return NOTHING
            case Function(node=function):
                return self.functions.result(function)
            case Class(node=definition):
                return Instance(definition)
            case Imported() as library if not name:
                return library.called()
        if not isinstance(node.func, cst.Attribute):
            return None
        owner, method = self.value(node.func.value), node.func.attr.value
        if isinstance(owner, EnvelopeReader) and method == "read":
            return Data(owner.contract, None, "model")
        if isinstance(owner, Class) and method.startswith("model_validate"):
            return Instance(owner.node)
        if method in ("pop", "popleft") and isinstance(owner, Many | Keyed):
            return owner.element
        entry = self.entry(owner)
        return entry and {
            "get": entry,
            "values": Many(entry),
            "items": Many(Row((None, entry))),
        }.get(method)

    def _generated_call(self, symbol: Symbol, node: cst.Call) -> Value:
        if symbol.kind == "reader":
            return EnvelopeReader(symbol.data.contract)
        if symbol.kind == "adapt":
            to = text_of(adapt_target(node))
            known = to in self.symbols.planned[symbol.data.contract].contract.versions
            return replace(symbol.data, version=to if known else None)
        return None if symbol.kind == "stub" else symbol.data

    def _builtin_call(self, name: str, arguments: list[Value]) -> Value:
        element = self.element(arguments[0])
        if name in SAME_ELEMENTS:
            return Many(element)
        if name in ONE_ELEMENT and (name == "next" or len(arguments) == 1):
            return agreed([element, *arguments[1:]])
        if name == "enumerate":
            return Many(Row((None, element)))
        if name == "filter" and len(arguments) == 2:
            return Many(self.element(arguments[1]))
        if name == "map" and isinstance(parser := arguments[0], Imported):
            symbol = self.symbols.find(parser.name)
            return Many(symbol.data) if symbol and symbol.kind == "parser" else None
        return Many(Row(tuple(map(self.element, arguments)))) if name == "zip" else None


def adapt_target(call: cst.Call) -> cst.BaseExpression | None:
    named = [one.value for one in call.args if one.keyword and one.keyword.value == "to"]
    return next(iter(named + [one.value for one in call.args[1:2] if not one.keyword]), None)
