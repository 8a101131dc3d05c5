"""The checks of `restore`'s two laws. A promise leads from the stored payload to its view."""

from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from itertools import islice, pairwise
from typing import Any
from unittest import SkipTest

from schemashim.runtime.decoding import encode
from schemashim.runtime.errors import ConflictingFields, ContractError, Unrepresentable
from schemashim.runtime.values import ABSENT, same
from schemashim.runtime.version import Version

from .adapters import converted, ends
from .comparing import cut_down, without_empty
from .evaluator import shown
from .expectations import Promise
from .suite import Faults, Suite


def _views(suite: Suite, promise: Promise) -> list[tuple[Any, Any]]:
    if not (views := [*islice(converted(suite, promise), 16)]):
        raise SkipTest("no drawn payload has a view")
    return views


def unedited_faults(suite: Suite, promise: Promise) -> Faults:
    stored, client = ends(suite, promise)
    for original, view in _views(suite, promise):
        if encode(restored := suite.restore(view, original, client, stored)) != encode(original):
            yield f"{shown(original)} is restored as {shown(restored)}"


def edit_faults(suite: Suite, promise: Promise) -> Faults:
    (stored, client), count = ends(suite, promise), 0
    for (original, view), (_, other) in pairwise(_views(suite, promise)):
        for edit in _edits(client, view, other):
            given = deepcopy([edit, original])
            with suppress(Unrepresentable, ConflictingFields):
                restored = suite.restore(edit, original, client, stored)
                count += 1
                seen = suite.adapt(stored.require_valid(restored), stored, client)
                if not same(without_empty(cut_down(seen, edit)), without_empty(edit)):
                    yield f"the edit {shown(edit)} shows as {shown(seen)}"
            if not same(given, [edit, original]):
                yield f"an input was changed: {shown(given)}"
    if not count:
        raise SkipTest("no drawn edit can be stored")


def _edits(client: Version[Any], view: Any, other: Any) -> Iterator[Any]:
    """The other view, and this one with a field of the other where that is valid."""
    yield other
    if isinstance(view, dict) and isinstance(other, dict):
        keys = [key for key in other if not same(view.get(key, ABSENT), other[key])]
        for key in keys[:: len(keys) // 3 + 1]:
            with suppress(ContractError):
                yield client.require_valid(view | {key: other[key]})
