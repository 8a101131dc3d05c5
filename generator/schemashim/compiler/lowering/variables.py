"""The parameters and sibling values that an adapter's functions hand on."""

from collections.abc import Iterator
from typing import Any

from schemashim.compiler.linking.model import Plan
from schemashim.contract.variables import Param
from schemashim.ir import operations as ir
from schemashim.ir.adapters import walk
from schemashim.runtime.values import Object
from schemashim.schema.kinds import DIGITS, REMARKS
from schemashim.schema.shape import Shape
from schemashim.schema.walk import rewritten


def free_variables(
    bodies: dict[str, ir.Operations], callees: dict[str, list[str]]
) -> dict[str, set[ir.Variable]]:
    """The variables that each function must be given, for itself or for a callee."""
    own = {label: set(used_variables(bodies[label])) for label in callees}
    bound = {
        label: {one.variable for one in walk(bodies[label]) if isinstance(one, ir.Read)}
        for label in callees
    }
    free: dict[str, set[ir.Variable]] = {label: set() for label in callees}
    is_growing = True
    while is_growing:
        is_growing = False
        for label in reversed(callees):
            grown = own[label].union(*(free[one] for one in callees[label])) - bound[label]
            is_growing |= grown != free[label]
            free[label] = grown
    return free


def used_variables(operations: ir.Operations) -> Iterator[ir.Variable]:
    for one in walk(operations):
        if isinstance(one, ir.Fill | ir.Attempt):
            yield from _variables_in(one.value)
        elif isinstance(one, ir.Convert):
            yield from _variables_in(one.options)
        elif isinstance(one, ir.Read):
            yield from _variables_in([one.otherwise, one.convert and one.convert.options])
        elif isinstance(one, ir.Match):
            tests = (test for case in one.cases for test in case.conditions)
            yield from _variables_in(
                [test.variable for test in tests if isinstance(test, ir.Equals)]
            )


def _variables_in(value: Any) -> Iterator[ir.Variable]:
    if isinstance(value, ir.Variable):
        yield value
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _variables_in(member)


def param_schemas(plan: Plan) -> dict[str, Object]:
    """The schema of each parameter, which is that of the field that it fills."""
    shapes: dict[str, Shape] = {}
    for node in plan.nodes:
        shapes |= node.conversion.param_shapes if node.conversion else {}
        if node.unfit and isinstance(node.unfit.value, Param):
            shapes[node.unfit.value.name] = node.target
    for inner in plan.objects:
        for fill in inner.fills:
            if (
                isinstance(fill.value, Param)
                and inner.target
                and (shape := inner.target.at(fill.path))
            ):
                shapes[fill.value.name] = shape

    def bare(node: Object) -> Object:
        return {key: value for key, value in node.items() if key not in REMARKS or key == DIGITS}

    return {name: rewritten(shapes[name].as_schema, bare) for name in sorted(shapes)}
