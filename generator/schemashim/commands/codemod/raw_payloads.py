"""What is handed to a parser is a payload too, wherever else it is read."""

from collections.abc import Iterator

import libcst as cst

from schemashim.commands.codemod.access import access_of, text_of
from schemashim.commands.codemod.escapes import tested_string
from schemashim.commands.codemod.inference import Inference
from schemashim.commands.codemod.route import Route
from schemashim.commands.codemod.sources import SourceFile
from schemashim.commands.codemod.syntax import call_of, call_with
from schemashim.commands.codemod.values import Value, data_in

_QUESTION = "this may read a changing field of the unparsed payload; read the parser's result"


class RawPayloads:
    def __init__(self, inference: Inference, route: Route) -> None:
        self._inference = inference
        self._sources = inference.sources
        self._route = route

    def taken_for(self, node: cst.CSTNode) -> Value:
        """What a parser, or an annotated parameter, takes an argument to be."""
        call, argument = call_with(self._sources, node), self._sources.parent(node)
        if call is None or not isinstance(argument, cst.Arg):
            return None
        if symbol := self._inference.symbol(call.func):
            return symbol.data if symbol.kind == "parser" and argument is call.args[0] else None
        parameter = self._inference.functions.parameter_for(argument)
        return self._inference.functions.parameter(parameter) if parameter else None

    def reads(self, file: SourceFile) -> Iterator[tuple[cst.CSTNode, str]]:
        """Once a raw payload has other uses, any unknown dict with a changing key may be it."""
        raw = (node for node in file.parents if self._route.changes(self.taken_for(node)))
        others = [
            use for node in raw if self._is_unknown(node) for use in self._other_uses(node, ())
        ]
        yield from ((use, _QUESTION) for use in others if self._is_spread(use))
        for node in file.parents if others else ():
            access = access_of(node)
            owner = access.owner if access and access.string else node
            string = (
                access.string if access and access.string else tested_string(self._inference, node)
            )
            if (
                string
                and f'"{text_of(string)}"' in self._route.changing_names
                and self._is_unknown(owner)
            ):
                yield owner, _QUESTION

    def _is_unknown(self, node: cst.CSTNode) -> bool:
        bindings = (
            self._inference.names.bindings(node.value, node)[0]
            if isinstance(node, cst.Name)
            else []
        )
        statements = [self._sources.enclosing(one, cst.BaseSmallStatement) for one in bindings]
        is_literal = bool(statements) and all(
            isinstance(getattr(s, "value", None), cst.Dict) for s in statements
        )
        return not is_literal and not any(data_in(self._inference.value(node)))

    def _is_spread(self, node: cst.CSTNode) -> bool:
        parent = self._sources.parent(node)
        return isinstance(parent, cst.StarredDictElement) or getattr(parent, "star", "") == "**"

    def _other_uses(
        self, node: cst.CSTNode, passed: tuple[cst.CSTNode, ...]
    ) -> Iterator[cst.CSTNode]:
        """The other uses of a value, of the list it comes from, and of its callers' arguments."""
        if isinstance(node, cst.Attribute | cst.Subscript | cst.Call):
            yield from self._repetitions(node)
        if not isinstance(node, cst.Name) or node in passed:
            return
        bindings, uses = self._inference.names.bindings(node.value, node)
        is_rebound = [self._inference.value(use) != self._inference.value(node) for use in uses]
        others = (use for use, rebound in zip(uses, is_rebound, strict=True) if not rebound)
        yield from (use for use in others if use is not node and not self._is_only_parsed(use, ()))
        for binding in bindings:
            for origin in self._origins(binding):
                yield from self._other_uses(origin, (*passed, node))

    def _repetitions(self, node: cst.CSTNode) -> Iterator[cst.CSTNode]:
        file = self._sources.file_of(node)
        text = file.module.code_for_node(node)
        alike = (one for one in file.parents if type(one) is type(node) and one is not node)
        return (
            one
            for one in alike
            if file.module.code_for_node(one) == text and not self._is_only_parsed(one, ())
        )

    def _origins(self, binding: cst.CSTNode) -> Iterator[cst.CSTNode]:
        loop = self._sources.parent(binding)
        if isinstance(loop, cst.For | cst.CompFor):
            yield loop.iter
        function = self._sources.enclosing(binding, cst.FunctionDef)
        if isinstance(binding, cst.Param) and isinstance(function, cst.FunctionDef):
            calls = (
                call_of(self._sources, one) for one in self._inference.functions.mentions(function)
            )
            arguments = (one for call in calls if call for one in call.args)
            parameter_for = self._inference.functions.parameter_for
            yield from (one.value for one in arguments if parameter_for(one) is binding.name)

    def _is_only_parsed(self, use: cst.CSTNode, passed: tuple[cst.CSTNode, ...]) -> bool:
        if any(data_in(self.taken_for(use))) or use in passed:
            return True
        argument = self._sources.parent(use)
        parameter = (
            self._inference.functions.parameter_for(argument)
            if isinstance(argument, cst.Arg)
            else None
        )
        function = self._sources.enclosing(parameter, cst.FunctionDef) if parameter else None
        if parameter is None or not isinstance(function, cst.FunctionDef):
            return False
        _, uses = self._inference.names.bindings(parameter.value, function.body)
        return all(self._is_only_parsed(inner, (*passed, use)) for inner in uses)
