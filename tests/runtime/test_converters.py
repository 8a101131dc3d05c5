"""The converters, on literals and against independent arithmetic."""

import re
from datetime import UTC, datetime, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from schemashim.runtime.convert.lists import entries_to_map, unwrap
from schemashim.runtime.convert.numbers import (
    decimal_to_int,
    int_to_decimal,
    int_to_digits,
    scale,
)
from schemashim.runtime.convert.tables import ValueTable, translate
from schemashim.runtime.convert.times import epoch_to_text, text_to_epoch
from schemashim.runtime.paths import EACH, join, split
from schemashim.schema.digits import digits_keywords
from tests.support.project import exactly, outcome_of

NO = "unrepresentable at the top"
FLAGS = ValueTable([[0, False], [1, True], ["a", "b"]])
ENTRY = {"key": "id", "value": "n"}


@pytest.mark.parametrize(
    ("convert", "value", "options", "expected"),
    [
        (scale, 19.99, {"by": Fraction(100)}, 1999),
        (scale, 1999, {"by": Fraction(1, 100), "fractions": True}, 19.99),
        (scale, 19.995, {"by": Fraction(100)}, NO),
        (scale, -19.995, {"by": Fraction(100), "lossy": True}, -2000),
        (scale, 1, {"by": Fraction(1, 3), "fractions": True}, NO),
        (scale, 10**20 + 1, {"by": Fraction(1, 100), "fractions": True}, NO),
        (scale, Decimal("1e999999999"), {"by": Fraction(1)}, NO),
        (int_to_digits, 1e22, {}, "10000000000000000000000"),
        (int_to_digits, 1.5, {}, NO),
        (int_to_decimal, -5, {"places": 2}, "-0.05"),
        (int_to_decimal, 5, {"places": 0}, "5"),
        (decimal_to_int, "15", {"places": 2}, 1500),
        (decimal_to_int, "0.055", {"places": 2, "lossy": True}, 5),
        (decimal_to_int, "1e3", {"places": 2}, NO),
        (decimal_to_int, "\u0661", {"places": 2}, NO),
        (epoch_to_text, -0.25, {}, "1969-12-31T23:59:59.75Z"),
        (epoch_to_text, 1700000000000, {"per_second": 1000}, "2023-11-14T22:13:20Z"),
        (epoch_to_text, 253402300800, {}, NO),
        (text_to_epoch, "2023-11-14t22:13:20.5z", {"fractions": True}, 1700000000.5),
        (text_to_epoch, "2023-11-14T22:13:20.0005Z", {"per_second": 1000}, NO),
        (text_to_epoch, "2016-12-31T23:59:60Z", {}, NO),
        (text_to_epoch, "2016-12-31T23:59:60Z", {"lossy": True}, 1483228799),
        (text_to_epoch, "2023-11-14T22:13:20", {}, NO),
        (text_to_epoch, "2023-02-30T22:13:20Z", {}, NO),
        (translate, 1.0, {"table": FLAGS}, True),
        (translate, True, {"table": FLAGS}, NO),
        (translate, "b", {"table": FLAGS, "lossy": True}, "b"),
        (translate, "c", {"table": FLAGS}, "c"),
        (unwrap, [None], {}, NO),
        (unwrap, [{"text": "a", "note": "lost"}], {"key": "text"}, NO),
        (
            entries_to_map,
            [{"id": "a", "n": 1}, {"id": "a", "n": 2}],
            ENTRY | {"lossy": True},
            {"a": 1},
        ),
        (entries_to_map, [{"id": "a", "n": 1, "x": 2}], ENTRY, "unrepresentable at 0"),
    ],
)
def test_literal(convert, value, options, expected):
    assert exactly(outcome_of(convert, value, **options)) == exactly(expected)


@given(st.integers(-62135596800 + 86400, 253402300799 - 86400), st.integers(-1439, 1439))
def test_epoch_agrees_with_datetime(seconds, offset):
    moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)
    assert epoch_to_text(seconds) == moment.isoformat().replace("+00:00", "Z")
    assert (
        text_to_epoch(moment.astimezone(timezone(timedelta(minutes=offset))).isoformat()) == seconds
    )


def test_a_time_is_read_alike_once_its_parts_are_cached():
    hours = {"2024-02-29T23:": 1709247600, "1970-01-01t00:": 0, "2023-02-29T00:": None}
    hours |= dict.fromkeys(["2024-02-29 23:", "2024-02-29T24:", "2024-W09-4T23:"])
    clocks = {"00:00": 0, "59:07": 3547, "60:00": None, "59:60": None, "5:007": None}
    zones = {"Z": 0, "z": 0, "-00:00": 0, "+05:45": 20700, "-23:59": -86340, ".000Z": 0}
    zones |= dict.fromkeys(["", "+24:00", "+02:60", "+0200", "+02", "Z\n", ".Z", ".5Z"])
    for hour, clock, zone in [*product(hours, clocks, zones)] * 2:
        start, within, offset = parts = hours[hour], clocks[clock], zones[zone]
        expected = NO if None in parts else start + within - offset
        assert outcome_of(text_to_epoch, hour + clock + zone) == expected


@given(st.integers(-(10**13), 10**14))
def test_milliseconds_round_trip(time):
    assert text_to_epoch(epoch_to_text(time, per_second=1000), per_second=1000) == time


@given(st.integers(-(10**14), 10**14), st.integers(0, 6))
def test_decimals_agree_with_decimal(amount, places):
    text = f"{Decimal(amount).scaleb(-places):f}"
    assert int_to_decimal(amount, places=places) == text
    assert decimal_to_int(text, places=places) == amount
    assert scale(float(text), by=Fraction(10**places)) == amount


@given(
    st.integers(-3000, 3000),
    st.none() | st.integers(0, 20_000),
    st.integers(-3, 3),
    st.integers(-4000, 25_000),
)
def test_digits_pattern_admits_just_its_range(low, span, offset, anywhere):
    high = None if span is None else low + span
    pattern = digits_keywords(low, high)["pattern"]
    for number in (low + offset, (high or 0) + offset, anywhere):
        assert bool(re.match(pattern, str(number))) == (
            low <= number and (high is None or number <= high)
        )


@given(st.lists(st.just(EACH) | st.text(".*\\#a\n"), min_size=1))
def test_any_keys_survive_being_written_as_a_path(steps):
    assert split(join(steps)) == tuple(steps)
