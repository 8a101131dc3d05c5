"""Faults are found in the branch that a value was meant for."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from schemashim.runtime.faults import UNEXPLAINED, fault_finder
from schemashim.runtime.validation import compile_schema
from tests.support.project import obj

NODE = {"$ref": "#/$defs/node"}
UNIONS = {
    "tags": [obj(["op"], op={"const": op}, arg=NODE, v="integer") for op in ("a", "b", "c")],
    "enums": [obj(["op"], op={"enum": ops}, arg=NODE, v="integer") for ops in (["a", 1], ["c", 2])],
    "keys": [obj([key], arg=NODE, v="integer") for key in ("x", "y", "op")],
    "types": [{"type": "null"}, {"type": "array", "items": NODE}, obj(arg=NODE, v="integer")],
    "nested": [{"anyOf": [obj(["x"], arg=NODE), obj(["op"], arg=NODE, v="integer")]}, False],
}


def document(keyword, branches, **beside):
    return NODE | {"$defs": {"node": {keyword: branches, **beside}}}


def nested(leaf):
    for _ in range(150):
        leaf = {"arg": leaf, "op": "c"}
    return leaf


@pytest.mark.parametrize("keyword", ["anyOf", "oneOf"])
@pytest.mark.parametrize("name", UNIONS)
def test_a_deep_fault_is_found(keyword, name):
    find = fault_finder(document(keyword, UNIONS[name]))
    assert find(nested({"op": "c", "v": 1})) is UNEXPLAINED
    fault = find(nested({"op": "c", "v": "x"}))
    assert fault == ('the value is not of type "integer"', "arg." * 150 + "v")


def test_branches_that_look_alike_are_not_searched():
    find = fault_finder(document("anyOf", [obj(arg=NODE, v=kind) for kind in ("integer", "null")]))
    assert find(nested({"v": "x"})) == ("the value fits no branch of the union", "")


@given(
    st.sampled_from(["anyOf", "oneOf"]),
    st.lists(st.sampled_from([one for union in UNIONS.values() for one in union]), min_size=1),
    st.sampled_from([{}, {"unevaluatedProperties": False}]),
    st.recursive(
        st.sampled_from(["a", "c", 1, None, []]),
        lambda inner: st.dictionaries(st.sampled_from(["op", "arg", "v", "x"]), inner),
    ),
)
def test_there_is_a_fault_just_when_the_value_is_invalid(keyword, branches, beside, value):
    schema = document(keyword, branches, **beside)
    assert (fault_finder(schema)(value) is UNEXPLAINED) == compile_schema(schema).is_valid(value)


def test_unique_items_among_long_integers():
    find, numbers = fault_finder({"uniqueItems": True}), [10**30 + n for n in range(20_000)]
    assert find([*numbers, 1, True]) is UNEXPLAINED
    for twice in ([*numbers, 10**30], [*numbers, {"a": 1}, {"a": 1.0}], [1, 1]):
        assert find(twice) == ("the array has elements that are equal", "")
