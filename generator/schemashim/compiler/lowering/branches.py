"""The operations for the branches of a union of objects."""

from dataclasses import replace
from itertools import groupby, islice, takewhile

from schemashim.compiler.linking.model import Node, ObjectPlan
from schemashim.compiler.lowering import proofs
from schemashim.compiler.lowering.context import Context, Unit
from schemashim.compiler.lowering.values import as_call, check, needs_whole_check
from schemashim.ir import operations as ir


def is_judged_whole(context: Context, index: int) -> bool:
    """Whether no rule touches the value, and only a check of all of it tells whether it fits."""
    node = context.plan.nodes[index]
    is_untouched = index not in context.plan.changing and not (node.entered or node.leaving)
    is_blurred = node.has_rivals or (len(node.objects) > 1 and not node.tag)
    return is_untouched and (is_blurred or needs_whole_check(node))


def may_fit_elsewhere(context: Context, node: Node, operations: list[ir.Operation]) -> bool:
    """Whether these operations may reject an object that another branch of the target holds.

    Then its fields must go unchecked, and only the result is checked, against the whole union.
    """
    if not node.has_rivals or context.plan.unfit == "omit":
        return False
    limits_keys = any(
        plan.borrowed or (plan.source.values and (plan.target.values is None or plan.target.is_map))
        for plan in node.objects
        if plan.target and (plan.has_rivals or plan.borrowed)
    )
    return limits_keys or context.traits_of(tuple(operations)).is_undecided


def branches_of(node: Node) -> list[tuple[int, ObjectPlan]]:
    """The first plan of each of the source's branches, with its index."""
    groups = groupby(enumerate(node.objects), lambda one: one[1].source.variants)
    return [next(own) for _, own in groups]


def as_branch_call(context: Context, index: int, first: int) -> ir.Operations:
    """As `for_branch`, in at most one call."""
    inner = for_branch(context, index, first)
    is_call = not inner or isinstance(inner[0], ir.Call)
    return inner if is_call else as_call(context, Unit(index, "branch", first))


def for_branch(context: Context, index: int, first: int) -> ir.Operations:
    """The operations for one branch of the source, which has a plan for each case of `when`."""
    node = context.plan.nodes[index]
    own = node.objects[first]
    if own.target is None:
        if is_split(context, own) and _is_only_the_root(context, index):
            return ()  # The root's own function has taken such payloads.
        return lacking_branch(context, node, own)
    following = islice(enumerate(node.objects), first, None)
    plans = takewhile(lambda one: one[1].source.variants == own.source.variants, following)
    cases = [
        ir.Case(_conditions(context, plan), as_call(context, Unit(index, "object", i)))
        for i, plan in plans
    ]
    if len(cases) == 1 or not any(case.operations for case in cases):
        return cases[0].operations
    return (ir.Match(tuple(cases)),)


def is_split(context: Context, plan: ObjectPlan) -> bool:
    """Whether a whole payload of this branch becomes several, or none."""
    if plan.rule is None or context.plan.source.api:
        return False
    return plan.rule.splits or bool(plan.rule.unfit and plan.rule.unfit.action == "omit")


def _is_only_the_root(context: Context, index: int) -> bool:
    plan = context.plan
    return index == plan.roots[0].node and not any(index in one.children for one in plan.nodes)


def lacking_branch(context: Context, node: Node, plan: ObjectPlan) -> ir.Operations:
    """Unless a rule names the branch, a value that another branch of the target holds may pass."""
    if not (plan.rule or context.mode.enforces or context.mode.is_lenient):
        return ()
    what = f"the branch {plan.name}, which the target lacks"
    if plan.has_rivals and not plan.rule:
        return (check(node, what),)
    detail = f"version {context.plan.target.name} has no branch {plan.name}"
    rejection = replace(check(node, what, {"not": {}}), detail=detail)
    if plan.rule:
        is_final = bool(plan.rule.unfit and plan.rule.unfit.action == "reject")
        new_place = ""  # The rule has decided, so an API need not be asked.
        rejection = replace(
            rejection, rule=plan.rule.position.line, final=is_final, new_place=new_place
        )
    return (rejection,)


def branch_test(node: Node, plan: ObjectPlan) -> ir.Condition:
    """Whether an object is of the plan's branch."""
    variant = plan.source.variants[0]
    if tag := node.tag:
        return ir.HasTag(tag, tuple(variant.properties[tag].constants or ()))
    return ir.Fits(proofs.branch_schema(variant))


def _conditions(context: Context, plan: ObjectPlan) -> tuple[ir.Condition, ...]:
    return tuple(ir.Equals(context.value(sibling), value) for sibling, value in plan.when.items())
