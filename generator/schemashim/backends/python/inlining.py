"""The statements of a lenient adapter, which edits in place and writes small functions out.

It runs on every request, where a call for each object would cost more than the edits do.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from schemashim.backends.python.objects import ObjectWriter
from schemashim.backends.python.scope import Scope
from schemashim.backends.python.syntax import Code, block, literal, under
from schemashim.backends.python.values import ValueWriter
from schemashim.backends.slots import Slot
from schemashim.ir import operations as ir
from schemashim.ir.adapters import CALLING, Function, inside, walk
from schemashim.ir.traffic import TrafficAdapter
from schemashim.runtime import coercion, descent
from schemashim.runtime.errors import ContractError
from schemashim.source.names import singular, snake_case

_MAX_DEPTH = 4
_MAX_OPERATIONS = 12
"""Of a function that is written out in several places."""
_CLASSES = {"integer": "int", "number": "int", "string": "str", "array": "list", "object": "dict"}


class Inlining:
    """Which functions are written out where they are used, and which are called."""

    def __init__(self, scope: Scope, traffic: TrafficAdapter) -> None:
        self.scope = scope
        self._functions = traffic.adapter.functions
        self._uses = Counter(step.function for step in traffic.steps.values())
        for function in self._functions.values():
            self._uses.update(_callees(function))
        self.replaces = cache(self._replaces)

    def is_inlined(self, function: Function, depth: int) -> bool:
        if depth >= _MAX_DEPTH or self.replaces(function.name):
            return False
        if function.form == "value" and not any(
            isinstance(o, ir.Read) for o in function.operations
        ):
            return True
        is_small = not _callees(function) and len([*walk(function.operations)]) <= _MAX_OPERATIONS
        return function.form == "object" and (is_small or self._uses[function.name] == 1)

    def _replaces(self, name: str) -> bool:
        """Whether the function gives another value in place of the one that it is given."""
        function = self._functions[name]
        if function.form == "box" or function.keeps_source or function.needs_path:
            return True
        if function.form == "object":
            return any(isinstance(one, ir.EachEntry) for one in function.operations)
        return self.rebinds(function.operations)

    def rebinds(self, operations: ir.Operations) -> bool:
        for one in operations:
            match one:
                case (
                    ir.Convert() | ir.Coerce() | ir.Attempt() | ir.Agree() | ir.Check(narrows=True)
                ):
                    return True
                case ir.Call(name) if self.replaces(name):
                    return True
                case ir.Each(name) if self._is_list_of_lists(name) or self.replaces(name):
                    return True
                case ir.Match() if self.rebinds(inside(one)):
                    return True
        return False

    def _is_list_of_lists(self, name: str) -> bool:
        """Such a function may lead back to itself, with no object between."""
        function = self._functions[name]
        reached = [*walk(function.operations)] if function.form == "value" else []
        return any(
            isinstance(one, ir.Each)
            or (isinstance(one, ir.Call) and self._is_list_of_lists(one.function))
            for one in reached
        )


def _callees(function: Function) -> list[str]:
    return [one.function for one in walk(function.operations) if isinstance(one, CALLING)]


class LenientValueWriter(ValueWriter):
    def __init__(self, inlining: Inlining, function: Function, depth: int) -> None:
        super().__init__(inlining.scope, function)
        self._in_place = Code("True")
        self._inlining = inlining
        self._depth = depth

    def _statements(self, operation: ir.Operation, slot: Slot) -> Iterator[str]:
        scope, value = self._scope, Code(slot.code)
        match operation:
            case ir.Coerce(types, lax):
                read = scope.call(coercion.coerced, value, types, lax=lax, at=slot.at)
                usual = _CLASSES.get(types[0], "bool")
                yield under(f"type({slot.code}) is not {usual}", [f"{slot.code} = {read.text}"])
            case ir.Expect(types):
                check = scope.call(coercion.expect, value, types, at=slot.at)
                yield under(f"{slot.code} is not None", [check.text])
            case ir.Agree(cases):
                branches = [
                    (
                        [Code(self._test(one, None, slot)) for one in case.conditions],
                        self._callee(case, slot),
                    )
                    for case in cases
                ]
                choose = f"{slot.code} = {scope.call(descent.closest, value, *branches).text}"
                yield from self._with_path([choose], slot.at)
            case ir.Call(name) if not self._inlining.rebinds((operation,)):
                function = scope.adapter.functions[name]
                lines = self._applied(function, slot.code)
                yield from self._with_path(lines, slot.at) if function.fails else lines
            case ir.Each(name) if not self._inlining.rebinds((operation,)):
                yield self._loop(scope.adapter.functions[name], slot)
            case _:
                yield from super()._statements(operation, slot)

    def _applied(self, function: Function, value: str) -> list[str]:
        """The function's statements, or a call of it."""
        if not (value.isidentifier() and self._inlining.is_inlined(function, self._depth)):
            return [self.expression(ir.Call(function.name), Slot(value))]
        return statements_of(
            self._inlining, function, value, self._depth + (function.form == "object")
        )

    def _loop(self, function: Function, slot: Slot) -> str:
        scope = self._scope
        element = scope.local(
            singular(slot.code if slot.code.isidentifier() else "elements"), self._depth, slot.code
        )
        loop = block(f"for {element} in {slot.code}", self._applied(function, element))
        if not function.fails:
            return loop
        place = scope.call(descent.place_in, Code(slot.code), Code(element), at=slot.at)
        return self._nesting([loop], place.text)

    def _with_path(self, lines: list[str], at: str) -> list[str]:
        return [self._nesting(lines, repr(at))] if at else lines

    def _nesting(self, lines: list[str], place: str) -> str:
        error = self._scope.local("error", 0, "except")
        handler = f"except {self._scope.imports.of(ContractError)} as {error}"
        return f"{block('try', lines)}\n{block(handler, [f'{error}.nest_under({place})', 'raise'])}"

    def _test(self, condition: ir.Condition, value: str | None, slot: Slot) -> str:
        scope = self._scope
        match condition:
            case ir.IsKind(kind):
                return f"isinstance({value}, {_CLASSES[kind]})"
            case ir.IsGiven(nor_blank=False):
                return f"{value} is not None"
            case ir.IsGiven():
                blank = scope.imports.name(coercion.__name__, "BLANK")
                return f"{value} is not None and {value} is not {blank}"
            case ir.HasTag(key, values):
                return f"{value}.get({key!r}) in {literal(values)}"
            case ir.Equals(variable, wanted):
                return scope.call(
                    coercion.reads_as, scope.value(variable), scope.value(wanted)
                ).text
        return super()._test(condition, value, slot)


class LenientObjectWriter(ObjectWriter):
    def __init__(self, inlining: Inlining, function: Function, new: str, depth: int) -> None:
        super().__init__(inlining.scope, function)
        self._values = LenientValueWriter(inlining, function, depth)
        self._inlining = inlining
        self._new = new
        self._in_place = Code("True")
        self._depth = depth

    def _local(self, name: str) -> str:
        return self._scope.local(name, self._depth, "held")

    def _move(self, move: ir.Move) -> Iterator[str]:
        """A field of the object itself is looked up once, and adapted in a variable."""
        is_plain = not (move.via or move.only_if or move.skips_null or move.omits)
        if not (is_plain and move.operations and len(move.source) == 1):
            yield from super()._move(move)
            return
        [key] = move.source
        value = self._scope.local(snake_case(key), self._depth, "field")
        adapting = self._values.statements(move.operations, Slot(value, move.at))
        if move.source != move.target:
            lines = [f"{value} = {self._taken(move.source)}", *adapting]
            yield under(self._has(move.source), [*lines, self._write(move.target, value, "new")])
        elif self._inlining.rebinds(move.operations):
            slot = self._slot(move.source)
            lines = [f"{value} = {slot}", *adapting, f"{slot} = {value}"]
            yield under(self._has(move.source), lines)
        elif all(map(_passes_null, move.operations)):
            yield from [f"{value} = {self._new}.get({key!r})", *adapting]
        else:
            yield under(self._has(move.source), [f"{value} = {self._slot(move.source)}", *adapting])


def _passes_null(operation: ir.Operation) -> bool:
    """Then an absent field may stand for a null one."""
    return isinstance(operation, ir.Match) and all(
        isinstance(case.conditions[0], ir.IsKind)
        if case.conditions
        else all(isinstance(one, ir.Expect) for one in case.operations)
        for case in operation.cases
    )


def statements_of(inlining: Inlining, function: Function, value: str, depth: int) -> list[str]:
    """The function's operations, on the value in a variable."""
    if function.form == "value":
        writer = LenientValueWriter(inlining, function, depth)
        return writer.statements(function.operations, Slot(value))
    return LenientObjectWriter(inlining, function, value, depth).statements()
