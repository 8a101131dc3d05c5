"""Calls of the user's functions and classes, of the generated package, and of plain Python."""

from dataclasses import dataclass, replace
from functools import partial

import libcst as cst

from schemashim.commands.codemod import members
from schemashim.commands.codemod.access import last_name, text_of
from schemashim.commands.codemod.flow import Flow
from schemashim.commands.codemod.symbols import Symbol
from schemashim.commands.codemod.values import (
    LITERAL,
    Container,
    FlowCell,
    Function,
    Instance,
    Unknown,
    Value,
    is_string,
)

# The arguments of these functions say where a payload is, and are not the payload.
_FETCHING = {"open", "urlopen", "get", "post", "request", "execute"}
_OWN_CONTENT = {*dir(str), *dir(bytes), *dir(dict), *dir(list), "read", "json", "get_json"}
_SAME_TEXT = {"strip", "rstrip", "lstrip", "decode", "encode"}
_ODD_FIELDS = ("ClassVar", "InitVar", "KW_ONLY", "init=", "kw_only")


def adapt_target(call: cst.Call) -> cst.BaseExpression | None:
    named = [one.value for one in call.args if one.keyword and one.keyword.value == "to"]
    return next(iter(named + [one.value for one in call.args[1:2] if not one.keyword]), None)


@dataclass(frozen=True)
class CallSite:
    flow: Flow
    node: cst.Call
    arguments: list[FlowCell]
    keywords: dict[str, FlowCell]
    result: FlowCell

    def of(self, callee: Value) -> None:
        if isinstance(callee, Function):
            self._function(callee)
        elif isinstance(callee, cst.ClassDef):
            self._construct(callee)
        elif isinstance(callee, str) and (symbol := self.flow.symbol(callee)):
            self._generated(callee, symbol)
        elif not isinstance(callee, str) or not self._plain(callee.removeprefix("builtins.")):
            # In `sys.stdin.read()`, the name stands for the content.
            self.flow.escape(callee, self.node, "receiver" if self.node.args else "whole")
            self.unknown(is_foreign=isinstance(callee, str) and not callee.startswith("builtins."))

    def unknown(self, *, is_foreign: bool = False) -> None:
        use = "address" if last_name(self.node) in _FETCHING else "whole"
        for cell in (*self.arguments, *self.keywords.values()):
            self.flow.lose(cell, self.node, use)
        self.result.add(Unknown(self.node, is_foreign))

    def method(self, attribute: cst.Attribute, owner: Value) -> None:
        flow, node, name = self.flow, self.node, attribute.attr.value
        container = members.as_container(flow, owner, node)
        if isinstance(owner, str | cst.ClassDef | Instance | None):
            members.read(flow, attribute, flow.new(), flow.expressions[attribute], owner)
        elif field := members.field(flow, owner, node):
            self.result.include(flow.new(field), *self.arguments[1:])
        elif isinstance(owner, Unknown) and name in _SAME_TEXT and not node.args:
            self.result.add(owner)
        elif is_string(owner):
            self.result.add(owner)
            self.unknown()
        elif not (container and self._container_method(container, name, owner is container)):
            use = f".{name}" if name in _OWN_CONTENT or not self.arguments else "receiver"
            use = members.use_of_key(node.args[0].value) if name == "get" and node.args else use
            flow.escape(owner, node, "address" if name.startswith(("read_", "open")) else use)
            self.unknown()

    def _function(self, function: Function) -> None:
        flow, parameters = self.flow, function.params
        if function not in flow.sources.ancestors(self.node):
            flow.called.add(function)
        # In its own class body, a method is a plain function.
        is_in_body = isinstance(
            flow.sources.enclosing(self.node, cst.FunctionDef, cst.ClassDef), cst.ClassDef
        )
        is_bound = flow.sources.is_method(function) and not (
            is_in_body and isinstance(self.node.func, cst.Name)
        )
        ordered = [*parameters.posonly_params, *parameters.params]
        if is_bound:
            ordered = ordered[1:]
        named = {one.name.value: one for one in (*ordered, *parameters.kwonly_params)}
        for name, cell in self._by_name([*named][: len(ordered)]):
            if name in named:
                flow.cell(named[name], name).include(cell)
            else:
                flow.lose(cell, self.node)
        self.result.include(flow.cell(function, "(result)"))

    def _by_name(self, names: list[str]) -> list[tuple[str, FlowCell]]:
        padded = names + [""] * len(self.arguments)
        return [*zip(padded, self.arguments, strict=False), *self.keywords.items()]

    def _construct(self, definition: cst.ClassDef) -> None:
        flow, aside = self.flow, replace(self, result=self.flow.new())
        flow.called.add(definition)
        self.result.add(Instance(definition))
        fields = flow.sources.fields(definition)
        names, code = (
            [last_name(one.target) for one in fields],
            "".join(map(cst.Module([]).code_for_node, fields)),
        )
        given = self._by_name(names)
        if initialisers := flow.members(definition, "__init__"):
            flow.new().include(*initialisers).watch(aside.of)
        elif any(word in code for word in _ODD_FIELDS) or not {*dict(given)} <= {*names}:
            aside.unknown()
        else:
            for name, cell in given:
                members.store_attribute(flow, self.node, name, cell, Instance(definition))

    def _generated(self, name: str, symbol: Symbol) -> None:
        flow, data = self.flow, symbol.data
        if symbol.kind == "parser" and data.version:
            given = flow.new().include(*self.arguments or self.keywords.values())
            flow.parsed.append((self.node, flow.new(data), given))
        else:
            replace(self, result=flow.new()).unknown()
        to = text_of(adapt_target(self.node))
        if symbol.kind == "adapt" and to in flow.symbols.contracts[data.contract].versions:
            data = replace(data, version=to)
        result = Unknown(self.node) if symbol.kind in ("stub", "other") else data
        self.result.add(f"{name}()" if symbol.kind == "reader" else result)

    def _plain(self, name: str) -> bool:
        """Follow a call of a built-in or standard function. Return False if it is unknown."""
        flow, result = self.flow, self.result
        each = partial(members.iterate, flow, site=self.node)
        match name, self.arguments, [*self.keywords]:
            case ("list" | "dict", [], []):
                self._gives(flow.new(), flow.new() if name == "dict" else None)
            case ("collections.defaultdict", [factory], []):
                self._gives(self._callback(factory), flow.new())
            case ("dataclasses.field", [], ["default_factory"]):
                result.include(self._callback(self.keywords["default_factory"]))
            case ("list" | "tuple" | "reversed" | "iter" | "sorted", [source], _):
                self._gives(self._ordered(each(source)) if name == "sorted" else each(source))
            case ("min" | "max", [source], _):
                result.include(self._ordered(each(source)), self.keywords.get("default", result))
            case ("next", [source, *default], []):
                result.include(each(source), *default)
            case ("enumerate", [source, *_], _):
                self._gives(self._tuple(flow.new(LITERAL), each(source)))
            case ("zip", sources, _):
                self._gives(self._tuple(*map(each, sources)))
            case ("map", [function, source], []):
                self._gives(self._callback(function, each(source)))
            case ("asyncio.run" | "copy.deepcopy", [source], []):
                result.include(source)
            case ("len" | "bool" | "isinstance", [source, *_], []):
                source.watch(
                    partial(self._measure, {"bool": "truth", "len": "len"}.get(name, "type"))
                )
                result.add(LITERAL)
            case _:
                return False
        return True

    def _measure(self, use: str, value: Value) -> None:
        if use != "len" or not members.as_container(self.flow, value, self.node):
            self.flow.escape(value, self.node, use)

    def _container_method(self, container: Container, name: str, is_own: bool) -> bool:
        flow, keys, elements = self.flow, container.keys, container.elements
        match name, self.arguments:
            case ("values" | "keys" | "items", []) if keys:
                self._gives(
                    {"keys": keys, "values": elements}.get(name) or self._tuple(keys, elements)
                )
            case ("get" | "pop", arguments):
                members.look_up(flow, container, flow.new().include(*arguments[:1]), self.node)
                self.result.include(elements, *arguments[1:])
            case ("sort", []):
                self._ordered(elements)
            case ("append", [added]) if is_own:
                container.added.include(added)
            case ("extend", [added]) if is_own:
                container.added.include(members.iterate(flow, added, self.node))
            case ("setdefault", [key, added]) if is_own and keys:
                keys.include(key)
                self.result.include(elements, container.added.include(added))
            case _:
                return False
        return True

    def _gives(self, elements: FlowCell, keys: FlowCell | None = None) -> None:
        self.result.add(self.flow.container(self.result, elements, keys))

    def _tuple(self, *parts: FlowCell) -> FlowCell:
        cells = (self.flow.cell(self.result, n).include(part) for n, part in enumerate(parts))
        return self.flow.new(tuple(cells))

    def _callback(self, function: FlowCell, *arguments: FlowCell) -> FlowCell:
        call = CallSite(self.flow, self.node, [*arguments], {}, self.flow.new())
        function.watch(call.of)
        return call.result

    def _ordered(self, elements: FlowCell) -> FlowCell:
        key = self.keywords.get("key")
        self.flow.lose(self._callback(key, elements) if key else elements, self.node)
        return elements
