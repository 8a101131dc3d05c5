"""Which branch of the reader's union takes each branch of the sender's."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache

from schemashim.runtime.paths import Step
from schemashim.runtime.values import identity
from schemashim.schema.shape import Shape, Variant


def branches_of(shape: Shape, kind: str) -> list[Variant]:
    """As `Shape.variants`, but two that differ only in the unions on their way stay apart."""
    expand = shape.schema.branches.expand
    return [one for option in shape.options for one in expand(option) if kind in one.kinds]


def name_of(branch: Variant) -> str | None:
    return branch.definitions[-1].removeprefix("/$defs/") if branch.definitions else None


def counterparts(sent: list[Variant], read: list[Variant]) -> Iterator[Variant | None]:
    """Any choice is sound, since it is then checked. A good one finds each break at its place."""
    if len(sent) == len(read) == 1:
        yield read[0]
        return
    # Branches that are written out in one definition all have its name, which then tells nothing.
    counts = Counter(map(name_of, sent)), Counter(map(name_of, read))
    shared = {name for name in counts[0] if name and counts[0][name] == counts[1][name] == 1}
    namesakes = {name_of(branch): branch for branch in read if name_of(branch) in shared}
    free = dict.fromkeys(one for one in read if len(read) == 1 or name_of(one) not in shared)

    @cache
    def nearest(one: Variant) -> Variant | None:
        possible = (other for other in free if not have_other_tags(one, other))
        return max(possible, key=lambda other: _nearness(one, other), default=None)

    yield from (namesakes.get(name_of(one)) or nearest(one) for one in sent)


def _nearness(sent: Variant, read: Variant) -> tuple[bool, bool, int]:
    differing = _keys(sent) ^ _keys(read)
    fits = set(read.required) <= set(sent.required)
    return sent.nodes == read.nodes, fits, -len(differing)


def _keys(branch: Variant) -> set[Step]:
    """Those of an object, or of an array's elements."""
    return {*branch.properties, *branch.items.children()}


def have_other_tags(sent: Variant, read: Variant) -> bool:
    """Whether a key that either object requires has no value that both allow."""
    ours, theirs = tags(sent), tags(read)
    return any(
        ours[key].isdisjoint(theirs[key])
        for key in ours.keys() & theirs.keys()
        if key in sent.required or key in read.required
    )


@lru_cache(maxsize=4096)
def tags(branch: Variant) -> dict[str, frozenset[object]]:
    """The keys that can hold only listed values, with those values."""
    return {
        key: frozenset(map(identity, shape.constants))
        for key, shape in branch.properties.items()
        if shape.constants is not None and key not in branch.conditional
    }
