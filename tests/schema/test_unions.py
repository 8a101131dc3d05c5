"""Unions that meet through `allOf`."""

import itertools
import random

import pytest

from schemashim.compiler.outline import outlined
from schemashim.source.memo import Memo
from tests.schema.reading import read_schema


def tagged(*tags):
    return {"type": "object", "required": ["type"], "properties": {"type": {"enum": [*tags]}}}


def one_of(tags):
    return {"oneOf": [tagged(tag) for tag in tags]}


def tags_of(schema):
    return [variant.properties["type"].constants for variant in schema.root.variants]


def test_union_declared_twice_has_one_type_for_each_tag(tmp_path):
    geometry = {"properties": {"geometry": one_of(["Point", "LineString"])}}
    schema = read_schema(tmp_path, {"type": "object", "allOf": [geometry, geometry]})
    names = [found.name for found in outlined(schema, "1", "ItemV1", Memo()).types]
    assert names == ["ItemV1", "PointGeometry", "LineStringGeometry"]


def test_only_possible_branches_count_towards_the_limit(tmp_path):
    tags = [f"t{number}" for number in range(30)]
    schema = read_schema(tmp_path, {"allOf": [one_of(tags), one_of(tags)]})
    assert tags_of(schema) == [[tag] for tag in tags]


@pytest.mark.parametrize("tag", [{"const": "b"}, {"allOf": [{"$ref": "#/$defs/b"}]}])
def test_constant_narrows_a_union_in_either_order(tmp_path, tag):
    for parts in itertools.permutations([one_of("abc"), {"properties": {"type": tag}}]):
        schema = read_schema(tmp_path, {"allOf": parts, "$defs": {"b": {"const": "b"}}})
        assert tags_of(schema) == [["b"]]


@pytest.mark.parametrize(
    "forbidding",
    [{"properties": {"x": False}}, {"properties": {"type": {}}, "additionalProperties": False}],
)
def test_branch_that_requires_a_forbidden_key_is_dropped(tmp_path, forbidding):
    union = {"oneOf": [tagged("a") | {"required": ["type", "x"]}, tagged("b")]}
    assert tags_of(read_schema(tmp_path, {"allOf": [union, forbidding]})) == [["b"]]


@pytest.mark.parametrize("loosened", [{"required": []}, {"type": ["object", "null"]}])
def test_branch_stays_if_a_value_without_the_tag_fits(tmp_path, loosened):
    union = {"anyOf": [tagged(tag) | loosened for tag in "ab"]}
    assert len(read_schema(tmp_path, {"allOf": [union, union]}).root.variants) == 4


def test_tags_are_those_that_all_the_unions_share(tmp_path):
    rng = random.Random(22)
    for _ in range(20):
        lists = [rng.sample("abcdef", rng.randint(2, 6)) for _ in range(3)]
        schema = read_schema(tmp_path, {"allOf": [one_of(tags) for tags in lists]})
        shared = sorted(set(lists[0]).intersection(*lists))
        assert sorted(tags_of(schema)) == [[tag] for tag in shared]
