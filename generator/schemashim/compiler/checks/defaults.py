"""Where linked fields state different defaults, an absent field changes its meaning."""

import json
from collections.abc import Iterator

from schemashim.compiler.checks.suggestions import Suggestion, with_option
from schemashim.compiler.linking.model import Link, ObjectPlan, Plan
from schemashim.runtime.values import ABSENT, same


def default_suggestions(plans: list[Plan]) -> list[Suggestion]:
    found = {
        one.paths: one
        for plan in reversed(plans)
        for node in plan.nodes[: plan.needed]
        for inner in node.objects
        for link in inner.links
        for one in _for_link(plan, inner, link)
    }
    return list(found.values())


def _for_link(plan: Plan, inner: ObjectPlan, link: Link) -> Iterator[Suggestion]:
    source, target = link.sources[0], link.targets[0]
    ours, theirs = inner.source.at(source), inner.target and inner.target.at(target)
    if not (inner.target and ours and theirs) or (link.rule and link.rule.defaults):
        return
    if inner.source.requires(source) or inner.target.requires(target):
        return
    before, after = ours.annotation("default"), theirs.annotation("default")
    is_changing, conversion = link.node in plan.changing, plan.nodes[link.node].conversion
    if (same(before, after) and not is_changing) or not (
        ours.states_default and theirs.states_default
    ):
        return
    # `generate` runs no hook and no adapter, so what those would make of the default is unknown.
    arriving = conversion.result(before) if conversion else before
    is_unknown = (
        conversion.is_hook if conversion else is_changing and isinstance(before, dict | list)
    )
    if is_unknown or (arriving is not ABSENT and same(arriving, after)):
        return
    where = inner.where.child(source, target)
    sides = [(where.source, before), (where.target, after)]
    (old, old_default), (new, new_default) = sides if plan.up else sides[::-1]
    problem = (
        f"{old} has the default {json.dumps(old_default)} in version {plan.mapping.old.name}, and "
        f"{new} has {json.dumps(new_default)} in version {plan.mapping.new.name}"
    )
    condition = "if an absent field is to keep its meaning"
    yield with_option(
        "meaning_mismatch",
        problem,
        condition,
        old,
        new,
        link.rule,
        "defaults: write",
        "defaults: ignore",
    )
