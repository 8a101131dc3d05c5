"""The type hints of models."""

from schemashim.backends.python.hints import type_hints
from schemashim.source.memo import Memo


def test_fields_of_one_form_each_get_their_own_types():
    outlines = [
        {"anyOf": [{"$ref": "Cat"}, {"$ref": "Dog"}]},
        {"anyOf": [{"$ref": "Type1"}, {"$ref": "Type0"}]},
        {"type": "array", "items": {"type": "string", "x-digits": {"min": 0}}},
    ]
    assert type_hints(outlines, Memo()) == ["Cat | Dog", "Type1 | Type0", "list[Digits]"]


def test_a_value_that_looks_like_a_placeholder_stays_text():
    values = ["Type0", "it's Type0", 'a "Type0\\', "\n    hint0: x"]
    [hint] = type_hints([{"anyOf": [{"enum": values}, {"$ref": "Cat"}]}], Memo())
    assert hint == f"Literal{values!r} | Cat"
