"""Walks the syntax tree. Every value that enters syntax without a rule here escapes."""

import re
from functools import partial
from pathlib import Path

import libcst as cst
from libcst.helpers import get_full_name_for_node

from schemashim.commands.codemod import members
from schemashim.commands.codemod.access import access_of
from schemashim.commands.codemod.calls import CallSite
from schemashim.commands.codemod.definitions import DefinitionAnalysis
from schemashim.commands.codemod.flow import Flow
from schemashim.commands.codemod.sources import Sources
from schemashim.commands.codemod.symbols import Symbols
from schemashim.commands.codemod.values import LITERAL, FlowCell, Unknown, Value, is_string
from schemashim.compiler.project import Compiled
from schemashim.source.progress import announce


def analyse(
    paths: list[Path], generated: Path, planned: list[Compiled], words: str = "(?!)"
) -> Flow:
    """Strings in which the pattern `words` is found are followed too."""
    symbols = Symbols(generated.resolve().name, planned)
    flow = Flow(Sources(paths, generated, [one.contract.module for one in planned]), symbols)
    walk = _Walk(flow, re.compile(words))
    for file in flow.sources.files:
        try:
            walk.statement(file.module)
        except RecursionError:
            flow.sources.set_aside(file.path, "this file is nested too deeply to follow")
    announce("Following the payloads through the code")
    flow.solve(walk.definitions.made)
    return flow


class _Walk:
    def __init__(self, flow: Flow, words: re.Pattern[str]) -> None:
        self._flow = flow
        self._words = words
        self.definitions = DefinitionAnalysis(flow, self.value)

    def statement(self, node: cst.CSTNode) -> None:
        flow, enclosing = self._flow, self._flow.sources.enclosing
        match node:
            case cst.Expr(value):
                self.value(value)
            case cst.Assign(targets, value):
                for one in targets:
                    self._assign(one.target, self.value(value))
            case cst.AnnAssign(target, annotation, value):
                cell = self._assign(target, self._any(value))
                owner = enclosing(node, cst.ClassDef, cst.FunctionDef)
                self.definitions.annotate(
                    owner if isinstance(owner, cst.ClassDef) else node, annotation.annotation, cell
                )
            case cst.AugAssign(target=target, value=value):
                self._assign(target, self._built_from(node, target, value))
            case cst.Return(value):
                flow.cell(enclosing(node, cst.FunctionDef), "(result)").include(self._any(value))
            case cst.For() | cst.CompFor():
                self._assign(node.target, members.iterate(flow, self.value(node.iter), node.iter))
                self._rest(node, node.target, node.iter)
            case cst.If() | cst.While() | cst.CompIf() | cst.Assert():
                self._test(node.test)
                self._rest(node, node.test)
            case cst.WithItem(item, alias):
                self._assign(alias and alias.name, self._built_from(node, item))
            case cst.FunctionDef() | cst.ClassDef():
                made = (
                    self.definitions.class_(node)
                    if isinstance(node, cst.ClassDef)
                    else self.definitions.function(node)
                )
                flow.cell(node, node.name.value).add(made)
                self.statement(node.body)
            case cst.Import() | cst.ImportFrom():
                self._import(node)
            case cst.AsName() | cst.MatchAs() | cst.MatchStar() if node.name:
                self._assign(node.name, flow.new(Unknown(node)))
                self._rest(node, node.name)
            case cst.Del(target):
                self._assign(target, flow.new())
            case _ if not isinstance(node, cst.Global | cst.Nonlocal):
                self._rest(node)

    def _rest(self, node: cst.CSTNode, *done: cst.CSTNode, site: cst.CSTNode | None = None) -> None:
        for child in (one for one in self._flow.sources.children[node] if one not in done):
            if isinstance(child, cst.BaseExpression):
                self._flow.lose(self.value(child), site or child)
            elif site and not isinstance(child, cst.CompFor):
                self._rest(child, site=site)
            else:
                self.statement(child)

    def _import(self, node: cst.Import | cst.ImportFrom) -> None:
        flow, module = self._flow, getattr(node, "module", None)
        prefix = get_full_name_for_node(module) if module else ""
        if isinstance(node.names, cst.ImportStar):
            flow.escape(flow.sources.anchored(node, prefix or ""), node)
            return
        for alias in node.names:
            name = alias.evaluated_alias or alias.evaluated_name.partition(".")[0]
            dotted = f"{prefix}.{alias.evaluated_name if alias.asname else name}".lstrip(".")
            flow.expressions[alias] = members.imported(flow, flow.sources.anchored(node, dotted))
            flow.cell(node, name).include(flow.expressions[alias])

    def _assign(self, target: cst.CSTNode | None, cell: FlowCell) -> FlowCell:
        flow = self._flow
        if isinstance(target, cst.Name):
            return flow.cell(target, target.value).include(cell)
        if isinstance(target, cst.Attribute | cst.Subscript):
            self.value(target.value).watch(
                partial(members.store, flow, target, self._key(target), cell)
            )
        elif isinstance(target, cst.Tuple | cst.List):
            cell.watch(partial(self._unpack, target))
            for one in target.elements:
                part = flow.cell(one, "(part)")
                self._assign(
                    one.value,
                    part if isinstance(one, cst.Element) else flow.new(flow.container(one, part)),
                )
        return cell

    def _unpack(self, target: cst.Tuple | cst.List, value: Value) -> None:
        flow, parts = self._flow, target.elements
        if not isinstance(value, tuple) or len(value) != len(parts):
            value = (members.iterate(flow, flow.new(value), target),) * len(parts)
        for part, given in zip(parts, value, strict=True):
            flow.cell(part, "(part)").include(given)

    def _key(self, node: cst.Attribute | cst.Subscript) -> FlowCell:
        parts = [part for one in getattr(node, "slice", ()) for part in one.slice.children]
        return self._any(*(one for one in parts if isinstance(one, cst.BaseExpression)))

    def _any(self, *nodes: cst.CSTNode | None) -> FlowCell:
        return self._flow.new().include(*map(self.value, filter(None, nodes)))

    def _test(self, *nodes: cst.CSTNode) -> FlowCell:
        self._flow.lose(self._any(*nodes), nodes[0], "truth")
        return self._flow.new(LITERAL)

    def value(self, node: cst.CSTNode) -> FlowCell:
        flow = self._flow
        if node not in flow.expressions:
            cell = flow.expressions[node] = self._value(node)
            flow.unknown_if_empty(cell, node)
        return flow.expressions[node]

    def _value(self, node: cst.CSTNode) -> FlowCell:
        flow, result = self._flow, self._flow.new()
        match node:
            case cst.Name("None"):
                result.add(None)
            case cst.Name("True" | "False") | cst.BaseNumber() | cst.Ellipsis():
                result.add(LITERAL)
            case cst.Name(name):
                cells = [flow.cell(one, name) for one in flow.sources.bindings(node)]
                result.include(*cells or [flow.new(f"builtins.{name}")])
            case cst.SimpleString(text) | cst.FormattedStringText(text):
                result.add(Unknown(node, is_foreign=True) if self._words.search(text) else LITERAL)
            case cst.FormattedString(parts):
                return self._built_from(node, *parts)
            case cst.FormattedStringExpression(expression=inner, format_spec=spec):
                return self._built_from(node, inner, *(spec or ()))
            case cst.ConcatenatedString() | cst.BinaryOperation():
                return self._built_from(node, node.left, node.right)
            case cst.Attribute(owner) | cst.Subscript(owner):
                self.value(owner).watch(partial(members.read, flow, node, self._key(node), result))
            case cst.Call():
                self._call(node, result)
            case cst.Lambda():
                result.add(self.definitions.function(node))
                flow.cell(node, "(result)").include(self.value(node.body))
            case cst.Await(inner):
                return self._any(inner)
            case cst.NamedExpr(target, inner):
                return self._assign(target, self.value(inner))
            case cst.BooleanOperation(test, cst.And(), other):
                self._test(test)  # A false value is empty, and so the same in every version.
                return self._any(other)
            case cst.IfExp(test, one, other) | cst.BooleanOperation(test as one, _, other):
                self._test(test)
                return self._any(one, other)
            case cst.UnaryOperation(cst.Not(), inner):
                return self._test(inner)
            case cst.Comparison(one, [cst.ComparisonTarget(cst.Is() | cst.IsNot(), other)]):
                return self._test(one, other)
            case cst.Comparison(one, [cst.ComparisonTarget(cst.In() | cst.NotIn(), owner)]):
                self.value(owner).watch(partial(self._search, node, self.value(one)))
                result.add(LITERAL)
            case cst.Yield(cst.BaseExpression() as inner):
                function = flow.sources.enclosing(node, cst.FunctionDef, cst.Lambda)
                flow.cell(function, "(result)").add(flow.container(function, self.value(inner)))
            case cst.ListComp() | cst.GeneratorExp() | cst.DictComp():
                self.statement(node.for_in)
                given = [node.value, node.key] if isinstance(node, cst.DictComp) else [node.elt]
                result.add(flow.container(node, *map(self.value, given)))
            case cst.Tuple(items) if all(isinstance(one, cst.Element) for one in items):
                result.add(tuple(self.value(one.value) for one in items))
            case cst.Tuple(items) | cst.List(items):
                result.add(flow.container(node, self._any(*items)))
            case cst.Element(inner):
                return self.value(inner)
            case cst.StarredElement(inner):
                return members.iterate(flow, self.value(inner), node)
            case cst.Dict(entries):
                pairs = [one for one in entries if isinstance(one, cst.DictElement)]
                spread = self._built_from(node, *(one.value for one in entries if one not in pairs))
                keys, inside = (
                    self._any(*(one.key for one in pairs)),
                    self._any(*(one.value for one in pairs)),
                )
                result.add(flow.container(node, inside.include(spread), keys.include(spread)))
            case _:
                self._rest(node, site=node)
                result.add(Unknown(node))
        return result

    def _built_from(self, node: cst.CSTNode, *parts: cst.CSTNode) -> FlowCell:
        """Evaluate an expression made of parts. Tracked strings flow on, and the rest escapes."""
        flow, result = self._flow, self._flow.new()
        self._any(*parts).watch(
            lambda one: (
                result.add(one) if is_string(one) else flow.unknown(one, node, "whole", result)
            )
        )
        return result

    def _search(self, node: cst.Comparison, sought: FlowCell, owner: Value) -> None:
        flow, container = self._flow, members.as_container(self._flow, owner, node)
        if field := members.field(flow, owner, node):
            flow.escape(field, node, "truth")
        elif container and container.keys:
            members.look_up(flow, container, sought, node)
        else:
            flow.lose(sought, node)
            flow.escape(owner, node, members.use_of_key(node.left) if access_of(node) else "whole")

    def _call(self, node: cst.Call, result: FlowCell) -> None:
        flow, callee = self._flow, node.func
        keywords = {one.keyword.value: self.value(one.value) for one in node.args if one.keyword}
        arguments = [self.value(one.value) for one in node.args if not one.keyword]
        call = CallSite(flow, node, arguments, keywords, result)
        if any(one.star for one in node.args):
            flow.lose(self.value(callee), node, "receiver")
            call.unknown()
            return
        if isinstance(callee, cst.Attribute):
            flow.expressions[callee] = flow.new()
            self.value(callee.value).watch(partial(call.method, callee))
        self.value(callee).watch(call.of)
