"""The objects of one version's union: their tags and names, and which of them can meet."""

import json
from collections import Counter
from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import Any

from schemashim.runtime.values import identity
from schemashim.schema.kinds import overlap
from schemashim.schema.shape import Variant


def tags(variant: Variant, key: str) -> set[Hashable] | None:
    """The values that a required key is limited to."""
    shape = variant.properties.get(key) if key in variant.required else None
    return None if shape is None or shape.constants is None else set(map(identity, shape.constants))


def only_tag(variant: Variant, key: str) -> list[Any]:
    """The one value of a required key, in a list. Empty if it has another number of them."""
    own = tags(variant, key)
    return (variant.properties[key].constants or [])[:1] if own and len(own) == 1 else []


def discriminator(variants: list[Variant]) -> str | None:
    """A key whose value alone tells the variants apart."""
    for key in variants[0].required if len(variants) > 1 else ():
        sets = [tags(variant, key) or set() for variant in variants]
        if all(sets) and sum(map(len, sets)) == len(set().union(*sets)):
            return key
    return None


def text_discriminator(variants: list[Variant]) -> str | None:
    key = discriminator(variants)
    found = (tag for variant in variants for tag in (key and tags(variant, key)) or ())
    return key if all(isinstance(tag, str) for tag in found) else None


class Branches:
    def __init__(self, variants: list[Variant]) -> None:
        self.variants = variants
        self.key = discriminator(variants) or _shared_tag_key(variants)
        """The key of their tags. Several may have the same tag."""
        self._places: dict[Hashable, list[int]] = {}
        for index, variant in enumerate(variants):
            for tag in (self.key and tags(variant, self.key)) or ():
                self._places.setdefault(tag, []).append(index)

    def tagged(self, wanted: set[Hashable]) -> list[Variant]:
        places = {index for tag in wanted for index in self._places.get(tag, ())}
        return [self.variants[index] for index in sorted(places)]

    @cached_property
    def labels(self) -> dict[Variant, list[str]]:
        """The definitions and titles of each that no other has."""
        found = {one: [*dict.fromkeys(_labels(one))] for one in self.variants}
        counts = Counter(label for own in found.values() for label in own)
        return {one: [label for label in own if counts[label] == 1] for one, own in found.items()}

    @cached_property
    def _names(self) -> dict[Variant, list[str]]:
        """What a rule may call each: its tag, its labels, or its place in the union."""
        names = {}
        for index, variant in enumerate(self.variants, 1):
            tag = only_tag(variant, self.key) if self.key else []
            is_own = tag and len(self._places[identity(tag[0])]) == 1
            texts = [one if isinstance(one, str) else json.dumps(one) for one in tag]
            names[variant] = [*(texts if is_own else ()), *self.labels[variant], f"#{index}"]
        return names

    def name(self, variant: Variant) -> str:
        return self._names[variant][0]

    def named(self, name: str) -> Variant | None:
        """The branch that goes by this name, or else one that has it among its others."""
        having = [one for one in self.variants if name in self._names[one]]
        if len(self.variants) == 1 and not having:  # Alone, it has no key that tells it apart.
            [only] = self.variants
            having = [only for key in only.required if only_tag(only, key) == [name]]
        return min(having, key=lambda one: self.name(one) != name, default=None)


def _shared_tag_key(variants: list[Variant]) -> str | None:
    """The key that all limit to constants, and that tells the most of them apart."""
    counts = {}
    for key in variants[0].required if variants else ():
        sets = [tags(variant, key) for variant in variants]
        if all(sets):
            counts[key] = len({frozenset(one or ()) for one in sets})
    key = max(counts, key=lambda one: counts[one], default="")
    return key if counts.get(key, 0) > 1 else None


def _labels(variant: Variant) -> Iterator[str]:
    schema = variant.schema
    for at in variant.definitions:
        name = at.removeprefix("/$defs/")
        # By origin, since a field note may have had the definition copied under another name.
        yield str(next(iter(schema.origins[name].pointer[-1:]), name))
    for at in variant.visited:
        if isinstance(title := schema.node(at).get("title"), str):
            yield title


def contradictions(one: Variant, other: Variant) -> Iterator[str]:
    """The keys that one of the two requires, and that they describe as different things."""
    for key in dict.fromkeys([*one.required, *other.required]):
        ours, theirs = one.properties.get(key), other.properties.get(key)
        if ours and theirs:
            if not overlap(ours.kinds, theirs.kinds):
                yield key
        elif _forbids(one, key) or _forbids(other, key):
            yield key


def _forbids(variant: Variant, key: str) -> bool:
    is_named = any(key in node.get("properties", ()) for node in variant.nodes)
    return is_named and key not in variant.properties


def may_share_a_value(one: Variant, other: Variant) -> bool:
    """False only where it is sure that no object is valid under both."""
    for key in dict.fromkeys([*one.required, *other.required]):
        ours, theirs = (side.properties.get(key) or side.undeclared(key) for side in (one, other))
        if not (ours and theirs and overlap(ours.kinds, theirs.kinds)):
            return False
        are_listed = ours.constants is not None and theirs.constants is not None
        values = set(map(identity, ours.constants or ()))
        if are_listed and values.isdisjoint(map(identity, theirs.constants or ())):
            return False
    return True
