"""One plan as an adapter: lowers its nodes until nothing changes."""

from dataclasses import replace
from typing import Any

from schemashim.compiler.linking.field_map import field_map_of
from schemashim.compiler.linking.model import Node, Plan
from schemashim.compiler.lowering import proofs, strict, values
from schemashim.compiler.lowering.after import finished
from schemashim.compiler.lowering.branches import for_branch
from schemashim.compiler.lowering.context import Context, Mode, Unit
from schemashim.compiler.lowering.functions import Finisher
from schemashim.compiler.lowering.members import for_element
from schemashim.compiler.lowering.objects import ObjectLowering
from schemashim.compiler.lowering.outages import Outages
from schemashim.compiler.lowering.splits import split_cases
from schemashim.compiler.outline import Outline
from schemashim.ir import operations as ir
from schemashim.ir.adapters import Adapter, Root
from schemashim.schema.places import is_in_map
from schemashim.schema.shape import Shape


def lower(plan: Plan, outlines: dict[str, Outline], subject: str, mode: Mode) -> Adapter:
    """`subject` names the function for the payload, whose type's own name holds its version."""
    context = Context(plan, strict.operations)
    entries = [Unit(root.node, "root", mode=mode) for root in plan.roots]
    finisher = Finisher(context, lowered_bodies(context, entries), outlines, subject)
    starts, adapter = finisher.adapter(entries)
    outages = Outages(plan)
    roots = {
        root.source: Root(root.target, start, root.is_needed, bool(outages.of(root.node)))
        for root, start in zip(plan.roots, starts, strict=True)
    }
    return replace(adapter, roots=roots, fields=field_map_of(plan, context.replaced))


def lowered_bodies(context: Context, entries: list[Unit]) -> dict[str, ir.Operations]:
    """A unit is lowered again whenever it is found that one which it calls does more."""
    for unit in entries:
        with context.using(unit.mode):
            context.need(unit)
    bodies: dict[str, ir.Operations] = {}
    while context.waiting:
        unit = context.current = context.waiting.popitem()[0]
        with context.using(unit.mode):
            bodies[unit.label] = _body(context, unit)
        before = context.traits[unit.label]
        context.traits[unit.label] = before | context.traits_of(bodies[unit.label])
        if context.traits[unit.label] != before:
            for caller in context.callers.pop(unit.label, ()):
                context.waiting[caller] = None
                context.waiting.move_to_end(caller, last=False)
    return bodies


def _body(context: Context, unit: Unit) -> ir.Operations:
    plan, node = context.plan, context.plan.nodes[unit.node]
    if unit.kind == "object":
        return ObjectLowering(context, unit.node, node.objects[unit.branch]).operations()
    if unit.kind == "branch":
        return for_branch(context, unit.node, unit.branch)
    if unit.kind == "element":
        return for_element(context, unit.node)
    if unit.kind == "finished":
        return finished(context, unit.node)
    if unit.kind == "unfinished":
        return tuple(context.lower_value(context, unit.node))
    if unit.kind == "value":
        return values.for_value(context, unit.node)
    reads: ir.Operations = ()
    if not all(
        plan.source.schema.root.guarantees(one.steps) for one in plan.source.copies.values()
    ):
        lone = "a lone copy that does not fit in the place of its original"
        reads = (ir.ReadCopies(rejects=lone, respells="an absent original"),)
    if cases := split_cases(context, node):
        others = _with_copies(plan, node, values.as_call(context, Unit(unit.node, "value")))
        return (*reads, ir.Match((*cases, ir.Case((), others))))
    return (*reads, *_with_copies(plan, node, values.for_value(context, unit.node)))


def _with_copies(plan: Plan, node: Node, operations: ir.Operations) -> ir.Operations:
    if plan.target.copies:
        copies = tuple((str(copy), str(original)) for copy, original in plan.target.copies.items())
        misfit = values.check(node, "a value whose copy does not fit the target")
        is_sure = all(
            _copy_is_proved(node.target, copy.steps, one.steps)
            for copy, one in plan.target.copies.items()
        )
        taken = _taken(plan)
        in_map = any(is_in_map(plan.source.schema, copy) for copy in plan.target.copies)
        write = ir.WriteCopies(
            copies,
            plan.mapping.unknown_keys,
            rejects=taken,
            only_undeclared=bool(taken) and not in_map,
        )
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
    is_settled = not (values.needs_whole_check(root) or root.parts or root.after or keeps_leftovers)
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
