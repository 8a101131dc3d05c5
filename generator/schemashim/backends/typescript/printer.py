"""Spells the statements of one function in TypeScript. Only strict adapters are written in it."""

from dataclasses import replace
from typing import Any

from schemashim.backends.statements import nodes as n
from schemashim.backends.typescript.scope import Scope
from schemashim.backends.typescript.syntax import (
    Code,
    block,
    call,
    camel_case,
    is_inherited,
    listed,
    literal,
    member,
    property_name,
    under,
)
from schemashim.ir.operations import Keys
from schemashim.runtime.paths import join, split

_RESERVED = {"old": "old", "new": "next", "path": "path"}  # `new` is a keyword.
_RUNTIME = "schemashim.runtime."


class Printer:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._assigned: dict[n.Node, None] = {}

    def body(self, statements: n.Block, parameters: list[n.Local]) -> list[str]:
        """The function's lines, which begin by declaring its variables."""
        start, *rest = statements
        if not isinstance(start, n.Start | n.StartWithout):
            return self._lines(statements)
        lines = self._lines(rest)
        if isinstance(start, n.Start):
            declared: list[n.Node] = [n.NEW]
            pattern, value = self._text(n.NEW), self._text(start.value)
        else:
            declared = [n.NEW, *start.taken.values()]
            taken = (f"{property_name(key)}: {self._text(one)}" for key, one in start.taken.items())
            pattern = listed("{", [*taken, f"...{self._text(n.NEW)}"], "}")
            pattern, value = pattern.replace(",\n}", "\n}"), "old"  # No comma may follow the rest.
        keyword = "const" if self._assigned.keys().isdisjoint(declared) else "let"
        lines.insert(0, f"{keyword} {pattern}: any = {value};")
        if own := [one for one in self._assigned if one not in (*declared, *parameters)]:
            lines.insert(0, f"let {', '.join(f'{self._text(one)}: any' for one in own)};")
        return lines

    def _lines(self, statements: n.Block) -> list[str]:
        return [line for one in statements for line in self._statement(one)]

    def _statement(self, statement: n.Statement) -> list[str]:
        text = self._text
        match statement:
            case n.Declare():
                return []  # `let` has made it undefined.
            case n.Assign() | n.Write() if split_up := _read_then_delete(statement):
                return self._lines(split_up)
            case n.Assign(target, value):
                return [f"{self._target(target)} = {text(value)};"]
            case n.Write():
                return [self._write(statement)]
            case n.SetDefault(owner, key, value):
                write = self._write(n.Write(owner, (key,), value))
                return [under(text(n.Not(n.Has(owner, (key,)))), [write])]
            case n.Delete(owner, key):
                return [f"delete {member(text(owner), key)};"]
            case n.MakeInteger(target, at):
                arguments = (target, at) if at else (target,)
                return [f"{self._call('constraints.requireExact', *arguments)};"]
            case n.Run(value):
                return [f"{text(value)};"]
            case n.If(((test, body),), ()):
                return [under(text(test), self._lines(body))]
            case n.If(branches, otherwise):
                blocks = [
                    block(f"if ({text(test)})", self._lines(body) or ["// It stays."])
                    for test, body in branches
                ]
                if otherwise:
                    blocks.append(block("", self._lines(otherwise)).strip())
                return [" else ".join(blocks)]
            case n.Raise(n.Invoke(error, (detail,), options)):
                return [f"throw new {text(n.Invoke(error, (detail, ''), options))};"]
            case n.Raise(error):
                return [f"throw new {text(error)};"]
            case n.Return(value, is_typed):
                return [f"return {text(value)}{'' if is_typed else ' as any'};"]
        raise TypeError(f"no TypeScript for {type(statement).__name__}")

    def _target(self, target: n.Expression) -> str:
        targets = target if isinstance(target, tuple) else (target,)
        self._assigned |= dict.fromkeys(one for one in targets if not isinstance(one, n.Field))
        # In this language, a hook with one result returns it without a list around it.
        return self._text(targets[0] if len(targets) == 1 else targets)

    def _write(self, write: n.Write) -> str:
        path = write.path
        if any(map(is_inherited, path)) or not (write.parents == "new" or len(path) == 1):
            return f"{self._call('fields.write', write.owner, join(path), write.value)};"
        parent = self._text(write.owner)
        for key in path[:-1]:
            parent = f"({member(parent, key)} ??= {{}})"
        return f"{member(parent, path[-1])} = {self._text(write.value)};"

    def _text(self, expression: n.Expression) -> str:
        return literal(expression, self._node)

    def _argument(self, expression: n.Expression) -> Any:
        """An empty option stays as it is, so that `call` leaves it out."""
        return Code(self._text(expression)) if expression else expression

    def _call(self, function: str, /, *arguments: n.Expression, **options: n.Expression) -> str:
        named = {key: self._argument(one) for key, one in options.items()}
        return self._scope.call(function, *map(self._argument, arguments), **named).text

    def _node(self, node: n.Node) -> str:
        scope, text = self._scope, self._text
        match node:
            case n.Reserved(name):
                return _RESERVED[name]
            case n.Local(name, owner):
                return scope.local(name, *owner)
            case n.Given(value, is_stored):
                return (scope.stored(value) if is_stored else scope.value(value)).text
            case n.Field(owner, path):
                return member(text(owner), *path)
            case n.Get(owner, path):
                return self._get(owner, path)
            case n.Pop(owner, key):
                return self._call("fields.take", owner, join([key]))
            case n.Copy(value):
                return self._call("values.editable", value)
            case n.Conditional(test, then, otherwise):
                return f"{text(test)} ? {text(then)} : {text(otherwise)}"
            case n.UserHook(name):
                return scope.hook(name).text
            case n.Validator(in_source):
                return scope.judge(in_source=in_source)
            case n.Subschema(stem, schema, in_source):
                return scope.constraint(stem, schema, in_source=in_source)
            case n.KeySet(stem, keys):
                return scope.keys(stem, keys)
            case n.Method(owner, name):
                return f"{text(owner)}.{camel_case(name)}"
            case n.Invoke(n.Helper(module, name), arguments, options):
                return self._helper(module.removeprefix(_RUNTIME), name, arguments, options)
            case n.Invoke(callee, arguments, options):
                named = {key: self._argument(one) for key, one in options.items()}
                return call(text(callee), *map(self._argument, arguments), **named).text
            case n.Callback(function, variables=(), path=None):
                return scope.functions[function]
            case n.Callback(path=where, step=step):
                parameters = f"value, {step}" if step and where else "value"
                return f"({parameters}) => {self._apply(node, Code('value'))}"
            case n.Apply(callback, value):
                return self._apply(callback, Code(text(value)))
            case n.Deferred(value):
                return f"() => {text(value)}"
        return self._test(node)

    def _test(self, node: n.Node) -> str:
        text = self._text
        match node:
            case n.Has(owner, path):
                return f"{self._get(owner, path)} !== undefined"
            case n.Not(n.Has(owner, path)):
                return f"{self._get(owner, path)} === undefined"
            case n.Is(value, other):
                return f"{text(value)} === {text(other)}"
            case n.Not(n.Is(value, other)):
                return f"{text(value)} !== {text(other)}"
            case n.IsAmong(value, (only,)):
                return f"{text(value)} === {literal(only)}"
            case n.IsAmong(value, choices):
                return f"{literal(choices)}.includes({text(value)})"
            case n.IsContainer(value, "object"):
                return self._call("values.isObject", value)
            case n.IsContainer(value):
                return f"Array.isArray({text(value)})"
            case n.IsEmpty(value):
                return self._call("values.isEmpty", value)
            case n.Not(test):
                return f"!{text(test)}" if isinstance(test, n.Invoke) else f"!({text(test)})"
            case n.And(tests):
                return " && ".join(
                    f"({text(one)})" if isinstance(one, n.Or) else text(one) for one in tests
                )
            case n.Or(tests):
                return " || ".join(map(text, tests))
        raise TypeError(f"no TypeScript for {type(node).__name__}")

    def _get(self, owner: n.Expression, path: Keys) -> str:
        if any(map(is_inherited, path)):
            return self._call("paths.lookup", owner, join(path))
        first, *rest = (member("", key) for key in path)
        return self._text(owner) + "?.".join([first, *(step.removeprefix(".") for step in rest)])

    def _apply(self, callback: n.Callback, value: Code) -> str:
        scope = self._scope
        arguments = [value, *(Code(scope.local(name)) for name in callback.variables)]
        if callback.path:
            steps: list[object] = [*split(callback.path.at)] if callback.path.at else []
            if callback.step:
                steps.append(Code(callback.step))
            arguments.append(Code(literal([Code("...path"), *steps]) if steps else "path"))
        return call(scope.functions[callback.function], *arguments).text

    def _helper(
        self, module: str, name: str, arguments: tuple[Any, ...], options: dict[str, Any]
    ) -> str:
        """A call of a Python helper's twin. The cases are the twins that are called differently."""
        twin = f"{module.replace('.', '/')}.{name if name[0].isupper() else camel_case(name)}"
        # Nothing is edited in place here, and a callback works out its own path.
        arguments = tuple(one for one in arguments if not isinstance(one, n.InPlace))
        options = {key: one for key, one in options.items() if not isinstance(one, n.PathTo)}
        match twin:
            case "descent.within" | "descent.insist" | "descent.each" if options["at"]:
                return self._call(twin, *arguments, options["at"])
            case "descent.withoutAbsent":  # `each` leaves them out itself.
                return self._text(arguments[0])
            case "fields.require":  # The name is CommonJS's.
                twin = "fields.requireField"
            case "hooks.callHook":
                arguments = arguments[0], list(arguments[1:])
                if options.get("results") == 1:
                    del options["results"]
        return self._call(twin, *arguments, **options)


def _read_then_delete(statement: n.Assign | n.Write) -> n.Block:
    """Two statements for one that pops a field, which saves a call. Empty for any other."""
    match statement.value:
        case n.Pop(owner, key) if not is_inherited(key):
            value: n.Node = n.Field(owner, (key,))
        case n.Invoke(callee, (n.Pop(owner, key),), options) if not is_inherited(key):
            value = n.Invoke(callee, (n.Field(owner, (key,)),), options)
        case _:
            return []
    return [replace(statement, value=value), n.Delete(owner, key)]
