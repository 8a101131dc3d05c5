"""The members of an object, as rules see them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from schemashim.runtime.paths import EACH, Steps
from schemashim.schema.shape import Shape, Variant, union


@dataclass(frozen=True, eq=False)
class Members:
    properties: dict[str, Shape]
    required: frozenset[str]
    values: Shape | None = None
    """What undeclared keys can hold; None where there can be none."""
    entries: Shape | None = None
    """What `*` stands for; None unless the object is a map."""
    variants: tuple[Variant, ...] = ()
    named: frozenset[Steps] = frozenset()
    """The paths to undeclared keys that rules name, and to their parents."""
    common: frozenset[Steps] = frozenset()
    """Optional fields that all branches declare here, and only some in the other version."""

    @classmethod
    def of(cls, variants: list[Variant]) -> Self:
        """One object's members, or those of several merged."""
        keys = dict.fromkeys(key for variant in variants for key in variant.properties)
        merged = {
            key: union(v.properties[key] for v in variants if key in v.properties) for key in keys
        }
        return cls(
            {key: shape for key, shape in merged.items() if shape},
            frozenset.intersection(*(frozenset(variant.required) for variant in variants)),
            union(variant.values for variant in variants if not variant.closed),
            union(variant.entries for variant in variants if variant.is_map),
            tuple(variants),
        )

    def at(self, steps: Steps) -> Shape | None:
        first = steps[0]
        child = self.entries if first is EACH else self.properties.get(first)
        if child and steps in self.named:
            return child.allowed_at(steps[1:])
        return child.at(steps[1:]) if child else None

    def naming(self, paths: Iterable[Steps]) -> Self:
        """With these paths counted as declared, where the object allows them."""
        paths = [path for path in paths if not self.at(path)]
        keys = dict.fromkeys(
            key for key, *_ in paths if key is not EACH and key not in self.properties
        )
        shapes = {
            key: union(filter(None, (v.undeclared(key) for v in self.variants))) for key in keys
        }
        return replace(
            self,
            properties=self.properties | {key: shape for key, shape in shapes.items() if shape},
            named=self.named.union(path[:n] for path in paths for n in range(1, len(path) + 1)),
        )

    def requires(self, steps: Steps) -> bool:
        """Whether the field is there wherever its parent is an object."""
        if len(steps) == 1:
            return steps[0] in self.required
        parent = self.at(steps[:-1])
        objects = parent.of_kind("object") if parent else []
        return bool(objects) and all(steps[-1] in variant.required for variant in objects)

    def may_be_anything(self, steps: Steps) -> bool:
        """Whether a parent's condition, or a branch that lacks the key, lets any value be there."""
        if steps in self.named:
            return False
        parents = ((self.at(steps[:n]), steps[n]) for n in range(1, len(steps)))
        return any(
            key in variant.conditional or not (key in variant.properties or variant.closed)
            for parent, key in parents
            for variant in (parent.of_kind("object") if parent else ())
        )

    def guarantees(self, steps: Steps) -> bool:
        child = self.at(steps[:1])
        return steps[0] in self.required and child is not None and child.guarantees(steps[1:])

    @property
    def is_map(self) -> bool:
        return self.entries is not None

    @property
    def patterns(self) -> list[str]:
        return [pattern for variant in self.variants for pattern in variant.patterns]

    @property
    def conditional(self) -> frozenset[str]:
        return frozenset().union(*(variant.conditional for variant in self.variants))
