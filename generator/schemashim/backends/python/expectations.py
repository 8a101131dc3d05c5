"""What the generated tests expect of adapters and parsers, read from the plans and the schemas."""

from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice, takewhile

from schemashim.backends.python.syntax import Code, call
from schemashim.compiler.linking.model import ObjectPlan, Plan
from schemashim.compiler.linking.risks import Risks
from schemashim.compiler.linking.steps import is_lossy
from schemashim.compiler.linking.trace import trace
from schemashim.contract.model import Param, Version
from schemashim.core.paths import EACH, Steps, join
from schemashim.core.values import Object
from schemashim.schema.kinds import DIGITS, NUMBERS, REMARKS
from schemashim.schema.places import fields
from schemashim.schema.shape import Shape
from schemashim.schema.walk import rewritten

_CONTROLS_PER_KIND = 5
_CONTROL_DEPTH = 8
_KEPT_DEPTH = 32
_MAX_KEPT = 500
_USES_PER_DEFINITION = 2


def promise(plan: Plan, risks: Risks) -> Code:
    return call(
        "Promise",
        plan.source.name,
        plan.target.name,
        kept=dict(islice(_kept(plan), _MAX_KEPT)),
        lossless=not is_lossy(plan),
        may_reject=bool(risks.rejections) or risks.needs_output_check,
        may_reject_all=any(map(_always_rejects, plan.objects)),
    )


def _always_rejects(inner: ObjectPlan) -> bool:
    forbidden = (drop.path for drop in inner.drops if drop.reason == "forbidden")
    return bool(inner.unfillable) or any(map(inner.source.requires, forbidden))


def _kept(plan: Plan) -> Iterator[tuple[str, str]]:
    """The largest values that pass through unchanged, by source and target path."""
    waiting: deque[tuple[Steps, Shape]] = deque([((), plan.source.schema.root)])
    openings: Counter[object] = Counter()
    while waiting:
        steps, shape = waiting.popleft()
        for step, child in shape.children().items():
            path = (*steps, step)
            fate, *others = trace(plan, path)
            if fate.conversion or fate.is_marker or _may_be_undeclared(shape, step):
                continue
            if fate.target is not None and not others and not fate.rebuilt:
                yield join(path), join(fate.target)
            elif openings[child.variants] < _USES_PER_DEFINITION and len(path) < _KEPT_DEPTH:
                openings[child.variants] += 1
                waiting.append((path, child))


def _may_be_undeclared(parent: Shape, step: object) -> bool:
    """Beside declared keys, `*` in a test would take in those too."""
    return step is EACH and any(variant.properties for variant in parent.of_kind("object"))


def param_schemas(plans: list[Plan]) -> dict[str, Object]:
    """What each parameter can be."""
    shapes: dict[str, Shape] = {}
    for plan in plans:
        for node in plan.nodes:
            shapes |= node.conversion.param_shapes if node.conversion else {}
        for inner in plan.objects:
            for fill in inner.fills:
                if (
                    isinstance(fill.value, Param)
                    and inner.target
                    and (shape := inner.target.at(fill.path))
                ):
                    shapes[fill.value.name] = shape
    return {name: rewritten(shapes[name].as_schema, _bare) for name in sorted(shapes)}


def _bare(node: Object) -> Object:
    return {key: value for key, value in node.items() if key not in REMARKS or key == DIGITS}


def controls(version: Version) -> list[Code]:
    """Ways to spoil a valid payload that the schema must reject."""
    root = version.schema.root
    found: dict[str, list[str]] = {"missing": [], "boolean": [], "decimal": []}
    for steps, shape in takewhile(lambda field: len(field[0]) <= _CONTROL_DEPTH, fields(root)):
        parents = [root.at(steps[:length]) for length in range(len(steps))]
        if not all(
            parent and _is_unconditional(parent, step)
            for parent, step in zip(parents, steps, strict=True)
        ):
            continue
        if parents[-1] and any(
            steps[-1] in variant.required for variant in parents[-1].of_kind("object")
        ):
            found["missing"].append(join(steps))
        if shape.kinds - {"null"} and shape.kinds - {"null"} <= NUMBERS:
            found["boolean"].append(join(steps))
        if shape.digits:
            found["decimal"].append(join(steps))
    return [
        call("Control", version.name, damage, path)
        for damage, paths in found.items()
        for path in paths[:_CONTROLS_PER_KIND]
    ]


def _is_unconditional(parent: Shape, step: object) -> bool:
    variants = [variant for variant in parent.variants if variant.kinds & {"object", "array"}]
    if len(variants) != 1 or step in variants[0].conditional:
        return False
    return step is not EACH or variants[0].kinds - {"null"} == {"array"}
