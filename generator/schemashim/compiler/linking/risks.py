"""Where an adapter can reject a valid payload, and whether its output must be validated.

The output check is left out only where every part of the result is proved valid.
"""

from collections import deque
from dataclasses import dataclass, field

from schemashim.compiler.linking.members import Members
from schemashim.compiler.linking.model import Node, ObjectPlan, Plan
from schemashim.contract.model import Param, Sibling
from schemashim.core.values import Object
from schemashim.schema.kinds import REMARKS, type_names
from schemashim.schema.paths import FieldPath
from schemashim.schema.proofs import covers
from schemashim.schema.variant import Variant
from schemashim.schema.wording import stricter

_JOINING = {"type", "$ref", "allOf"}
_FOR_SCALARS = {
    "format", "pattern", "minLength", "maxLength", "minimum", "maximum", "exclusiveMinimum",
    "exclusiveMaximum", "multipleOf", "x-no-fraction",
}  # fmt: skip
_LENGTHS = {"minItems", "maxItems"}
_PLAIN = _JOINING | _FOR_SCALARS | _LENGTHS | REMARKS
_PLAIN |= {"properties", "required", "additionalProperties", "items"}
"""Keywords that hold of a whole when they hold of its parts."""


@dataclass
class Risks:
    rejections: list[tuple[FieldPath, str]] = field(default_factory=list)
    """A place, and what is rejected there."""
    needs_output_check: bool = False


def assess(plan: Plan) -> Risks:
    assessor = _Assessor(plan)
    seen, waiting = set(), deque([0])
    while waiting:
        if (index := waiting.popleft()) not in seen:
            seen.add(index)
            waiting += assessor.node(index)
    return assessor.risks


class _Assessor:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self.risks = Risks(needs_output_check=bool(plan.source.copies or plan.target.copies))

    def _rejects(self, path: FieldPath, what: str) -> None:
        if (path, what) not in self.risks.rejections:
            self.risks.rejections.append((path, what))

    def _unproved(self, path: FieldPath | None = None, what: str = "") -> None:
        self.risks.needs_output_check = True
        if path is not None:
            self._rejects(path, what)

    def node(self, index: int) -> list[int]:
        """Assess one node, and return those below it that its validity rests on."""
        node = self._plan.nodes[index]
        if node.conversion:
            self._conversion(node)
            return []
        untouched = index not in self._plan.changing and not node.crossed
        if node.identical or (untouched and covers(node.target.as_schema, node.source.as_schema)):
            return []
        if node.parts:
            self._unproved()
        elif not node.boxed:
            self._scalars(node)
            self._array(node)
        for inner in node.objects:
            self._object(node, inner)
        return node.children

    def _conversion(self, node: Node) -> None:
        conversion, path = node.conversion, node.where.source
        if conversion and conversion.rejects:
            self._rejects(path, conversion.rejects)
        produces = conversion.produces if conversion else None
        if produces and conversion and "null" in node.source.kinds and not conversion.sees_null:
            produces = {"anyOf": [produces, {"type": "null"}]}
        if not (produces and covers(node.target.as_schema, produces)):
            self._unproved(path, f"a result that does not fit the target ({stricter(node.target)})")

    def _scalars(self, node: Node) -> None:
        planned = {"object", "array"} & node.target.kinds
        if kinds := node.source.kinds - planned:
            whole = node.source.as_schema
            part = {
                "allOf": [{k: v for k, v in whole.items() if k != "$defs"}],
                "type": type_names(kinds),
            }
            part |= {"$defs": whole["$defs"]} if "$defs" in whole else {}
            if not covers(node.target.as_schema, whole if kinds == node.source.kinds else part):
                wants = stricter(node.target, node.source)
                self._unproved(node.where.source, f"a value that does not fit the target ({wants})")

    def _array(self, node: Node) -> None:
        sources, targets = node.source.of_kind("array"), node.target.of_kind("array")
        if not (sources and targets):
            return
        fits = node.items is not None and _is_plain(targets)
        if not (fits and all(covers(_lengths(targets[0]), _lengths(one)) for one in sources)):
            wants = stricter(node.target, node.source)
            self._unproved(node.where.source, f"a list that does not fit the target ({wants})")

    def _object(self, node: Node, inner: ObjectPlan) -> None:
        where = inner.where
        if inner.target is None:
            self._unproved(where.source, "a branch of the union that the target lacks")
            return
        if not where.boxed and not _is_plain(node.target.of_kind("object")):
            self._unproved(where.source, "an object that fails the target's conditions on it")
        for path in inner.unassured:
            self._unproved(where.child(target=path).target, "no value, as the target requires one")
        for drop in inner.drops:
            if drop.reason == "forbidden":
                self._rejects(where.child(drop.path).source, "any value, as it may not be dropped")
        for dissolve in inner.dissolves:
            parent, place = inner.source.at(dissolve.path), where.child(dissolve.path).source
            if dissolve.may_have_leftovers and dissolve.leftovers == "reject":
                self._rejects(place, "anything but its declared fields")
            if parent and "null" in parent.kinds and not inner.accounts_for_null(dissolve.path):
                self._rejects(place, "null, unless a one-sided rule lets it be dropped")
        for fill in inner.fills:
            if isinstance(fill.value, Param | Sibling):
                self._unproved(
                    where.child(target=fill.path).target, "a filled value that does not fit"
                )
        self._undeclared(inner, inner.target)
        nested = [path for link in inner.links for path in link.targets if len(path) > 1]
        nested += [
            fill.path for fill in inner.fills if len(fill.path) > 1 or fill.reason == "parent"
        ]
        if nested or inner.dissolves or inner.source.conditional:
            self._unproved()

    def _undeclared(self, inner: ObjectPlan, target: Members) -> None:
        policy, where = self._plan.mapping.unknown_keys, inner.where
        for key in inner.reserved:
            path = where.child((key,)).source
            if policy == "adopt":
                self._unproved(path, "an undeclared key that is not valid as the target's field")
            elif policy == "reject":
                self._rejects(path, "an undeclared key, which the target would take for its field")
        if not inner.source.values or (inner.values is not None and not inner.source.patterns):
            return
        if not inner.trims and (target.values is None or target.is_map):
            self._unproved(where.source, "an undeclared key that the target cannot hold")


def _is_plain(variants: list[Variant]) -> bool:
    if len(variants) != 1 or variants[0].maybe_applied:
        return False
    [variant] = variants
    declared = {key for node in variant.nodes for key in node.get("properties", ())}
    return declared.union(variant.required) == variant.properties.keys() and all(
        node.keys() <= _PLAIN for node in variant.nodes
    )


def _lengths(variant: Variant) -> Object:
    bounds = [{key: node[key] for key in node.keys() & _LENGTHS} for node in variant.nodes]
    return {"type": "array", "allOf": bounds or [{}]}
