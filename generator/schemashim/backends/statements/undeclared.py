"""The statements for undeclared keys that the target would take for its own fields.

In general they are set aside, and settled once the rules have written their values. Where that
can only end in a rejection, the key is rejected outright.
"""

from collections.abc import Mapping
from itertools import groupby

from schemashim.backends.statements import nodes as n
from schemashim.backends.statements.building import helper, when
from schemashim.backends.statements.flow import touched_keys
from schemashim.ir import operations as ir
from schemashim.ir.adapters import Adapter
from schemashim.runtime import fields
from schemashim.runtime.paths import join

_MAX_KEYS_TESTED = 2
"""For so few keys, testing them first is quicker than calling the helper on every object."""


def set_aside(operation: ir.SetAside, new: n.Expression, via: n.Local) -> n.Statement:
    if any(len(path) > 1 for path in operation.paths):
        return n.Assign(via, helper(fields.set_aside_within, new, [*map(join, operation.paths)]))
    keys = tuple(key for [key] in operation.paths)
    taken = helper(fields.set_aside, new, keys)
    if len(keys) > _MAX_KEYS_TESTED:
        return n.Assign(via, taken)
    return n.Assign(via, n.Conditional(_has_any(new, keys), taken, None))


def settle(operation: ir.Settle, new: n.Expression, via: n.Local) -> n.Statement:
    policy = () if operation.policy == "reject" else (operation.policy,)
    return when(via, n.Run(helper(fields.settle, new, via, *policy)))


def outright_rejections(
    adapter: Adapter, operations: ir.Operations, new: n.Expression, taken: Mapping[str, n.Local]
) -> dict[int, n.Block]:
    """By index, the statements that replace a `SetAside` and its `Settle` with the same effect.

    `taken` has the variable of each field that is no longer in the object.
    """
    starts = {one.via: i for i, one in enumerate(operations) if isinstance(one, ir.SetAside)}
    found: dict[int, n.Block] = {}
    for end, last in enumerate(operations):
        if not (isinstance(last, ir.Settle) and last.policy == "reject"):
            continue
        start = starts[last.via]
        first, between = operations[start], operations[start + 1 : end]
        assert isinstance(first, ir.SetAside)
        origins = _origins(first.paths, between)
        if origins is None:
            continue
        # Which error comes first matters, since an `unfit` rule recovers only from some.
        if not any(_may_fail(adapter, one) for one in between):
            found |= {start: _rejections(origins, new, taken), end: ()}
        elif all(origin is None for origin in origins.values()):
            found |= {start: (), end: _rejections(origins, new, taken)}
    return found


def _origins(paths: tuple[ir.Keys, ...], between: ir.Operations) -> dict[str, str | None] | None:
    """For each key, the field that is renamed to it, if any. None if more than that happens."""
    users: dict[str, list[ir.Operation]] = {}
    for operation in between:
        if (keys := touched_keys(operation)) is None:
            return None
        for key in keys:
            users.setdefault(key, []).append(operation)
    origins: dict[str, str | None] = {}
    for path in paths:
        if len(path) > 1:
            return None
        match users.get(path[0], []):
            case []:
                origins[path[0]] = None
            case [ir.Move((source,), (_,), (), via=None, skips_null=False)] if (
                len(users[source]) == 1 and (source,) not in paths
            ):
                origins[path[0]] = source
            case _:
                return None
    return origins


def _may_fail(adapter: Adapter, operation: ir.Operation) -> bool:
    match operation:
        case ir.Move():
            return any(_may_fail(adapter, one) for one in operation.operations)
        case ir.Call(name) | ir.Each(name):
            return adapter.functions[name].fails
        case ir.Fill(path=(_,)):
            return isinstance(operation.value, ir.Computed)
        case ir.Own() | ir.Drop() | ir.Put(parents="new") | ir.Dissolve(leftovers="none"):
            return False
    return True


def _rejections(
    origins: dict[str, str | None], new: n.Expression, taken: Mapping[str, n.Local]
) -> n.Block:
    statements: list[n.Statement] = []
    for origin, group in groupby(origins, origins.get):
        keys = tuple(group)
        if origin is None:
            reject = n.Run(helper(fields.reject_keys, new, *keys))
        else:
            moved = taken.get(origin) or n.Get(new, (origin,), or_absent=True)
            reject = n.Run(helper(fields.reject_unless_same, new, *keys, moved))
        is_tested = len(keys) <= _MAX_KEYS_TESTED
        statements.append(when(_has_any(new, keys), reject) if is_tested else reject)
    return statements


def _has_any(new: n.Expression, keys: ir.Keys) -> n.Expression:
    tests = tuple(n.Has(new, (key,)) for key in keys)
    return tests[0] if len(tests) == 1 else n.Or(tests)
