"""The operations for the payloads that become several, or none."""

from schemashim.compiler.linking.model import Node, ObjectPlan
from schemashim.compiler.lowering import proofs
from schemashim.compiler.lowering.branches import branch_test, is_split
from schemashim.compiler.lowering.context import Context
from schemashim.ir import operations as ir


def split_cases(context: Context, node: Node) -> list[ir.Case]:
    """A case for each branch of the root that a rule splits or omits."""
    is_object = () if node.source.kinds == {"object"} else (ir.IsKind("object"),)
    return [
        ir.Case((*is_object, branch_test(node, plan)), (_split(context, plan),))
        for plan in node.objects
        if is_split(context, plan)
    ]


def _split(context: Context, plan: ObjectPlan) -> ir.Split:
    assert plan.rule
    hook, branch = plan.rule.hook(context.plan.up), proofs.branch_schema(plan.source.variants[0])
    if hook:
        results = {"type": "object", "anyOf": [*map(proofs.branch_schema, plan.results)]}
        loses = f"{hook} may lose information"
        rejects = f"whatever {hook} rejects and, except in adapt_all, other than one result of it"
    else:
        results = {}
        loses = f"a payload of the branch {plan.name}"
        rejects = f"except in adapt_all, the branch {plan.name}, which becomes no payload"
    line = plan.rule.position.line
    return ir.Split(
        plan.name, branch, hook, results, rule=line, loses=loses, rejects=rejects, final=True
    )
