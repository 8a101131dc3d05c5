"""The migration notes of a contract."""

from schemashim.backends.templates import fill
from schemashim.compiler.linking.model import Plan
from schemashim.compiler.linking.risks import Risks
from schemashim.compiler.linking.steps import steps_of, verdict
from schemashim.contract.model import Contract

_HEADINGS = {
    "Moved": ("move",),
    "Converted": ("convert",),
    "Filled": ("fill", "copy"),
    "Dropped": ("drop",),
}


def migration_notes(contract: Contract, plans: list[tuple[Plan, Risks]]) -> str:
    sections = []
    for plan, risks in plans:
        steps = steps_of(plan)
        lists = {
            heading: [step.sentence for step in steps if step.kind in kinds]
            for heading, kinds in _HEADINGS.items()
        }
        lists["Can reject"] = [f"At {path.label}: {what}" for path, what in risks.rejections]
        sections.append((plan, verdict(plan, risks), {k: v for k, v in lists.items() if v}))
    return fill("contract/README.md", contract=contract, sections=sections)
