"""A fact that both versions of a mapping name must be linked to its counterpart."""

from schemashim.compiler.linking.model import Plan
from schemashim.ir.adapters import Adapter
from schemashim.ir.trace import trace
from schemashim.schema.paths import starts_with
from schemashim.source.findings import Findings


def check_fact_links(plan: Plan, adapter: Adapter, findings: Findings) -> None:
    old, new = plan.mapping.old, plan.mapping.new
    for fact in old.facts.keys() & new.facts.keys():
        source, target = plan.source.facts[fact].path, plan.target.facts[fact].path
        wanted = plan.target.copies.get(target, target).steps
        # In an API, the first step of a fact's path is its type.
        start = 1 if plan.source.api else 0
        root, wanted = "".join(map(str, source.steps[:start])), wanted[start:]
        found = trace(adapter, source.steps[start:], root) if root in adapter.roots else []
        if not any(
            one.target is not None
            and (one.target == wanted or (one.convert and starts_with(wanted, one.target)))
            for one in found
        ):
            before, after = old.facts[fact], new.facts[fact]
            message = (
                f"the fact {fact} is {before.path} in version {old.name} and {after.path} in "
                f"version {new.name}, but the two are not linked"
            )
            mend = f"Link them with {{old: {before.path}, new: {after.path}}}, or rename a fact."
            findings.add(after.position, "meaning_mismatch", message, mend)
