"""The statements for the operations on one value, which stands in a variable or under a key."""

from collections.abc import Iterator

from schemashim.backends.slots import Slot
from schemashim.backends.typescript.scope import Scope
from schemashim.backends.typescript.syntax import Code, block, call, literal, member, under
from schemashim.ir import operations as ir
from schemashim.ir.adapters import Function
from schemashim.runtime.paths import join, split
from schemashim.runtime.values import ABSENT


class ValueWriter:
    def __init__(self, scope: Scope, function: Function) -> None:
        self._scope = scope
        self._functions = scope.adapter.functions
        self._stem = function.name

    def statements(self, operations: ir.Operations, slot: Slot) -> list[str]:
        return [line for operation in operations for line in self._statements(operation, slot)]

    def _statements(self, operation: ir.Operation, slot: Slot) -> Iterator[str]:
        scope, value = self._scope, Code(slot.code)
        match operation:
            case ir.Convert():
                yield f"{slot.code} = {self.expression(operation, slot)};"
            case ir.Call(name) | ir.Each(name):
                assignment = f"{slot.code} = " * self._functions[name].edits
                yield f"{assignment}{self.expression(operation, slot)};"
            case ir.Check():
                yield self.check(operation, slot)
                if operation.narrows:
                    yield f"{scope.call('constraints.requireExact', value, *_at(slot)).text};"
            case ir.Attempt():
                yield from self._attempt(operation, slot)
            case ir.Match():
                yield self._match(operation.shown, slot)
            case ir.Agree(cases):
                branches = (self._branch(case, slot) for case in cases)
                yield f"{slot.code} = {scope.call('descent.agreed', value, *branches).text};"
            case ir.Read():
                yield from self._read(operation, value)
            case ir.ReadCopies():
                judge = scope.judge(in_source=True)
                yield f"{slot.code} = {judge}.withValidOriginals({slot.code});"
            case ir.WriteCopies(_, policy):
                write = f"{scope.judge(in_source=False)}.withCopies"
                yield f"{slot.code} = {call(write, value, *[policy] * (policy != 'reject')).text};"
            case _:
                raise TypeError(f"{type(operation).__name__} is no operation on a value")

    def expression(self, operation: ir.Operation, slot: Slot) -> str:
        scope, value = self._scope, Code(slot.code)
        if isinstance(operation, ir.Convert):
            return scope.converted(operation, slot.code, slot.at)
        assert isinstance(operation, ir.Call | ir.Each)
        function = self._functions[operation.function]
        if isinstance(operation, ir.Each):
            adapt = scope.bound(function, slot.at, "index")
            return scope.call("descent.each", adapt, value, *_at(slot)).text
        if function.fails and slot.at:
            return scope.call("descent.within", scope.bound(function, slot.at), value, slot.at).text
        return call(scope.functions[function.name], value, *scope.arguments(function, slot.at)).text

    def _name(self, slot: Slot) -> str:
        return str(split(slot.at)[-1]) if slot.at else self._stem

    def _misfit(self, check: ir.Check, slot: Slot) -> str:
        """The test that is true of a value which does not fit."""
        if not check.excluded:
            return f"!{self._constraint(check, slot)}.fits({slot.code})"
        return _is_among(slot.code, check.excluded)

    def _constraint(self, check: ir.Check, slot: Slot) -> str:
        return self._scope.constraint(self._name(slot), check.schema, in_source=check.in_source)

    def check(self, check: ir.Check, slot: Slot) -> str:
        if not check.excluded:
            require = f"{self._constraint(check, slot)}.require"
            return f"{call(require, Code(slot.code), at=slot.at, final=check.final).text};"
        detail = f"version {self._scope.adapter.target} has no such value"
        error = self._scope.call("errors.Unrepresentable", detail, slot.at, final=check.final)
        return under(self._misfit(check, slot), [f"throw new {error.text};"])

    def _attempt(self, attempt: ir.Attempt, slot: Slot) -> Iterator[str]:
        scope, tried = self._scope, attempt.operation
        removal = slot.removal if attempt.action == "omit" else None
        if isinstance(tried, ir.Check):
            instead = removal or f"{slot.code} = {scope.written(attempt.value).text};"
            yield under(self._misfit(tried, slot), [instead])
            return
        function = self._functions[tried.function]
        arguments = scope.bound(function, slot.at), Code(slot.code)
        if attempt.action == "reject":
            insist = scope.call("descent.insist", *arguments, *_at(slot))
            yield f"{slot.code} = " * function.edits + f"{insist.text};"
            return
        rest = _at(slot) if attempt.value is ABSENT else [slot.at, scope.value(attempt.value)]
        recover = "descent.omitting" if attempt.takes_all else "descent.attempt"
        yield f"{slot.code} = {scope.call(recover, *arguments, *rest).text};"
        yield from [under(f"{slot.code} === undefined", [removal])] if removal else []

    def _match(self, cases: list[ir.Case], slot: Slot) -> str:
        blocks = []
        for case in cases:
            tests = " && ".join(self.test(one, slot.code, slot) for one in case.conditions)
            body = self.statements(case.operations, slot)
            if len(cases) == 1 and tests:
                return under(tests, body)
            blocks.append(block(f"if ({tests})" if tests else "", body or ["// It stays."]).strip())
        return " else ".join(blocks)

    def test(self, condition: ir.Condition, value: str, slot: Slot) -> str:
        scope = self._scope
        match condition:
            case ir.IsKind("object"):
                return scope.call("values.isObject", Code(value)).text
            case ir.IsKind():
                return f"Array.isArray({value})"
            case ir.HasTag(key, values):
                return _is_among(member(value, key), values)
            case ir.Equals(variable, str() as text):
                return _is_among(scope.local(variable.name), (text,))
            case ir.Equals(variable, wanted):
                return scope.call("values.same", scope.value(variable), scope.value(wanted)).text
        assert isinstance(condition, ir.Fits), "only the middleware's adapters have the others"
        return f"{self._fits(condition, slot)}({value})"

    def _fits(self, condition: ir.Fits, slot: Slot) -> str:
        stem = str(condition.schema.get("$ref", self._name(slot))).rpartition("/")[2]
        name = f"is {self._name(slot) if stem.isdigit() else stem}"
        return f"{self._scope.constraint(name, condition.schema, in_source=True)}.fits"

    def _branch(self, case: ir.Case, slot: Slot) -> list[Code]:
        [fits] = case.conditions
        assert isinstance(fits, ir.Fits)
        calls = (one for one in case.operations if isinstance(one, ir.Call))
        adapt = (self._scope.bound(self._functions[one.function], slot.at) for one in calls)
        return [Code(self._fits(fits, slot)), *adapt]

    def _read(self, read: ir.Read, value: Code) -> Iterator[str]:
        scope, at = self._scope, join(read.path)
        name = scope.local(read.variable.name)
        yield f"{name} = {(scope.call('paths.lookup', value, at) if read.path else value).text};"
        if read.convert:
            converted = scope.converted(read.convert, name, at)
            yield under(f"{name} !== undefined", [f"{name} = {converted};"])
        if read.otherwise is not ABSENT:
            yield under(f"{name} === undefined", [f"{name} = {scope.value(read.otherwise).text};"])


def _at(slot: Slot) -> list[str]:
    return [slot.at] if slot.at else []


def _is_among(code: str, values: tuple[str | None, ...]) -> str:
    if len(values) == 1:
        return f"{code} === {literal(values[0])}"
    return f"{literal(values)}.includes({code})"
