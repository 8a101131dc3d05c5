"""Rewrites the generated package's names for one version to those for another."""

import re
from collections.abc import Iterator

import libcst as cst
from libcst.helpers import get_full_name_for_node
from libcst.metadata import ImportAssignment

from schemashim.commands.codemod.access import respelt, text_of
from schemashim.commands.codemod.chains import Edit, Undecidable
from schemashim.commands.codemod.inference import Inference, adapt_target
from schemashim.commands.codemod.route import Route
from schemashim.commands.codemod.symbols import Symbol
from schemashim.commands.codemod.syntax import imported_names, is_expression
from schemashim.commands.codemod.values import Imported


class Renaming:
    def __init__(self, inference: Inference, route: Route) -> None:
        self._inference = inference
        self._sources = inference.sources
        self._route = route

    def edits(self, node: cst.CSTNode) -> Iterator[tuple[cst.CSTNode, Edit]]:
        """The edits that one node calls for. Raises `Undecidable`."""
        if isinstance(node, cst.Import | cst.ImportFrom):
            yield from self._import_edits(node)
        elif isinstance(node, cst.SimpleString) and self._is_annotation(node):
            text = re.sub(r"[\w.]+", lambda match: self._dotted(match[0], node), node.value)
            if text != node.value:
                yield node, lambda string: string.with_changes(value=text)
        elif isinstance(node, cst.Name | cst.Attribute) and is_expression(self._sources, node):
            label = node if isinstance(node, cst.Name) else node.attr
            value = self._inference.value(node)
            if isinstance(value, Imported) and self._is_own_name(label, value, node):
                yield from self._label_edit(label, value.name, is_binding=node is label)
        elif isinstance(node, cst.Call) and (symbol := self._inference.symbol(node.func)):
            yield from self._call_edits(symbol, node)

    def _is_own_name(self, label: cst.Name, value: Imported, node: cst.CSTNode) -> bool:
        """Not an alias that the user chose, which stays."""
        if value.name.rpartition(".")[2] != label.value:
            return False
        scope = self._sources.scope(node)
        bound = scope[label.value] if scope and node is label else ()
        statements = [one.node for one in bound if isinstance(one, ImportAssignment)]
        aliases = [
            a for s in statements if isinstance(s, cst.ImportFrom) for a, _ in imported_names(s)
        ]
        return node is not label or any(
            not a.asname and a.evaluated_name == label.value for a in aliases
        )

    def _new_name(self, dotted: str) -> str | None:
        symbols, route = self._inference.symbols, self._route
        symbol = symbols.find(dotted)
        if symbol is None or dotted.endswith(("model_validate", "model_validate_json")):
            return None
        if (
            symbol.data.contract == route.contract
            and symbol.kind == "adapter"
            and route.source.name in (symbol.also, symbol.data.version)
        ):
            raise Undecidable(
                f"this adapter joins version {route.source.name}; decide if it is still needed"
            )
        if not route.concerns(symbol.data):
            return None
        if symbol.kind == "stub":
            raise Undecidable(
                f"this stub reads what the contract says; set `reads` for {symbol.also} there"
            )
        outcome = route.outcome(symbol.data)
        name = None if outcome.question else symbols.spelling(symbol, outcome.data)
        if name is None:
            raise Undecidable(
                outcome.question
                or f"version {route.target.name} has no one type like this; choose it"
            )
        return name

    def _label_edit(
        self, label: cst.Name, dotted: str, *, is_binding: bool
    ) -> Iterator[tuple[cst.CSTNode, Edit]]:
        name = self._new_name(dotted)
        if name and name != label.value:
            scope = self._sources.scope(label)
            if is_binding and scope and scope[name]:
                raise Undecidable(
                    f"{name} is taken here; decide whether this code still needs both versions"
                )
            yield label, lambda node: node.with_changes(value=name)

    def _import_edits(
        self, statement: cst.Import | cst.ImportFrom
    ) -> Iterator[tuple[cst.CSTNode, Edit]]:
        names = self._inference.names
        is_from = isinstance(statement, cst.ImportFrom)
        if isinstance(statement, cst.ImportFrom) and statement.module:
            yield from self._module_edits(statement.module)
        for alias, dotted in imported_names(statement):
            value = names.imported(names.anchored(statement, dotted))
            if not is_from:
                yield from self._module_edits(alias.name)
            elif (
                isinstance(value, Imported)
                and value.name.rpartition(".")[2] == alias.evaluated_name
            ):
                label = cst.ensure_type(alias.name, cst.Name)
                yield from self._label_edit(label, value.name, is_binding=not alias.asname)

    def _module_edits(self, node: cst.BaseExpression) -> Iterator[tuple[cst.CSTNode, Edit]]:
        while isinstance(node, cst.Attribute):
            yield from self._label_edit(
                node.attr, get_full_name_for_node(node) or "", is_binding=False
            )
            node = node.value

    def _is_annotation(self, string: cst.SimpleString) -> bool:
        holder = self._sources.enclosing(string, cst.Annotation, cst.BaseSmallStatement, cst.Call)
        is_cast = isinstance(holder, cst.Call) and (
            get_full_name_for_node(holder.func) or ""
        ).endswith("cast")
        return isinstance(holder, cst.Annotation) or (
            is_cast and isinstance(holder, cst.Call) and holder.args[0].value is string
        )

    def _dotted(self, text: str, where: cst.CSTNode) -> str:
        """A dotted name inside a quoted annotation."""
        parts = text.split(".")
        value = self._inference.names.value(parts[0], where)
        for index, part in enumerate(text.split(".")):
            value = self._inference.member(value, part) if index else value
            if isinstance(value, Imported) and value.name.rpartition(".")[2] == part:
                parts[index] = self._new_name(value.name) or part
        return ".".join(parts)

    def _call_edits(self, symbol: Symbol, call: cst.Call) -> Iterator[tuple[cst.CSTNode, Edit]]:
        route, target = self._route, adapt_target(call)
        if symbol.data.contract != route.contract:
            return
        sources = [one.value for one in call.args if one.keyword and one.keyword.value == "source"]
        if any(text_of(source) == route.source.name for source in sources):
            raise Undecidable(
                f"this expects version {route.source.name}; decide what the payload will have"
            )
        if (
            symbol.kind == "adapt"
            and isinstance(target, cst.SimpleString)
            and text_of(target) == route.source.name
        ):
            yield target, lambda _: respelt(target, route.target.name)
        elif symbol.kind == "type" and route.concerns(symbol.data):
            raise Undecidable(
                f"this builds a version {route.source.name} payload; rewrite it by hand"
            )
