"""The operations for a field or an element, under the `unfit` that holds for it."""

from collections.abc import Iterator
from dataclasses import replace

from schemashim.compiler.linking.model import Node, Slot
from schemashim.compiler.lowering.branches import branch_test, lacking_branch
from schemashim.compiler.lowering.context import Context, Unit, line
from schemashim.compiler.lowering.values import as_call, check, for_value
from schemashim.contract.model import Unfit
from schemashim.ir import operations as ir
from schemashim.ir.adapters import inside
from schemashim.runtime.values import ABSENT


def for_member(
    context: Context, index: int, *, is_optional: bool, by_call: bool = False
) -> ir.Operations:
    """The operations for a field or an element, under its own `unfit` or else the mapping's."""
    is_omitted = context.mode.is_unfinished and context.plan.unfit == "omit" and is_optional
    is_decided = context.mode.enforces or bool(context.plan.nodes[index].unfit) or is_omitted
    with context.using(context.mode._replace(enforces=is_decided)):
        operations = _under_unfit(context, index, is_optional, by_call)
        return _with_stand_ins(context, index, operations, is_optional)


def _under_unfit(context: Context, index: int, is_optional: bool, by_call: bool) -> ir.Operations:
    node = context.plan.nodes[index]
    operations = as_call(context, Unit(index, "value")) if by_call else for_value(context, index)
    most_cases = 2 if context.mode.is_lenient else 1  # There one case is for any other type.
    cases = (one.cases for one in operations if isinstance(one, ir.Match | ir.Agree))
    is_long = any(len(own) > most_cases for own in cases) or any(
        isinstance(one, ir.Read) for one in operations
    )
    unfit = node.unfit or (Unfit("omit") if context.plan.unfit == "omit" else None)
    takes_all = bool(node.unfit and node.unfit.action == "omit")
    traits = context.traits_of(operations)
    is_tried = (
        unfit
        and _can_follow(unfit, node, is_optional)
        and (traits.fails if takes_all else traits.may_not_fit)
    )
    if is_long or (is_tried and [type(one) for one in operations] not in ([ir.Check], [ir.Call])):
        operations = as_call(context, Unit(index, "value"))
    if not (unfit and is_tried and operations):
        return operations
    [tried] = operations
    assert isinstance(tried, ir.Check | ir.Call)
    if unfit.action == "reject" and isinstance(tried, ir.Check):
        return (replace(tried, final=True),)
    if unfit.action != "reject":
        context.replaced.add(Slot(index, is_optional))
    value = context.value(unfit.value)
    attempt = ir.Attempt(
        tried,
        unfit.action,
        value,
        takes_all=takes_all and isinstance(tried, ir.Call),
        place=str(node.where.source),
        rule=line(node.rule),
        loses=None if unfit.action == "reject" else "a value that does not fit",
    )
    is_unknown = unfit.action == "use" and (isinstance(value, ir.Variable) or value is ABSENT)
    return (attempt, check(node, "a stand-in that does not fit")) if is_unknown else (attempt,)


def _with_stand_ins(
    context: Context, index: int, operations: ir.Operations, is_optional: bool
) -> ir.Operations:
    """First replaces or omits each value of a lacking branch whose rule says so."""
    node, cases = context.plan.nodes[index], []
    for plan in node.objects:
        unfit = plan.rule.unfit if plan.rule else None
        if unfit is None or unfit.action == "reject" or not _can_follow(unfit, node, is_optional):
            continue
        [rejection] = lacking_branch(context, node, plan)
        assert isinstance(rejection, ir.Check)
        attempt = ir.Attempt(
            rejection,
            unfit.action,
            context.value(unfit.value),
            place=str(node.where.source),
            rule=rejection.rule,
            loses=f"a value of the branch {plan.name}",
        )
        cases.append(ir.Case((ir.IsKind("object"), branch_test(node, plan)), (attempt,)))
        context.replaced.add(Slot(index, is_optional))
    return (ir.Match((*cases, ir.Case((), operations))),) if cases else operations


def _can_follow(unfit: Unfit, node: Node, is_optional: bool) -> bool:
    """Whether `unfit` applies in this direction. If not, the rule means the other one."""
    is_constant = isinstance(unfit.value, str | int | float | list | dict | None)
    if unfit.action == "use" and is_constant:
        return node.target.accepts(unfit.value)
    return is_optional or unfit.action != "omit"


def omits(operations: ir.Operations) -> bool:
    return any(
        isinstance(one, ir.Attempt) and one.action == "omit" for one in _in_cases(operations)
    )


def _in_cases(operations: ir.Operations) -> Iterator[ir.Operation]:
    for one in operations:
        yield one
        if isinstance(one, ir.Match):
            yield from _in_cases(inside(one))


def for_element(context: Context, index: int) -> ir.Operations:
    # A list within a list is lowered apart, since it may be the very same one.
    is_list = context.plan.nodes[index].items is not None
    return for_member(context, index, is_optional=True, by_call=is_list)


def for_elements(context: Context, index: int) -> tuple[str | None, bool]:
    """The function for each element or entry, if they need one, and whether it may omit."""
    operations = for_element(context, index)
    if len(operations) == 1 and isinstance(operations[0], ir.Call):
        return operations[0].function, False
    return context.need(Unit(index, "element")) if operations else None, omits(operations)
