"""The types of which an adapter rejects every value."""

from typing import NamedTuple

from schemashim.compiler.linking.model import Node, ObjectPlan, Plan
from schemashim.contract.model import BranchRule, Rule
from schemashim.schema.paths import FieldPath


class Outage(NamedTuple):
    """Where every value is rejected, and the rule that says so, if there is one."""

    place: FieldPath
    rule: Rule | BranchRule | None


class Outages:
    """Finds only what is certain: a rejection in a value, or in something that it always holds."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._known: dict[int, Outage | None] = {}

    def of(self, index: int) -> Outage | None:
        if index not in self._known:
            self._known[index] = None  # A type may hold itself.
            self._known[index] = self._of_node(self._plan.nodes[index])
        return self._known[index]

    def _of_node(self, node: Node) -> Outage | None:
        if node.identical or node.conversion or node.after or node.parts or node.boxed:
            return None
        if node.source.kinds == {"object"} and node.objects:
            found = [self._of_object(one) for one in node.objects]
            return found[0] if all(found) else None
        if node.source.kinds == {"array"} and node.items is not None:
            is_never_empty = all(
                any(schema.get("minItems") for schema in variant.nodes)
                for variant in node.source.variants
            )
            return self._of_member(node.items, is_optional=True) if is_never_empty else None
        values = node.source.constants
        if values and not node.source.kinds & {"object", "array"} and self._plan.unfit != "omit":
            fits = any(map(node.target.accepts, values))
            return None if fits else Outage(node.where.source, node.rule)
        return None

    def _of_member(self, index: int, *, is_optional: bool) -> Outage | None:
        unfit = self._plan.nodes[index].unfit
        if unfit and (unfit.action == "use" or (unfit.action == "omit" and is_optional)):
            return None
        return self.of(index)

    def _of_object(self, inner: ObjectPlan) -> Outage | None:
        if inner.target is None:
            return self._of_lacking_branch(inner)
        may_adopt = self._plan.mapping.unknown_keys == "adopt" and inner.source.values
        for path in () if may_adopt else inner.unfillable:
            if all(inner.target.requires(path[:length]) for length in range(1, len(path) + 1)):
                return Outage(inner.where.child(target=path).target, inner.rules.get(path))
        for drop in inner.drops:
            is_field = all(isinstance(step, str) for step in drop.path)  # A list may be empty.
            if drop.reason == "forbidden" and is_field and inner.source.guarantees(drop.path):
                return Outage(inner.where.child(drop.path).source, drop.rule)
        members = (
            self._of_member(link.node, is_optional=inner.may_leave_out(link))
            for link in inner.links
            if link.always
        )
        return next(filter(None, members), None)

    def _of_lacking_branch(self, inner: ObjectPlan) -> Outage | None:
        if inner.rule and inner.rule.unfit:
            is_rejected = inner.rule.unfit.action == "reject"
        else:
            is_rejected = self._plan.unfit != "omit" and bool(inner.rule or not inner.has_rivals)
        return Outage(inner.where.source, inner.rule) if is_rejected else None
