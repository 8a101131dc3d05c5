"""The operations for one value: its converter, its elements, its branches and its checks."""

from dataclasses import replace
from itertools import groupby, islice, takewhile
from typing import cast

from schemashim.compiler.linking.model import Node, ObjectPlan, Reading
from schemashim.compiler.linking.pairing import text_discriminator
from schemashim.compiler.lowering import proofs
from schemashim.compiler.lowering.context import Context, Unit, line, meaning
from schemashim.contract.converters.flatten import Flatten
from schemashim.contract.model import Unfit
from schemashim.ir import operations as ir
from schemashim.runtime.paths import Steps
from schemashim.runtime.values import ABSENT, Object
from schemashim.schema.kinds import NUMBERS
from schemashim.schema.proofs import covers
from schemashim.schema.wording import stricter

_CONTAINERS = frozenset({"object", "array"})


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


def _misfit(node: Node) -> str:
    if node.conversion:
        what, wants = "a result", stricter(node.target)
    else:
        what, wants = "a value", stricter(node.target, node.source)
    return f"{what} that does not fit the target" + f" ({wants})" * bool(wants)


def placed(operation: ir.Operation, place: str, new_place: str) -> ir.Operation:
    """Fields of one type share their node, which is named for the first of them."""
    if isinstance(operation, ir.Attempt):
        inner = placed(operation.operation, place, new_place)
        return replace(operation, operation=cast("ir.Check | ir.Call", inner), place=place)
    if isinstance(operation, ir.Check):
        return replace(operation, place=place, new_place=new_place)
    return operation


def as_call(context: Context, unit: Unit) -> ir.Operations:
    return (ir.Call(label),) if (label := context.need(unit)) else ()


def for_member(
    context: Context, index: int, *, is_optional: bool, by_call: bool = False
) -> ir.Operations:
    """The operations for a field or an element, under its own `unfit` or else the mapping's."""
    node = context.plan.nodes[index]
    operations = as_call(context, Unit(index, "value")) if by_call else for_value(context, index)
    cases = (one.cases for one in operations if isinstance(one, ir.Match | ir.Agree))
    is_long = any(len(own) > 1 for own in cases) or any(
        isinstance(one, ir.Read) for one in operations
    )
    unfit = node.unfit or (Unfit("omit") if context.plan.mapping.unfit == "omit" else None)
    is_tried = (
        unfit
        and _can_follow(unfit, node, is_optional)
        and context.traits_of(operations).may_not_fit
    )
    if is_long or (is_tried and [type(one) for one in operations] not in ([ir.Check], [ir.Call])):
        operations = as_call(context, Unit(index, "value"))
    if not (unfit and is_tried and operations):
        return operations
    [tried] = operations
    assert isinstance(tried, ir.Check | ir.Call)
    if unfit.action == "reject" and isinstance(tried, ir.Check):
        return (replace(tried, final=True),)
    value = context.value(unfit.value)
    attempt = ir.Attempt(
        tried,
        unfit.action,
        value,
        place=str(node.where.source),
        rule=line(node.rule),
        loses=None if unfit.action == "reject" else "a value that does not fit",
    )
    is_unknown = unfit.action == "use" and (isinstance(value, ir.Variable) or value is ABSENT)
    return (attempt, check(node, "a stand-in that does not fit")) if is_unknown else (attempt,)


def _can_follow(unfit: Unfit, node: Node, is_optional: bool) -> bool:
    """A policy that cannot be followed in one direction is for the other."""
    is_constant = isinstance(unfit.value, str | int | float | list | dict | None)
    if unfit.action == "use" and is_constant:
        return node.target.accepts(unfit.value)
    return is_optional or unfit.action != "omit"


def omits(operations: ir.Operations) -> bool:
    return any(isinstance(one, ir.Attempt) and one.action == "omit" for one in operations)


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
    operations = tuple(_operations(context, index, node))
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


def _operations(context: Context, index: int, node: Node) -> list[ir.Operation]:
    if node.identical:
        return []
    if node.conversion:
        return _converted(context, node)
    if node.boxed or any(plan.where.holder for plan in node.objects):
        is_held = any(plan.where.holder == "target" for plan in node.objects)
        guard = check(node, "an outer element that is not an object", {"type": "object"})
        guards = [guard] * (is_held and node.source.kinds != {"object"})
        return [*guards, *as_call(context, Unit(index, "object"))]
    is_whole = needs_whole_check(node)
    is_untouched = index not in context.plan.changing and not (node.entered or node.leaving)
    is_blurred = len(node.objects) > 1 and not _tag_of(node)
    if node.opaque or (is_untouched and (is_whole or is_blurred)):
        if proofs.holds_all(node.target, node.source):
            return []
        if node.opaque or not context.has_unfit:
            return [check(node, _misfit(node))]

    operations: list[ir.Operation] = []
    planned = node.source.kinds & node.target.kinds & _CONTAINERS
    scalars = node.source.kinds - planned
    if not (is_whole or node.parts or proofs.holds_scalars(node.target, node.source, scalars)):
        excluded = proofs.excluded_values(node.target, node.source, scalars)
        is_whole = excluded is None
        operations += [replace(check(node, _misfit(node)), excluded=excluded)] if excluded else []
    cases = [
        ir.Case((ir.Fits(proofs.schema_of(context.plan.nodes[part].source)),), inner)
        for part in node.parts
        if (inner := for_member(context, part, is_optional=False))
    ]
    for kind, own in (
        ("array", _array(context, node, is_whole)),
        ("object", _object(context, index)),
    ):
        if own and kind in planned:
            conditions = () if node.source.kinds == {kind} else (ir.IsKind(kind),)  # type: ignore[arg-type]
            cases.append(ir.Case(conditions, tuple(own)))
    if len(cases) == 1 and not cases[0].conditions:
        operations += cases[0].operations
    elif cases:
        operations.append(ir.Match(tuple(cases)))
    if (is_whole or node.parts) and not node.entered:
        operations.append(check(node, _misfit(node)))
    return operations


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


def _converted(context: Context, node: Node) -> list[ir.Operation]:
    conversion, is_nullable = node.conversion, "null" in node.source.kinds
    assert conversion
    skips_null = is_nullable and not conversion.sees_null
    convert = context.convert(
        conversion,
        node.rule,
        place=str(node.where.source),
        skips_null=skips_null,
        meaning=meaning(node.target),
    )
    operations: list[ir.Operation] = [convert]
    converter = node.rule and node.rule.converter
    if isinstance(converter, Flatten) and node.items is not None:
        label = context.need(Unit(node.items, "value"))
        each: ir.Operations = (ir.Each(label),) if label else ()
        each = (
            (ir.Match((ir.Case((ir.IsKind("array"),), each),)),) if each and is_nullable else each
        )
        operations = [*each, convert] if converter.flattens(context.plan.up) else [convert, *each]
    produces = conversion.produces
    if produces and skips_null:
        produces = {"anyOf": [produces, {"type": "null"}]}
    if not (produces and covers(node.target.as_schema, produces)):
        operations.append(check(node, _misfit(node)))
    return operations


def _array(context: Context, node: Node, is_checked: bool) -> list[ir.Operation]:
    sources, targets = node.source.of_kind("array"), node.target.of_kind("array")
    label, may_omit = (None, False) if node.items is None else for_elements(context, node.items)
    operations: list[ir.Operation] = [ir.Each(label, may_omit)] if label else []
    if sources and targets and not is_checked:
        conditions = proofs.own_conditions(targets[0], "array") or []
        edits = context.traits_of(tuple(operations)).edits
        if left := proofs.unproved(conditions, sources, edits=edits, edits_members=may_omit):
            operations.append(
                check(node, f"a list that fails the target's {', '.join(left)}", left)
            )
    return operations


def _tag_of(node: Node) -> str | None:
    return text_discriminator(list(dict.fromkeys(plan.source.variants[0] for plan in node.objects)))


def _object(context: Context, index: int) -> list[ir.Operation]:
    node = context.plan.nodes[index]
    groups = [
        [*own] for _, own in groupby(enumerate(node.objects), lambda one: one[1].source.variants)
    ]
    if len(groups) < 2:
        return [*for_branch(context, index, 0)] if groups else []
    tag, cases = _tag_of(node), []
    for (first, plan), *_ in groups:
        variant = plan.source.variants[0]
        condition: ir.Condition
        if tag:
            condition = ir.HasTag(tag, tuple(variant.properties[tag].constants or ()))
            inner = for_branch(context, index, first)
        else:
            condition = ir.Fits(
                proofs.all_of([proofs.part(variant.schema, at) for at in variant.applied])
            )
            inner = for_branch(context, index, first)
            is_call = not inner or isinstance(inner[0], ir.Call)
            inner = inner if is_call else as_call(context, Unit(index, "branch", first))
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


def for_branch(context: Context, index: int, first: int) -> ir.Operations:
    """The operations for one branch of the source, which has a plan for each case of `when`."""
    node = context.plan.nodes[index]
    own = node.objects[first]
    if own.target is None:
        lacking = check(node, "a branch of the union that the target lacks")
        return (lacking,)
    following = islice(enumerate(node.objects), first, None)
    plans = takewhile(lambda one: one[1].source.variants == own.source.variants, following)
    cases = [
        ir.Case(_conditions(context, plan), as_call(context, Unit(index, "object", i)))
        for i, plan in plans
    ]
    if len(cases) == 1 or not any(case.operations for case in cases):
        return cases[0].operations
    return (ir.Match(tuple(cases)),)


def _conditions(context: Context, plan: ObjectPlan) -> tuple[ir.Condition, ...]:
    return tuple(ir.Equals(context.value(sibling), value) for sibling, value in plan.when.items())
