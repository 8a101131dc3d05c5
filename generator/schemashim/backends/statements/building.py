"""Builds the nodes that have a simpler form in some cases."""

from collections.abc import Sequence
from typing import Any

from schemashim.backends.statements import nodes as n
from schemashim.ir.operations import Keys


def helper(function: Any, /, *arguments: n.Expression, **options: n.Expression) -> n.Invoke:
    """A call of one of the runtime's functions."""
    return n.Invoke(n.Helper(function.__module__, function.__name__), arguments, options)


def field_of(owner: n.Expression, path: Keys) -> n.Expression:
    return n.Field(owner, path) if path else owner


def is_absent(value: n.Expression) -> n.Node:
    return n.Is(value, n.NOTHING)


def all_of(tests: Sequence[n.Expression]) -> n.Expression:
    return tests[0] if len(tests) == 1 else n.And(tuple(tests))


def when(test: n.Expression, *body: n.Statement) -> n.If:
    """An `if`. One that holds nothing but another is joined with it."""
    match body:
        case (n.If(((inner_test, inner_body),), ()),):
            return n.If(((n.And((test, inner_test)), inner_body),))
    return n.If(((test, body),))


def when_all(tests: Sequence[n.Expression], body: n.Block) -> n.Block:
    return [when(all_of(tests), *body)] if tests and body else body


def first_of(branches: Sequence[tuple[n.Expression, n.Block]], otherwise: n.Block) -> n.Block:
    """A chain of `if`s. An `else` that holds nothing but an `if` continues the chain."""
    if not branches:
        return otherwise
    match otherwise:
        case (n.If(more, last),):
            return [n.If((*branches, *more), last)]
    if len(branches) == 1 and not otherwise:
        [(test, body)] = branches
        return [when(test, *body)]
    return [n.If(tuple(branches), otherwise)]
