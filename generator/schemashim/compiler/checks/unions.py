"""Refuses a rule that moves away the very field by which a union's branches are told."""

from schemashim.compiler.linking.branches import text_discriminator
from schemashim.compiler.linking.model import Plan
from schemashim.source.findings import Findings


def check_branches_show(plan: Plan, findings: Findings) -> None:
    for node in plan.nodes:
        if (
            not node.leaving
            or len({one.source.variants for one in node.objects}) < 2
            or not any(map(plan.changes, node.objects))
        ):
            continue
        variants = list(dict.fromkeys(inner.source.variants[0] for inner in node.objects))
        key = text_discriminator(variants)
        telling = [
            path
            for path in node.leaving
            if path == (key,)
            or (not key and any(one.source.requires(path) for one in node.objects))
        ]
        if telling:
            leaving = node.where.source.child(*telling[0])
            message = (
                f"{leaving} leaves its union in version {plan.source.name}, whose branches change "
                "too and cannot be told apart without it"
            )
            mend = "Convert the union with hooks, which can take or give several fields."
            findings.add(plan.mapping.position, "invalid_spec", message, mend)
