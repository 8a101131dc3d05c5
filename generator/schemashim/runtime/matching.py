"""Matches the elements of an edited list to the stored ones, in linear time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple, TypeAlias

from .descent import OMITTED
from .paths import lookup
from .spelling import includes
from .values import ABSENT, identity, same

Refusal: TypeAlias = Callable[[str], Exception]


class Element(NamedTuple):
    """What identifies a list element to the client: its content and its key."""

    value: Any
    content: Hashable
    key: Hashable
    names: list[Hashable]
    """The identities by which the element is recognized if it moves to another list."""

    @classmethod
    def of(cls, value: Any, path: str | None) -> "Element":
        content, key = identity(value), identity(lookup(value, path)) if path else ABSENT
        names: list[Hashable] = [content] if value and isinstance(value, dict | list) else []
        return cls(value, content, key, names if key is ABSENT else [*names, ("key", key)])


def omitted_from(values: Any) -> list[bool]:
    return OMITTED.get({}).get(id(values), (values, [False] * len(values)))[1]


def shown_elements(
    old: Any, omitted: list[bool], base: Any, is_hooked: bool, refusal: Refusal
) -> list[int]:
    """The index of each stored element that the client saw."""
    indices = [index for index, is_omitted in enumerate(omitted) if not is_omitted]
    if not old or (len(indices) == len(base) and not is_hooked):
        return indices
    remaining = iter(indices)  # A converter may have left some out.
    found = [next((n for n in remaining if includes(old[n], one)), -1) for one in base]
    if -1 in found:
        raise refusal("its elements cannot be traced to those that the client saw")
    return found


def paired(seen: list[Element], edited: list[Element]) -> dict[int, int]:
    """Map the old index of each element that the client kept to its new index."""
    ours, theirs = (_groups(one.key for one in side) for side in (seen, edited))
    pairs = {
        own[0]: theirs[key][0]
        for key, own in ours.items()
        if key is not ABSENT and len(own) == len(theirs.get(key, ())) == 1
    }
    ours, theirs = (_groups(one.content for one in side) for side in (seen, edited))
    for content, own in ours.items():
        pairs |= zip(own, theirs.get(content, []), strict=False)
    return pairs


def doubt(
    old: list[Any],
    seen: list[Element],
    edited: list[Element],
    pairs: dict[int, int],
    hiding: set[int],
) -> str | None:
    """Why the pairs may lose or misplace the hidden data of the elements in `hiding`."""
    ours, theirs = (_groups(one.content for one in side) for side in (seen, edited))
    for content, own in ours.items():
        others = theirs.get(content, [])
        is_alike = all(same(old[own[0]], old[index]) for index in own)
        is_unclear = len(others) > len(own) or (0 < len(others) < len(own) and not is_alike)
        if is_unclear and not hiding.isdisjoint(own):
            return "the client cannot tell its equal elements apart"
    new_keys = {edited[index].key for index in {*range(len(edited))} - {*pairs.values()}}
    for key in (seen[index].key for index in hiding - pairs.keys()) if new_keys else ():
        if key is ABSENT or key in new_keys or ABSENT in new_keys:
            return "no key tells which element was edited"
    return None


def with_likely_pairs(
    seen: list[Element], edited: list[Element], pairs: dict[int, int]
) -> dict[int, int]:
    """Also pair two objects that share a field's value which no other element has.

    Those that share most such values come first. Elements with different keys never pair.
    """
    shared = Counter[tuple[int, int]]()
    ours, theirs = (_holders(side) for side in (seen, edited))
    for member in ours.keys() & theirs.keys():
        if len(ours[member]) == len(theirs[member]) == 1:
            shared[ours[member][0], theirs[member][0]] += 1
    pairs, taken = {**pairs}, {*pairs.values()}
    for old, new in sorted(shared, key=lambda pair: (-shared[pair], abs(pair[0] - pair[1]), pair)):
        may_be_one = len({seen[old].key, edited[new].key} - {ABSENT}) < 2
        if may_be_one and old not in pairs and new not in taken:
            pairs[old] = new
            taken.add(new)
    return pairs


def arranged(
    old: Any, shown: list[int], pairs: dict[int, int], mine: Any, merged: Callable[[int, int], Any]
) -> list[tuple[int | None, Any]]:
    """Put the elements in the client's order. A hidden element stays after its predecessor."""
    rows: list[list[tuple[int | None, Any]]] = [[(None, one)] for one in mine]
    slots, taken, last = dict[int, int](), {*pairs.values()}, -1
    for seen, index in enumerate(shown):
        # An edited element without hidden data counts as new, but takes the old one's position.
        if seen in pairs or (last + 1 < len(mine) and last + 1 not in taken):
            last = slots[index] = pairs.get(seen, last + 1)
            taken.add(last)
            rows[last] = [(index, merged(index, seen) if seen in pairs else mine[last])]
    rows.insert(0, [])
    visible, last = {*shown}, -1
    for index, value in enumerate(old):
        last = slots.get(index, last)
        if index not in visible:
            rows[last + 1].append((index, value))
    return [one for row in rows for one in row]


def _holders(elements: list[Element]) -> dict[Hashable, list[int]]:
    """For each field and value, the elements that have it."""
    holders: dict[Hashable, list[int]] = defaultdict(list)
    for index, one in enumerate(elements):
        for name, value in one.value.items() if isinstance(one.value, dict) else ():
            holders[name, identity(value)].append(index)
    return holders


def _groups(names: Iterable[Hashable]) -> dict[Hashable, list[int]]:
    groups = defaultdict(list)
    for index, name in enumerate(names):
        groups[name].append(index)
    return groups
