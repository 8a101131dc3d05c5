"""Parameters and path templates, apart from any server."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from schemashim.runtime.errors import Unrepresentable
from schemashim.runtime.http.api.parameters import Pair, write
from schemashim.runtime.http.api.parts import Part, urlencoded_pairs, urlencoded_text
from schemashim.runtime.http.api.routing import Router
from schemashim.runtime.http.api.table import Message, Operation, Parameter
from tests.support.project import exactly

TEXTS = ("array",), {"*": ("string",)}
POINT = ("object",), {"x": ("integer",), "on": ("boolean",)}
LABELS = ("object",), {"a": ("string",), "b": ("string",)}
JOINED = [("form", False), ("simple", False), ("simple", True), ("pipeDelimited", False), ("spaceDelimited", False)]  # fmt: skip
STYLES = st.sampled_from([*JOINED, ("form", True), ("deepObject", True), ("json", False)])
AWKWARD = st.text("a1, |&=+%é[]", max_size=3)


def declared(style, explode, shape):
    types, members = shape
    return Parameter(types, style, explode, members)


def read(pairs, parameter):
    return Part("query", {"p": parameter}, pairs).values


@pytest.mark.parametrize(
    ("style", "explode", "shape", "pairs", "value"),
    [
        ("form", True, TEXTS, [("p", "a,b"), ("p", "1")], ["a,b", "1"]),
        ("form", True, TEXTS, [("p", "a")], ["a"]),
        ("form", False, TEXTS, [("p", "a,b")], ["a", "b"]),
        ("pipeDelimited", False, TEXTS, [("p", "a|b")], ["a", "b"]),
        ("spaceDelimited", False, TEXTS, [("p", "a b")], ["a", "b"]),
        ("form", True, POINT, [("x", "1"), ("on", "true")], {"x": 1, "on": True}),
        ("form", False, POINT, [("p", "x,1,on,false")], {"x": 1, "on": False}),
        ("simple", True, POINT, [("p", "x=1,on=false")], {"x": 1, "on": False}),
        ("deepObject", True, POINT, [("p[x]", "-1"), ("p[a][b]", "2")], {"x": -1, "a": {"b": "2"}}),
        ("json", False, POINT, [("p", '{"x":1}')], {"x": 1}),
        ("", False, (("integer",), {}), [("p", "12")], 12),
        ("", False, (("integer",), {}), [("p", "all")], "all"),
    ],
)  # fmt: skip
def test_styles(style, explode, shape, pairs, value):
    parameter, pairs = declared(style, explode, shape), [Pair(*one) for one in pairs]
    assert exactly(read(pairs, parameter)) == exactly({"p": value})
    assert write("p", value, parameter, None) == pairs


@given(
    STYLES,
    st.lists(AWKWARD, min_size=1, max_size=3)
    | st.dictionaries(st.sampled_from("ab"), AWKWARD, min_size=1),
)
def test_a_value_comes_back_or_is_rejected(style, value):
    parameter = declared(*style, TEXTS if isinstance(value, list) else LABELS)
    texts = value if isinstance(value, list) else value.values()
    try:
        query = urlencoded_text(write("p", value, parameter, None))
    except Unrepresentable:
        assert style in JOINED and (value == [""] or {*"".join(texts)} & {*", |"})
    else:
        # Frameworks read `p=` by their own rules, so it stays blank.
        expected = "" if query == "p=" else value
        assert read(urlencoded_pairs(query), parameter) == {"p": expected}


@given(st.lists(st.text("ab=%2F+[]\xe9", min_size=1, max_size=6), max_size=4), st.integers(0, 4))
def test_a_rename_changes_no_other_byte(others, place):
    def query(name):
        return "&".join([*others[:place], f"{name}=%7e+1", *others[place:]])

    part = Part("query", {}, urlencoded_pairs(query("old")))
    assert part.rewritten(part.values, {}) is None
    part.values["new"] = part.values.pop("old")
    assert urlencoded_text(part.rewritten(part.values, {})) == query("new")


def router(path):
    return Router([Operation("GET", path, Message(""))], ())


@given(st.lists(st.text("a.-", min_size=1, max_size=4), min_size=3, max_size=3))
def test_a_path_is_split_as_a_greedy_pattern_splits_it(values):
    path = "/f/{}.{}-{}".format(*values)
    expected = re.fullmatch(r"/f/(?P<a>[^/]+)\.(?P<b>[^/]+)-(?P<c>[^/]+)", path).groupdict()
    assert router("/f/{a}.{b}-{c}").find("GET", path).values == expected


def test_a_long_segment_is_not_tried_in_every_split():
    assert router("/{a}.{b}.{c}.{d}.json").find("GET", "/" + "." * 50_000) is None
