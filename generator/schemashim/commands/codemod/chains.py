"""Finds and rewrites chains of field accesses, such as `feed.data.stations`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import libcst as cst

from schemashim.commands.codemod.access import Access, access_of, respelt
from schemashim.commands.codemod.flow import Flow
from schemashim.commands.codemod.members import field
from schemashim.commands.codemod.route import Route, Undecidable
from schemashim.commands.codemod.sources import Edit
from schemashim.commands.codemod.values import Container, Data


class Chain(NamedTuple):
    accesses: list[Access]
    """The accesses, from left to right."""
    ends: dict[Data, Data]
    """For each payload value that the chain can start from, the field that it reaches."""


def chains(flow: Flow) -> Iterator[Chain]:
    """Yield the longest chains of field accesses."""
    reads = {
        access.node: access
        for access in filter(None, map(access_of, flow.sources.parents))
        if any(field(flow, owner, access.node) for owner in flow.values(access.owner))
    }
    owners = {access.owner for access in reads.values()}
    for accesses in ([access] for node, access in reads.items() if node not in owners):
        while accesses[0].owner in reads:
            accesses.insert(0, reads[accesses[0].owner])
        ends = {one: one for one in flow.values(accesses[0].owner) if isinstance(one, Data)}
        for node in (access.node for access in accesses):
            ends = {start: end for start, at in ends.items() if (end := field(flow, at, node))}
        yield Chain(accesses, ends)


def _new_names(flow: Flow, route: Route, chain: Chain) -> tuple[str, ...]:
    """Return a chain's names in the new version. Every possible start must give the same ones."""
    old, found = tuple(access.name for access in chain.accesses), set[tuple[str, ...]]()
    defaults = [
        one.value for access in chain.accesses[:-1] for one in getattr(access.node, "args", ())[1:]
    ]
    others = [value for one in defaults for value in flow.values(one)]
    for start in flow.values(chain.accesses[0].owner):
        if isinstance(start, Data) and start in chain.ends and route.concerns(start):
            fields = route.new_fields(start, chain.ends[start])
            found.add(
                tuple(
                    flow.symbols.names(replace(one, steps=one.steps[:-1]))[str(one.steps[-1])]
                    for one in fields
                )
            )
        elif isinstance(start, Data) and route.changes(start):
            raise Undecidable("this is read from several kinds of payload value; read them apart")
        else:
            others.append(start)
    # An empty dict works as a default under any key, unless the chain's length changes.
    is_as_deep = all(len(names) == len(old) for names in found)
    for other in others:
        if other is not None and not (
            isinstance(other, Container) and not other.elements.values and is_as_deep
        ):
            found.add(old)
    if len(found) > 1:
        raise Undecidable(f"{old[-1]} changes, and this is not always a payload; read them apart")
    return next(iter(found), old)


def rewriting(flow: Flow, route: Route, chain: Chain) -> Iterator[tuple[cst.CSTNode, Edit]]:
    """Yield the edits for one chain, or raise `Undecidable`."""
    for end in chain.ends.values():
        route.require_version_free(end)
    names, (*parents, last) = _new_names(flow, route, chain), chain.accesses
    if names == tuple(access.name for access in chain.accesses):
        return
    if getattr(flow.sources.enclosing(last.node, cst.FormattedStringExpression), "equal", None):
        raise Undecidable(
            "this f-string prints the field's name, which changes; spell the label out"
        )
    handlers = [
        h for one in flow.sources.ancestors(last.node) for h in getattr(one, "handlers", ())
    ]
    may_raise = last.style == "subscript" and any(map(route.may_be_absent, chain.ends.values()))
    if may_raise and any(one.name for one in handlers):
        raise Undecidable(f"a KeyError from here names {last.name}, which changes; use .get")
    is_moved = len(names) != len(chain.accesses)
    is_written = last.node not in flow.expressions or isinstance(
        flow.sources.parents[last.node], cst.AugAssign
    )
    if is_written and (is_moved or route.source.copies):
        raise Undecidable(f"{last.name} moves, and is written here; rewrite it by hand")
    if is_moved and (last.style == "in" or any(one.style == "get" for one in parents)):
        raise Undecidable(f"{last.name} moves, and its absence is tested here; rewrite it by hand")
    renamed = (
        zip([last], names[-1:], strict=True)
        if is_moved
        else zip(chain.accesses, names, strict=True)
    )
    yield from ((one.label, partial(respelt, text=name)) for one, name in renamed)
    if is_moved:
        holder = last.node.func if isinstance(last.node, cst.Call) else last.node
        yield holder, partial(_with_parents, last, len(parents), names[:-1])


def _with_parents(
    last: Access, dropped: int, names: tuple[str, ...], node: cst.CSTNode
) -> cst.CSTNode:
    """Replace the `dropped` accesses before the last one with accesses to `names`."""
    owner: Any = node
    for _ in range(dropped + 1):
        owner = owner.value
    for name in names:
        key = cst.SubscriptElement(cst.Index(respelt(last.label, name)))
        owner = (
            cst.Attribute(owner, cst.Name(name))
            if last.style == "attribute"
            else cst.Subscript(owner, [key])
        )
    return node.with_changes(value=owner)
