"""The operations for an object that an `after` hook finishes."""

from collections.abc import Iterator
from dataclasses import replace

from schemashim.compiler.linking.model import Node, Plan
from schemashim.compiler.lowering import proofs, values
from schemashim.compiler.lowering.context import Context, Unit, line
from schemashim.contract.model import Rule
from schemashim.ir import operations as ir
from schemashim.runtime.paths import Steps
from schemashim.runtime.values import Object


def finished(context: Context, index: int) -> ir.Operations:
    """The rules, then the hooks, and only then the checks."""
    node, mode = context.plan.nodes[index], context.mode
    with context.using(mode._replace(enforces=False, is_unfinished=True)):
        edits = values.as_call(context, Unit(index, "unfinished"))
    edits += tuple(_finish(node, rule, context.plan.up) for rule in node.after)
    if not (mode.is_unfinished or mode.patch == "merge"):
        edits += tuple(_supplied(context.plan, index))
    if not mode.enforces or node.entered:
        return edits
    # The hook answers for its result, so an API is not asked about this check.
    check = replace(values.check(node, "a result that does not fit the target"), new_place="")
    if not mode.is_lenient:
        return (*edits, check)
    valid = ir.Case((ir.Fits(proofs.schema_of(node.source)),), (*edits, check))
    return (ir.Match((valid, ir.Case((), edits))),)


def _finish(node: Node, rule: Rule, up: bool) -> ir.Finish:
    hook = str(rule.after_hook(up))
    return ir.Finish(
        ir.Convert(hook, f"by the hook {hook}", is_hook=True),
        place=str(node.where.source),
        rule=line(rule),
        rejects=f"whatever {hook} rejects",
        loses=f"{hook} may lose information" if rule.lossy else None,
    )


def _supplied(plan: Plan, index: int) -> Iterator[ir.Check]:
    """`missing: reject` holds even where the application, or an `unfit`, judges all the rest."""
    for rule, place, schema in _requirements(plan, index, frozenset()):
        missing = "no value, as the target requires one and the hook gave none"
        yield ir.Check(schema, place=place, rule=line(rule), rejects=missing, final=True)


def _requirements(
    plan: Plan, index: int, outer: frozenset[int]
) -> Iterator[tuple[Rule, str, Object]]:
    """Each such field, with a schema that asks for it. Unions are left to the whole check."""
    node = plan.nodes[index]
    if index in outer or index not in plan.lacking:
        return
    outer |= {index}
    if node.items is not None and not node.conversion:
        for rule, place, schema in _requirements(plan, node.items, outer):
            yield rule, place, {"items": schema}
    if len(node.objects) != 1 or node.boxed:
        return
    [inner] = node.objects
    for path, rule in inner.insisted.items():
        place = str(inner.where.child(target=path).target)
        yield rule, place, _under(path[:-1], {"required": [path[-1]]})
    for link in inner.links:
        for rule, place, schema in _requirements(plan, link.node, outer):
            yield rule, place, _under(link.targets[0], schema)


def _under(path: Steps, schema: Object) -> Object:
    for key in reversed(path):
        schema = {"properties": {str(key): schema}}
    return schema
