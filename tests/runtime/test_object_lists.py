"""The lists of objects in messages that no one has checked."""

import pytest

from schemashim.runtime.errors import ContractMismatch, Unrepresentable
from schemashim.runtime.object_lists import edit_objects, objects_in


def mark(one, in_place):
    if "bad" in one:
        raise Unrepresentable("no such value", "bad")
    one["seen"] = in_place


def test_values_that_hold_no_fields_are_passed_over():
    assert objects_in([{"a": 1}, None, 2, [3], {"b": 4}]) == [{"a": 1}, {"b": 4}]
    assert [objects_in(value) for value in (None, "text", {}, [])] == [[], [], [], []]
    assert edit_objects(mark, [None, {}, "text"]) == [None, {"seen": True}, "text"]


@pytest.mark.parametrize(("value", "path"), [({"a": 1}, "lines"), ([{}, [{"a": 1}]], "lines.1")])
def test_fields_in_the_wrong_container_are_rejected(value, path):
    with pytest.raises(ContractMismatch) as found:
        objects_in(value, at="lines")
    assert found.value.path == path


def test_error_has_the_index_of_its_object():
    with pytest.raises(Unrepresentable) as found:
        edit_objects(mark, [None, {}, {"bad": 1}], at="lines")
    assert found.value.path == "lines.2.bad"


def test_list_of_a_form_is_coerced():
    edited = edit_objects(mark, {"1": {"n": 1}, "0": {"n": 0}}, coerce=True)
    assert edited == [{"n": 0, "seen": True}, {"n": 1, "seen": True}]
