"""The JSON documents of a contract, each stored as its differences from the one before."""

from functools import cache
from importlib import import_module
from typing import Any

from .values import Object


@cache
def document(module: str, key: str) -> Object:
    """An entry of the module's `DOCUMENTS` is a document, or the key of another and its edits."""
    stored = import_module(module).DOCUMENTS
    edits: list[Any] = []
    while isinstance(stored[key], tuple):
        key, *own = stored[key]
        edits = own + edits
    result: Object = stored[key]
    for edit in edits:
        result = _edited(result, *edit)
    return result


def _edited(parent: Any, path: list[Any], *change: Any) -> Any:
    """A copy of `parent` with one edit applied.

    `change` is empty to remove a member, `(value,)` to replace it, or `(value, index)` to add it.
    """
    key, *rest = path
    if len(change) == 2 and not rest:
        items = list(parent.items())
        return dict([*items[: change[1]], (key, change[0]), *items[change[1] :]])
    result = parent.copy()
    if rest or change:
        result[key] = _edited(parent[key], rest, *change) if rest else change[0]
    else:
        del result[key]
    return result
