"""Finds the small objects that read best, and are built quickest, as one literal."""

from dataclasses import replace

from schemashim.compiler.linking.model import ObjectPlan, Plan
from schemashim.ir import operations as ir
from schemashim.schema.paths import are_nested

_MAX_KEYS = 6


def as_literal(plan: ObjectPlan, operations: ir.Operations) -> ir.Operations | None:
    """A `Move` or `Fill` for each field, in the target's order. None if any may be absent."""
    if (
        not plan.target
        or plan.source.values
        or plan.source.conditional
        or len(plan.links) > _MAX_KEYS
    ):
        return None
    if not all(link.always for link in plan.links) or not all(map(_fits_a_literal, operations)):
        return None
    moves = {one.source: replace(one, via=None) for one in operations if isinstance(one, ir.Move)}
    paths = [tuple(map(str, link.sources[0])) for link in plan.links]
    members: list[ir.Move | ir.Fill] = [
        moves.get(path, ir.Move(path, path, always=True)) for path in paths
    ]
    members += [one for one in operations if isinstance(one, ir.Fill)]
    for side in (paths, [*map(_written, members)]):
        if any(are_nested(one, other) for i, one in enumerate(side) for other in side[:i]):
            return None
    order = list(plan.target.properties)
    members.sort(key=lambda member: order.index(_written(member)[0]))
    gone = [one for one in operations if isinstance(one, ir.Drop | ir.Dissolve)]
    return tuple(_unboxed(one) if plan.where.boxed else one for one in [*members, *gone])


def _fits_a_literal(operation: ir.Operation) -> bool:
    match operation:
        case ir.Move(
            operations=() | (ir.Convert() | ir.Call() | ir.Each(),), only_if=None, skips_null=False
        ):
            return True
        case ir.Fill(path=(_,), where="absent" | "always"):
            return isinstance(operation.value, str | int | float | list | dict | None)
    return isinstance(operation, ir.Own | ir.Put | ir.Drop) or (
        isinstance(operation, ir.Dissolve) and operation.leftovers == "none"
    )


def _written(member: ir.Move | ir.Fill) -> ir.Keys:
    return member.target if isinstance(member, ir.Move) else member.path


def _unboxed(operation: ir.Move | ir.Fill | ir.Drop | ir.Dissolve) -> ir.Operation:
    if isinstance(operation, ir.Move):
        return replace(operation, source=operation.source[1:], target=operation.target[1:])
    return replace(operation, path=operation.path[1:])


def is_typed(whole: Plan, plan: ObjectPlan) -> bool:
    """Whether the types of the source's fields show a type checker that the result is right."""
    nodes = [whole.nodes[link.node] for link in plan.links]
    return (
        not (plan.where.boxed or plan.where.holder)
        and bool(plan.target and len(plan.target.variants) == 1 and plan.target.properties)
        and not (plan.source.named or (plan.target and plan.target.named))
        and all(len(link.sources[0]) == len(link.targets[0]) == 1 for link in plan.links)
        and all(not (node.source.kinds | node.target.kinds) & {"object", "array"} for node in nodes)
        and all(node.identical or node.target.constants is None for node in nodes)
        and all(node.conversion or node.source.kinds <= node.target.kinds for node in nodes)
        and all(isinstance(fill.value, str | int) for fill in plan.fills)
    )
