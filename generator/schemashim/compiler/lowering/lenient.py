"""The operations for a value of an API's traffic, which no one has checked.

What no rule reads is left alone, valid or not. What a rule reads is adapted or rejected.
"""

from dataclasses import replace

from schemashim.compiler.linking.model import Node
from schemashim.compiler.lowering import proofs, values
from schemashim.compiler.lowering.branches import (
    as_branch_call,
    branches_of,
    for_branch,
    is_judged_whole,
    may_fit_elsewhere,
)
from schemashim.compiler.lowering.context import Context, Unit
from schemashim.compiler.lowering.members import for_elements, for_member
from schemashim.contract.converters.base import variables_in
from schemashim.ir import operations as ir
from schemashim.runtime.values import ABSENT, Object
from schemashim.schema.kinds import ALL_KINDS, type_names
from schemashim.schema.proofs import covers
from schemashim.schema.shape import Shape, Variant

_UNREADABLE = "a value of a type that the rule cannot read"
_STARTS_AS_JSON = r'^\s*(\{|\[\s*([\[\]{"0-9-]|true|false|null))'
"""Streams also have text such as `[DONE]`."""


def operations(context: Context, index: int) -> list[ir.Operation]:
    node = context.plan.nodes[index]
    if node.identical:
        return []
    if node.conversion:
        return _converted(context, node)
    if node.boxed or any(plan.where.holder for plan in node.objects):
        return _boxed(context, index, node)
    is_whole = node.opaque or bool(node.parts) or values.needs_whole_check(node)
    if node.opaque or is_judged_whole(context, index):
        if proofs.holds_all(node.target, node.source):
            return []
        if node.opaque or not context.has_unfit:
            return _checked_if_valid(context, node, [])
    inner = _inside(context, index, node, is_whole)
    if context.mode.enforces and may_fit_elsewhere(context, node, inner):
        with context.using(context.mode._replace(enforces=False)):
            inner, is_whole = _inside(context, index, node, True), True
    if is_whole and not node.entered:
        return _checked_if_valid(context, node, inner)
    return [*_scalar_check(context, node), *inner]


def coercion(shape: Shape, *, lax: bool) -> ir.Operations:
    if shape.kinds == ALL_KINDS or not shape.kinds - {"null"}:
        return ()
    return (ir.Coerce(_types(shape), lax, rejects=_UNREADABLE, final=True),)


def _types(shape: Shape) -> tuple[str, ...]:
    return tuple(type_names(shape.kinds - {"null"}))


def _when(condition: ir.Condition, inner: list[ir.Operation]) -> list[ir.Operation]:
    return [ir.Match((ir.Case((condition,), tuple(inner)),))] if inner else []


def _converted(context: Context, node: Node) -> list[ir.Operation]:
    conversion = node.conversion
    assert conversion
    found = values.converter_operations(context, node, False)
    is_proved = conversion.produces and covers(node.target.as_schema, conversion.produces)
    holds_others = bool(node.target.kinds & values.CONTAINERS)  # Those may be invalid as they came.
    if context.mode.enforces and not (is_proved or holds_others):
        checked = [*found, values.check(node, values.misfit(node))]
        # The application has words of its own for a request that was never valid.
        found = _checked_if_valid(context, node, found) if context.plan.up else checked
    found = [*coercion(node.source, lax=False), *found]
    if conversion.sees_null and "null" in node.source.kinds and context.mode.patch != "merge":
        return found
    # A form's blank field means no value, unless the converter has a meaning for empty text.
    reads_empty_text = "string" in node.source.kinds and (
        any(variables_in(conversion.options)) or conversion.result("") is not ABSENT
    )
    return _when(ir.IsGiven(nor_blank=context.plan.up and not reads_empty_text), found)


def _boxed(context: Context, index: int, node: Node) -> list[ir.Operation]:
    call = [*values.as_call(context, Unit(index, "object"))]
    if not node.boxed:
        return _by_type(node, [ir.Case((ir.IsKind("object"),), tuple(call))] if call else [])
    has_a_rule_for_null = "null" in node.source.kinds and context.mode.patch != "merge"
    return call if has_a_rule_for_null else _when(ir.IsGiven(context.plan.up), call)


def _checked_if_valid(
    context: Context, node: Node, inner: list[ir.Operation]
) -> list[ir.Operation]:
    """Adds the target's check, but only for a value that is valid in its own version."""
    if not context.mode.enforces:
        return inner
    checked = (*inner, values.check(node, values.misfit(node)))
    cases = [ir.Case((ir.Fits(proofs.schema_of(node.source)),), checked)]
    if inner:
        cases.append(ir.Case((), tuple(inner)))
    return [ir.Match(tuple(cases))]


def _scalar_check(context: Context, node: Node) -> list[ir.Operation]:
    source, target = node.source, node.target
    scalars = source.kinds - (target.kinds & values.CONTAINERS)
    if not context.mode.enforces or proofs.holds_scalars(target, source, scalars):
        return []
    check = values.check(node, values.misfit(node))
    is_spelt = context.plan.up and "string" not in source.kinds  # A form has "2" for 2.
    typed = [*coercion(source, lax=True)] if is_spelt else []
    if target.constants is not None:  # Even a value that neither version lists is none of them.
        if "null" not in source.kinds or context.mode.patch == "merge":
            check = replace(check, schema={"anyOf": [check.schema, {"type": "null"}]})
        return [*typed, check]
    excluded = proofs.excluded_values(target, source, scalars)
    if excluded is None:
        return [*typed, *_checked_if_valid(context, node, [])]
    if context.mode.patch == "merge":
        excluded = tuple(value for value in excluded if value is not None)
    return [replace(check, excluded=excluded)] if excluded else []


def _inside(context: Context, index: int, node: Node, is_whole: bool) -> list[ir.Operation]:
    """For the branches that are converted whole, JSON in a string, elements and fields."""
    cases = [*_parts(context, node), *_content(context, node)]
    planned = node.source.kinds & node.target.kinds
    if "array" in planned and (elements := _array(context, node, is_whole)):
        cases.append(ir.Case((ir.IsKind("array"),), tuple(elements)))
    if "object" in planned and (fields := _object(context, index, node)):
        cases.append(ir.Case((ir.IsKind("object"),), tuple(fields)))
    # A form spells a list as an object with numbers for keys, and a number as text.
    is_spelt = cases and context.plan.up and ("array" in planned or node.parts)
    return [*(coercion(node.source, lax=True) if is_spelt else ()), *_by_type(node, cases)]


def _by_type(node: Node, cases: list[ir.Case]) -> list[ir.Operation]:
    if not cases:
        return []
    if node.source.kinds >= values.CONTAINERS:
        return [ir.Match(tuple(cases))]
    other = ir.Expect(_types(node.source), rejects=_UNREADABLE, final=True)
    return [ir.Match((*cases, ir.Case((), (other,))))]


def _parts(context: Context, node: Node) -> list[ir.Case]:
    cases = []
    for index in node.parts:
        part = context.plan.nodes[index].source
        sharing = [one for one in node.source.not_null if one.kinds & part.kinds]
        is_told_by_type = len(sharing) == len(part.not_null)
        schema = {"type": [*_types(part)]} if is_told_by_type else proofs.schema_of(part)
        if inner := for_member(context, index, is_optional=False):
            cases.append(ir.Case((ir.Fits(schema),), inner))
    if cases:  # Any other scalar must surely be of a branch that stays as it is.
        types = [name for name in _types(node.source) if name not in values.CONTAINERS]
        reason = "a value that is of no branch of its union"
        valid = ir.Check(proofs.schema_of(node.source), in_source=True, rejects=reason, final=True)
        cases += [ir.Case((ir.Fits({"type": types}),), (valid,))] if types else []
    return cases


def _content(context: Context, node: Node) -> list[ir.Case]:
    if node.content is None:
        return []
    inner = for_member(context, node.content, is_optional=False)
    test: Object = {"type": "string"}
    if context.plan.nodes[node.content].source.kinds <= values.CONTAINERS | {"null"}:
        test["pattern"] = _STARTS_AS_JSON
    return [ir.Case((ir.Fits(test),), values.within_text(node, inner))] if inner else []


def _array(context: Context, node: Node, is_checked: bool) -> list[ir.Operation]:
    label, may_omit = None, False
    if node.items is not None:
        # A patch replaces a list, so its elements are whole.
        with context.using(context.mode._replace(patch="")):
            label, may_omit = for_elements(context, node.items)
    found: list[ir.Operation] = [ir.Each(label, may_omit)] if label else []
    if context.mode.enforces and not is_checked:
        found += values.list_checks(context, node, found, may_omit)
    return found


def _object(context: Context, index: int, node: Node) -> list[ir.Operation]:
    branches = branches_of(node)
    if len(branches) < 2:
        return [*for_branch(context, index, 0)] if branches else []
    cases = [
        ir.Case(
            (_resemblance(plan.source.variants[0]),),
            as_branch_call(context, index, first),
            tuple(plan.source.properties),
        )
        for first, plan in branches
    ]
    if not any(case.operations for case in cases):
        return []
    unclear = "a value whose branch of the union cannot be told"
    closest = ir.Agree(tuple(cases), place=str(node.where.source), rejects=unclear)
    if (tag := node.tag) is None:
        return [closest]
    tagged = []
    unchanged: list[str] = []
    for case, (_, plan) in zip(cases, branches, strict=True):
        own = plan.source.properties[tag].constants or ()
        if case.operations:
            tagged.append(ir.Case((ir.HasTag(tag, tuple(own)),), case.operations))
        else:
            unchanged += own
    if unchanged:
        tagged.append(ir.Case((ir.HasTag(tag, tuple(unchanged)),), ()))
    return [ir.Match((*tagged, ir.Case((), (closest,))))]


def _resemblance(branch: Variant) -> ir.Resembles:
    constants = {  # A form spells an integer as text.
        key: [*shape.constants, *(str(one) for one in shape.constants if type(one) is int)]
        for key, shape in branch.properties.items()
        if shape.constants and (len(shape.constants) == 1 or key in branch.required)
    }
    return ir.Resembles(proofs.branch_schema(branch), constants, branch.required)
