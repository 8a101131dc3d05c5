"""Kubernetes prunes undeclared keys after a conversion, so a webhook must not carry any there."""

from collections.abc import Iterator

from schemashim.compiler.linking.model import Plan, Where
from schemashim.contract.model import Contract
from schemashim.schema.dialects import PRESERVES
from schemashim.schema.shape import Shape
from schemashim.source.findings import Findings


def check_pruning(contract: Contract, plans: list[Plan], findings: Findings) -> None:
    if "kubernetes" not in contract.integrations:
        return
    for plan in plans:
        source, target = plan.source.name, plan.target.name
        for where, is_map in _pruned(plan):
            message = (
                f"version {source} stores any key in {where.source}, and Kubernetes would prune"
                f" those that version {target} does not declare"
            )
            old, new = (where.source, where.target) if plan.up else (where.target, where.source)
            mend = (
                f"To stash the map whole, add the rules {{old: {old}}} and {{new: {new}}}."
                if is_map
                else f"To stash them, write `additionalProperties: false` on {where.target} of"
                f" version {target}, in the contract's copy of the CRD."
            )
            findings.add(plan.mapping.position, "invalid_spec", message, mend)


def _pruned(plan: Plan) -> Iterator[tuple[Where, bool]]:
    """Each place that would lose keys, and whether the source has a map there."""
    nodes = (node for node in plan.nodes if not node.conversion)
    waiting = [(node.source, node.target, node.where, node.identical) for node in nodes]
    seen = set()
    while waiting:
        source, target, where, is_identical = waiting.pop()
        if (pair := (source.options, target.options)) in seen:
            continue
        seen.add(pair)
        is_open = any(not one.closed for one in target.of_kind("object"))
        if is_open and _stores_any_key(source) and not _stores_any_key(target):
            yield where, _is_map(source)
        # Shapes that accept the same values have no nodes beneath them, yet may store others.
        for step, child in source.children().items() if is_identical else ():
            if other := target.child(step):
                waiting.append((child, other, where.child((step,), (step,)), True))


def _stores_any_key(shape: Shape) -> bool:
    return shape.annotation(PRESERVES) is True or _is_map(shape)


def _is_map(shape: Shape) -> bool:
    return any(one.is_map for one in shape.of_kind("object"))
