"""Values and their positions in JSON and YAML."""

import pytest

from schemashim.source.documents import read_document
from schemashim.source.files import WorkingTree
from schemashim.source.findings import Position
from schemashim.source.yaml_values import plain


def read(path, text):
    path.write_text(text, encoding="utf-8")
    return read_document(WorkingTree(), path, "invalid_schema", Position(""))


@pytest.mark.parametrize("name", ["a.json", "a.yaml"])
@pytest.mark.parametrize(
    ("pointer", "of_key", "place"),
    [
        ((), False, (2, 1)),
        (("é",), False, (2, 22)),
        (("é",), True, (2, 12)),
        (("é", 1, "b"), False, (3, 8)),
        (("é", 1, "gone", "b"), False, (3, 2)),
        (("a", 0), False, (2, 7)),
    ],
)
def test_positions(tmp_path, name, pointer, of_key, place):
    document = read(tmp_path / name, '\n{"a": "]", "\\u00e9": [{"b": "\\"}"},\n {"b": 1e3}]}')
    position = document.position(pointer, of_key=of_key)
    assert (position.line, position.column) == place


@pytest.mark.parametrize(
    ("text", "data"),
    [
        (
            "a: [no, '1', !!str 2, 1e3, ~, 1:30, =]",
            {"a": ["no", "1", "2", 1000.0, None, "1:30", "="]},
        ),
        ("a: &x {b: 1}\nc: {<<: *x, d: 2}", {"a": {"b": 1}, "c": {"b": 1, "d": 2}}),
        ('a: "\\ud83d\\ude00"', {"a": "😀"}),
        ("a: |\n  \tb\n", {"a": "\tb\n"}),
    ],
)
def test_yaml_is_version_1_2(tmp_path, text, data):
    assert plain(read(tmp_path / "a.yaml", text).data) == data


def test_columns_count_characters_and_not_bytes(tmp_path):
    path = tmp_path / "a.json"
    path.write_text('{"é": "😀",\n "größe": ["€", {"\\u00fc": 1}]}', encoding="utf-8")
    position = read_document(WorkingTree(), path, "invalid_schema", Position("")).position
    places = [position(["é"]), position(["größe", 1]), position(["größe", 1, "ü"])]
    assert [(one.line, one.column) for one in places] == [(1, 7), (2, 17), (2, 28)]
