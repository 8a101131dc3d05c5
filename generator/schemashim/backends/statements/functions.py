"""The whole body of a function of a strict adapter."""

from collections.abc import Callable
from typing import Any

from schemashim.backends.statements import nodes as n
from schemashim.backends.statements.building import field_of
from schemashim.backends.statements.flow import leaving_first
from schemashim.backends.statements.objects import ObjectStatements, variables_for
from schemashim.backends.statements.values import Slot, ValueStatements
from schemashim.ir import operations as ir
from schemashim.ir.adapters import Adapter, Function
from schemashim.ir.field_map import BOX


def body_of(
    adapter: Adapter, function: Function, leaves_out: Callable[[str], bool] | None = None
) -> n.Block:
    """`leaves_out` tells the keys that the language omits from a copy faster than it deletes."""
    if function.form == "literal":
        return _literal_body(adapter, function)
    if function.form == "value":
        return _value_body(adapter, function)
    statements = ObjectStatements(adapter, function)
    if function.form == "box":
        return [n.Start({BOX: n.OLD}), *statements.all({}), n.Return(n.Field(n.NEW, (BOX,)))]
    leaving = leaving_first(function.operations)
    taken = {index: key for index, key in leaving if leaves_out and leaves_out(key)}
    start: n.Statement
    if taken:
        start = n.StartWithout(variables_for(taken))
    elif function.edits or function.keeps_source:
        start = n.Start(n.Copy(n.OLD, unless_in_place=not function.keeps_source))
    else:
        start = n.Start(n.OLD)
    return [start, *statements.all(taken), n.Return(n.NEW)]


def _value_body(adapter: Adapter, function: Function) -> n.Block:
    values = ValueStatements(adapter, function)
    # A type checker cannot tell that a named type or a union suits a converter.
    is_plain_type = function.source.keys().isdisjoint({"$ref", "anyOf"})
    match function.operations:
        case (ir.Convert(),) if not is_plain_type:
            pass
        case (ir.Agree() | ir.Each() | ir.Convert() | ir.Attempt(ir.Call()) as only,):
            [statement] = values.of((only,), Slot(n.OLD))
            if isinstance(statement, n.Assign):
                return [n.Return(statement.value, is_typed=False)]
    return [n.Start(n.OLD), *values.of(function.operations, Slot(n.NEW)), n.Return(n.NEW)]


def _literal_body(adapter: Adapter, function: Function) -> n.Block:
    values = ValueStatements(adapter, function)
    if function.is_typed:
        return [n.Return(_literal(values, function.operations, n.OLD))]
    moves = (one for one in function.operations if isinstance(one, ir.Move))
    if not any(move.source or move.operations for move in moves):
        return [n.Start(_literal(values, function.operations, n.OLD)), n.Return(n.NEW)]
    rebuilt = _literal(values, function.operations, n.NEW)
    return [n.Start(n.OLD), n.Return(rebuilt, is_typed=False)]


def _literal(values: ValueStatements, operations: ir.Operations, source: n.Node) -> n.Expression:
    """The moved and filled values, nested as in the target."""
    root: dict[str, Any] = {}
    for one in operations:
        if isinstance(one, ir.Move):
            path, value = one.target, field_of(source, one.source)
            if one.operations:
                value = values.expression(one.operations[0], Slot(value, one.at))
        elif isinstance(one, ir.Fill):
            path, value = one.path, n.Given(one.value, is_stored=True)
        else:
            continue
        if not path:
            return value
        parent = root
        for key in path[:-1]:
            parent = parent.setdefault(key, {})
        parent[path[-1]] = value
    return root
