"""Turns the lowered units into an adapter's functions: merges equal ones, and names them."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from schemashim.compiler.lowering.context import Context, Unit, noun
from schemashim.compiler.lowering.literals import as_literal, is_typed
from schemashim.compiler.lowering.variables import free_variables, param_schemas, used_variables
from schemashim.compiler.outline import Outline
from schemashim.ir import operations as ir
from schemashim.ir.adapters import CALLING, Adapter, Function, walk
from schemashim.schema.graph import closures
from schemashim.source.names import Namespace, snake_case

_NAME_PATTERNS = {"root": "{}_payload", "element": "fitting_{}", "value": "checked_{}"}


class Finisher:
    def __init__(
        self,
        context: Context,
        bodies: dict[str, ir.Operations],
        outlines: dict[str, Outline],
        subject: str,
    ) -> None:
        self._context = context
        self._plan = context.plan
        self._bodies = bodies
        self._outlines = outlines[self._plan.source.name], outlines[self._plan.target.name]
        self._subject = subject
        self._used = {one for body in bodies.values() for one in used_variables(body)}

    def adapter(self, entries: list[Unit]) -> tuple[list[str | None], Adapter]:
        """The function of each entry, if it needs one, and an adapter without roots."""
        plan = self._plan
        starts = [
            self._resolved(unit.label) if self._context.traits[unit.label].acts else None
            for unit in entries
        ]
        callees = self._callees(filter(None, starts))
        drafts = {label: self._function(label) for label in callees}
        firsts, namespace = self._first_equals(drafts, callees), Namespace()
        own = {
            label: namespace.claim_numbered(*self._names(self._context.units[label], drafts[label]))
            for label in dict.fromkeys(firsts.values())
        }
        names = {label: own[first] for label, first in firsts.items()}
        bodies = {label: function.operations for label, function in drafts.items()}
        free = free_variables(bodies, callees)
        needs_path = closures(callees, {label: _computes(one) for label, one in bodies.items()})
        functions = {
            name: replace(
                drafts[label],
                name=name,
                operations=self._renamed(bodies[label], names),
                variables=tuple(sorted(free[label], key=lambda one: one.name)),
                needs_path=bool(needs_path[label]),
            )
            for label, name in own.items()
        }
        used = {one.name for found in free.values() for one in found}
        params = {name: schema for name, schema in param_schemas(plan).items() if name in used}
        adapter = Adapter(
            plan.name, plan.source.name, plan.target.name, plan.up, {}, functions, params
        )
        return [start and names[start] for start in starts], adapter

    def _callees(self, starts: Iterable[str]) -> dict[str, list[str]]:
        """For each function that is reached, its calls in order."""
        found: dict[str, list[str]] = {}
        waiting = list(starts)
        for label in waiting:  # The list grows.
            if label not in found:
                calls = (one for one in walk(self._body(label)) if isinstance(one, CALLING))
                found[label] = [self._resolved(one.function) for one in calls]
                waiting += found[label]
        return found

    def _first_equals(
        self, drafts: dict[str, Function], callees: dict[str, list[str]]
    ) -> dict[str, str]:
        """Maps each function to the first one that equals it.

        Functions may be recursive, so they count as equal until a callee is found to differ.
        """
        nameless = dict.fromkeys(drafts, "")
        keys: dict[str, Hashable] = {
            label: repr(replace(one, operations=self._renamed(one.operations, nameless)))
            for label, one in drafts.items()
        }
        firsts: dict[str, str] = {}
        while True:
            by_key: dict[Hashable, str] = {}
            refined = {label: by_key.setdefault(key, label) for label, key in keys.items()}
            if refined == firsts:
                return firsts
            firsts = refined
            keys = {one: (firsts[one], *map(firsts.get, callees[one])) for one in drafts}

    def _body(self, label: str) -> ir.Operations:
        return tuple(
            one
            for one in self._bodies[label]
            if not isinstance(one, ir.Read) or one.variable in self._used
        )

    def _resolved(self, label: str) -> str:
        """Skips the functions that only call another."""
        while len(body := self._body(label)) == 1 and isinstance(body[0], ir.Call):
            label = body[0].function
        return label

    def _renamed(self, part: Any, names: dict[str, str]) -> Any:
        match part:
            case ir.Call() | ir.Each() | ir.EachEntry():
                return replace(part, function=names[self._resolved(part.function)])
            case ir.Move() | ir.Case():
                return replace(part, operations=self._renamed(part.operations, names))
            case ir.Match() | ir.Agree():
                return replace(part, cases=self._renamed(part.cases, names))
            case ir.Attempt():
                return replace(part, operation=self._renamed(part.operation, names))
            case tuple():
                return tuple(self._renamed(one, names) for one in part)
        return part

    def _function(self, label: str) -> Function:
        unit, traits, operations = (
            self._context.units[label],
            self._context.traits[label],
            self._body(label),
        )
        node = self._plan.nodes[unit.node]
        source, target = (
            outline.of(shape)
            for outline, shape in zip(self._outlines, (node.source, node.target), strict=True)
        )
        function = Function("", source, target, operations, edits=traits.edits, fails=traits.fails)
        if unit.kind == "finished":
            return replace(function, keeps_source=True)
        if unit.kind == "object":
            inner = node.objects[unit.branch]
            assert inner.target
            if not inner.where.boxed:
                sides = zip(self._outlines, (inner.source, inner.target), strict=True)
                source, target = (
                    outline.of_objects(members.variants) for outline, members in sides
                )
            may_lack_fields = unit.mode.is_lenient or unit.mode.may_be_incomplete
            literal = (
                as_literal(inner, operations)
                if traits.edits and not (node.leaving or node.entered or may_lack_fields)
                else None
            )
            function = replace(
                function,
                source=source,
                target=target,
                operations=literal or operations,
                form="literal" if literal else "box" if inner.where.boxed else "object",
                is_typed=bool(literal)
                and not unit.mode.is_unfinished
                and is_typed(self._plan, inner),
                keeps_source=any(map(_reads_source, operations)),
            )
        return function

    def _names(self, unit: Unit, function: Function) -> Iterator[str]:
        """Names to try: its type's or its field's, and then the same after its parent's."""
        node = self._plan.nodes[unit.node]
        place, typed = node.where.source, function.source.get("$ref")
        own = snake_case(typed) if typed else noun(place, self._subject)
        roots = self._outlines[0].roots
        if "" in roots and typed in roots.values():
            own = self._subject
        if unit.kind == "object" and (when := node.objects[unit.branch].when):
            own = snake_case(" ".join([own, *map(str, when.values())]))
        if unit.kind == "finished":
            own = f"finished_{own}"
        if typed and unit.kind in _NAME_PATTERNS:
            own = _NAME_PATTERNS[unit.kind].format(own)
        yield own
        parent = replace(
            place, steps=tuple(step for step in place.steps if isinstance(step, str))[:-1]
        )
        if place.steps:
            yield f"{noun(parent, self._subject)}_{own}"


def _computes(operations: ir.Operations) -> bool:
    return any(isinstance(getattr(one, "value", None), ir.Computed) for one in walk(operations))


def _reads_source(operation: ir.Operation) -> bool:
    is_computed = isinstance(operation, ir.Fill) and isinstance(operation.value, ir.Computed)
    return (
        is_computed
        or isinstance(operation, ir.KeepNull)
        or bool(isinstance(operation, ir.Move) and operation.only_if)
    )
