"""Parameters and path templates, apart from any server."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from schemashim.runtime.errors import Unrepresentable
from schemashim.runtime.http.api.declared import Declared
from schemashim.runtime.http.api.parameters import (
    Parameter,
    Parameters,
    query_pairs,
    query_text,
)
from schemashim.runtime.http.api.renaming import renamed
from schemashim.runtime.http.api.routing import Router
from tests.support.project import exactly, obj

TEXTS = {"type": "array", "items": {"type": "string"}}
POINT = obj(x="integer", on="boolean")
EITHER = {"anyOf": [{"type": "integer", "minimum": 10}, {"type": "string"}]}


def parameters(style, explode, schema):
    return Parameters("query", {"p": Parameter("p", style, explode, Declared.root(schema))})


@pytest.mark.parametrize(
    ("style", "explode", "schema", "pairs", "value"),
    [
        ("form", True, TEXTS, [("p", "a,b"), ("p", "1")], ["a,b", "1"]),
        ("form", True, TEXTS, [("p", "a")], ["a"]),
        ("form", False, TEXTS, [("p", "a,b")], ["a", "b"]),
        ("form", False, TEXTS, [("p", "")], []),
        ("pipeDelimited", False, TEXTS, [("p", "a|b")], ["a", "b"]),
        ("spaceDelimited", False, TEXTS, [("p", "a b")], ["a", "b"]),
        ("form", True, POINT, [("x", "1"), ("on", "true")], {"x": 1, "on": True}),
        ("form", False, POINT, [("p", "x,1,on,false")], {"x": 1, "on": False}),
        ("simple", True, POINT, [("p", "x=1,on=false")], {"x": 1, "on": False}),
        ("deepObject", True, obj(a=POINT, b=TEXTS), [("p[a][x]", "-1"), ("p[b][0]", "2")], {"a": {"x": -1}, "b": ["2"]}),
        ("json", False, POINT, [("p", '{"x":1}')], {"x": 1}),
        ("form", True, EITHER, [("p", "12")], 12),
        ("form", True, EITHER, [("p", "5")], "5"),
        ("form", True, {"enum": [1.5, "all"]}, [("p", "1.5")], 1.5),
    ],
)  # fmt: skip
def test_styles(style, explode, schema, pairs, value):
    own = parameters(style, explode, schema)
    assert exactly(own.read(pairs)) == exactly({"p": value})
    assert own.write("p", value) == pairs


@given(
    st.sampled_from([("form", True), ("form", False), ("pipeDelimited", False), ("simple", False)]),
    st.lists(st.text("a, |&=+%é", max_size=3), min_size=1, max_size=3),
)
def test_a_list_comes_back_or_is_rejected(style, value):
    own = parameters(*style, TEXTS)
    try:
        query = "&".join(query_text(own.write("p", value)))
    except Unrepresentable:
        assert not style[1] and (value == [""] or {*"".join(value)} & {*", |"})
    else:
        assert own.read([*query_pairs(query).values()]) == {"p": value}


@given(st.lists(st.text("a.-", min_size=1, max_size=4), min_size=3, max_size=3))
def test_a_path_is_split_as_a_greedy_pattern_splits_it(values):
    path = "/f/{}.{}-{}".format(*values)
    expected = re.fullmatch(r"/f/([^/]+)\.([^/]+)-([^/]+)", path).groups()
    assert Router(["GET /f/{a}.{b}-{c}"], ()).find("GET", path).values == [*expected]


def test_a_long_segment_is_not_tried_in_every_split():
    assert Router(["GET /{a}.{b}.{c}.{d}.json"], ()).find("GET", "/" + "." * 50_000) is None


@pytest.mark.parametrize(
    ("moves", "here", "there", "place", "expected"),
    [
        ([("a", "b"), ("b", "a")], "ab", "ab", ("a",), ("b",)),
        ([("a", "b")], "ab", "ab", ("a",), ("a",)),
        ([("b", "a"), ("c", "b")], "bc", "ab", ("b",), ("a",)),
        ([("a", "b")], "ac", "b", ("c",), ()),
        ([("a", "b")], "a", "b", ("x", 1), ("x", 1)),
    ],
)
def test_renaming(moves, here, there, place, expected):
    ours, theirs = (Declared.root(obj(**dict.fromkeys(keys, "string"))) for keys in (here, there))
    assert renamed(place, [((a,), (b,)) for a, b in moves], ours, theirs) == expected
