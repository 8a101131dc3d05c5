"""Values from drivers and loaders are read as pydantic writes them."""

import dataclasses
import json
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from decimal import Decimal
from types import MappingProxyType
from typing import Any
from uuid import UUID

import pydantic
import pytest
import tomlkit
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from schemashim.runtime.errors import InvalidJson
from schemashim.runtime.inputs import as_json
from tests.support.project import obj

DAY = date(2026, 2, 1)


@dataclasses.dataclass
class Box:
    item: Any


@dataclasses.dataclass
class Unset:
    item: int = dataclasses.field(init=False)


class Nanoseconds(datetime):
    nanosecond = 1


def subclassed(value):
    return type("Mine", (type(value),), {})(value)


def row(query):
    with closing(sqlite3.connect(":memory:")) as db:
        db.row_factory = sqlite3.Row
        return db.execute(query).fetchone()


ZONES = st.sampled_from([None, UTC, timezone(timedelta(minutes=-210))])
VALUES = st.recursive(
    st.dates() | st.times(timezones=ZONES) | st.datetimes(timezones=ZONES) | st.uuids() | st.none(),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.builds(Box, inner)
        | st.dictionaries(st.integers() | st.dates() | st.uuids(), inner, max_size=2)
    ),
    max_leaves=5,
)


@given(VALUES)
def test_values_are_what_pydantic_writes_and_are_not_edited(value):
    before = repr(value)
    assert as_json(value) == json.loads(pydantic.TypeAdapter(Any).dump_json(value))
    assert repr(value) == before


@pytest.mark.parametrize("value", [3, 0.5, "a", Decimal("1.10"), [1], {"a": 1}])
def test_a_subclass_becomes_its_base(value):
    read = as_json([subclassed(value)])[0]
    assert (type(read), read) == (type(value), value)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (timedelta(minutes=90), "PT1H30M"),
        (row("SELECT 1 AS a, 2 AS A"), {"a": 1, "A": 2}),
        (
            YAML().load("a: &a {b: &b true, c: 0x10}\nd: {<<: *a}\n200: 2026-02-01T09:30:00+02:00"),
            {
                "a": {"b": True, "c": 16},
                "d": {"b": True, "c": 16},
                "200": "2026-02-01T09:30:00+02:00",
            },
        ),
        (
            tomlkit.parse("a = [true, false, 1.5]\n[[b]]\nc = 09:30:00\nd = 2026-02-01T09:30:00Z"),
            {"a": [True, False, 1.5], "b": [{"c": "09:30:00", "d": "2026-02-01T09:30:00Z"}]},
        ),
    ],
)
def test_values_of_drivers_and_loaders(value, expected):
    assert repr(as_json(value)) == repr(expected)


def test_a_pydantic_dataclass_is_read_by_alias():
    @pydantic.dataclasses.dataclass
    class Mine:
        day: date = pydantic.Field(alias="on")

    assert as_json(Mine(on=DAY)) == {"on": "2026-02-01"}


@pytest.mark.parametrize(
    ("value", "path"),
    [
        (Box(b"a"), "x.item"),
        (Box, "x"),
        (pydantic.create_model("Mine"), "x"),
        (Unset(), "x.item"),
        (subclassed(float("nan")), "x"),
        (frozenset(), "x"),
        ({1: 0, "1": 0}, "x.1"),
        ({True: 0}, "x"),
        (row("SELECT 1 AS a, 2 AS a"), "x.a"),
        (Nanoseconds(2026, 2, 1), "x"),
        (time(tzinfo=tzinfo()), "x"),
        (time(tzinfo=timezone(timedelta(seconds=61))), "x"),
    ],
)
def test_what_is_ambiguous_or_lossy_is_rejected_with_its_place(value, path):
    with pytest.raises(InvalidJson) as caught:
        as_json({"x": value})
    assert caught.value.path == path


def test_a_dataclass_that_holds_itself_is_rejected():
    box = Box(None)
    box.item = box
    with pytest.raises(InvalidJson, match="nested at most"):
        as_json(box)


def test_each_way_in_reads_them(project):
    hooks = "from uuid import UUID\ndef make(owner, path):\n    return UUID(int=1)"
    project.write("specs/sample/hooks.py", hooks)
    rules = (
        "[{old: item, new: day}, {new: id, default: {hook: make}}, {new: at, default: {param: at}}]"
    )
    day = {"type": "string", "format": "date"}
    old, new = obj(item=day, v={"const": 1}), obj(day=day, id="string", at=day, v={"const": 2})
    sample = project.pair(old, new, rules, top="version_field: v").sample()
    expected = {"v": 2, "day": "2026-02-01", "id": str(UUID(int=1)), "at": "2026-02-01"}
    for payload in (
        {"v": subclassed(1), "item": DAY},
        MappingProxyType({"v": 1, "item": DAY}),
        dataclasses.make_dataclass("Old", ["v", "item"])(1, DAY),
        row("SELECT 1 AS v, '2026-02-01' AS item"),
        tomlkit.parse("v = 1\nitem = 2026-02-01"),
        YAML().load("{v: 0x1, item: 2026-02-01}"),
    ):
        assert sample.check_v1(payload) == {"v": 1, "item": "2026-02-01"}
        assert sample.parse_v1(payload).model_dump(mode="json") == {"v": 1, "item": "2026-02-01"}
        assert sample.adapt(payload, "2", at=DAY) == expected
        stored = expected | {"day": date(2020, 1, 1), "id": UUID(int=1)}
        assert sample.restore(payload, original=stored, source="1", to="2", at=DAY) == expected
