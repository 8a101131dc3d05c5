"""What the generated tests hold one adapter to, on drawn payloads, by the rules and schemas."""

from collections import Counter, deque
from collections.abc import Collection, Iterator
from itertools import islice

from schemashim.compiler.allowances import is_lossless, reached, rejection_paths, respellings
from schemashim.compiler.examples import members_of
from schemashim.compiler.linking.model import ObjectPlan, Plan
from schemashim.compiler.lowering.proofs import branch_schema
from schemashim.contract.model import Contract
from schemashim.ir.adapters import Adapter, walk
from schemashim.ir.field_map import MappedConverter
from schemashim.ir.operations import Split
from schemashim.ir.trace import Destination, trace
from schemashim.runtime.message_names import is_message
from schemashim.runtime.paths import EACH, Steps, join
from schemashim.runtime.values import Object
from schemashim.schema.shape import Shape
from schemashim.testing.expectations import Promise

_MAX_DEPTH = 32
_MAX_PATHS, _MAX_PATHS_IN_API = 500, 40
_USES_PER_DEFINITION = 2

_Traces = dict[Steps, list[Destination]]


def promise_of(
    contract: Contract,
    plan: Plan,
    adapter: Adapter,
    back: Adapter | None,
    name: str,
    promised: Collection[str],
) -> Promise:
    """For the type of this name. `promised` names all the types that get a promise."""
    root = next(one.node for one in plan.roots if one.source == name)
    nodes = reached(plan, root)
    limit, lossless = _MAX_PATHS_IN_API if name else _MAX_PATHS, is_lossless(plan, nodes)
    there = adapter.roots[name].target
    back = back if back and there in back.roots and back.roots[there].target == name else None
    traces = dict(islice(traced(contract, adapter, name), 4 * limit))
    # A key that only the target declares may still be carried, or be named by a rule.
    for _, found in islice(traced(contract, back, there), limit) if back else ():
        for path in (one.target for one in found if one.target and _is_kept([one])):
            traces.setdefault(path, trace(adapter, path, name))
    # Another component's promise lists its own fields, and a round trip shows that it arrives.
    others = {one.node for one in plan.roots if back and one.source in promised} - {root}
    kept = {
        path: found
        for path, found in traces.items()
        # Else each new field of a component would be listed for every message that holds it.
        if _is_kept(found)
        and not (is_message(name) and len(path) > 2 and found[0].target == path)
        and not (found[0].target == path and _is_inside(plan, root, path, others))
    }
    if root not in adapter.fields.values:  # All of it is kept, so no field need be listed.
        kept = {(): [Destination(())]}
    # A trace does not show that the elements of a flattened list are adapted too.
    is_reworked = any(node.conversion and node.items is not None for node in nodes)
    returning = {
        path: found
        for path, found in traces.items()
        if back and _returns(path, found, back, there, is_reworked)
    }
    converted = (
        join(one.target or ())
        for found in returning.values()
        for one in found
        if _is_exact(one.convert) or (len(found) > 1 and not one.convert)
    )
    is_retired = any(contract.versions[one].retired for one in (adapter.source, adapter.target))
    roots = () if name else plan.nodes[root].objects
    return Promise(
        adapter.source,
        adapter.target,
        _targets(kept, limit),
        returning=() if lossless else tuple(sorted(map(join, islice(returning, limit)))),
        converted=tuple(sorted(set(islice(converted, limit)))),
        lossless=lossless and bool(back),
        respells=respellings(plan, nodes),
        rejects_with=rejection_paths(plan, root),
        may_reject_all=any(
            inner.unfillable
            or any(drop.reason == "forbidden" for drop in inner.drops)
            or any(rule.reject_missing for rule in inner.rules.values())
            for node in nodes
            for inner in node.objects
        ),
        restores=bool(back) and not is_message(name) and not is_retired,  # A message is not stored.
        type=name,
        splits=tuple(_schemas(one for one in roots if one.results)),
        omits=tuple(_schemas(one for one in roots if _is_omitted(one))),
        splits_back=tuple(_splitting(back)) if back else (),
    )


def _is_omitted(inner: ObjectPlan) -> bool:
    return bool(inner.rule and inner.rule.unfit and inner.rule.unfit.action == "omit")


def _schemas(branches: Iterator[ObjectPlan]) -> Iterator[Object]:
    return (branch_schema(one.source.variants[0]) for one in branches)


def _splitting(adapter: Adapter) -> Iterator[Object]:
    operations = (one for own in adapter.functions.values() for one in walk(own.operations))
    return (one.branch for one in operations if isinstance(one, Split) and one.hook)


def _is_inside(plan: Plan, index: int, path: Steps, nodes: set[int]) -> bool:
    """Whether the path leads from the node at `index` to a field of one of these nodes."""
    if index in nodes:
        return bool(path)
    return any(
        steps and path[: len(steps)] == steps and _is_inside(plan, child, path[len(steps) :], nodes)
        for steps, child in members_of(plan.nodes[index])
    )


def _targets(traces: _Traces, limit: int) -> dict[str, str]:
    pairs = ((join(path), join(found[0].target or ())) for path, found in traces.items())
    return dict(sorted(islice(pairs, limit)))


def _is_kept(found: list[Destination]) -> bool:
    first = found[0]
    return first.target is not None and found == [
        Destination(first.target, is_filled=first.is_filled)
    ]


def _is_exact(convert: MappedConverter | None) -> bool:
    return bool(convert and not (convert.respells or _is_flat(convert)))


def _is_flat(convert: MappedConverter | None) -> bool:
    """Other rules apply within such a value."""
    return bool(convert and convert.function in ("flatten", "nest"))


def _returns(
    path: Steps, found: list[Destination], back: Adapter, root: str, is_reworked: bool
) -> bool:
    """Whether a round trip must give the value back, where being kept does not prove that."""
    returns = []
    for one in found:
        is_lossy = one.convert and (one.convert.loses or (is_reworked and _is_flat(one.convert)))
        if not one.target or one.rebuilt or one.may_differ or one.is_marker or is_lossy:
            return False
        own = [other for other in trace(back, one.target, root) if other.target == path]
        if not own or any(other.rebuilt or other.inside for other in own):
            return False
        returns += own
    return len(found) > 1 or any(one.convert or one.may_differ for one in returns)


def _root(contract: Contract, version: str, name: str) -> Shape:
    root = contract.versions[version].schema.root
    return root.at((name,) if name else ()) or root


def traced(
    contract: Contract, adapter: Adapter, name: str = ""
) -> Iterator[tuple[Steps, list[Destination]]]:
    """Each field with what becomes of it, but not the fields of a value that passes as it is."""
    waiting: deque[tuple[Steps, Shape]] = deque([((), _root(contract, adapter.source, name))])
    openings: Counter[object] = Counter()
    while waiting:
        steps, shape = waiting.popleft()
        for step, child in shape.children().items():
            # Beside declared keys, `*` in a test would take in those too.
            if step is EACH and any(variant.properties for variant in shape.of_kind("object")):
                continue
            path = (*steps, step)
            first, *others = found = trace(adapter, path, name)
            yield path, found
            is_whole = (
                first.convert
                or first.is_marker
                or (first.target is not None and not others and not first.rebuilt)
            )
            if (
                not is_whole
                and openings[child.variants] < _USES_PER_DEFINITION
                and len(path) < _MAX_DEPTH
            ):
                openings[child.variants] += 1
                waiting.append((path, child))
