"""What the user's functions get and give."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import libcst as cst

from schemashim.commands.codemod.syntax import (
    call_of,
    call_with,
    decorators,
    is_wrapped,
    positional,
)
from schemashim.commands.codemod.values import (
    NOTHING,
    Class,
    Function,
    Instance,
    Many,
    Value,
    agreed,
    is_informative,
)

if TYPE_CHECKING:
    from schemashim.commands.codemod.inference import Inference

ORDERING = {"sorted", "min", "max"}


class Functions:
    def __init__(self, inference: Inference) -> None:
        self._inference = inference
        self._sources = inference.sources

    def result(self, function: cst.FunctionDef) -> Value:
        return self._inference.remembered((function, "return"), lambda: self._result(function))

    def _result(self, function: cst.FunctionDef) -> Value:
        hint = function.returns.annotation if function.returns else None
        if hint and is_informative(declared := self._inference.annotations.meaning(hint, hint)):
            return declared
        values = []
        for exit in self._sources.exits[function]:
            value = self._inference.value(exit.value) if exit.value else NOTHING
            values.append(Many(value) if isinstance(exit, cst.Yield) else value)
        return agreed(values)

    def parameter_for(self, argument: cst.Arg) -> cst.Name | None:
        """The name that an argument is bound to, in one of the user's functions or dataclasses."""
        call = self._sources.parent(argument)
        if not isinstance(call, cst.Call) or any(one.star for one in call.args):
            return None
        callee = self._inference.value(call.func)
        in_order: list[cst.Name] = []
        if isinstance(callee, Class):
            in_order = _annotated_fields(callee.node)
            callee = self._inference.classes.member(callee.node, "__init__", is_bound=True)
        by_keyword = in_order
        if isinstance(callee, Function):
            if is_wrapped(callee.node):
                return None
            in_order = [one.name for one in positional(callee.node)[callee.is_bound :]]
            by_keyword = in_order + [one.name for one in callee.node.params.kwonly_params]
        if argument.keyword:
            return next((name for name in by_keyword if name.value == argument.keyword.value), None)
        return next(iter(in_order[call.args.index(argument) :]), None)

    def parameter(self, name: cst.Name) -> Value:
        """What a parameter, or a dataclass's field, is taken to be."""
        holder = self._sources.parent(name)
        if isinstance(holder, cst.Param):
            return self._inference.names.held(name.value, [holder], [])
        return self._inference.annotations.declared(name)

    def passed_to(self, parameter: cst.Param) -> Value:
        """What a parameter gets, where its annotation names no payload."""
        function = self._sources.enclosing(parameter, cst.FunctionDef, cst.Lambda)
        if not isinstance(function, cst.FunctionDef):
            return self.given_to_callback(function)
        owner = self._sources.enclosing(function, cst.ClassDef, cst.FunctionDef)
        kinds, is_first = decorators(function), positional(function)[:1] == [parameter]
        if isinstance(owner, cst.ClassDef) and is_first and "staticmethod" not in kinds:
            return Class(owner) if "classmethod" in kinds else Instance(owner)
        called = (
            owner
            if isinstance(owner, cst.ClassDef) and function.name.value == "__init__"
            else function
        )
        if passed := [*self._arguments(called, parameter)]:
            default = self._inference.value(parameter.default) if parameter.default else NOTHING
            return agreed([*passed, default])
        return self._inference.annotations.foreign(parameter.annotation)

    def _arguments(
        self, called: cst.FunctionDef | cst.ClassDef, parameter: cst.Param
    ) -> Iterator[Value]:
        """What each mention of a function passes for a parameter; None where that is unknown."""
        for mention in self.mentions(called):
            value = self._inference.value(mention)
            is_ours = isinstance(value, Function | Class) and value.node is called
            if call := call_of(self._sources, mention):
                own = [one for one in call.args if self.parameter_for(one) is parameter.name]
                yield from (self._inference.value(one.value) for one in own)
                if value is None or (is_ours and any(one.star for one in call.args)):
                    yield None
            elif is_ours and isinstance(value, Function):
                yield self.given_to_callback(mention)

    def mentions(self, called: cst.FunctionDef | cst.ClassDef) -> list[cst.CSTNode]:
        """Those of its name that can mean it, or a class that inherits from it."""
        name = called.name.value
        groups = self._inference.by_value(("mentions", name), self._sources.mentions[name])
        meanings: list[Value] = [None]
        if isinstance(called, cst.ClassDef):
            meanings += map(Class, [called, *self._inference.classes.subclasses(called)])
        else:
            meanings += (Function(called, is_bound) for is_bound in (False, True))
        return [mention for meaning in meanings for mention in groups.get(meaning, ())]

    def given_to_callback(self, callback: cst.CSTNode) -> Value:
        """The elements that a `key=` function, or that of `filter` or `map`, is handed."""
        inference, call = self._inference, call_with(self._sources, callback)
        if call is None:
            return None
        is_key = any(
            one.value is callback and one.keyword and one.keyword.value == "key"
            for one in call.args
        )
        name, elements = inference.builtin(call.func), None
        if is_key and isinstance(call.func, cst.Attribute) and call.func.attr.value == "sort":
            elements = call.func.value
        elif is_key and name in ORDERING:
            elements = call.args[0].value
        elif name in ("filter", "map") and len(call.args) == 2 and call.args[0].value is callback:
            elements = call.args[1].value
        return inference.element(inference.value(elements)) if elements else None

    def follows(self, callback: cst.CSTNode) -> bool:
        """Whether the elements that a callback is handed are known inside it."""
        given, value = self.given_to_callback(callback), self._inference.value(callback)
        if isinstance(value, Function) and not is_wrapped(value.node):
            first = positional(value.node)[value.is_bound :][:1]
            return bool(given) and [self.parameter(one.name) for one in first] == [given]
        return bool(given) and isinstance(callback, cst.Lambda)


def _annotated_fields(definition: cst.ClassDef) -> list[cst.Name]:
    lines = (line for line in definition.body.body if isinstance(line, cst.SimpleStatementLine))
    targets = (one.target for line in lines for one in line.body if isinstance(one, cst.AnnAssign))
    return [target for target in targets if isinstance(target, cst.Name)]
