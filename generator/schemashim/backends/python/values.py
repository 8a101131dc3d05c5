"""The statements for the operations on one value, which stands in a variable or under a key."""

from collections.abc import Iterator

from schemashim.backends.python.scope import Scope
from schemashim.backends.python.syntax import Code, block, call, literal, under
from schemashim.backends.slots import Slot
from schemashim.ir import operations as ir
from schemashim.ir.adapters import Function
from schemashim.runtime import descent, hooks
from schemashim.runtime.constraints import exact_integer
from schemashim.runtime.errors import Unrepresentable
from schemashim.runtime.paths import join, lookup, split
from schemashim.runtime.values import ABSENT, copied, same


class ValueWriter:
    def __init__(self, scope: Scope, function: Function) -> None:
        self._scope = scope
        self._in_place = Code("False" if function.keeps_source else scope.in_place)
        self._stem = function.name

    def statements(self, operations: ir.Operations, slot: Slot) -> list[str]:
        return [line for operation in operations for line in self._statements(operation, slot)]

    def _statements(self, operation: ir.Operation, slot: Slot) -> Iterator[str]:
        scope, value = self._scope, Code(slot.code)
        match operation:
            case ir.Convert():
                yield f"{slot.code} = {self.expression(operation, slot)}"
            case ir.Call(name) | ir.Each(name):
                edits = scope.adapter.functions[name].edits
                yield f"{slot.code} = " * edits + self.expression(operation, slot)
            case ir.Check():
                yield self.check(operation, slot)
                yield from (
                    [f"{slot.code} = {scope.call(exact_integer, value).text}"]
                    if operation.narrows
                    else []
                )
            case ir.Attempt():
                yield from self._attempt(operation, slot)
            case ir.Match():
                yield self._match(operation.shown, slot)
            case ir.Agree(cases):
                branches = [
                    (Code(self._test(case.conditions[0], None, slot)), self._callee(case, slot))
                    for case in cases
                ]
                yield f"{slot.code} = {scope.call(descent.agreed, value, *branches).text}"
            case ir.Read():
                yield from self._read(operation, value)
            case ir.ReadCopies():
                judge = scope.judge(in_source=True).text
                yield f"{slot.code} = {judge}.with_valid_originals({slot.code})"
            case ir.WriteCopies(_, policy):
                write = f"{scope.judge(in_source=False).text}.with_copies"
                yield f"{slot.code} = {call(write, value, *[policy] * (policy != 'reject')).text}"

    def expression(self, operation: ir.Operation, slot: Slot) -> str:
        scope, value = self._scope, Code(slot.code)
        if isinstance(operation, ir.Convert):
            return self._converted(operation, slot)
        assert isinstance(operation, ir.Call | ir.Each)
        function = scope.adapter.functions[operation.function]
        if isinstance(operation, ir.Each):
            path = self.path(function, slot.at).get(scope.path)
            each = scope.call(
                descent.each, scope.bound(function), value, self._in_place, at=slot.at, path=path
            )
            return (
                scope.call(descent.without_absent, each, value) if operation.omits else each
            ).text
        if function.fails and slot.at:
            bound = scope.bound(function, **self.path(function, slot.at))
            return scope.call(descent.within, bound, value, self._in_place, at=slot.at).text
        arguments = scope.arguments(function) | self.path(function, slot.at)
        return call(scope.functions[function.name], value, self._in_place, **arguments).text

    def path(self, function: Function, at: str) -> dict[str, Code]:
        """The argument by which a computed default learns where its object is."""
        name = self._scope.path
        inner = literal((Code(f"*{name}"), *split(at))) if at else name
        return {name: Code(inner)} if function.needs_path else {}

    def _converted(self, convert: ir.Convert, slot: Slot) -> str:
        if convert.is_hook:
            return self._scope.call(
                hooks.call_hook, Code(f"hooks.{convert.function}"), Code(slot.code), at=slot.at
            ).text
        return self._scope.converted(convert, slot.code, slot.at)

    def _name(self, slot: Slot) -> str:
        return str(split(slot.at)[-1]) if slot.at else self._stem

    def _misfit(self, check: ir.Check, slot: Slot) -> str:
        """The test that is true of a value which does not fit."""
        if not check.excluded:
            return f"not {self._constraint(check, slot)}.fits({slot.code})"
        if len(check.excluded) > 1:
            return f"{slot.code} in {literal(check.excluded)}"
        return f"{slot.code} {'is' if check.excluded == (None,) else '=='} {check.excluded[0]!r}"

    def _constraint(self, check: ir.Check, slot: Slot) -> str:
        return self._scope.constraint(self._name(slot), check.schema, in_source=check.in_source)

    def check(self, check: ir.Check, slot: Slot) -> str:
        if not check.excluded:
            require = f"{self._constraint(check, slot)}.require"
            return call(require, Code(slot.code), at=slot.at, final=check.final).text
        detail = f"version {self._scope.adapter.target} has no such value"
        error = self._scope.call(
            Unrepresentable, detail, *[slot.at] * bool(slot.at), final=check.final
        )
        return under(self._misfit(check, slot), [f"raise {error.text}"])

    def _attempt(self, attempt: ir.Attempt, slot: Slot) -> Iterator[str]:
        scope, tried = self._scope, attempt.operation
        removal = slot.removal if attempt.action == "omit" else None
        if isinstance(tried, ir.Check):
            instead = removal or f"{slot.code} = {self._stand_in(attempt.value)}"
            yield under(self._misfit(tried, slot), [instead])
            return
        function = scope.adapter.functions[tried.function]
        arguments = (
            scope.bound(function, **self.path(function, slot.at)),
            Code(slot.code),
            self._in_place,
        )
        if attempt.action == "reject":
            yield (
                f"{slot.code} = " * function.edits
                + scope.call(descent.insist, *arguments, at=slot.at).text
            )
            return
        otherwise = None if attempt.value is ABSENT else scope.value(attempt.value)
        call = scope.call(
            descent.attempt,
            *arguments,
            at=slot.at,
            otherwise=otherwise,
            takes_all=attempt.takes_all,
        )
        yield f"{slot.code} = {call.text}"
        yield from [under(f"{slot.code} is {scope.absent}", [removal])] if removal else []

    def _stand_in(self, value: object) -> str:
        code = self._scope.value(value)
        return (self._scope.call(copied, code) if isinstance(value, ir.Variable) else code).text

    def _match(self, shown: list[ir.Case], slot: Slot) -> str:
        blocks: list[str] = []
        for case in shown:
            tests = " and ".join(self._test(one, slot.code, slot) for one in case.conditions)
            body = self.statements(case.operations, slot)
            if len(shown) == 1 and tests:
                return under(tests, body)
            keyword = "if" if not blocks else "elif"
            blocks.append(block(f"{keyword} {tests}" if tests else "else", body or ["pass"]))
        return "\n".join(blocks)

    def _test(self, condition: ir.Condition, value: str | None, slot: Slot) -> str:
        """Without a value, the function that makes the test."""
        scope = self._scope
        match condition:
            case ir.IsKind(kind):
                classes = scope.imports.name("schemashim.runtime.values", kind.upper())
                return f"isinstance({value}, {classes})"
            case ir.HasTag(key, (only,)):
                return f"{value}[{key!r}] == {only!r}"
            case ir.HasTag(key, values):
                return f"{value}[{key!r}] in {literal(values)}"
            case ir.Equals(variable, str() as text):
                return f"{scope.local(variable.name)} == {text!r}"
            case ir.Equals(variable, wanted):
                return scope.call(same, scope.value(variable), scope.value(wanted)).text
        assert isinstance(condition, ir.Fits)
        stem = str(condition.schema.get("$ref", self._name(slot))).rpartition("/")[2]
        fits = (
            scope.constraint(
                f"is {self._name(slot) if stem.isdigit() else stem}",
                condition.schema,
                in_source=True,
            )
            + ".fits"
        )
        return fits if value is None else f"{fits}({value})"

    def holds(self, condition: ir.Fits, value: str, slot: Slot) -> str:
        return self._test(condition, value, slot)

    def _callee(self, case: ir.Case, slot: Slot) -> Code | None:
        functions = (
            self._scope.adapter.functions[one.function]
            for one in case.operations
            if isinstance(one, ir.Call)
        )
        return next((self._scope.bound(one, **self.path(one, slot.at)) for one in functions), None)

    def _read(self, read: ir.Read, value: Code) -> Iterator[str]:
        scope, at = self._scope, join(read.path)
        name = scope.local(read.variable.name)
        yield f"{name} = {scope.call(lookup, value, at).text if read.path else value.text}"
        if read.convert:
            yield under(
                f"{name} is not {scope.absent}",
                [f"{name} = {self._converted(read.convert, Slot(name, at))}"],
            )
        if read.otherwise is not ABSENT:
            yield under(
                f"{name} is {scope.absent}", [f"{name} = {scope.value(read.otherwise).text}"]
            )
