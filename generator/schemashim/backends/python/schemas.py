"""A module of JSON documents, each stored as its differences from an earlier one."""

from collections.abc import Iterator
from typing import Any

from schemashim.backends.python.tables import table_entry
from schemashim.runtime.values import Object
from schemashim.source.memo import Memo

Edit = tuple[Any, ...]


def stored_documents(documents: dict[str, tuple[str | None, Object]], memo: Memo) -> list[str]:
    """The entries of `DOCUMENTS`. Each document comes with the key of its base, if it has one."""
    return [
        memo.call(_stored, key, document, base, documents[base][1] if base else None)
        for key, (base, document) in documents.items()
    ]


def _stored(key: str, document: Object, base: str | None, earlier: Object | None) -> str:
    if base is not None:
        edits = list(_edits(earlier, document, []))
        if len(repr(edits)) <= len(repr(document)):
            return table_entry(key, (base, *edits))
    return table_entry(key, document)


def _edits(old: Any, new: Any, path: list[str | int]) -> Iterator[Edit]:
    """The edits that turn `old` into `new`, in the form that `runtime.documents` applies."""
    if old == new and repr(old) == repr(new):  # To `==`, true is 1.
        return
    if isinstance(old, dict) and isinstance(new, dict):
        yield from (([*path, key],) for key in old if key not in new)
        for index, (key, member) in enumerate(new.items()):
            yield from (
                _edits(old[key], member, [*path, key])
                if key in old
                else [([*path, key], member, index)]
            )
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from _edits(*pair, [*path, index])
    elif type(old) is not type(new) or old != new:
        yield path, new
