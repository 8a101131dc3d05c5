"""Spells the statements of one function in Python."""

from typing import Any, assert_never

from schemashim.backends.python.scope import Scope
from schemashim.backends.python.syntax import Code, block, call, literal
from schemashim.backends.statements import nodes as n
from schemashim.ir.operations import Keys, Variable
from schemashim.runtime import values
from schemashim.runtime.constraints import exact_integer
from schemashim.runtime.errors import ContractError
from schemashim.runtime.fields import parent_of
from schemashim.runtime.paths import join, split

_CLASSES = {
    "boolean": "bool",
    "integer": "int",
    "number": "int",
    "string": "str",
    "array": "list",
    "object": "dict",
}


def subscripts(start: str, path: Keys) -> str:
    return start + "".join(f"[{key!r}]" for key in path)


def _is_call(value: n.Expression) -> bool:
    return isinstance(value, n.Invoke | n.Apply)


class Printer:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._assigned: set[n.Local] = set()
        self.called: list[str] = []
        """The adapter's functions that the printed code names."""

    def lines(self, statements: n.Block) -> list[str]:
        return [self._statement(one) for one in statements] or ["pass"]

    def _statement(self, statement: n.Statement) -> str:
        scope, text = self._scope, self._text
        match statement:
            case n.Start(value):
                return f"{scope.new}: Any = {text(value)}"
            case n.StartWithout():
                raise TypeError("Python copies an object whole")
            case n.Declare(variable):
                return f"{self._untyped(variable)} = {scope.absent}"
            case n.Assign(n.Local(owner=owner) as variable, value) if owner and _is_call(value):
                # Several fields share the variable, and give it values of different types.
                return f"{self._untyped(variable)} = {text(value)}"
            case n.Assign(tuple() as variables, value):
                self._assigned.update(variables)
                names = ", ".join(map(text, variables))
                return f"{f'[{names}]' if len(variables) == 1 else names} = {text(value)}"
            case n.Assign(target, value):
                if isinstance(target, n.Local):
                    self._assigned.add(target)
                return f"{text(target)} = {text(value)}"
            case n.Write():
                return self._write(statement)
            case n.SetDefault(owner, key, value):
                return f"{text(owner)}.setdefault({key!r}, {text(value)})"
            case n.Delete(owner, key, may_be_absent):
                if may_be_absent:
                    return f"{text(owner)}.pop({key!r}, None)"
                return f"del {text(owner)}[{key!r}]"
            case n.MakeInteger(target):
                return f"{text(target)} = {scope.imports.of(exact_integer)}({text(target)})"
            case n.Run(value):
                return text(value)
            case n.If(branches, otherwise):
                blocks = [
                    block(f"{'elif' if index else 'if'} {text(test)}", self.lines(body))
                    for index, (test, body) in enumerate(branches)
                ]
                if otherwise:
                    blocks.append(block("else", self.lines(otherwise)))
                return "\n".join(blocks)
            case n.For(element, elements, body):
                return block(f"for {text(element)} in {text(elements)}", self.lines(body))
            case n.Try(body, place):
                tried, error = block("try", self.lines(body)), scope.local("error", 0, "except")
                handler = [f"{error}.nest_under({text(place)})", "raise"]
                head = f"except {scope.imports.of(ContractError)} as {error}"
                return f"{tried}\n{block(head, handler)}"
            case n.Raise(value):
                return f"raise {text(value)}"
            case n.Return(dict() as value, is_typed=False):
                return f"{scope.new} = {text(value)}\nreturn {scope.new}"
            case n.Return(value):
                return f"return {text(value)}"
        assert_never(statement)

    def _untyped(self, variable: n.Local) -> str:
        """mypy allows an annotation only where the variable is first assigned."""
        annotation = "" if variable in self._assigned else ": Any"
        self._assigned.add(variable)
        return f"{self._text(variable)}{annotation}"

    def _write(self, write: n.Write) -> str:
        owner, value = self._text(write.owner), self._text(write.value)
        *above, key = write.path
        if not above or write.parents == "new":
            parents = "".join(f".setdefault({one!r}, {{}})" for one in above)
            return f"{owner}{parents}[{key!r}] = {value}"
        if write.parents == "objects" and len(above) == 1:
            parent = f"{owner}.get({above[0]!r}, {{}})"
            return f"{owner}[{above[0]!r}] = {{**{parent}, {key!r}: {value}}}"
        parent = self._scope.call(parent_of, Code(owner), join(write.path)).text
        return f"{parent}[{key!r}] = {value}"

    def _text(self, expression: n.Expression) -> str:
        return literal(expression, self._node)

    def _argument(self, expression: n.Expression) -> Any:
        """An empty option stays as it is, so that `call` leaves it out."""
        return Code(self._text(expression)) if expression else expression

    def _node(self, node: n.Node) -> str:
        scope, text = self._scope, self._text
        match node:
            case n.Reserved(name):
                return {"old": scope.old, "new": scope.new, "path": scope.path}[name]
            case n.Local(name, owner):
                return scope.local(name, *owner)
            case n.InPlace(value):
                return scope.in_place if value is None else repr(value)
            case n.Given(Variable() as variable, is_stored=True):
                return scope.call(values.copied, scope.value(variable)).text
            case n.Given(value):
                return scope.value(value).text
            case n.Field(owner, path):
                return subscripts(text(owner), path)
            case n.Get(owner, path, or_absent):
                default = f", {scope.absent}" if or_absent else ""
                return f"{self._parent(owner, path)}.get({path[-1]!r}{default})"
            case n.Pop(owner, key, or_absent):
                default = f", {scope.absent}" if or_absent else ""
                return f"{text(owner)}.pop({key!r}{default})"
            case n.Copy(value, unless_in_place=True):
                return f"{text(value)} if {scope.in_place} else {text(value)}.copy()"
            case n.Copy(value):
                return f"dict({text(value)})"
            case n.Conditional(test, then, otherwise):
                return f"{text(then)} if {text(test)} else {text(otherwise)}"
            case n.Helper(module, name):
                return scope.imports.name(module, name)
            case n.UserHook(name):
                return f"hooks.{name}"
            case n.Validator(in_source):
                return scope.judge(in_source=in_source).text
            case n.Subschema(stem, schema, in_source):
                return scope.constraint(stem, schema, in_source=in_source)
            case n.UnionBranch(stem, test):
                return scope.branch(stem, test)
            case n.KeySet(stem, keys):
                return scope.keys(stem, keys)
            case n.Method(owner, name):
                return f"{text(owner)}.{name}"
            case n.Invoke(callee, arguments, options):
                named = {key: self._argument(one) for key, one in options.items()}
                return call(text(callee), *map(self._argument, arguments), **named).text
            case n.PathTo(at):
                return literal((Code(f"*{scope.path}"), *split(at))) if at else scope.path
            case n.Callback():
                function, named = self._function(node)
                if not named:
                    return function
                partial = scope.imports.name("functools", "partial")
                return call(partial, Code(function), **named).text
            case n.Apply(callback, value, in_place):
                function, named = self._function(callback)
                return call(function, Code(text(value)), Code(text(in_place)), **named).text
            case n.Deferred(value):
                return f"lambda: {text(value)}"
        return self._test(node)

    def _test(self, node: n.Node) -> str:
        text = self._text
        match node:
            case n.Has(owner, path):
                return f"{path[-1]!r} in {self._parent(owner, path)}"
            case n.Not(n.Has(owner, path)):
                return f"{path[-1]!r} not in {self._parent(owner, path)}"
            case n.Is(value, other):
                return f"{text(value)} is {text(other)}"
            case n.Not(n.Is(value, other)):
                return f"{text(value)} is not {text(other)}"
            case n.IsAmong(value, (only,)):
                return f"{text(value)} {'is' if only is None else '=='} {only!r}"
            case n.IsAmong(value, choices):
                return f"{text(value)} in {literal(choices)}"
            case n.IsContainer(value, kind, is_plain=True):
                return f"isinstance({text(value)}, {_CLASSES[kind]})"
            case n.IsContainer(value, kind):
                classes = self._scope.imports.name(values.__name__, kind.upper())
                return f"isinstance({text(value)}, {classes})"
            case n.HasExactType(value, json_type):
                return f"type({text(value)}) is {_CLASSES[json_type]}"
            case n.Not(n.HasExactType(value, json_type)):
                return f"type({text(value)}) is not {_CLASSES[json_type]}"
            case n.IsEmpty(value):
                return f"not {text(value)}"
            case n.Not(test):
                return (
                    f"not ({text(test)})" if isinstance(test, n.And | n.Or) else f"not {text(test)}"
                )
            case n.And(tests):
                return " and ".join(
                    f"({text(one)})" if isinstance(one, n.Or) else text(one) for one in tests
                )
            case n.Or(tests):
                return " or ".join(map(text, tests))
        raise TypeError(f"no Python for {type(node).__name__}")

    def _parent(self, owner: n.Expression, path: Keys) -> str:
        return self._text(owner) + "".join(f".get({key!r}, {{}})" for key in path[:-1])

    def _function(self, callback: n.Callback) -> tuple[str, dict[str, Code]]:
        """Its name, and its keyword arguments."""
        scope = self._scope
        self.called.append(callback.function)
        named = {name: Code(name) for name in map(scope.local, callback.variables)}
        if callback.path and not callback.step:  # With a step, the helper passes the path.
            named[scope.path] = Code(self._text(callback.path))
        return scope.functions[callback.function], named
