"""One plan as an adapter: lowers its nodes until nothing changes, and names the functions."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from schemashim.compiler.linking.model import Node, Plan
from schemashim.compiler.lowering import proofs, values
from schemashim.compiler.lowering.context import Context, Unit, noun
from schemashim.compiler.lowering.literals import as_literal, is_typed
from schemashim.compiler.lowering.objects import ObjectLowering
from schemashim.compiler.outline import Outline
from schemashim.contract.converters.base import Conversion
from schemashim.contract.model import Param, Rule
from schemashim.core.values import Object
from schemashim.ir import operations as ir
from schemashim.ir.adapters import CALLING, Adapter, Function, Root, walk
from schemashim.schema.graph import closures
from schemashim.schema.kinds import DIGITS, REMARKS
from schemashim.schema.shape import Shape
from schemashim.schema.walk import rewritten
from schemashim.source.names import Namespace, snake_case


def lower(plan: Plan, reverse: Plan | None, outlines: dict[str, Outline], subject: str) -> Adapter:
    """`subject` names the function for the payload, whose type's own name holds its version."""
    undone: dict[Rule | None, Conversion | None] = {
        node.rule: node.conversion for node in (reverse.nodes if reverse else ()) if node.conversion
    }
    context = Context(plan, _patched(plan), undone.get)
    # A unit is lowered again whenever it is found that one which it calls does more.
    entries = [Unit(root.node, "root") for root in plan.roots]
    for unit in entries:
        context.need(unit)
    bodies: dict[str, ir.Operations] = {}
    while context.waiting:
        unit = context.current = context.waiting.pop()
        bodies[unit.label] = _body(context, unit)
        before = context.traits[unit.label]
        context.traits[unit.label] = before | context.traits_of(bodies[unit.label])
        if context.traits[unit.label] != before:
            context.waiting.extendleft(context.callers.pop(unit.label, ()))
    return _Finisher(context, bodies, outlines, subject).adapter(entries)


def _patched(plan: Plan) -> set[int]:
    waiting = [root.node for root in plan.roots if root.source.startswith("PATCH ")]
    found = set(waiting)
    for index in waiting:  # The list grows.
        new = set(plan.nodes[index].children) - found
        found |= new
        waiting += new
    # What a request's query and headers lack is no part of a patch.
    parameters = (
        link
        for root in plan.roots
        if " " in root.source
        for inner in plan.nodes[root.node].objects
        for link in inner.links
    )
    return found - {
        link.node for link in parameters if link.sources[0] in (("query",), ("header",))
    }


def _body(context: Context, unit: Unit) -> ir.Operations:
    plan, node = context.plan, context.plan.nodes[unit.node]
    if unit.kind == "object":
        return ObjectLowering(context, unit.node, node.objects[unit.branch]).operations()
    if unit.kind == "branch":
        return values.for_branch(context, unit.node, unit.branch)
    if unit.kind == "element":
        return values.for_member(context, unit.node, is_optional=True)
    operations = values.for_value(context, unit.node)
    if unit.kind == "value":
        return operations
    if not all(
        plan.source.schema.root.guarantees(one.steps) for one in plan.source.copies.values()
    ):
        lone = "a lone copy that does not fit in the place of its original"
        operations = (ir.ReadCopies(rejects=lone, respells="an absent original"), *operations)
    if plan.target.copies:
        copies = tuple((str(copy), str(original)) for copy, original in plan.target.copies.items())
        misfit = values.check(node, "a value whose copy does not fit the target")
        is_sure = all(
            _copy_is_proved(node.target, copy.steps, one.steps)
            for copy, one in plan.target.copies.items()
        )
        write = ir.WriteCopies(copies, plan.mapping.unknown_keys, rejects=_taken(plan))
        operations = (
            *operations,
            write,
            *(() if is_sure and _is_plain(node) else (misfit,)),
        )
    return operations


def _copy_is_proved(root: Shape, copy: Any, original: Any) -> bool:
    ours, theirs = root.at(copy), root.at(original)
    is_there = root.guarantees(original) or not root.guarantees(copy)
    return bool(len(copy) == 1 and ours and theirs and is_there and proofs.holds_all(ours, theirs))


def _is_plain(root: Node) -> bool:
    objects = root.target.of_kind("object")
    keeps_leftovers = any(
        one.leftovers == "keep" for inner in root.objects for one in inner.dissolves
    )
    is_settled = not (values.needs_whole_check(root) or root.parts or keeps_leftovers)
    return (
        is_settled
        and root.source.kinds == {"object"}
        and len(objects) == 1
        and proofs.own_conditions(objects[0], "object") == []
    )


def _taken(plan: Plan) -> str | None:
    lacking = (copy for copy in plan.target.copies if not plan.source.schema.root.at(copy.steps))
    is_open = any(plan.source.schema.root.allowed_at(copy.steps) for copy in lacking)
    return "an undeclared key in the place of a copy" if is_open else None


class _Finisher:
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
        self._used = {one for body in bodies.values() for one in _variables(body, reads=False)}

    def adapter(self, entries: list[Unit]) -> Adapter:
        plan = self._plan
        starts = [
            self._resolved(unit.label) if self._context.traits[unit.label].acts else None
            for unit in entries
        ]
        labels = list(dict.fromkeys(filter(None, starts)))
        callees: dict[str, list[str]] = {}
        for label in labels:  # The list grows.
            calls = (
                self._resolved(one.function)
                for one in walk(self._body(label))
                if isinstance(one, CALLING)
            )
            callees[label] = list(dict.fromkeys(calls))
            labels += [
                one
                for one in callees[label]
                if one not in callees and one not in labels[len(callees) :]
            ]
        namespace = Namespace()
        drafts = {label: self._function(label, namespace) for label in labels}
        names = {label: function.name for label, function in drafts.items()}
        variables = self._free_variables(callees)
        computing = {
            label: int(
                any(
                    isinstance(getattr(one, "value", None), ir.Computed)
                    for one in walk(self._body(label))
                )
            )
            for label in labels
        }
        needs_path = closures(callees, computing)
        functions = {
            names[label]: replace(
                function,
                operations=self._renamed(function.operations, names),
                variables=tuple(sorted(variables[label], key=lambda one: one.name)),
                needs_path=bool(needs_path[label]),
            )
            for label, function in drafts.items()
        }
        roots = {
            root.source: Root(
                root.target, start and names[start], root.is_needed, self._rejects_all(root.node)
            )
            for root, start in zip(plan.roots, starts, strict=True)
        }
        used = {one.name for label in labels for one in variables[label]}
        params = {name: schema for name, schema in _param_schemas(plan).items() if name in used}
        return Adapter(
            plan.name, plan.source.name, plan.target.name, plan.up, roots, functions, params
        )

    def _body(self, label: str) -> ir.Operations:
        return tuple(
            one
            for one in self._bodies[label]
            if not isinstance(one, ir.Read) or one.variable in self._used
        )

    def _resolved(self, label: str) -> str:
        """A function that only calls another is that other."""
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

    def _function(self, label: str, namespace: Namespace) -> Function:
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
        if unit.kind == "object":
            inner = node.objects[unit.branch]
            assert inner.target
            if not inner.where.boxed:
                sides = zip(self._outlines, (inner.source, inner.target), strict=True)
                source, target = (
                    outline.of_objects(members.variants) for outline, members in sides
                )
            literal = (
                as_literal(inner, operations)
                if traits.edits and not (node.leaving or node.entered)
                else None
            )
            function = replace(
                function,
                source=source,
                target=target,
                operations=literal or operations,
                form="literal" if literal else "box" if inner.where.boxed else "object",
                is_typed=bool(literal) and is_typed(self._plan, inner),
                keeps_source=any(map(_reads_source, operations)),
            )
        return replace(function, name=namespace.claim_numbered(*self._names(unit, function)))

    def _names(self, unit: Unit, function: Function) -> Iterator[str]:
        """Its type's name, else its place's, and then with its parent's or its case's."""
        node = self._plan.nodes[unit.node]
        place, typed = node.where.source, function.source.get("$ref")
        own = snake_case(typed) if typed else noun(place, self._subject)
        own = (
            self._subject
            if typed in self._outlines[0].roots.values() and "" in self._outlines[0].roots
            else own
        )
        if unit.kind == "object" and (when := node.objects[unit.branch].when):
            own = snake_case(" ".join([own, *map(str, when.values())]))
        if unit.kind in ("element", "root", "value") and typed:
            own = (
                f"{own}_payload"
                if unit.kind == "root"
                else f"fitting_{own}"
                if unit.kind == "element"
                else f"checked_{own}"
            )
        yield own
        parent = replace(
            place, steps=tuple(step for step in place.steps if isinstance(step, str))[:-1]
        )
        if place.steps:
            yield f"{noun(parent, self._subject)}_{own}"

    def _free_variables(self, callees: dict[str, list[str]]) -> dict[str, set[ir.Variable]]:
        own = {label: set(_variables(self._body(label), reads=False)) for label in callees}
        bound = {label: set(_variables(self._body(label), reads=True)) for label in callees}
        free: dict[str, set[ir.Variable]] = {label: set() for label in callees}
        is_growing = bool(self._used)
        while is_growing:
            is_growing = False
            for label in reversed(callees):
                grown = own[label].union(*(free[one] for one in callees[label])) - bound[label]
                is_growing |= grown != free[label]
                free[label] = grown
        return free

    def _rejects_all(self, index: int) -> bool:
        root = self._plan.nodes[index]
        if root.source.kinds != {"object"} or self._plan.mapping.unknown_keys == "adopt":
            return False
        return bool(root.objects) and all(
            any(len(path) == 1 for path in inner.unfillable) for inner in root.objects
        )


def _reads_source(operation: ir.Operation) -> bool:
    is_computed = isinstance(operation, ir.Fill) and isinstance(operation.value, ir.Computed)
    return (
        is_computed
        or isinstance(operation, ir.KeepNull)
        or bool(isinstance(operation, ir.Move) and operation.only_if)
    )


def _variables(operations: ir.Operations, *, reads: bool) -> Iterator[ir.Variable]:
    """Those that the operations bind, or else those that they use."""
    for one in walk(operations):
        if reads:
            yield from [one.variable] if isinstance(one, ir.Read) else []
        elif isinstance(one, ir.Fill | ir.Attempt):
            yield from _variables_in(one.value)
        elif isinstance(one, ir.Convert):
            yield from _variables_in(one.options)
        elif isinstance(one, ir.Read):
            yield from _variables_in([one.otherwise, one.convert and one.convert.options])
        elif isinstance(one, ir.Match):
            tests = (test for case in one.cases for test in case.conditions)
            yield from _variables_in(
                [test.variable for test in tests if isinstance(test, ir.Equals)]
            )


def _variables_in(value: Any) -> Iterator[ir.Variable]:
    if isinstance(value, ir.Variable):
        yield value
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _variables_in(member)


def _param_schemas(plan: Plan) -> dict[str, Object]:
    """What each parameter can be: as the field that it fills."""
    shapes: dict[str, Shape] = {}
    for node in plan.nodes:
        shapes |= node.conversion.param_shapes if node.conversion else {}
        if node.unfit and isinstance(node.unfit.value, Param):
            shapes[node.unfit.value.name] = node.target
    for inner in plan.objects:
        for fill in inner.fills:
            if (
                isinstance(fill.value, Param)
                and inner.target
                and (shape := inner.target.at(fill.path))
            ):
                shapes[fill.value.name] = shape

    def bare(node: Object) -> Object:
        return {key: value for key, value in node.items() if key not in REMARKS or key == DIGITS}

    return {name: rewritten(shapes[name].as_schema, bare) for name in sorted(shapes)}
