"""Data that is written with one entry on a line."""

import ast

from hypothesis import given, settings
from hypothesis import strategies as st

from schemashim.backends.python.tables import Record, Rows, table

TEXTS = st.builds(lambda text, times: text * times, st.text(max_size=8), st.integers(1, 80))
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**70), 2**70) | TEXTS,
    lambda inner: (
        st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(st.text(max_size=4), inner)
    ),
    max_leaves=12,
)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(VALUES, max_size=4))
def test_table_reads_back_as_its_data_and_has_no_long_line(data):
    source = table(data)
    assert repr(ast.literal_eval(source)) == repr(data)
    assert max(map(len, source.split("\n"))) <= 200


def test_each_entry_has_its_own_line():
    assert table({"a": [1, 2], "b": ("x",)}) == "{\n    'a': [1, 2],\n    'b': ('x',),\n}"


def test_rows_have_a_line_each():
    assert table({"a": Rows(b=1)}) == "{\n    'a': {\n        'b': 1,\n    },\n}"


def test_short_entries_of_a_record_share_a_line():
    record = Record(kind="added", breaks=True, detail="word " * 60, places=["a"] * 60, last=None)
    source = table([record])
    assert source.split("\n")[1] == "    {'kind': 'added', 'breaks': True,"
    assert ast.literal_eval(source) == [record]
