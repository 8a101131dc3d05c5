"""The statements for the operations on one value, which stands in a variable or under a key."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from schemashim.backends.statements import nodes as n
from schemashim.backends.statements.building import all_of, first_of, helper, is_absent, when
from schemashim.ir import operations as ir
from schemashim.ir.adapters import Adapter, Function
from schemashim.runtime import descent, hooks, splitting
from schemashim.runtime.convert import durations, lists, numbers, tables, texts, times
from schemashim.runtime.errors import Unrepresentable
from schemashim.runtime.paths import join, lookup, split
from schemashim.runtime.values import ABSENT, Object, same

_CONVERTERS = (durations, lists, numbers, tables, texts, times)


@dataclass(frozen=True)
class Slot:
    """Where a value stands."""

    value: n.Expression
    at: str = ""
    """Its path from the function's own value."""
    removal: n.Delete | None = None
    """The statement that omits it. Without one, an omitted value becomes `ABSENT`."""


class ValueStatements:
    def __init__(self, adapter: Adapter, function: Function) -> None:
        self.in_place = n.InPlace(False if function.keeps_source else None)
        self._adapter = adapter
        self._stem = function.name

    def of(self, operations: ir.Operations, slot: Slot) -> list[n.Statement]:
        return [one for operation in operations for one in self._statements(operation, slot)]

    def _statements(self, operation: ir.Operation, slot: Slot) -> Iterator[n.Statement]:
        value = slot.value
        match operation:
            case ir.Convert():
                yield n.Assign(value, self.expression(operation, slot))
            case ir.Call(name) | ir.Each(name):
                yield self.storing(name, value, self.expression(operation, slot))
            case ir.Finish(convert):
                hook = n.UserHook(convert.function)
                yield n.Assign(value, helper(hooks.call_after, hook, value, n.OLD))
            case ir.Check():
                yield self.check(operation, slot)
                if operation.narrows:
                    yield n.MakeInteger(value, slot.at)
            case ir.Attempt():
                yield from self._attempt(operation, slot)
            case ir.Match():
                yield from self._match(operation.shown, slot)
            case ir.Agree(cases):
                branches = [
                    (self._predicate(case.conditions[0], slot), self._callback_of(case, slot))
                    for case in cases
                ]
                yield n.Assign(value, helper(descent.agreed, value, *branches))
            case ir.Read():
                yield from self._read(operation, value)
            case ir.Split(hook=None):
                yield n.Assign(value, helper(splitting.only_payload, n.Given([])))
            case ir.Split(name, hook=str() as hook):
                results = n.Subschema(f"from {name}", operation.results, in_source=False)
                target = n.Validator(in_source=False)
                payloads = helper(splitting.call_split, n.UserHook(hook), value, target, results)
                yield n.Assign(value, helper(splitting.only_payload, payloads))
            case ir.ReadCopies():
                read = n.Method(n.Validator(in_source=True), "with_valid_originals")
                yield n.Assign(value, n.Invoke(read, (value,)))
            case ir.WriteCopies(_, policy):
                write = n.Method(n.Validator(in_source=False), "with_copies")
                arguments = (value,) if policy == "reject" else (value, policy)
                yield n.Assign(value, n.Invoke(write, arguments))
            case _:
                raise TypeError(f"{type(operation).__name__} is no operation on a value")

    def in_one_expression(self, operation: ir.Operation, slot: Slot) -> n.Expression | None:
        """The operation's result, if one expression that reads the value once can give it."""
        match operation, self.of((operation,), slot):
            case (
                ir.Convert(skips_null=False) | ir.Each(omits=False) | ir.Call() | ir.Attempt(),
                [n.Assign(_, n.Invoke() | n.Apply() as result)],
            ):
                return result
        return None

    def storing(self, function: str, target: n.Expression, call: n.Expression) -> n.Statement:
        """Stores the result of the call, unless the function only checks."""
        return n.Assign(target, call) if self._adapter.functions[function].edits else n.Run(call)

    def expression(self, operation: ir.Operation, slot: Slot) -> n.Expression:
        if isinstance(operation, ir.Convert):
            return _converted(operation, slot)
        assert isinstance(operation, ir.Call | ir.Each)
        value, at = slot.value, slot.at
        if isinstance(operation, ir.Each):
            adapt = self.callback(operation.function, at, "index")
            each = helper(descent.each, adapt, value, self.in_place, at=at, path=adapt.path)
            return helper(descent.without_absent, each, value) if operation.omits else each
        adapt = self.callback(operation.function, at)
        if at and self._adapter.functions[operation.function].fails:
            return helper(descent.within, adapt, value, self.in_place, at=at)
        return n.Apply(adapt, value, self.in_place)

    def callback(
        self, name: str, at: str, step: Literal["index", "key"] | None = None
    ) -> n.Callback:
        function = self._adapter.functions[name]
        variables = tuple(one.name for one in function.variables)
        return n.Callback(name, variables, n.PathTo(at) if function.needs_path else None, step)

    def _callback_of(self, case: ir.Case, slot: Slot) -> n.Callback | None:
        calls = (one for one in case.operations if isinstance(one, ir.Call))
        return next((self.callback(one.function, slot.at) for one in calls), None)

    def _name(self, slot: Slot) -> str:
        return str(split(slot.at)[-1]) if slot.at else self._stem

    def _constraint(self, check: ir.Check, slot: Slot) -> n.Subschema:
        return n.Subschema(self._name(slot), check.schema, check.in_source)

    def _misfit(self, check: ir.Check, slot: Slot) -> n.Expression:
        """The test that is true of a value which does not fit."""
        if check.excluded:
            return n.IsAmong(slot.value, check.excluded)
        return n.Not(n.Invoke(n.Method(self._constraint(check, slot), "fits"), (slot.value,)))

    def check(self, check: ir.Check, slot: Slot) -> n.Statement:
        if not (check.excluded or check.detail):
            require = n.Method(self._constraint(check, slot), "require")
            return n.Run(n.Invoke(require, (slot.value,), {"at": slot.at, "final": check.final}))
        detail = check.detail or f"version {self._adapter.target} has no such value"
        arguments = (detail, slot.at) if slot.at else (detail,)
        error = helper(Unrepresentable, *arguments, final=check.final)
        return n.Raise(error) if check.detail else when(self._misfit(check, slot), n.Raise(error))

    def _attempt(self, attempt: ir.Attempt, slot: Slot) -> Iterator[n.Statement]:
        tried, value = attempt.operation, slot.value
        removal = slot.removal if attempt.action == "omit" else None
        if isinstance(tried, ir.Check):
            instead = removal or n.Assign(value, n.Given(attempt.value, is_stored=True))
            yield instead if tried.detail else when(self._misfit(tried, slot), instead)
            return
        arguments = self.callback(tried.function, slot.at), value, self.in_place
        if attempt.action == "reject":
            insist = helper(descent.insist, *arguments, at=slot.at)
            yield self.storing(tried.function, value, insist)
            return
        otherwise = None if attempt.value is ABSENT else n.Given(attempt.value)
        options = {"at": slot.at, "otherwise": otherwise, "takes_all": attempt.takes_all}
        yield n.Assign(value, helper(descent.attempt, *arguments, **options))
        if removal:
            yield when(is_absent(value), removal)

    def _match(self, cases: list[ir.Case], slot: Slot) -> n.Block:
        branches: list[tuple[n.Expression, n.Block]] = []
        for case in cases:
            body = self.of(case.operations, slot)
            if not case.conditions:
                return first_of(branches, body)
            branches.append((all_of([self.test(one, slot) for one in case.conditions]), body))
        return first_of(branches, ())

    def test(self, condition: ir.Condition, slot: Slot) -> n.Expression:
        match condition:
            case ir.IsKind(kind):
                return n.IsContainer(slot.value, kind)
            case ir.HasTag(key, values):
                return n.IsAmong(n.Field(slot.value, (key,)), values)
            case ir.Equals(variable, str() as text):
                return n.IsAmong(n.Local(variable.name), (text,))
            case ir.Equals(variable, wanted):
                return helper(same, n.Local(variable.name), n.Given(wanted))
        return n.Invoke(self._predicate(condition, slot), (slot.value,))

    def _predicate(self, condition: ir.Condition, slot: Slot) -> n.Method:
        assert isinstance(condition, ir.Fits)
        name = f"is {self._schema_name(condition.schema, slot)}"
        return n.Method(n.Subschema(name, condition.schema, in_source=True), "fits")

    def _schema_name(self, schema: Object, slot: Slot) -> str:
        stem = str(schema.get("$ref", self._name(slot))).rpartition("/")[2]
        return self._name(slot) if stem.isdigit() else stem

    def _read(self, read: ir.Read, value: n.Expression) -> Iterator[n.Statement]:
        variable, at = n.Local(read.variable.name), join(read.path)
        yield n.Assign(variable, helper(lookup, value, at) if read.path else value)
        if read.convert:
            converted = _converted(read.convert, Slot(variable, at))
            yield when(n.Not(is_absent(variable)), n.Assign(variable, converted))
        if read.otherwise is not ABSENT:
            yield when(is_absent(variable), n.Assign(variable, n.Given(read.otherwise)))


def _converted(convert: ir.Convert, slot: Slot) -> n.Expression:
    if convert.is_hook:
        return helper(hooks.call_hook, n.UserHook(convert.function), slot.value, at=slot.at)
    module = next(module for module in _CONVERTERS if hasattr(module, convert.function))
    options = {key: n.Given(one) if one else one for key, one in convert.options.items()}
    result = helper(getattr(module, convert.function), slot.value, **options, at=slot.at)
    return n.Conditional(n.Is(slot.value, None), None, result) if convert.skips_null else result
