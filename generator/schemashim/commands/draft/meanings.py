"""Suggests a converter where a field keeps its place, and its description changes its meaning."""

from collections.abc import Iterator

from schemashim.compiler.checks.guesses import assumption, value_converter
from schemashim.compiler.checks.suggestions import Suggestion, with_option
from schemashim.compiler.checks.words import description
from schemashim.compiler.linking.faults import FieldShape
from schemashim.compiler.linking.model import Plan
from schemashim.contract.model import Rule
from schemashim.schema.paths import FieldPath
from schemashim.schema.places import shared_definition
from schemashim.schema.shape import Shape


def changed_meanings(plans: list[Plan]) -> list[Suggestion]:
    """`generate` asks for none of these, and the adapter would pass each value unchanged."""
    found = {}
    for plan in plans:
        for source, target, rule in _linked(plan):
            old, new = (source, target) if plan.up else (target, source)
            # A rename without a converter is a person's decision.
            if old.path.steps[-1:] != new.path.steps[-1:]:
                continue
            if description(old.shape) == description(new.shape):
                continue
            if converter := value_converter(old, new):
                problem = f"version {plan.mapping.new.name} describes {new.path} differently"
                condition = f"if {assumption(old, new)}"
                found[old.path] = with_option(
                    "undecided",
                    problem,
                    condition,
                    old.path,
                    new.path,
                    rule,
                    f"convert: {converter}",
                )
    return list(found.values())


def _linked(plan: Plan) -> Iterator[tuple[FieldShape, FieldShape, Rule | None]]:
    """Each pair of linked fields that no rule converts."""
    waiting: list[tuple[FieldShape, FieldShape]] = []
    for root in plan.roots:
        node = plan.nodes[root.node]
        if root.is_needed and node.identical:
            where = node.where
            waiting.append(
                (FieldShape(where.source, node.source), FieldShape(where.target, node.target))
            )
    for inner in (one for node in plan.nodes[: plan.needed] for one in node.objects):
        for link in (one for one in inner.links if not plan.nodes[one.node].conversion):
            ours = inner.source.at(link.sources[0])
            theirs = inner.target and inner.target.at(link.targets[0])
            if ours and theirs:
                where = inner.where.child(link.sources[0], link.targets[0])
                pair = FieldShape(where.source, ours), FieldShape(where.target, theirs)
                yield *pair, link.rule
                if plan.nodes[link.node].identical:
                    waiting.append(pair)
    # The plan does not look inside values that differ only in their descriptions.
    seen: set[tuple[Shape, Shape]] = set()
    for source, target in waiting:  # The list grows.
        if (source.shape, target.shape) in seen or source.shape.spelling == target.shape.spelling:
            continue
        seen.add((source.shape, target.shape))
        starts = [_shared_start(one.shape) for one in (source, target)]
        start, end = (starts[0], starts[1]) if all(starts) else (None, None)
        for step, ours in source.shape.children().items():
            if theirs := target.shape.child(step):
                pair = (
                    FieldShape((start or source.path).child(step), ours),
                    FieldShape((end or target.path).child(step), theirs),
                )
                yield *pair, None
                waiting.append(pair)


def _shared_start(shape: Shape) -> FieldPath | None:
    """The definition at which a rule starts, so that it holds at each use."""
    name = shared_definition(shape.not_null[0], False) if len(shape.not_null) == 1 else None
    return FieldPath((), name) if name else None
