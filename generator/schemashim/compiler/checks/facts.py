"""A fact that both versions of a mapping name must be linked to its counterpart."""

from schemashim.compiler.linking.model import Plan
from schemashim.compiler.linking.trace import trace
from schemashim.schema.paths import starts_with
from schemashim.source.findings import Findings


def check_fact_links(plan: Plan, findings: Findings) -> None:
    old, new = plan.mapping.old, plan.mapping.new
    for fact in old.facts.keys() & new.facts.keys():
        source, target = plan.source.facts[fact].path, plan.target.facts[fact].path
        wanted = plan.target.copies.get(target, target).steps
        if not any(
            fate.target is not None
            and (fate.target == wanted or (fate.conversion and starts_with(wanted, fate.target)))
            for fate in trace(plan, source.steps)
        ):
            before, after = old.facts[fact], new.facts[fact]
            message = (
                f"the fact {fact} is {before.path} in version {old.name} and {after.path} in "
                f"version {new.name}, but the two are not linked"
            )
            mend = f"Link them with {{old: {before.path}, new: {after.path}}}, or rename a fact."
            findings.add(after.position, "meaning_mismatch", message, mend)
