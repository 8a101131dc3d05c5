"""The operations for one value, as far as strict and lenient adapters share them."""

from dataclasses import replace
from typing import cast

from schemashim.compiler.linking.model import Node, Reading
from schemashim.compiler.lowering import proofs
from schemashim.compiler.lowering.context import Context, Unit, line, meaning
from schemashim.compiler.lowering.precautions import converts_all
from schemashim.contract.converters.flatten import Flatten
from schemashim.ir import operations as ir
from schemashim.runtime.paths import Steps
from schemashim.runtime.values import Object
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


def for_value(context: Context, index: int) -> ir.Operations:
    node = context.plan.nodes[index]
    if node.refused:
        return (check(node, "any value, as the rules do not cover this direction", {"not": {}}),)
    if node.after:
        operations = as_call(context, Unit(index, "finished"))
    else:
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
