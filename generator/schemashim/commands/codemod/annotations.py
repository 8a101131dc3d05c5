"""What annotations say."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

import libcst as cst

from schemashim.commands.codemod.access import text_of
from schemashim.commands.codemod.syntax import last_name
from schemashim.commands.codemod.values import (
    NOTHING,
    Class,
    EnvelopeReader,
    Imported,
    Instance,
    Keyed,
    Many,
    Row,
    Value,
    agreed,
    is_informative,
)

if TYPE_CHECKING:
    from schemashim.commands.codemod.inference import Inference

_LISTS = {
    "list", "List", "set", "deque", "Sequence", "Iterable", "Iterator", "Collection", "Generator",
    "AsyncIterable", "AsyncIterator", "AsyncGenerator",
}  # fmt: skip
_VAGUE = ("typing.", "builtins.object")
_MAPS = {"dict", "Dict", "Mapping"}
_WRAPPERS = {"Optional", "Annotated", "Final", "ClassVar", "Awaitable"}


class Annotations:
    def __init__(self, inference: Inference) -> None:
        self._inference = inference
        self._sources = inference.sources

    def declared(self, binding: cst.CSTNode) -> Value:
        """What a binding's annotation says, if that is a payload or one of the user's classes."""
        holder = binding if isinstance(binding, cst.Param) else self._sources.parent(binding)
        if not isinstance(holder, cst.Param | cst.AnnAssign) or not holder.annotation:
            return None
        value = self.meaning(holder.annotation.annotation, holder.annotation)
        if isinstance(holder, cst.Param) and holder.star in ("*", "**"):
            value = Many(value) if holder.star == "*" else Keyed(value)
        return value if is_informative(value) else None

    def foreign(self, annotation: cst.Annotation | None) -> Value:
        """An instance of a library's class, which at least is none of the user's."""
        named = self._named(annotation.annotation, annotation) if annotation else None
        if isinstance(named, Imported) and not named.name.startswith(_VAGUE):
            return named.called()
        return None

    def meaning(self, hint: cst.BaseExpression, where: cst.CSTNode) -> Value:
        """`where` gives the scope, since a quoted annotation has none."""
        match hint:
            case cst.Name(value="None"):
                return NOTHING
            case cst.SimpleString():
                with suppress(cst.ParserSyntaxError):
                    return self.meaning(cst.parse_expression(text_of(hint) or ""), where)
                return None
            case cst.BinaryOperation(left=one, right=other):
                return agreed(self.meaning(part, where) for part in (one, other))
            case cst.Subscript():
                return self._generic(hint, where)
            case cst.Name() if aliased := self._aliased(hint.value, where):
                return self._inference.remembered(
                    (aliased, "alias"), lambda: self.meaning(aliased, aliased)
                )
        named = self._named(hint, where)
        if not isinstance(named, Imported):
            return Instance(named.node) if isinstance(named, Class) else None
        symbol = self._inference.symbols.find(named.name)
        if symbol and symbol.kind in ("type", "reader"):
            return symbol.data if symbol.kind == "type" else EnvelopeReader(symbol.data.contract)
        return NOTHING if named.name.endswith(".ABSENT") else None

    def _generic(self, hint: cst.Subscript, where: cst.CSTNode) -> Value:
        name = last_name(hint.value)
        arguments = [one.slice.value for one in hint.slice if isinstance(one.slice, cst.Index)]
        inner = [self.meaning(argument, where) for argument in arguments]
        if not inner:
            return None
        if name in _WRAPPERS:
            return inner[0]
        if name in _LISTS or isinstance(arguments[-1], cst.Ellipsis):
            return Many(inner[0])
        if name in _MAPS:
            return Keyed(inner[-1])
        return (
            Row(tuple(inner))
            if name.lower() == "tuple"
            else agreed(inner)
            if name == "Union"
            else None
        )

    def _aliased(self, name: str, where: cst.CSTNode) -> cst.BaseExpression | None:
        """The `list[Quote]` of `Quotes = list[Quote]`."""
        bindings, _ = self._inference.names.bindings(name, where)
        statement = (
            self._sources.enclosing(bindings[0], cst.BaseSmallStatement)
            if len(bindings) == 1
            else None
        )
        value = statement.value if isinstance(statement, cst.Assign | cst.AnnAssign) else None
        return value if isinstance(value, cst.Subscript | cst.BinaryOperation) else None

    def _named(self, node: cst.CSTNode, where: cst.CSTNode) -> Value:
        if isinstance(node, cst.Attribute):
            return self._inference.member(self._named(node.value, where), node.attr.value)
        return (
            self._inference.names.value(node.value, where) if isinstance(node, cst.Name) else None
        )
