"""The operations for the keys that an object of the source allows and does not declare."""

from collections.abc import Iterator

from schemashim.compiler.linking.members import Members
from schemashim.compiler.linking.model import ObjectPlan
from schemashim.compiler.lowering import proofs
from schemashim.compiler.lowering.context import Context
from schemashim.compiler.lowering.members import for_elements
from schemashim.ir import operations as ir
from schemashim.runtime.paths import Steps, join
from schemashim.runtime.values import Object
from schemashim.schema.paths import starts_with

_ABOUT_ANY_KEY = ("additionalProperties", "patternProperties", "propertyNames")


def set_aside(context: Context, plan: ObjectPlan) -> tuple[list[ir.SetAside], list[ir.SetAside]]:
    """For the keys that the target would take for its fields: its own, and inside its children."""
    # Unchecked traffic may have any key, though a message has only the parts that it is given.
    is_message = plan.where.source.is_in_message and not plan.where.source.steps
    is_open = context.mode.is_lenient and not (is_message or plan.where.boxed or plan.where.holder)
    own = tuple((key,) for key in (plan.new_keys if is_open else plan.reserved))
    if not context.mode.enforces:  # No rule names these, and the whole union judges them.
        own = tuple(path for path in own if path not in plan.borrowed)
    targets = (path for link in plan.links for path in link.targets if len(path) > 1)
    inner = tuple(tuple(map(str, path)) for path in targets if _may_be_taken(context, plan, path))
    return (
        [ir.SetAside(own, context.name("undeclared", None))] if own else [],
        [ir.SetAside(inner, context.name("displaced", None))] if inner else [],
    )


def _may_be_taken(context: Context, plan: ObjectPlan, target: Steps) -> bool:
    for link in plan.links:
        if any(len(path) < len(target) and starts_with(target, path) for path in link.targets):
            node, rest = context.plan.nodes[link.node], target[len(link.targets[0]) : -1]
            parent = node.source.at(rest)
            is_moved = any(one.moves for inner in node.objects for one in inner.links)
            if (
                node.conversion
                or context.mode.is_lenient
                or is_moved
                or (parent and not all(v.closed for v in parent.of_kind("object")))
            ):
                return True
    return False


def settle(context: Context, plan: ObjectPlan, taken: ir.SetAside) -> ir.Settle:
    policy = context.plan.mapping.unknown_keys
    key = f"an undeclared key named {' or '.join(map(join, taken.paths))}"
    written = {path for link in plan.links for path in link.targets} | {f.path for f in plan.fills}
    outcomes = {"drop": f"{key} is dropped", "adopt": f"{key} becomes the target's field"}
    rejects = None
    if policy == "reject":
        rejects = f"{key}, which the target would take for its field"
    elif not written.isdisjoint(taken.paths):
        rejects = f"{key} that differs from what a rule writes"
    place = str(plan.where.source)
    return ir.Settle(
        taken.via,
        policy,
        place=place,
        loses=outcomes.get(policy),
        rejects=rejects,
        final=True,
        only_undeclared=not any(_may_be_declared(context, plan, path) for path in taken.paths),
    )


def _may_be_declared(context: Context, plan: ObjectPlan, target: Steps) -> bool:
    """Whether declared data can be in the field's place. The keys of a map are declared data."""
    if len(target) == 1:
        return plan.source.is_map or target in plan.borrowed
    for link in plan.links:
        if any(len(path) < len(target) and starts_with(target, path) for path in link.targets):
            node, rest = context.plan.nodes[link.node], target[len(link.targets[0]) :]
            parent = node.source.at(rest[:-1])
            moved = (one for inner in node.objects for one in inner.links if one.moves)
            if (
                node.conversion
                or node.source.at(rest)
                or any(starts_with(rest, path) for one in moved for path in one.targets)
                or (parent and any(variant.is_map for variant in parent.of_kind("object")))
            ):
                return True
    return False


def undeclared_keys(context: Context, plan: ObjectPlan) -> Iterator[ir.Operation]:
    source, target = plan.source, plan.target
    declared, place = tuple(source.properties), str(plan.where.source)
    if plan.values is not None:
        label, omits = for_elements(context, plan.values)
        if label:
            yield ir.EachEntry(label, declared, tuple(source.patterns), omits)
    is_linked = plan.values is not None and not source.patterns
    if not (source.values and target) or (is_linked and not plan.trims):
        return
    schema: Object | None = None
    if target.values:
        nodes = target.variants[0].nodes
        parts = [{key: node[key] for key in _ABOUT_ANY_KEY if key in node} for node in nodes]
        schema = proofs.without_remarks(proofs.all_of([one for one in parts if one]))
    if plan.trims:
        loses = "undeclared keys that do not fit are dropped"
        yield ir.Undeclared(
            declared, "drop", schema, place=place, loses=loses, only_undeclared=not source.is_map
        )
    elif _limits_keys(context, target):
        rejects = "an undeclared key that the target cannot hold"
        yield ir.Undeclared(
            declared,
            "reject",
            schema,
            place=place,
            rejects=rejects,
            final=True,
            only_undeclared=not source.is_map,
        )


def _limits_keys(context: Context, target: Members) -> bool:
    if target.values is None:  # In traffic, `unknown_keys` says so even of a request.
        return context.mode.enforces or context.mode.is_lenient
    return context.mode.enforces and target.is_map and len(target.variants) == 1
