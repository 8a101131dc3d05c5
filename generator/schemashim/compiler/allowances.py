"""What the rules and schemas allow an adapter to reject, lose or spell anew, by linking's plan."""

from collections import Counter, deque
from collections.abc import Iterator

from schemashim.compiler.examples import members_of, unboxed
from schemashim.compiler.linking.model import Node, ObjectPlan, Plan
from schemashim.contract.model import ComputedDefault
from schemashim.contract.variables import Param, Sibling
from schemashim.runtime.paths import Steps, join
from schemashim.runtime.values import ABSENT
from schemashim.schema.kinds import REMARKS

_VISITS_PER_NODE = 4
_STRUCTURE = REMARKS | {"type", "properties", "required", "additionalProperties", "items", "$ref"}
"""The keywords that a container meets if each of its members fits."""


def reached(plan: Plan, *roots: int) -> list[Node]:
    found, waiting = {*roots}, [*roots]
    while waiting:
        children = set(plan.nodes[waiting.pop()].children) - found
        found |= children
        waiting += children
    return [plan.nodes[index] for index in sorted(found)]


def rejection_paths(plan: Plan, root: int) -> tuple[str, ...]:
    """A payload may be rejected only if it has a value at one of these. "" is the payload."""
    found: set[Steps] = {()} if plan.source.copies or plan.target.copies else set()
    waiting, visits = deque[tuple[Steps, int]]([((), root)]), Counter[int]()
    while waiting:
        steps, index = waiting.popleft()
        node = plan.nodes[index]
        if node.identical and index not in plan.changing and not node.refused:
            continue
        visits[index] += 1
        if visits[index] > _VISITS_PER_NODE or _may_not_fit(node):
            found.add(steps)
            continue
        for inner in node.objects:
            found.update((*steps, *unboxed(inner, path)) for path in _rejected_in(plan, inner))
        waiting += [((*steps, *path), child) for path, child in members_of(node)]
    outermost = (one for one in found if not any(one[:n] in found for n in range(len(one))))
    return tuple(sorted(map(join, outermost)))


def _may_not_fit(node: Node) -> bool:
    """Whether the value may be rejected as a whole, though each of its members fits."""
    if node.conversion or node.refused or node.opaque or node.readings or node.content is not None:
        return True
    if node.after:
        return True
    if node.source.constants is not None:
        return not all(map(node.target.accepts, node.source.constants))
    is_container = bool(node.objects) or node.items is not None
    kinds = node.source.kinds - {"null"}
    if not is_container or kinds not in ({"object"}, {"array"}) or len(node.target.not_null) > 1:
        return True
    keywords = {key for one in node.target.not_null for own in one.nodes for key in own}
    return not (node.source.kinds <= node.target.kinds and keywords <= _STRUCTURE | {"$defs"})


def _rejected_in(plan: Plan, inner: ObjectPlan) -> Iterator[Steps]:
    is_open = inner.source.values and (not (inner.target and inner.target.values) or inner.trims)
    is_computed = any(
        isinstance(fill.value, ComputedDefault | Param | Sibling) or fill.value is ABSENT
        for fill in inner.fills
    )
    makes_a_parent = any(
        fill.path[1:] and not inner.source.guarantees(fill.path[:-1]) for fill in inner.fills
    )
    if (
        inner.target is None
        or inner.unassured
        or inner.source.conditional
        or is_computed
        or makes_a_parent
        or is_open
        or (inner.source.values and inner.target.is_map)
    ):
        yield ()
    yield from ((key,) for key in inner.reserved)
    yield from (drop.path for drop in inner.drops if drop.reason in ("forbidden", "branch"))
    yield from (dissolve.path for dissolve in inner.dissolves)
    for link in inner.links:
        is_nested = any(len(path) > 1 for path in (*link.sources, *link.targets))
        if is_nested or plan.nodes[link.node].conversion:
            yield from (path[:1] for path in (*link.sources, *link.targets))


def is_lossless(plan: Plan, nodes: list[Node]) -> bool:
    return not any(_loses(plan, node) for node in nodes)


def _loses(plan: Plan, node: Node) -> bool:
    action = node.unfit.action if node.unfit else plan.unfit
    if action in ("omit", "use") and not node.identical and (node.objects or _may_not_fit(node)):
        return True
    if any(rule.lossy for rule in node.after):
        return True
    return bool(node.conversion and node.conversion.loses) or any(
        inner.trims
        or inner.results
        or (inner.rule and inner.rule.unfit and inner.rule.unfit.action != "reject")
        or (inner.reserved and plan.mapping.unknown_keys != "reject")
        or any(drop.reason == "rule" for drop in inner.drops)
        or any(fill.reason == "required" for fill in inner.fills)
        or any(one.leftovers == "drop" and one.may_have_leftovers for one in inner.dissolves)
        for inner in node.objects
    )


def respellings(plan: Plan, nodes: list[Node]) -> tuple[str, ...]:
    """The ways in which a round trip may give the same meaning in other words."""
    found = {one.conversion.respells for one in nodes if one.conversion}
    if any(node.content is not None for node in nodes):
        found.add("JSON in a string")
    implied = [*plan.source.markers, *plan.source.copies, *plan.source.copies.values()]
    if not all(plan.source.schema.root.guarantees(path.steps) for path in implied):
        found.add("an absent marker or copy")
    for inner in (inner for node in nodes for inner in node.objects):
        paths = (path for link in inner.links for path in (*link.sources, *link.targets))
        if inner.dissolves or any(len(path) > 1 for path in paths):
            found.add("an empty parent")
        if any(link.rule and link.rule.defaults == "write" for link in inner.links):
            found.add("a default that was left unsaid")
    return tuple(sorted(filter(None, found)))
