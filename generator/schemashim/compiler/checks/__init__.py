"""The refusals that concern a contract as a whole."""

from schemashim.compiler.checks.cases import check_cases
from schemashim.compiler.checks.facts import check_fact_links
from schemashim.compiler.checks.lifecycle import check_lifecycle
from schemashim.compiler.checks.routes import check_routes
from schemashim.compiler.checks.serving import check_serving
from schemashim.compiler.checks.suggestions import Suggestion, refuse, suggestions_for
from schemashim.compiler.checks.unions import check_branches_show
from schemashim.compiler.linking.model import Plan
from schemashim.compiler.linking.planner import Planner
from schemashim.contract.model import Contract, Mapping, Sibling, directions
from schemashim.source.findings import Findings


def check_contract(contract: Contract, findings: Findings) -> list[Plan]:
    """The plans of the contract's adapters. They are sound only if nothing is refused."""
    plans = []
    for mapping in contract.mappings:
        own, suggestions = plan_mapping(contract, mapping, findings)
        plans += own
        for suggestion in suggestions:
            refuse(suggestion, mapping, findings)
    check_routes(contract, plans, findings)
    check_cases(contract, plans, findings)
    check_lifecycle(contract, findings)
    check_serving(contract, findings)
    return plans


def plan_mapping(
    contract: Contract, mapping: Mapping, findings: Findings
) -> tuple[list[Plan], list[Suggestion]]:
    """The plan of each declared direction, and the rules that the mapping still lacks."""
    ways = directions(mapping.direction)
    planners = [Planner(contract, mapping, way == "up", findings) for way in ways]
    plans = [planner.plan() for planner in planners]
    suggestions = suggestions_for([planner.faults for planner in planners], mapping)
    if not suggestions and not mapping.refused_paths:
        for plan in plans:
            check_fact_links(plan, findings)
            check_branches_show(plan, findings)
            _check_siblings(plan, findings)
        _check_use(planners, findings)
    return plans, suggestions


def _check_siblings(plan: Plan, findings: Findings) -> None:
    for rule in plan.mapping.rules:
        for value in rule.constants:
            if isinstance(value, Sibling) and value in plan.variables[0]:
                message = f"{value.path} is not one value from where this rule applies"
                mend = "Take the value from the same element, or from outside every list."
                findings.add(rule.position, "invalid_spec", message, mend)


def _check_use(planners: list[Planner], findings: Findings) -> None:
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
