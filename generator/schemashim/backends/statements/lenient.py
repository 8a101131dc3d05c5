"""The statements of a lenient adapter, which edits unchecked messages in place."""

from collections.abc import Iterator
from dataclasses import replace

from schemashim.backends.statements import nodes as n
from schemashim.backends.statements.building import helper, when
from schemashim.backends.statements.inlining import Inlining, ObjectList
from schemashim.backends.statements.objects import ObjectStatements
from schemashim.backends.statements.values import Slot, ValueStatements
from schemashim.ir import operations as ir
from schemashim.ir.adapters import Function
from schemashim.ir.field_map import BOX
from schemashim.runtime import branches, coercion, descent, object_lists
from schemashim.runtime.paths import split
from schemashim.runtime.values import copied
from schemashim.source.names import singular, snake_case


def lenient_body_of(inlining: Inlining, function: Function) -> n.Block:
    start: n.Expression = helper(copied, n.OLD)
    if not function.keeps_source:
        start = n.Conditional(n.InPlace(), n.OLD, start)
    if function.name in inlining.entries:
        function = _for_an_object(function)
    statements = _statements_of(inlining, function, n.NEW, 0)
    if function.form == "box":
        return [n.Start({BOX: start}), *statements, n.Return(n.Field(n.NEW, (BOX,)))]
    return [n.Start(start), *statements, n.Return(n.NEW)]


def _for_an_object(function: Function) -> Function:
    """The middleware builds each message itself, so there is no need to test its type."""
    match function.operations:
        case (*before, ir.Match((ir.Case((ir.IsKind("object"),), operations), *_))):
            return replace(function, operations=(*before, *operations))
    return function


def _statements_of(inlining: Inlining, function: Function, variable: n.Node, depth: int) -> n.Block:
    if function.form == "value":
        return _LenientValues(inlining, function, depth).of(function.operations, Slot(variable))
    return _LenientObject(inlining, function, variable, depth).all({})


class _LenientValues(ValueStatements):
    def __init__(self, inlining: Inlining, function: Function, depth: int) -> None:
        super().__init__(inlining.adapter, function)
        self.in_place = n.InPlace(True)
        self._inlining = inlining
        self._depth = depth

    def of(self, operations: ir.Operations, slot: Slot) -> list[n.Statement]:
        if objects := self._inlining.object_list(operations):
            return [self._edit_objects(objects, slot)]
        return super().of(operations, slot)

    def _edit_objects(self, objects: ObjectList, slot: Slot) -> n.Statement:
        """Only a request is coerced. A response's lists may be long, so their loops are inline."""
        function, value, at = objects.function, slot.value, slot.at
        if objects.is_coerced:
            edit = self.callback(function.name, at)
            call = helper(object_lists.edit_objects, edit, value, coerce=True, at=at)
            return n.Assign(value, call)
        plural = snake_case(str(split(at)[-1])) if at else "elements"
        element = n.Local(singular(plural), (self._depth, value))
        body = self._inline_or_call(function, element)
        if function.fails:
            body = [n.Try(body, helper(descent.place_in, value, element, at=at))]
        return n.For(element, helper(object_lists.objects_in, value, at=at), body)

    def _statements(self, operation: ir.Operation, slot: Slot) -> Iterator[n.Statement]:
        value = slot.value
        match operation:
            case ir.Coerce(types, lax):
                read = helper(coercion.coerced, value, types, lax=lax, at=slot.at)
                yield when(n.Not(n.HasExactType(value, types[0])), n.Assign(value, read))
            case ir.Expect(types):
                check = helper(coercion.expect, value, types, at=slot.at)
                yield when(n.Not(n.Is(value, None)), n.Run(check))
            case ir.Agree(cases):
                pairs = [(self._branch(one, slot), self._callback_of(one, slot)) for one in cases]
                choose = n.Assign(value, helper(branches.closest, value, *pairs))
                yield n.Try([choose], slot.at) if slot.at else choose
            case ir.Call(name) if not self._inlining.rebinds((operation,)):
                function = self._adapter.functions[name]
                body = self._inline_or_call(function, value)
                yield from [n.Try(body, slot.at)] if function.fails and slot.at else body
            case ir.Each(name) if not self._inlining.rebinds((operation,)):
                yield self._loop(self._adapter.functions[name], slot)
            case _:
                yield from super()._statements(operation, slot)

    def _branch(self, case: ir.Case, slot: Slot) -> n.UnionBranch:
        [test] = case.conditions
        assert isinstance(test, ir.Resembles)
        return n.UnionBranch(self._schema_name(test.schema, slot), test)

    def _inline_or_call(self, function: Function, value: n.Expression) -> n.Block:
        is_variable = isinstance(value, n.Local | n.Reserved)
        if not (is_variable and self._inlining.is_inlined(function, self._depth)):
            return [n.Run(self.expression(ir.Call(function.name), Slot(value)))]
        depth = self._depth + 1 if function.form == "object" else self._depth
        return _statements_of(self._inlining, function, value, depth)

    def _loop(self, function: Function, slot: Slot) -> n.Statement:
        elements = slot.value
        plural = elements.name if isinstance(elements, n.Local) else "elements"
        element = n.Local(singular(plural), (self._depth, elements))
        loop = n.For(element, elements, self._inline_or_call(function, element))
        if not function.fails:
            return loop
        return n.Try([loop], helper(descent.place_in, elements, element, at=slot.at))

    def test(self, condition: ir.Condition, slot: Slot) -> n.Expression:
        value = slot.value
        match condition:
            case ir.IsKind(kind):
                return n.IsContainer(value, kind, is_plain=True)
            case ir.IsGiven(nor_blank=False):
                return n.Not(n.Is(value, None))
            case ir.IsGiven():
                blank = n.Helper(coercion.__name__, "BLANK")
                return n.And((n.Not(n.Is(value, None)), n.Not(n.Is(value, blank))))
            case ir.HasTag(key, values):
                return n.IsAmong(n.Get(value, (key,)), values)
            case ir.Equals(variable, wanted):
                return helper(coercion.reads_as, n.Local(variable.name), n.Given(wanted))
        return super().test(condition, slot)


class _LenientObject(ObjectStatements):
    def __init__(self, inlining: Inlining, function: Function, new: n.Node, depth: int) -> None:
        super().__init__(inlining.adapter, function)
        self._values = _LenientValues(inlining, function, depth)
        self._inlining = inlining
        self._new = new
        self._depth = depth

    def _local(self, name: str) -> n.Local:
        return n.Local(name, (self._depth, "held"))

    def _variable_for(self, move: ir.Move) -> n.Local:
        return n.Local(snake_case(move.source[-1]), (self._depth, "field"))

    def _move(self, move: ir.Move) -> n.Block:
        """A field that stays in the object itself is looked up once, and adapted in a variable."""
        is_plain = not (move.via or move.only_if or move.skips_null or move.omits)
        stays = move.source == move.target and len(move.source) == 1
        if not (is_plain and stays and move.operations):
            return super()._move(move)
        value = self._variable_for(move)
        field, is_there = self._field(move.source), self._has(move.source)
        if objects := self._inlining.object_list(move.operations):
            if objects.is_coerced:
                return [when(is_there, *self._values.of(move.operations, Slot(field, move.at)))]
            return self._values.of(move.operations, Slot(self._get(move.source), move.at))
        adapting = self._values.of(move.operations, Slot(value, move.at))
        if self._inlining.rebinds(move.operations):
            return [when(is_there, n.Assign(value, field), *adapting, n.Assign(field, value))]
        if all(map(_ignores_null, move.operations)):  # So an absent field may be read as null.
            return [n.Assign(value, self._get(move.source)), *adapting]
        return [when(is_there, n.Assign(value, field), *adapting)]


def _ignores_null(operation: ir.Operation) -> bool:
    return isinstance(operation, ir.Match) and all(
        isinstance(case.conditions[0], ir.IsKind)
        if case.conditions
        else all(isinstance(one, ir.Expect) for one in case.operations)
        for case in operation.cases
    )
