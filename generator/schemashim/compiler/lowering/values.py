"""The operations for one value, as far as strict and lenient adapters share them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, islice, takewhile
from typing import cast

from schemashim.compiler.linking.branches import text_discriminator
from schemashim.compiler.linking.model import Node, ObjectPlan, Reading, Slot
from schemashim.compiler.lowering import proofs
from schemashim.compiler.lowering.context import Context, Unit, line, meaning
from schemashim.compiler.lowering.precautions import converts_all
from schemashim.contract.converters.flatten import Flatten
from schemashim.contract.model import Unfit
from schemashim.ir import operations as ir
from schemashim.ir.adapters import inside
from schemashim.runtime.paths import Steps
from schemashim.runtime.values import ABSENT, Object
from schemashim.schema.kinds import NUMBERS
from schemashim.schema.wording import stricter

CONTAINERS = frozenset({"object", "array"})


def check(node: Node, what: str, schema: Object | None = None) -> ir.Check:
    """Of the value as a whole, unless a schema of some conditions is given."""
    return ir.Check(
        proofs.schema_of(node.target) if schema is None else schema,
        place=str(node.where.source),
        new_place=str(node.where.target),
        rejects=what,
        rule=line(node.rule),
        narrows=not node.conversion
        and "fraction" in node.source.kinds
        and node.target.kinds & NUMBERS == {"integer"},
    )


def misfit(node: Node) -> str:
    if node.conversion:
        what, wants = "a result", stricter(node.target)
    else:
        what, wants = "a value", stricter(node.target, node.source)
    sentence = f"{what} that does not fit the target"
    return f"{sentence} ({wants})" if wants else sentence


def placed(operation: ir.Operation, place: str, new_place: str) -> ir.Operation:
    """Names an operation for one field. Fields of one type share a node, named for the first."""
    if isinstance(operation, ir.Attempt):
        inner = placed(operation.operation, place, new_place)
        return replace(operation, operation=cast("ir.Check | ir.Call", inner), place=place)
    if isinstance(operation, ir.Check):
        is_decided = operation.detail and operation.rule
        return replace(operation, place=place, new_place="" if is_decided else new_place)
    return operation


def as_call(context: Context, unit: Unit) -> ir.Operations:
    return (ir.Call(label),) if (label := context.need(unit)) else ()


def for_member(
    context: Context, index: int, *, is_optional: bool, by_call: bool = False
) -> ir.Operations:
    """The operations for a field or an element, under its own `unfit` or else the mapping's."""
    is_decided = context.mode.enforces or bool(context.plan.nodes[index].unfit)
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


def for_value(context: Context, index: int) -> ir.Operations:
    node = context.plan.nodes[index]
    if node.refused:
        return (check(node, "any value, as the rules do not cover this direction", {"not": {}}),)
    operations = tuple(context.lower_value(context, index))
    reads = (_read(context, reading, steps or ()) for reading, steps in node.readings)
    return (*reads, *operations) if operations else ()


def _read(context: Context, reading: Reading, steps: Steps) -> ir.Read:
    conversion = reading.conversion
    convert = (
        context.convert(conversion, None, skips_null=not conversion.sees_null)
        if conversion
        else None
    )
    return ir.Read(
        context.value(reading.sibling),
        tuple(map(str, steps)),
        convert,
        context.value(reading.otherwise),
        place=str(reading.sibling.path),
        rejects=convert.rejects if convert else None,
    )


def needs_whole_check(node: Node) -> bool:
    """Whether the target asks more of the value than checks of its parts can settle."""
    planned = node.source.kinds & node.target.kinds
    if "array" in planned:
        arrays = node.target.of_kind("array")
        sources = (variant.items.variants for variant in node.source.of_kind("array"))
        if (
            len(arrays) > 1
            or proofs.own_conditions(arrays[0], "array") is None
            or (node.items is None and any(sources))
        ):
            return True
    return "object" in planned and not (
        proofs.is_exclusive(node.target, "object")
        and all(
            plan.target is None
            or (
                len(plan.target.variants) == 1
                and not plan.source.conditional
                and proofs.own_conditions(plan.target.variants[0], "object") is not None
            )
            for plan in node.objects
        )
    )


def is_judged_whole(context: Context, index: int) -> bool:
    """Whether no rule touches the value, and only a check of all of it tells whether it fits."""
    node = context.plan.nodes[index]
    is_untouched = index not in context.plan.changing and not (node.entered or node.leaving)
    is_blurred = node.has_rivals or (len(node.objects) > 1 and not tag_of(node))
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
    return limits_keys or context.traits_of(tuple(operations)).may_not_fit


def tag_of(node: Node) -> str | None:
    return text_discriminator(list(dict.fromkeys(plan.source.variants[0] for plan in node.objects)))


def converter_operations(context: Context, node: Node, skips_null: bool) -> list[ir.Operation]:
    """The conversion, after a check of the value's type if its schema states none."""
    assert node.conversion
    found = _conversion(context, node, skips_null)
    if reads := node.conversion.reads:
        unreadable = "a value of a type that the rule cannot read"
        return [check(node, unreadable, reads.as_schema), *found]
    return found


def _conversion(context: Context, node: Node, skips_null: bool) -> list[ir.Operation]:
    """The converter, and for `flatten` what the rules do to the outer elements."""
    assert node.conversion
    convert = context.convert(
        node.conversion,
        node.rule,
        place=str(node.where.source),
        skips_null=skips_null,
        meaning=meaning(node.target),
        is_precaution=bool(node.conversion.rejects)
        and converts_all(node.conversion, node.rule, node.source),
    )
    converter = node.rule and node.rule.converter
    if not isinstance(converter, Flatten) or node.items is None:
        return [convert]
    label = context.need(Unit(node.items, "value"))
    each: ir.Operations = (ir.Each(label),) if label else ()
    if each and skips_null:
        each = (ir.Match((ir.Case((ir.IsKind("array"),), each),)),)
    return [*each, convert] if converter.flattens(context.plan.up) else [convert, *each]


def list_checks(
    context: Context, node: Node, edits: list[ir.Operation], may_omit: bool
) -> list[ir.Operation]:
    """For the target's conditions on a list as a whole, such as its length."""
    sources, targets = node.source.of_kind("array"), node.target.of_kind("array")
    if not (sources and targets):
        return []
    conditions = proofs.own_conditions(targets[0], "array") or []
    is_edited = context.traits_of(tuple(edits)).edits
    left = proofs.unproved(conditions, sources, edits=is_edited, edits_members=may_omit)
    return [check(node, f"a list that fails the target's {', '.join(left)}", left)] if left else []


def within_text(node: Node, operations: ir.Operations) -> ir.Operations:
    """The operations, on the JSON in a string."""
    place = str(node.where.source)
    return (
        ir.Convert("read_json", "from JSON text", place=place, rejects="text that is not JSON"),
        *operations,
        ir.Convert("write_json", "to JSON text", place=place, respells="JSON in a string"),
    )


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
        return _lacking(context, node, own)
    following = islice(enumerate(node.objects), first, None)
    plans = takewhile(lambda one: one[1].source.variants == own.source.variants, following)
    cases = [
        ir.Case(_conditions(context, plan), as_call(context, Unit(index, "object", i)))
        for i, plan in plans
    ]
    if len(cases) == 1 or not any(case.operations for case in cases):
        return cases[0].operations
    return (ir.Match(tuple(cases)),)


def _lacking(context: Context, node: Node, plan: ObjectPlan) -> ir.Operations:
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


def _with_stand_ins(
    context: Context, index: int, operations: ir.Operations, is_optional: bool
) -> ir.Operations:
    """First replaces or omits each value of a lacking branch whose rule says so."""
    node, cases = context.plan.nodes[index], []
    for plan in node.objects:
        unfit = plan.rule.unfit if plan.rule else None
        if unfit is None or unfit.action == "reject" or not _can_follow(unfit, node, is_optional):
            continue
        [rejection] = _lacking(context, node, plan)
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


def branch_test(node: Node, plan: ObjectPlan) -> ir.Condition:
    """Whether an object is of the plan's branch."""
    variant = plan.source.variants[0]
    if tag := tag_of(node):
        return ir.HasTag(tag, tuple(variant.properties[tag].constants or ()))
    return ir.Fits(proofs.branch_schema(variant))


def _conditions(context: Context, plan: ObjectPlan) -> tuple[ir.Condition, ...]:
    return tuple(ir.Equals(context.value(sibling), value) for sibling, value in plan.when.items())
