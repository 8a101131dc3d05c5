"""Searches for a small value that one schema allows and another rejects."""

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import islice
from operator import getitem
from typing import Any

from schemashim.runtime.paths import Place, members
from schemashim.runtime.validation import compile_schema, nodes
from schemashim.runtime.values import ABSENT, Object
from schemashim.schema.proofs import difference
from schemashim.testing.sampler import Sampler

_SAMPLES = 24
_MAX_TRIALS = 20_000
_ODD_VALUES: list[Any] = [None, "text", "", 0, 1, -1, 0.5, 1.0, 10**15, True, False, [], {}]
_ODD_VALUES += [["text"], [1]]


class BriefSampler(Sampler):
    """Gives up soon, since a search asks for much that no value can meet."""

    max_steps = 2500


def counterexamples(producer: Object, consumer: Object) -> Iterator[Any]:
    allowed, accepted = compile_schema(producer).is_valid, compile_schema(consumer).is_valid

    def breaks(payload: Any) -> bool:
        return allowed(payload) and not accepted(payload)

    candidates = islice(_candidates(producer, consumer), _MAX_TRIALS)
    return (shrunk(found, breaks) for found in filter(breaks, candidates))


def _candidates(producer: Object, consumer: Object) -> Iterator[Any]:
    samples = list(BriefSampler(producer, use_examples=True).samples(_SAMPLES))
    yield from samples
    if isinstance(rest := difference(producer, consumer), dict):
        yield from BriefSampler(rest).samples(_SAMPLES)
    values = _ODD_VALUES + _near_limits(producer) + _near_limits(consumer)
    limits = {int(node["maxLength"]) for node in nodes(consumer) if "maxLength" in node}
    lengths = sorted(limit + 1 for limit in limits if limit < 10**6)
    tried: set[tuple[str, ...]] = set()
    for sample in samples:
        for place, current in places(sample):
            if (
                pattern := tuple(key if isinstance(key, str) else "*" for key in place)
            ) not in tried:
                tried.add(pattern)
                for base, at in [(sample, place), *_with_spare_element(sample, place)]:
                    yield from (
                        _replaced(base, at, value)
                        for value in [*_variations(current, lengths), *values]
                    )


def _with_spare_element(data: Any, place: Place) -> Iterator[tuple[Any, Place]]:
    """The place in an added copy of its element, for a list that needs the original as it is."""
    for depth, key in enumerate(place):
        if isinstance(key, int):
            elements = reduce(getitem, place[:depth], data)
            longer = _replaced(data, place[:depth], [*elements, elements[key]])
            yield longer, (*place[:depth], len(elements), *place[depth + 1 :])


def _near_limits(schema: Object) -> list[Any]:
    found: list[Any] = []
    for node in nodes(schema):
        for keyword in node.keys() & {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"}:
            found += [node[keyword] + offset for offset in (0, 1, -1)]
        for keyword in node.keys() & {"minLength", "maxLength"}:
            found += [
                "x" * int(node[keyword] + offset) for offset in (0, 1, -1) if node[keyword] < 10**6
            ]
        found += node.get("enum", [])
    return list({repr(value): value for value in sorted(found, key=repr)}.values())


def _variations(value: Any, lengths: list[int]) -> list[Any]:
    if isinstance(value, list):
        return [value * 2, value * 101]
    if isinstance(value, str):
        longer = [value.ljust(n, "x") for n in lengths] + [value.rjust(n, "x") for n in lengths]
        return [*longer, f"0{value}", f"-{value}", f"{value} ", value.upper(), value * 300]
    return [value | {"note": odd} for odd in ("text", 1)] if isinstance(value, dict) else []


def places(data: Any) -> Iterator[tuple[Place, Any]]:
    waiting: list[tuple[Place, Any]] = [((), data)]
    while waiting:
        place, value = waiting.pop()
        yield place, value
        waiting += reversed([((*place, key), member) for key, member in members(value)])


def _replaced(data: Any, place: Place, value: Any) -> Any:
    """A copy with the value at a place replaced or, for `ABSENT`, removed."""
    if not place:
        return value
    copy = data.copy()
    copy[place[0]] = _replaced(data[place[0]], place[1:], value)
    if copy[place[0]] is ABSENT:
        del copy[place[0]]
    return copy


def shrunk(payload: Any, breaks: Callable[[Any], bool], place: Place = ()) -> Any:
    def current() -> Any:
        return reduce(getitem, place, payload)

    for key, _ in reversed([*members(current())]):
        if breaks(smaller := _replaced(payload, (*place, key), ABSENT)):
            payload = smaller
    for key, _ in [*members(current())]:
        payload = shrunk(payload, breaks, (*place, key))
    return payload


def realistic(payload: Any, examples: list[Any], breaks: Callable[[Any], bool]) -> Any:
    """With values from the examples, where it still breaks with them."""
    known = dict(pair for example in reversed(examples) for pair in places(example))
    for place, value in list(places(payload)):
        if place in known and not isinstance(value, dict | list):
            lifelike = _replaced(payload, place, known[place])
            payload = lifelike if breaks(lifelike) else payload
    return payload
