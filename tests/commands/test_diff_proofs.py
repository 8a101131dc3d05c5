"""No false verdict on random schemas, by the independent `jsonschema` package."""

import copy
import itertools
from collections import Counter
from random import Random

import jsonschema
import pytest

from schemashim.commands.diff.changes import changes
from schemashim.commands.diff.structure import Sides
from schemashim.runtime.validation import nodes
from schemashim.runtime.values import ABSENT
from schemashim.schema.dialects import URI
from schemashim.schema.readers import declared_only
from schemashim.schema.shape import Schema

KEYS = ["a", "b", "xa"]
SCALARS = [None, True, 0, 1, 5, 0.5, "", "p", "q", "long"]
LEAVES = [
    {}, {"type": "string"}, {"type": "integer"}, {"type": "number"}, {"type": ["string", "null"]},
    {"const": "p"}, {"const": "q"}, {"enum": ["p", "q", 1]}, {"type": "integer", "minimum": 1},
    {"type": "string", "maxLength": 1}, {"type": "null"}, {"type": "object"}, {"type": "array"},
]  # fmt: skip


def some_keys(random):
    return random.sample(KEYS, random.choice([0, 1, 1, 2]))


def keyword(random, depth, references):
    def inner():
        return schema(random, depth - 1, ["one", "two"])

    def same_value():
        return schema(random, depth - 1, references)

    makers = [
        lambda: {"properties": {key: inner() for key in some_keys(random)}},
        lambda: {"properties": {key: inner() for key in KEYS[:2]}},
        lambda: {"required": some_keys(random)},
        lambda: {"additionalProperties": random.choice([False, False, True, inner()])},
        lambda: {"unevaluatedProperties": random.choice([False, inner()])},
        lambda: {"patternProperties": {random.choice(["^x", "a$"]): inner()}},
        lambda: {random.choice(["items", "items", "contains", "unevaluatedItems"]): inner()},
        lambda: {"prefixItems": [inner()]},
        lambda: {random.choice(["minItems", "maxItems", "minProperties", "maxProperties"]): 1},
        lambda: {random.choice(["anyOf", "oneOf", "allOf"]): [same_value(), same_value()]},
        lambda: {random.choice(["anyOf", "oneOf"]): [same_value(), same_value()]},
        lambda: {"if": same_value(), random.choice(["then", "else"]): same_value()},
        lambda: {"not": same_value()},
        lambda: {"dependentRequired": {"a": ["b"]}},
        lambda: {"dependentSchemas": {"a": same_value()}},
    ]
    return random.choice(makers)()


def schema(random, depth, references):
    if references and random.random() < 0.2:
        return {"$ref": f"#/$defs/{random.choice(references)}"}
    if depth <= 0 or random.random() < 0.2:
        return copy.deepcopy(random.choice(LEAVES))
    node = random.choice([{"type": "object"}, {"type": "object"}, {"type": "array"}, {}])
    if node == {"type": "object"} and random.random() < 0.7:
        node["properties"] = {k: schema(random, depth - 1, references) for k in some_keys(random)}
    for _ in range(random.choice([1, 2])):
        node |= keyword(random, depth, references)
    return node


def edited_pair(random):
    definitions = {"one": schema(random, 2, ["two"]), "two": schema(random, 1, [])}
    old = {"$schema": URI, "allOf": [schema(random, 2, ["one", "two"])], "$defs": definitions}
    new = copy.deepcopy(old)
    for _ in range(random.choice([1, 2, 3])):
        node = random.choice([*nodes(new["allOf"][0])] * 6 + [*nodes(new)][1:])
        if node and random.random() < 0.4:
            del node[random.choice(sorted(node))]
        else:
            node |= random.choice([keyword(random, 1, []), copy.deepcopy(random.choice(LEAVES))])
    return random.sample([old, new], 2)


def value(random, depth):
    kind = random.random() if depth else 1
    if kind < 0.55:
        return {key: value(random, depth - 1) for key in some_keys(random)}
    if kind < 0.75:
        return [value(random, depth - 1) for _ in range(random.choice([0, 1, 1, 2]))]
    return random.choice(SCALARS)


VALUES = [value(Random(seed), 1 + seed % 3) for seed in range(400)]
VALUES = list({repr(one): one for one in VALUES}.values())


def judge(seed):
    sent, read = (Schema(one, {}) for one in edited_pair(Random(seed)))
    is_request, is_exact = seed % 3 == 1, seed % 3 == 2
    found = changes(Sides(sent, read, is_request, is_exact), {"": (sent.root, read.root)})
    loud = [one for one in found if not one.is_silent]
    allows, emits, accepts = (
        jsonschema.Draft202012Validator(document).is_valid
        for document in (
            sent.document,
            declared_only(sent),
            declared_only(read) if is_exact else read.document,
        )
    )
    for payload in (one.payload for one in loud if one.payload is not ABSENT):
        assert allows(payload) and not accepts(payload), (seed, payload)
    if loud:
        return "breaks" if any(one.is_shown for one in loud) else "unknown"
    rejected = itertools.filterfalse(accepts, filter(emits, VALUES))
    assert next(rejected, ABSENT) is ABSENT, seed
    return "safe"


@pytest.mark.parametrize("start", [0, 60])
def test_safe_holds_and_each_payload_breaks(start):
    counts = Counter(map(judge, range(start, start + 60)))
    assert min(counts["safe"], counts["breaks"]) >= 8
    assert counts["unknown"] <= 10
