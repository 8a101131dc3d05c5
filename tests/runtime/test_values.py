"""Numbers keep their value, and Python values are read as their JSON or rejected."""

import copy
import enum
import json
import pickle
import random
import sys
from decimal import Decimal

import pydantic
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from generated import ABSENT, quote, user
from generated._runtime.decoding import decode_exact, encode
from generated._runtime.requirements import require_libraries
from tests.support.project import Project, exactly, obj, outcome_of

USER = {"id": 1, "full_name": "A", "email_address": "a@example.com", "status": {"value": "active"}}
Level = enum.Enum("Level", {"HIGH": 1, "TEXT": "x"})
HOOKS = """
import enum
import json

def half(number: float) -> float:
    return number * 0.5

def member(number: int) -> int:
    return enum.Enum("One", {"ONE": 1}).ONE
"""


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    shared = {"id": "integer", "rate": "number", "level": "integer", "size": "number"}
    project = Project(tmp_path_factory.mktemp("values")).pair(
        obj(price="number", rank="integer", **shared),
        obj(cents="integer", rank="integer", **shared),
        "[{old: price, new: cents, convert: {scale: 100}},"
        " {field: level, convert: {values: [[1, 3], [3, 1]]}},"
        " {field: rank, convert: {up: member, down: member}, lossy: true},"
        " {field: size, convert: {up: half, down: half}, lossy: true}]",
    )
    project.write("specs/sample/hooks.py", HOOKS)
    return project.sample()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"price": 99999999999999.99}', {"cents": 9999999999999999}),
        ('{"price": 19.999999999999999999}', "unrepresentable at price"),
        ('{"id": 1e23}', {"id": 100000000000000000000000}),
        ('{"id": 9007199254740993.0}', {"id": 9007199254740993}),
        ('{"id": 1.00000000000000000001}', "contract_mismatch at id"),
        ('{"id": 1e-400}', "contract_mismatch at id"),
        ('{"rate": 1e23}', {"rate": 1e23}),
        ('{"rate": 0.10000000000000001}', {"rate": 0.1}),
        ('{"rate": 1e999999999}', "invalid_json at the top"),
        ('{"rate": 1e99999999999999999999}', "invalid_json at the top"),
    ],
)
def test_text_to_python(sample, text, expected):
    assert exactly(outcome_of(sample.v1_to_v2, text)) == exactly(expected)
    assert exactly(outcome_of(sample.adapt, text, "2", "1")) == exactly(expected)


def test_a_number_that_moves_into_an_integer_field(project):
    sample = project.pair(obj(n="number"), obj(n="integer"), "[{field: n}]").sample()
    assert outcome_of(sample.v1_to_v2, '{"n": 19.999999999999999999}') == "unrepresentable at n"
    assert exactly(sample.v1_to_v2('{"n": 1e23}')) == '{"n": 100000000000000000000000}'
    assert exactly(sample.v1_to_v2({"n": 20.0})) == '{"n": 20.0}'


def test_models_take_integers_as_written(sample):
    for parse in (sample.parse_v1, sample.SampleV1.model_validate_json):
        parsed = parse('{"id": 1e23, "rate": 1.234567890123456789}')
        assert exactly([parsed.id, parsed.rate]) == "[100000000000000000000000, 1.2345678901234567]"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"rate": 1.234567890123456789}', b'{"rate":1.234567890123456789}'),
        ('{"x": [1e400, "é"]}', '{"x":[1e+400,"é"]}'.encode()),
        ('{"cents": 9999999999999999}', b'{"price":99999999999999.99}'),
        ('{"size": 0.10000000000000001}', b'{"size":0.05}'),
        ('{"id": 1, "id": 2}', "invalid_json at the top"),
    ],
)
def test_text_to_text(sample, text, expected):
    assert outcome_of(sample.adapt_json, text, to="1", source="2") == expected


@given(
    st.from_regex(r"-?(0|[1-9][0-9]{0,20})(\.[0-9]{1,20})?([eE][-+]?[0-9]{1,3})?", fullmatch=True)
    | st.floats(allow_nan=False, allow_infinity=False).map(repr),
    st.sampled_from(["%s", "[%s]", '[ %s\n,"1e5"]']),
)
def test_any_number_keeps_its_value(number, frame):
    written = encode(decode_exact(frame % number)).decode()
    assert Decimal(written.strip("[]").partition(",")[0]) == Decimal(number)


@pytest.mark.parametrize("text", ["1e+23", "[1e+23]", '{"a":"+","b":-1e+23}'])
def test_a_large_number_is_exact_though_a_float_is_spelt_the_same(text):
    assert "Decimal" in repr(decode_exact(text))


PIECES = st.lists(st.sampled_from(["a", r"\u0061", ":", r"\u003a", r"\u003A", r"\\"]), max_size=2)
STRINGS = PIECES.map(lambda pieces: f'"{"".join(pieces)}"')


@given(st.lists(st.tuples(STRINGS, STRINGS), max_size=3), st.sampled_from([":", ": "]))
@example([('"a"', '""'), ('"a"', r'"\u003a"')], ":")
def test_a_repeated_key_is_found_however_it_is_spelt(members, colon):
    text = f"[{{{','.join(map(colon.join, members))}}}]"
    is_unique = len({json.loads(key) for key, _ in members}) == len(members)
    expected = json.loads(text) if is_unique else "invalid_json at the top"
    assert outcome_of(decode_exact, text) == expected


def test_white_space_hides_no_repeated_key_and_no_long_number():
    rng = random.Random(0)
    keys = ['"a"', '"a "', '" a"', '"a:"', '""', '" "']
    values = [*keys, "1", "1.0", "1e2", "1e+23", "0.10000000000000001", "[ ]", "-0"]
    for _ in range(500):
        members = [(rng.choice(keys), rng.choice(values)) for _ in range(rng.randrange(4))]
        space = rng.choice(["", " ", "\n\t", "\r\n"])
        text = f"{{{space}{f',{space}'.join(map(f'{space}:{space}'.join, members))}}}{space}"
        if len(dict(members)) < len(members):
            assert outcome_of(decode_exact, text) == "invalid_json at the top"
        else:
            written = encode(decode_exact(text))
            assert json.loads(written, parse_float=Decimal) == json.loads(text, parse_float=Decimal)


def test_an_empty_array_counts_as_a_level():
    assert outcome_of(decode_exact, "[" * 201 + "]" * 201) == "invalid_json at the top"


def test_repeated_keys_may_be_let_through():
    assert decode_exact('{"a": 1, "a": 2}', unique_keys=False) == {"a": 2}


def test_enum_members_and_models_are_their_json(sample):
    class Mine(pydantic.BaseModel):
        grade: Level = pydantic.Field(alias="level")

    assert sample.v1_to_v2({"level": Level.HIGH, Level.TEXT: 0}) == {"level": 3, "x": 0}
    assert sample.v1_to_v2(Mine(level=1)) == {"level": 3}
    assert sample.v1_to_v2({"x": [Mine(level=1)]}) == {"x": [{"level": 1}]}
    assert exactly(sample.v1_to_v2({"rank": 5})) == '{"rank": 1}'
    marked = {"schema_version": Level.HIGH, "sku": "A", "price_minor": 5, "currency": "USD"}
    assert quote.adapt(quote.parse(marked), "3")["amount_minor"] == "5"


@pytest.mark.parametrize("value", [{1}, b"", float("nan"), "\ud800", {1.5: 2}, object(), ABSENT])
def test_other_values_are_rejected_with_their_path(sample, value):
    assert outcome_of(sample.check_v1, {"x": [0, value]}) == "invalid_json at x.1"


def test_absent_is_false_and_stays_itself():
    parsed = user.parse_v3_0_0(USER)
    assert not parsed.score
    assert pickle.loads(pickle.dumps(parsed)).score is ABSENT
    assert copy.deepcopy(parsed).score is ABSENT
    assert parsed.model_dump(exclude_unset=False) == USER


@pytest.mark.filterwarnings("error")
def test_absent_in_a_model_of_the_user():
    class Mine(pydantic.BaseModel):
        who: user.UserV3_0_0
        note: str | ABSENT = pydantic.Field(default_factory=lambda: ABSENT)

    mine = Mine(who=USER, note=ABSENT)
    assert mine.note is ABSENT
    assert mine.model_dump(mode="json", exclude={"note"}) == {"who": USER}
    assert Mine.model_json_schema()["properties"]["note"] == {"title": "Note", "type": "string"}


def test_types_that_refer_to_each_other_by_the_hundred(project):
    count = 150
    types = {
        f"T{n}": obj(next={"anyOf": [{"type": "string"}, {"$ref": f"#/$defs/T{(n + 1) % count}"}]})
        for n in range(count)
    }
    project.contract("versions: {'1': {schema: a.json}}", a={"$ref": "#/$defs/T0", "$defs": types})
    sample, data = project.sample(), {"next": "id"}
    for _ in range(190):
        data = {"next": data}
    assert sample.parse_v1(data).model_dump() == data
    assert sample.SampleV1(**data).next.model_dump(mode="json") == data["next"]


def test_a_library_that_is_too_old_is_named(tmp_path, monkeypatch):
    (tmp_path / "jsonschema_rs-0.9.1.dist-info").mkdir()
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    with pytest.raises(ImportError, match=r"needs jsonschema-rs 0\.60\.1 or later, and 0\.9\.1 is"):
        require_libraries()
