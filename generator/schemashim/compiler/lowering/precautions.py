"""Proofs that an operation which can reject never does so to a valid value."""

from fractions import Fraction
from typing import Any

from schemashim.compiler.linking.model import Link, ObjectPlan, Plan
from schemashim.compiler.lowering import proofs
from schemashim.contract.converters.base import Conversion, variables_in
from schemashim.contract.converters.epoch import Epoch
from schemashim.contract.converters.scale import Scale
from schemashim.contract.model import Rule
from schemashim.runtime.paths import Steps
from schemashim.runtime.values import ABSENT
from schemashim.schema.shape import Shape

_EXACT_IN_A_DOUBLE = 10**15


def converts_all(conversion: Conversion, rule: Rule | None, source: Shape) -> bool:
    """Whether the converter takes every value of the source, within the limit on digits."""
    if conversion.is_hook or any(variables_in(conversion.options)):
        return False
    kinds, converter = source.kinds - {"null"}, rule and rule.converter
    values = [True, False, None] if kinds == {"boolean"} else source.constants
    if values is not None:
        return _takes(conversion, [value for value in values if source.accepts(value)])
    bounds = _bounds(source) if kinds == {"integer"} else None
    if isinstance(converter, Epoch):
        return bounds is not None and _takes(conversion, bounds)
    if not isinstance(converter, Scale):
        return False
    factor = Fraction(*conversion.options["by"].arguments)
    if conversion.options["lossy"] or (kinds == {"integer"} and factor.denominator == 1):
        return True
    # A double holds every decimal of 15 digits.
    moves_the_point = factor.numerator == 1 and str(factor.denominator).rstrip("0") == "1"
    is_short = bounds is not None and max(map(abs, bounds)) < _EXACT_IN_A_DOUBLE
    return bool(conversion.options["fractions"]) and moves_the_point and is_short


def _takes(conversion: Conversion, values: list[Any]) -> bool:
    return all(conversion.result(value) is not ABSENT for value in values)


def _bounds(shape: Shape) -> list[int] | None:
    """The least and the greatest integer of each branch, if all state them."""
    found = []
    for variant in shape.not_null:
        for keyword, tightest in (("minimum", max), ("maximum", min)):
            stated = [node[keyword] for node in variant.nodes if keyword in node]
            if not stated:
                return None
            found.append(int(tightest(stated)))
    return found


def enters_safely(plan: Plan, outer: ObjectPlan, owner: Link, path: Steps) -> bool:
    """Whether the object that `owner` brings fits once the field at `path` is put into it.

    Each of its fields is checked by itself, so it does if the target asks no more of it.
    """
    node = plan.nodes[owner.node]
    if node.conversion or len(path) != 2 or owner.targets != (path[:1],) or len(node.objects) != 1:
        return False
    [inner] = node.objects
    if not (inner.target and node.source.kinds == {"object"} and len(node.target.not_null) == 1):
        return False
    is_there = owner.always and not (node.unfit or plan.unfit == "omit")
    is_complete = is_there or inner.target.required <= {path[1]}
    has_plain_links = all(
        len(link.targets[0]) == 1 and not (link.rule and link.rule.is_hook) for link in inner.links
    )
    has_plain_fills = all(
        len(fill.path) == 1 and isinstance(fill.value, str | int | float | None)
        for fill in inner.fills
    )
    return (
        is_complete
        and has_plain_links
        and has_plain_fills
        and not (inner.source.conditional or outer.source.conditional or inner.target.is_map)
        and proofs.own_conditions(inner.target.variants[0], "object") == []
    )
