"""Where a validation is left out on the strength of a proof, an independent validator agrees."""

import random
from collections import Counter

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from schemashim.backends.python.guards import guard_tests
from schemashim.backends.python.runtime.sealing import sealed_schemas
from schemashim.backends.python.runtime.testing.sampler import Sampler
from schemashim.core.validation import compile_schema
from tests.support.project import obj, outcome_of

LEAVES = {
    "string": [
        {},
        {"maxLength": 3},
        {"minLength": 2},
        {"enum": ["a", "b"]},
        {"enum": ["a"]},
        {"type": ["string", "null"]},
    ],
    "integer": [
        {},
        {"minimum": 0},
        {"minimum": 5},
        {"maximum": 9},
        {"type": "number"},
        {"multipleOf": 2},
    ],
}
EXTRAS = {
    "object": [
        {"minProperties": 2},
        {"maxProperties": 2},
        {"dependentRequired": {"a": ["b"]}},
        {"propertyNames": {"maxLength": 1}},
    ],
    "array": [{"minItems": 1}, {"maxItems": 1}, {"uniqueItems": True}],
}


def evolving(rng, depth, old_path, new_path, rules):
    """Two versions of a random schema, of which the second is mostly like the first."""
    kind = rng.choice(["object"] if depth == 0 else [*LEAVES, *(EXTRAS if depth < 3 else ())])

    def alike(choices):
        first = rng.choice(choices)
        return first, first if rng.random() < 0.85 else rng.choice(choices)

    if kind in LEAVES:
        return [{"type": kind} | keywords for keywords in alike(LEAVES[kind])]
    old, new = ({"type": kind} | keywords for keywords in alike([{}] * 12 + EXTRAS[kind]))
    if kind == "array":
        old["items"], new["items"] = evolving(
            rng, depth + 1, f"{old_path}*.", f"{new_path}*.", rules
        )
        return old, new
    for schema, others in zip(
        (old, new), alike([True, True, False, {"type": "string"}]), strict=True
    ):
        schema |= {"properties": {}, "required": [], "additionalProperties": others}
    for key in "ab":
        name = rng.choice([key, key, key.upper()])
        rules += [f"{{old: {old_path}{key}, new: {new_path}{name}}}"] * (name != key)
        members = evolving(rng, depth + 1, f"{old_path}{key}.", f"{new_path}{name}.", rules)
        for schema, own, member, required in zip(
            (old, new), (key, name), members, alike([0, 1]), strict=True
        ):
            schema["properties"][own] = member
            schema["required"] += [own] * required
    if rng.random() < 0.3:
        new["properties"]["c"] = {"type": "integer"}
        rules.append(f"{{new: {new_path}c{rng.choice(['', ', default: 1'])}}}")
    return old, new


def with_strays(rng, data):
    if isinstance(data, dict):
        stray = (
            {rng.choice(["A", "a", "c", "other"]): rng.choice([1, "x"])}
            if rng.random() < 0.2
            else {}
        )
        return stray | {key: with_strays(rng, value) for key, value in data.items()}
    return [with_strays(rng, value) for value in data] if isinstance(data, list) else data


def test_adapters_of_random_schemas_give_valid_output_or_reject(project):
    rng, schemas = random.Random(1), {}
    for index in range(60):
        rules = []
        schemas[f"c{index}"] = old, new = evolving(rng, 0, "", "", rules)
        policy = rng.choice(["reject", "drop", "adopt"])
        text = (
            "versions: {'1': {schema: a.json}, '2': {schema: b.json}}\n"
            f"mappings: [{{old: '1', new: '2', unknown_keys: {policy}, rules: [{', '.join(rules)}]}}]"
        )
        project.contract(text, f"c{index}", a=old, b=new)
    package, counts = project.generate().package(), Counter()
    for name, (old, new) in schemas.items():
        for adapter, source, target in (("v1_to_v2", old, new), ("v2_to_v1", new, old)):
            code = project.read(f"generated/{name}/adapters/{adapter}.py")
            is_valid = jsonschema.Draft202012Validator(target).is_valid
            for data in Sampler(source).samples(30):
                result = outcome_of(
                    getattr(getattr(package, name), adapter), with_strays(rng, data)
                )
                if isinstance(result, str):
                    assert "may reject" in code or result.startswith(
                        ("contract_mismatch", "conflicting")
                    ), (name, result)
                else:
                    assert is_valid(result), (name, adapter, result)
                    counts["checked" if ".accept(" in code else "proved"] += 1
    assert min(counts["checked"], counts["proved"]) > 300, counts


FLAT_FIELDS = [
    {"type": "string", "minLength": 1, "maxLength": 3},
    {"type": "integer", "minimum": 0, "maximum": 9.5},
    {"type": "boolean"},
    {"enum": ["a", "abcd"], "maxLength": 2},
    {"type": "string", "enum": ["a", 1]},
    {"enum": []},
    {"const": 1},
    {"const": True},
    {"type": "integer", "multipleOf": 2},
]


@pytest.mark.parametrize("field", FLAT_FIELDS)
def test_a_guard_never_accepts_more_than_the_schema(field):
    schema = obj("a", closed=True, a=field)
    is_valid, tests = (
        jsonschema.Draft202012Validator(schema).is_valid,
        guard_tests(schema) or ["False"],
    )
    for value in [None, True, False, -1, 0, 1, 1.0, 10, "", "a", "abcd", [], {}]:
        for data in ({"a": value}, {"a": value, "b": 1}, [value]):
            assert eval(" and ".join(tests), {"data": data}) <= is_valid(data)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-3, 12) | st.sampled_from(["", "a", "abcd", 0.5]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("abc"), inner),
)


@given(st.integers(0, 10_000), JSON)
def test_the_quick_validator_never_accepts_more_than_the_schema(seed, stranger):
    rng = random.Random(seed)
    one, other = evolving(rng, 0, "", "", [])
    schema = {
        rng.choice(["anyOf", "oneOf", "allOf"]): [{"$ref": "#/$defs/one"}, other],
        "$defs": {"one": one},
    }
    is_valid = jsonschema.Draft202012Validator(schema).is_valid
    for twin in map(compile_schema, sealed_schemas(schema)):
        for data in [stranger, *Sampler(one, seed).samples(4), *Sampler(other, seed).samples(4)]:
            assert twin.is_valid(data) <= is_valid(data)
