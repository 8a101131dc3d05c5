"""The `union` rules that a mapping lacks, and those of its own that name no branch."""

import re
from collections.abc import Iterator

from schemashim.compiler.checks.guesses import scalar
from schemashim.compiler.checks.suggestions import Suggestion
from schemashim.compiler.linking.branches import tags
from schemashim.compiler.linking.faults import UnpairedBranch
from schemashim.compiler.linking.model import Plan
from schemashim.compiler.linking.planner import Planner
from schemashim.contract.model import Mapping
from schemashim.schema.paths import FieldPath
from schemashim.schema.shape import Variant
from schemashim.source.findings import Findings, suggest
from schemashim.source.names import snake_case

_ENOUGH = 0.5
"""Of two branches' keys, or of the words of their names, the share that must be the same."""


def branch_suggestions(planners: list[Planner], mapping: Mapping) -> list[Suggestion]:
    found = (one for planner in planners for one in planner.faults.branches)
    branches = {(one.union, one.side, one.name): one for one in found}
    likely: dict[object, str | None] = {key: _likely(one) for key, one in branches.items()}
    suggestions = []
    for key, one in branches.items():
        back = one.union, "new" if one.side == "old" else "old", likely[key] or ""
        is_mutual = not one.is_left_over or likely.get(back) == one.name
        suggestions.append(_suggestion(one, likely[key] if is_mutual else None, mapping))
    return suggestions


def _suggestion(branch: UnpairedBranch, likely: str | None, mapping: Mapping) -> Suggestion:
    own, other = mapping.old.name, mapping.new.name
    if branch.side == "new":
        own, other = other, own
    choices = ", ".join(branch.choices)
    problem = f"at {branch.union.label}, version {own} has the branch {branch.name}, "
    if branch.is_left_over:
        problem += f"and no rule says whether it is any of version {other}'s {choices}"
    else:
        problem += f"which could become any of version {other}'s {choices}"
    alone = _rule(branch.union, {branch.side: branch.name})
    other_side = "new" if branch.side == "old" else "old"
    names = {branch.side: branch.name, other_side: likely or next(iter(branch.choices))}
    paired = _rule(branch.union, dict(sorted(names.items(), reverse=True)))
    paths = (branch.union,)
    if likely:
        return Suggestion(
            "unmapped_branch", paths, problem, paired, "if they are one", otherwise=alone
        )
    condition = "if it was removed" if branch.side == "old" else "if it is new"
    return Suggestion("unmapped_branch", paths, problem, alone, condition, hint=paired)


def _rule(union: FieldPath, names: dict[str, str]) -> str:
    parts = {"union": str(union) or "#", **names}
    return f"{{{', '.join(f'{key}: {scalar(text)}' for key, text in parts.items())}}}"


def _likely(branch: UnpairedBranch) -> str | None:
    """The one choice that is most like it. Two tags must be alike too, whatever the keys are."""
    scores = {}
    for name, other in branch.choices.items():
        by_name = _share(_words(branch.name), _words(name))
        by_keys = _share(set(branch.variant.properties), set(other.properties))
        if by_name >= _ENOUGH or (by_keys >= _ENOUGH and not _tags_differ(branch.variant, other)):
            scores[name] = by_name + by_keys
    best = [name for name, score in scores.items() if score == max(scores.values())]
    return best[0] if len(best) == 1 else None


def _tags_differ(one: Variant, other: Variant) -> bool:
    pairs = ((tags(one, key), tags(other, key)) for key in one.required)
    return any(ours and theirs and ours.isdisjoint(theirs) for ours, theirs in pairs)


def _words(name: str) -> set[str]:
    return set(re.findall("[a-z]+", snake_case(name))) if not name.startswith("#") else set()


def _share(ours: set[str], theirs: set[str]) -> float:
    return len(ours & theirs) / max(len(ours | theirs), 1)


def removed_branches(plans: list[Plan]) -> Iterator[Suggestion]:
    """For a draft: the old branches without a counterpart, whose payloads will be rejected."""
    for plan in (one for one in plans if one.up):
        for inner in plan.objects:
            if inner.target is None and inner.rule is None:
                union, old, new = inner.where.source, plan.source.name, plan.target.name
                problem = f"at {union.label}, version {old} has the branch {inner.name}"
                problem += f", and version {new} has no counterpart"
                rule = _rule(union, {"old": inner.name})
                yield Suggestion("unmapped_branch", (union,), problem, rule, "if it was removed")


def check_branch_rules(planners: list[Planner], findings: Findings) -> None:
    used = {rule for planner in planners for rule in planner.branch_rules.used}
    for rule in planners[0].mapping.branch_rules:
        if rule in used:
            continue
        if miss := planners[0].branch_rules.misses.get(rule):
            name, known = miss
            message = f"the union at {rule.union.label} has no branch {name}"
            findings.add(rule.position, "unknown_field", message, suggest(name, known))
        else:
            message = f"no two unions of objects are linked at {rule.union.label}"
            mend = "Name the union by its path in the old version, as in `events.*`."
            findings.add(rule.position, "invalid_spec", message, mend)
