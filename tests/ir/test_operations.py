"""An operation's reverse is what the adapter of the other direction does."""

from pathlib import Path

import pytest

from schemashim.compiler.project import compile_folder
from schemashim.ir.adapters import BOX, walk
from schemashim.ir.operations import Convert, Drop, Fill, Move
from schemashim.source.files import WorkingTree
from schemashim.source.findings import Findings
from tests.support.project import REPOSITORY

TWO_WAYS = ("branches", "elements", "flattened", "moves", "split_and_merge", "texts", "unions")


def gist(operation):
    """What it does, without how it is carried out in its direction."""
    match operation:
        case Move(source, target, inner):
            ends = [path[1:] if path[:1] == (BOX,) else path for path in (source, target)]
            return operation.rule, *ends, [gist(one) for one in inner if isinstance(one, Convert)]
        case Convert(function, options=options):
            return operation.rule, function, options
        case Drop(path) | Fill(path):
            return operation.rule, type(operation), path


def operations_by_direction(folder: Path):
    return {
        (adapter.source, adapter.target): [
            one for function in adapter.functions.values() for one in walk(function.operations)
        ]
        for adapter in compile_folder(WorkingTree(), folder, Findings()).adapters
    }


@pytest.mark.parametrize("name", TWO_WAYS)
def test_reverse_is_in_the_other_adapter(name):
    found = operations_by_direction(REPOSITORY / "tests/golden" / name)
    for (source, target), operations in found.items():
        reverses = [gist(one.reverse) for one in operations if one.rule and one.reverse]
        back = [gist(one) for one in found[target, source]]
        assert reverses
        assert [one for one in reverses if one not in back] == []


def test_reverse_of_a_move_undoes_its_converter():
    down = Convert("int_to_digits", "as digits")
    move = Move(("zip",), ("address", "zip"), (Convert("digits_to_int", "as a number", undo=down),))
    assert gist(move.reverse) == (None, ("address", "zip"), ("zip",), [(None, "int_to_digits", {})])
    assert move.reverse.reverse == move


def test_only_an_added_field_is_dropped_on_the_way_back():
    assert gist(Fill(("note",), "", rule=7).reverse) == (7, Drop, ("note",))
    assert Fill(("version",), 2, reason="marker").reverse is None
