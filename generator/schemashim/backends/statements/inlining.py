"""Decides which functions of a lenient adapter are written out where they are used.

The adapter runs on every request, where a call for each object would cost more than the edits do.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import Literal

from schemashim.ir import operations as ir
from schemashim.ir.adapters import CALLING, Function, inside, walk
from schemashim.ir.traffic import TrafficAdapter

_MAX_DEPTH = 4
_MAX_OPERATIONS = 12
"""The size up to which a function is inlined in several places."""


@dataclass(frozen=True)
class ObjectList:
    """A list whose objects one function edits in place."""

    function: Function
    is_coerced: bool


class Inlining:
    """Which functions are inlined, and which are called."""

    def __init__(self, traffic: TrafficAdapter) -> None:
        self.adapter = traffic.adapter
        self._functions = traffic.adapter.functions
        called = [name for function in self._functions.values() for name in _callees(function)]
        entries = [step.function for step in traffic.steps.values()]
        self._uses = Counter([*called, *entries])
        self.entries = set(entries).difference(called)
        """The functions that are only ever given a whole message."""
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
        """Whether the operations may replace the value, and not only edit it."""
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

    def object_list(self, operations: ir.Operations) -> ObjectList | None:
        """The list of objects that the operations edit, if they do nothing else."""
        match operations:
            case (ir.Coerce(("array",), lax=True), *_):
                is_coerced = True
            case _:
                is_coerced = False
        each = _only_for("array", operations[1:] if is_coerced else operations)
        if not isinstance(each, ir.Each) or self.rebinds((each,)):
            return None
        call = _only_for("object", self._functions[each.function].operations)
        if not isinstance(call, ir.Call):
            return None
        return ObjectList(self._functions[call.function], is_coerced)

    def _is_list_of_lists(self, name: str) -> bool:
        """Such a function may call itself with no object between, so inlining might not end."""
        function = self._functions[name]
        reached = [*walk(function.operations)] if function.form == "value" else []
        return any(
            isinstance(one, ir.Each)
            or (isinstance(one, ir.Call) and self._is_list_of_lists(one.function))
            for one in reached
        )


def _only_for(kind: Literal["object", "array"], operations: ir.Operations) -> ir.Operation | None:
    """The one operation on a value of this kind, where no other kind is expected."""
    match operations:
        case (ir.Match((ir.Case((test,), (operation,)), ir.Case((), (ir.Expect(types),)))),):
            if test == ir.IsKind(kind) and types == (kind,):
                return operation
    return None


def _callees(function: Function) -> list[str]:
    return [one.function for one in walk(function.operations) if isinstance(one, CALLING)]
