"""What an adapter does, field by field, for people to read."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from schemashim.compiler.linking.model import ObjectPlan, Plan
from schemashim.compiler.linking.risks import Risks
from schemashim.contract.model import Param, Sibling
from schemashim.schema.kinds import FACT, MEANS
from schemashim.schema.shape import Shape


@dataclass(frozen=True)
class Step:
    kind: Literal["move", "convert", "drop", "fill", "copy"]
    sentence: str
    loses: bool = False


def steps_of(plan: Plan) -> list[Step]:
    found = [step for inner in plan.objects for step in _object_steps(plan, inner)]
    for node in plan.nodes:
        if node.conversion and not node.conversion.is_hook:
            sentence = f"Convert {node.where.source.label} {node.conversion.sentence}"
            found.append(_converting(sentence + _meaning(node.target), node.conversion.loses))
    for copy, original in plan.target.copies.items():
        found.append(Step("copy", f"Copy {original} to {copy}"))
    return list(dict.fromkeys(found))


def _converting(sentence: str, loses: str | None) -> Step:
    return Step("convert", f"{sentence}; {loses}" if loses else sentence, bool(loses))


def _object_steps(plan: Plan, inner: ObjectPlan) -> Iterator[Step]:
    where = inner.where
    for link in inner.links:
        node = plan.nodes[link.node]
        sources = " and ".join(where.child(path).source.label for path in link.sources)
        targets = " and ".join(where.child(target=path).target.label for path in link.targets)
        if node.conversion and node.conversion.is_hook:
            into = f" to {targets}" if link.moves else ""
            yield _converting(
                f"Convert {sources}{into} {node.conversion.sentence}", node.conversion.loses
            )
        elif link.moves:
            verb = "Rename" if link.sources[0][:-1] == link.targets[0][:-1] else "Move"
            yield Step("move", f"{verb} {sources} to {targets}{_meaning(node.target)}")
    for drop in inner.drops:
        if drop.reason == "rule":
            yield Step("drop", f"Drop {where.child(drop.path).source}", loses=True)
    for fill in inner.fills:
        if fill.reason in ("added", "required"):
            condition = " where it is absent" if fill.reason == "required" else ""
            path = where.child(target=fill.path).target
            yield Step("fill", f"Fill {path} with {_spelt(fill.value)}{condition}")
    dropping = inner.trims or any(
        d.leftovers == "drop" and d.may_have_leftovers for d in inner.dissolves
    )
    if dropping or (inner.reserved and plan.mapping.unknown_keys == "drop"):
        yield Step(
            "drop", f"Drop undeclared keys of {where.source.label} that do not fit", loses=True
        )


def _spelt(value: Any) -> str:
    if isinstance(value, Param):
        return f"the argument {value.name}"
    if isinstance(value, Sibling):
        return f"the value of {value.path}"
    return json.dumps(value, ensure_ascii=False)


def _meaning(shape: Shape) -> str:
    means = ", ".join(f"{key} {value}" for key, value in (shape.annotation(MEANS) or {}).items())
    text = ": ".join(filter(None, (shape.annotation(FACT), means)))
    return f" ({text})" if text else ""


def is_lossy(plan: Plan) -> bool:
    return any(step.loses for step in steps_of(plan))


def _rejects_everything(plan: Plan) -> bool:
    root = plan.nodes[0]
    if root.source.kinds != {"object"} or plan.mapping.unknown_keys == "adopt":
        return False
    return bool(root.objects) and all(
        any(len(path) == 1 for path in inner.unfillable) for inner in root.objects
    )


def verdict(plan: Plan, risks: Risks) -> str:
    if _rejects_everything(plan):
        return "Rejects every payload, as nothing fills a field that the target requires."
    return f"{'Lossy' if is_lossy(plan) else 'Lossless'}{', may reject' * bool(risks.rejections)}."
