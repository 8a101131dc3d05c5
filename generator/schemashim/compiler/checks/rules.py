"""Each rule must apply somewhere, and what it reads must be there to be read."""

from schemashim.compiler.linking.planner import Planner
from schemashim.contract.model import Mapping
from schemashim.contract.variables import Sibling
from schemashim.ir.adapters import Adapter
from schemashim.source.findings import Findings


def check_siblings(mapping: Mapping, adapter: Adapter, findings: Findings) -> None:
    entries = (adapter.functions[root.function] for root in adapter.roots.values() if root.function)
    unread = {variable.path for function in entries for variable in function.variables}
    for rule in mapping.rules:
        for value in rule.constants:
            if isinstance(value, Sibling) and str(value.path) in unread:
                message = f"{value.path} is not one value from where this rule applies"
                mend = "Take the value from the same element, or from outside every list."
                findings.add(rule.position, "invalid_spec", message, mend)


def check_use(planners: list[Planner], findings: Findings) -> None:
    used = {rule.position for planner in planners for rule in planner.used}
    for rule in planners[0].tasks.rules:
        if rule.position not in used:
            findings.add(
                rule.position,
                "invalid_spec",
                "this rule never applies: a converter covers its field, or its paths lie in "
                "branches or definitions that are not linked",
                "Remove it, or link the parents of its paths.",
            )
