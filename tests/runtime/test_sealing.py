"""What a sealed schema accepts, an independent validator accepts too."""

import random

import jsonschema
from hypothesis import given
from hypothesis import strategies as st

from schemashim.runtime.sealing import sealed_schemas
from schemashim.runtime.validation import compile_schema
from schemashim.testing.sampler import Sampler
from tests.support.evolving import Evolution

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
