"""The operations for a valid value, with a check wherever the result is not proved valid."""

from dataclasses import replace

from schemashim.compiler.linking.model import Node
from schemashim.compiler.lowering import proofs
from schemashim.compiler.lowering.branches import (
    as_branch_call,
    branch_test,
    branches_of,
    for_branch,
    is_judged_whole,
    may_fit_elsewhere,
)
from schemashim.compiler.lowering.context import Context, Unit
from schemashim.compiler.lowering.members import for_elements, for_member
from schemashim.compiler.lowering.values import (
    CONTAINERS,
    as_call,
    check,
    converter_operations,
    list_checks,
    misfit,
    needs_whole_check,
    within_text,
)
from schemashim.ir import operations as ir
from schemashim.schema.proofs import covers

_IS_TEXT = ir.Fits({"type": "string"})


def operations(context: Context, index: int) -> list[ir.Operation]:
    node = context.plan.nodes[index]
    if node.identical:
        return []
    if node.conversion:
        return _converted(context, node)
    if node.boxed or any(plan.where.holder for plan in node.objects):
        is_held = any(plan.where.holder == "target" for plan in node.objects)
        guard = check(node, "an outer element that is not an object", {"type": "object"})
        guards = [guard] if is_held and node.source.kinds != {"object"} else []
        return [*guards, *as_call(context, Unit(index, "object"))]
    enforces, is_whole = context.mode.enforces, needs_whole_check(node)
    if node.opaque or is_judged_whole(context, index):
        if not enforces or proofs.holds_all(node.target, node.source):
            return []
        if node.opaque or not context.has_unfit:
            return [check(node, misfit(node))]

    objects = _object(context, index)
    is_asked = True
    if enforces and may_fit_elsewhere(context, node, objects):
        # An API is asked about the union's check only if it was about one that this replaces.
        is_asked = is_whole or context.traits_of(tuple(objects)).is_undecided
        with context.using(context.mode._replace(enforces=False)):
            objects, is_whole = _object(context, index), True
    found: list[ir.Operation] = []
    planned = node.source.kinds & node.target.kinds & CONTAINERS
    scalars = node.source.kinds - planned
    is_settled = is_whole or node.parts or not enforces
    if not (is_settled or proofs.holds_scalars(node.target, node.source, scalars)):
        excluded = proofs.excluded_values(node.target, node.source, scalars)
        is_whole = excluded is None
        found += [replace(check(node, misfit(node)), excluded=excluded)] if excluded else []
    cases = [
        ir.Case((ir.Fits(proofs.schema_of(context.plan.nodes[part].source)),), inner)
        for part in node.parts
        if (inner := for_member(context, part, is_optional=False))
    ]
    if text := _content(context, node):
        cases.append(ir.Case(() if node.source.kinds == {"string"} else (_IS_TEXT,), text))
    elements = _array(context, node, is_checked=is_whole or not enforces)
    for kind, own in (("array", elements), ("object", objects)):
        if own and kind in planned:
            conditions = () if node.source.kinds == {kind} else (ir.IsKind(kind),)  # type: ignore[arg-type]
            cases.append(ir.Case(conditions, tuple(own)))
    if len(cases) == 1 and not cases[0].conditions:
        found += cases[0].operations
    elif cases:
        found.append(ir.Match(tuple(cases)))
    if enforces and (is_whole or node.parts) and not node.entered:
        last = check(node, misfit(node))
        found.append(last if is_asked else replace(last, new_place=""))
    return found


def _converted(context: Context, node: Node) -> list[ir.Operation]:
    conversion, is_nullable = node.conversion, "null" in node.source.kinds
    assert conversion
    skips_null = is_nullable and not conversion.sees_null
    operations = converter_operations(context, node, skips_null)
    produces = conversion.produces
    if produces and skips_null:
        produces = {"anyOf": [produces, {"type": "null"}]}
    if context.mode.enforces and not (produces and covers(node.target.as_schema, produces)):
        operations.append(check(node, misfit(node)))
    return operations


def _array(context: Context, node: Node, is_checked: bool) -> list[ir.Operation]:
    label, may_omit = (None, False) if node.items is None else for_elements(context, node.items)
    found: list[ir.Operation] = [ir.Each(label, may_omit)] if label else []
    return found if is_checked else found + list_checks(context, node, found, may_omit)


def _content(context: Context, node: Node) -> ir.Operations:
    if node.content is None or not (inner := for_member(context, node.content, is_optional=False)):
        return ()
    # A validator does not look into a string, so its JSON has not been checked yet.
    schema = proofs.schema_of(context.plan.nodes[node.content].source)
    invalid = "JSON in a string that its schema does not allow"
    valid = ir.Check(schema, in_source=True, place=str(node.where.source), rejects=invalid)
    return within_text(node, (valid, *inner))


def _object(context: Context, index: int) -> list[ir.Operation]:
    node = context.plan.nodes[index]
    branches = branches_of(node)
    if len(branches) < 2:
        return [*for_branch(context, index, 0)] if branches else []
    tag, cases = node.tag, []
    for first, plan in branches:
        condition = branch_test(node, plan)
        inner = (for_branch if tag else as_branch_call)(context, index, first)
        cases.append(
            ir.Case((condition,), inner, tuple(plan.source.properties), plan.target is None)
        )
    if not any(case.operations for case in cases):
        return []
    if tag:
        return [ir.Match(tuple(cases))]
    rivals = "a value that fits several branches, whose rules disagree"
    overlaps = proofs.may_overlap(node.source)
    return [
        ir.Agree(tuple(cases), place=str(node.where.source), rejects=rivals)
        if overlaps
        else ir.Match(tuple(cases))
    ]
