"""Candidates for scalar values. The sampler keeps the first that its schema accepts."""

import json
import math
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache
from random import Random
from typing import TYPE_CHECKING, Any
from uuid import UUID

from schemashim.runtime.values import Object, exact

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_FORMATS = {
    "date-time": "2024-{month:02}-{day:02}T{hour:02}:30:{day:02}Z",
    "date": "2024-{month:02}-{day:02}",
    "time": "{hour:02}:30:00Z",
    "duration": "P{day}D",
    "email": "user{n}@example.com",
    "idn-email": "user{n}@example.com",
    "hostname": "host{n}.example.com",
    "idn-hostname": "host{n}.example.com",
    "ipv4": "192.0.2.{day}",
    "ipv6": "2001:db8::{day}",
    "json-pointer": "/items/{n}",
    "relative-json-pointer": "0/items/{n}",
    "regex": "^a{n}$",
} | dict.fromkeys(
    ["uri", "uri-reference", "iri", "iri-reference", "uri-template"], "https://example.com/{n}"
)
_FOR_STRINGS = ("format", "maxLength", "minLength", "pattern")
_LONGEST = 100_000
_POOL_SIZE, _SEARCH_ATTEMPTS, _SEARCH_BYTES = 20, 200, 8192
_ODD_TEXT, _NEGATIVE, _BOUND = 0.25, 0.4, 0.2
"""The chances of empty or non-ASCII text, of a negative number, and of zero or a bound."""


def strings(schema: Object, key: str, random: Random, *, edges: bool) -> Iterator[str]:
    n = random.randrange(1, 1000)
    if policy := schema.get("x-digits"):
        bounds = {f"{end}imum": policy[end] for end in ("min", "max") if policy[end] is not None}
        yield from map(str, numbers(bounds, random, whole=True, edges=edges))
    if template := _FORMATS.get(schema.get("format", "")):
        yield template.format(n=n, month=n % 12 + 1, day=n % 28 + 1, hour=n % 24)
    if edges and random.random() < _ODD_TEXT:
        yield random.choice(["", f"{key[:20]}-é日本🙂-{n}"])
    uuid = str(UUID(int=random.getrandbits(128), version=4))
    # Named after its key, so that two fields which change places can be told apart.
    for word in (f"{key[:20]}-{n}", uuid, "abc", "ABC", "ab", "AB", str(n)):
        padded = word.ljust(int(min(schema.get("minLength", 0), _LONGEST)), word[-1])
        yield padded[-int(schema["maxLength"]) :] if schema.get("maxLength") else padded
    yield ""


def numbers(schema: Object, random: Random, *, whole: bool, edges: bool) -> Iterator[int | float]:
    lows = [Fraction(exact(schema[k])) for k in ("minimum", "exclusiveMinimum") if k in schema]
    highs = [Fraction(exact(schema[k])) for k in ("maximum", "exclusiveMaximum") if k in schema]
    low, high = max(lows, default=None), min(highs, default=None)
    start = low if low is not None else Fraction(0) if high is None or high > 0 else high - 1000
    end = start + 2000 if high is None else high
    if start < 0 < end:
        start = Fraction(0)
    step = Fraction(exact(schema.get("multipleOf", 0.25)))
    step = Fraction(step.numerator) if whole else step
    first, last = math.ceil(start / step), min(end, start + 2000 * max(step, Fraction(1))) // step
    ordinary = [step * random.randint(first, max(first, last)) for _ in range(3)]
    bounds = [bound for bound in (low, high) if bound is not None]
    unusual: list[Fraction] = []
    if edges and random.random() < _BOUND:
        unusual += random.sample([*bounds, Fraction(0)], len(bounds) + 1)
    if edges and (low is None or low < 0) and random.random() < _NEGATIVE:
        most = 2000 if low is None else min(2000, -low // step)
        unusual.append(-step * random.randint(1, max(1, most)))
    for amount in [*unusual, *ordinary, step * (first + 1), (start + end) / 2, *bounds]:
        yield amount.numerator if amount.denominator == 1 else float(amount)


def searched(schema: Object, random: Random) -> list[Any]:
    """Strings that hypothesis finds. It is slow, so it is for what nothing simple fits."""
    leaf = {key: schema[key] for key in _FOR_STRINGS if key in schema}
    pool = _pool(json.dumps(leaf | {"type": "string"}))
    return random.sample(pool, len(pool))


@cache
def _pool(schema_text: str) -> list[Any]:
    from hypothesis import strategies
    from hypothesis_jsonschema import from_schema

    # Python's patterns lack the Unicode classes that may stand beside `\w` and `\d`.
    schema = json.loads(re.sub(r"(?<=\\[wd])(\\\\p\{\w+\})+", "", schema_text))
    # Python cannot read every pattern, and hypothesis cannot satisfy every schema.
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        if "pattern" in schema:
            least, most = schema.get("minLength", 0), schema.get("maxLength", math.inf)
            printable = strategies.characters(min_codepoint=32, max_codepoint=126)
            matching = strategies.from_regex(schema["pattern"], alphabet=printable)
            if found := _drawn(matching.filter(lambda text: least <= len(text) <= most)):
                return found
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        return _drawn(from_schema(schema))
    return []


def _drawn(strategy: "SearchStrategy[Any]") -> list[Any]:
    """The simplest value, and others that depend only on seeded bytes.

    An ordinary run of hypothesis, even a derandomized one, mixes in constants from the modules
    that happen to be imported. A test would then get other values alone than in its suite.
    """
    from hypothesis import given, settings

    found: list[Any] = []

    def collect(value: Any) -> None:
        found.append(value)

    test: Any = settings(database=None, deadline=None)(given(strategy)(collect))
    random = Random(0)
    for attempt in range(_SEARCH_ATTEMPTS):
        source = random.randbytes(_SEARCH_BYTES) if attempt else bytes(_SEARCH_BYTES)
        test.hypothesis.fuzz_one_input(source)
        if len(found) == _POOL_SIZE:
            break
    return found
