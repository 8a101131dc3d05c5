"""One mapping's way from its rules to its adapters, or to the rules that it still lacks."""

from dataclasses import dataclass

from schemashim.compiler.checks.api import operation_suggestions, undecided
from schemashim.compiler.checks.branches import branch_suggestions, check_branch_rules
from schemashim.compiler.checks.defaults import default_suggestions
from schemashim.compiler.checks.facts import check_fact_links
from schemashim.compiler.checks.rules import check_siblings, check_use
from schemashim.compiler.checks.suggestions import Suggestion, suggestions_for
from schemashim.compiler.checks.unions import check_branches_show
from schemashim.compiler.linking.model import Plan
from schemashim.compiler.linking.planner import Planner
from schemashim.compiler.lowering.adapters import lower
from schemashim.compiler.lowering.context import Mode
from schemashim.compiler.outline import Outline, outlined
from schemashim.contract.model import Contract, Mapping, directions
from schemashim.ir.adapters import Adapter
from schemashim.source.findings import Findings
from schemashim.source.memo import Memo
from schemashim.source.names import snake_case
from schemashim.source.progress import announce


class Outlines(dict[str, Outline]):
    """By version, each made when it is first needed."""

    def __init__(self, contract: Contract, memo: Memo) -> None:
        self._contract = contract
        self._memo = memo

    def __missing__(self, name: str) -> Outline:
        announce(f"{self._contract.name}: naming the types of version {name}")
        version = self._contract.versions[name]
        self[name] = outlined(version.schema, name, self._contract.model_name(version), self._memo)
        return self[name]


@dataclass(frozen=True)
class CompiledMapping:
    plans: list[Plan]
    adapters: list[Adapter]
    """Empty while a field has no rule, or a rule is refused."""
    suggestions: list[Suggestion]


def compile_mapping(
    contract: Contract, mapping: Mapping, outlines: dict[str, Outline], findings: Findings
) -> CompiledMapping:
    announce(f"{contract.name}: linking version {mapping.old.name} to {mapping.new.name}")
    own = Findings()
    planners = [
        Planner(contract, mapping, way == "up", own) for way in directions(mapping.direction)
    ]
    plans = [planner.plan() for planner in planners]
    suggestions = branch_suggestions(planners, mapping)
    suggestions += suggestions_for([planner.faults for planner in planners], mapping, contract)
    suggestions += operation_suggestions(contract, mapping, own)
    check_branch_rules(planners, own)
    is_complete = not suggestions and not mapping.refused_paths
    suggestions += default_suggestions(plans)
    adapters = []
    if is_complete:
        subject = snake_case(contract.name)
        # Server-side apply asks a webhook to convert objects without their required fields.
        mode = Mode(may_be_incomplete="kubernetes" in contract.integrations)
        for plan in plans:
            adapters.append(lower(plan, outlines, subject, mode))
            check_fact_links(plan, adapters[-1], own)
            check_branches_show(plan, own)
            check_siblings(mapping, adapters[-1], own)
            suggestions += undecided(mapping, adapters[-1]) if contract.api else []
        check_use(planners, own)
    findings.extend(own)
    return CompiledMapping(plans, adapters, suggestions)
