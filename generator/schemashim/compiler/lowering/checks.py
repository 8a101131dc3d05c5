"""What is checked of an object once its fields are in place."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from schemashim.compiler.linking.model import ObjectPlan
from schemashim.compiler.lowering import proofs, values
from schemashim.compiler.lowering.context import (
    Context,
    Mode,
    keys,
    line,
    names_at,
    new_place,
)
from schemashim.ir import operations as ir
from schemashim.runtime.paths import Steps
from schemashim.schema.paths import starts_with


def requirements(plan: ObjectPlan, uncertain: list[Steps], mode: Mode) -> Iterator[ir.Require]:
    """For the fields that the target requires, and that may have stayed empty."""
    sources = {link.targets[0]: link.sources[0] for link in plan.links if len(link.targets) == 1}
    for path in dict.fromkeys(uncertain):
        rule = plan.rules.get(path)
        is_decided = rule and (
            rule.reject_missing or (rule.unfit and rule.unfit.action == "reject")
        )
        may_lack = mode.patch == "merge" or mode.is_unfinished
        is_asked_for = (mode.enforces or is_decided) and not may_lack
        if not (is_asked_for or (plan.where.boxed and len(path) == 1)):
            continue
        names = names_at(plan, sources.get(path, path))
        names |= {} if path in sources else {"place": new_place(plan, path)}
        yield ir.Require(
            keys(path),
            new_place(plan, path),
            rejects="no value, as the target requires one",
            final=bool(is_decided),
            rule=line(rule),
            **names,
        )


def checks(
    context: Context,
    index: int,
    plan: ObjectPlan,
    edits: ir.Operations,
    unproved: list[Steps],
    precautions: list[Steps],
) -> Iterator[ir.Check]:
    """For the fields that could not be proved to fit, and for the object as a whole."""
    node, target = context.plan.nodes[index], plan.target
    assert target
    # What an enclosing object or a copy has yet to complete is checked there.
    copies = context.plan.target.copies
    if not context.mode.enforces:
        return
    if context.mode.is_lenient:  # A whole field may be invalid for reasons of its own.
        unproved = []
    if node.entered and (index or any(len(copy.steps) > 1 for copy in copies)):
        return
    for path in dict.fromkeys(unproved):
        shape = target.at(path) if path else None
        is_covered = any(
            len(other) < len(path) and starts_with(path, other) for other in unproved if other
        )
        if shape and not is_covered:
            place = new_place(plan, path)
            misfit = "a value that does not fit the target"
            reasons = [other for other in unproved if starts_with(other, path)]
            names: dict[str, Any] = {**names_at(plan, path), "place": place}
            yield ir.Check(
                proofs.schema_of(shape),
                path=keys(path),
                new_place=place,
                rejects=misfit,
                is_precaution=len(reasons) == precautions.count(path),
                **names,
            )
    if len(target.variants) == 1 and not node.entered:
        [variant] = target.variants
        omits = any(getattr(one, "omits", False) for one in edits)
        left = proofs.unproved(
            proofs.own_conditions(variant, "object") or [],
            list(plan.source.variants),
            edits=context.traits_of(edits).edits or bool(node.leaving),
            edits_members=plan.edits_keys
            or omits
            or bool(node.leaving)
            or any(getattr(one, "stays", None) is not None for one in edits),
        )
        is_holder_of_rest = plan.where.holder and proofs.own_conditions(variant, "object") is None
        if () in unproved or (is_holder_of_rest and not context.mode.is_lenient):
            left = proofs.branch_schema(variant)
        if left:
            failing = values.check(node, "an object that fails the target's conditions on it", left)
            yield replace(failing, place=str(plan.where.source), new_place=str(plan.where.target))
