"""What a sealed schema accepts, an independent validator accepts too."""

import random

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from schemashim.runtime.judge import Judge
from schemashim.runtime.sealing import sealed_schemas
from schemashim.runtime.validation import compile_schema
from schemashim.testing.sampler import Sampler
from tests.support.evolving import Evolution
from tests.support.project import obj, outcome_of

JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-3, 12) | st.sampled_from(["", "a", "abcd", 0.5]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("abc"), inner),
)


@given(st.integers(0, 10_000), JSON)
def test_the_quick_validator_never_accepts_more_than_the_schema(seed, other_value):
    rng = random.Random(seed)
    evolution = Evolution(rng)
    one, other = evolution.old, evolution.new
    schema = {
        rng.choice(["anyOf", "oneOf", "allOf"]): [{"$ref": "#/$defs/one"}, other],
        "$defs": {"one": one},
    }
    is_valid = jsonschema.Draft202012Validator(schema).is_valid
    for sealed in map(compile_schema, sealed_schemas(schema)):
        for data in [other_value, *Sampler(one, seed).samples(4), *Sampler(other, seed).samples(4)]:
            assert sealed.is_valid(data) <= is_valid(data)


TEXTS = [
    {},
    {"type": "string"},
    {"type": ["string", "null"], "maxLength": 9},
    {"type": "string", "pattern": "^a"},
    {"type": "string", "not": {"type": "null"}},
    {"anyOf": [{"type": "null"}, {"type": "string"}]},
]


@pytest.mark.parametrize("text", TEXTS)
def test_a_lone_surrogate_is_noticed_wherever_it_stands(text):
    schema = obj(field=text, list={"items": text}, map={"additionalProperties": text})
    check = Judge("sample", lambda: schema).check
    places = {
        "field": lambda value: {"field": value},
        "list.0": lambda value: {"list": [value]},
        "map.key": lambda value: {"map": {"key": value}},
        "other.0.key": lambda value: {"other": [{"key": value}]},
    }
    for path, holding in places.items():
        assert check(holding("a")) == holding("a")
        assert outcome_of(check, holding("a\ud800")) == f"invalid_json at {path}"


def test_the_text_that_a_sealed_schema_compares_with_is_valid_all_the_same():
    assert Judge("sample", lambda: obj(a="string")).check({"a": "\0"}) == {"a": "\0"}
