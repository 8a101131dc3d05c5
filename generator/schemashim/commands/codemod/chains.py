"""Runs of field accesses, such as `feed.data.stations`, and their rewriting."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import libcst as cst

from schemashim.commands.codemod.access import Access, access_of, plain_access, rebuilt
from schemashim.commands.codemod.inference import Inference
from schemashim.commands.codemod.route import Route
from schemashim.commands.codemod.sources import SourceFile
from schemashim.commands.codemod.syntax import is_target
from schemashim.commands.codemod.values import NOTHING, Data
from schemashim.core.paths import EACH, Steps
from schemashim.schema.paths import FieldPath, starts_with
from schemashim.schema.shape import Shape

Edit = Callable[[cst.CSTNode], cst.CSTNode]


class Undecidable(Exception):
    """The message says what a person must decide."""


@dataclass(frozen=True)
class Chain:
    accesses: list[Access]
    """Innermost first."""
    start: Data
    end: Data

    @property
    def node(self) -> cst.BaseExpression:
        return self.accesses[-1].node


def chains(inference: Inference, file: SourceFile) -> Iterator[Chain]:
    """The longest runs."""
    reads = {
        access.node: access
        for access in filter(None, map(access_of, file.parents))
        if inference.field(access)
    }
    owners = {access.owner for access in reads.values()}
    for node in (node for node in reads if node not in owners):
        accesses = [reads[node]]
        while accesses[0].owner in reads:
            accesses.insert(0, reads[accesses[0].owner])
        start, end = inference.value(accesses[0].owner), inference.value(node)
        if isinstance(start, Data) and isinstance(end, Data):
            yield Chain(accesses, start, end)


def new_keys(route: Route, start: Data, end: Data) -> list[Data]:
    """The fields that lead from the one value to the other in the target version."""
    origin, arrival = route.outcome(start), route.outcome(end)
    if arrival.question or origin.question:
        raise Undecidable(arrival.question or origin.question)
    label, steps, depth = FieldPath(end.steps), arrival.data.steps, len(origin.data.steps)
    where = f"{FieldPath(steps)} in version {route.target.name}"
    if not starts_with(steps, origin.data.steps) or len(steps) == depth or EACH in steps[depth:]:
        raise Undecidable(f"{label} moves out of this value, to {where}; decide how to reach it")
    fields = [
        replace(arrival.data, steps=steps[:length]) for length in range(depth + 1, len(steps) + 1)
    ]
    before, after = route.source.schema.root, route.target.schema.root
    old_parents = [
        replace(end, steps=end.steps[:n]) for n in range(len(start.steps) + 1, len(end.steps))
    ]
    is_renaming = [route.outcome(parent).data for parent in old_parents] == fields[:-1]
    if not is_renaming and not all(_is_sure_object(after, parent.steps) for parent in fields[:-1]):
        raise Undecidable(f"{label} is {where}, whose parent may be absent; decide what to do then")
    if _is_required(before, end.steps) != _is_required(after, steps):
        state = "always there" if _is_required(after, steps) else "optional"
        raise Undecidable(f"{label} is {where}, and now {state}; decide what its absence means")
    return fields


def _is_required(root: Shape, steps: Steps) -> bool:
    parent = root.at(steps[:-1])
    return parent is not None and all(steps[-1] in one.required for one in parent.of_kind("object"))


def _is_sure_object(root: Shape, steps: Steps) -> bool:
    shape = root.at(steps)
    return _is_required(root, steps) and shape is not None and shape.kinds == {"object"}


def rewriting(inference: Inference, route: Route, chain: Chain) -> Edit | None:
    """None where the chain stays as it is. Raises `Undecidable`."""
    fields = new_keys(route, chain.start, chain.end)
    names = [
        inference.symbols.attributes(replace(one, steps=one.steps[:-1]))[str(one.steps[-1])]
        if one.form == "model"
        else str(one.steps[-1])
        for one in fields
    ]
    accesses = chain.accesses
    for access in accesses:
        field = inference.value(access.node)
        if (
            access.default
            and inference.value(access.default) is not NOTHING
            and route.changes(field)
        ):
            raise Undecidable(
                "this default stands for a value whose shape changes; rewrite it by hand"
            )
    if names == [access.name for access in accesses]:
        return None
    if len(names) != len(accesses) and is_target(inference.sources, chain.node):
        raise Undecidable(
            f"{FieldPath(chain.end.steps)} moves, and is written here; rewrite it by hand"
        )

    def edit(node: cst.CSTNode) -> cst.CSTNode:
        assert isinstance(node, cst.BaseExpression)
        current = [node]
        for _ in accesses:
            current.insert(0, _owner_of(current[0]))
        result = current[0]
        if len(names) == len(accesses):
            for access, updated, name in zip(accesses, current[1:], names, strict=True):
                result = rebuilt(access, updated, result, name)
            return result
        for name in names[:-1]:
            result = plain_access(accesses[-1], result, name)
        return rebuilt(accesses[-1], current[-1], result, names[-1])

    return edit


def _owner_of(node: cst.BaseExpression) -> cst.BaseExpression:
    access = access_of(node)
    assert access is not None
    return access.owner
