"""The branches of a union that a rule converts whole, because they are its definition."""

from collections.abc import Iterator
from dataclasses import dataclass

from schemashim.compiler.linking.branches import discriminator
from schemashim.compiler.linking.tasks import DefinitionTask
from schemashim.contract.model import Rule
from schemashim.schema.shape import Shape, Variant


@dataclass(frozen=True)
class WholeBranch:
    rule: Rule
    source: Shape
    target: Shape
    variants: frozenset[Variant]
    """Those of either version's union that it stands for."""
    is_distinct: bool
    """No value of another branch could be taken for it."""


def parts_of(
    source: Shape, target: Shape, definitions: list[DefinitionTask]
) -> Iterator[WholeBranch]:
    for definition in definitions:
        if not (definition.task.is_about_whole and definition.task.two_sided):
            continue
        ours, our_variants = _branches(source, definition.source_pointers)
        theirs, their_variants = _branches(target, definition.target_pointers)
        others = [one for one in source.not_null if one not in our_variants]
        is_whole = not others and their_variants.issuperset(target.not_null)
        if our_variants and their_variants and not is_whole:
            is_distinct = all(_differs(other, ours, source) for other in others)
            yield WholeBranch(
                definition.task.rule, ours, theirs, our_variants | their_variants, is_distinct
            )


def _branches(shape: Shape, pointers: frozenset[str]) -> tuple[Shape, frozenset[Variant]]:
    variants = frozenset(one for one in shape.not_null if not pointers.isdisjoint(one.visited))
    used = pointers.intersection(at for variant in variants for at in variant.visited)
    return shape.schema.shape(*((at,) for at in sorted(used))), variants


def _differs(other: Variant, part: Shape, whole: Shape) -> bool:
    if other.constants is not None:
        return not any(map(part.accepts, other.constants))
    shared = other.kinds & part.kinds - {"null"}
    return not shared or (shared == {"object"} and bool(discriminator(whole.of_kind("object"))))
