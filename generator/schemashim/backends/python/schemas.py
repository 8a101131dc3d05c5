"""A module of JSON documents, in which each stands as its differences from an earlier one."""

from collections.abc import Iterator
from typing import Any

from schemashim.runtime.values import Object

Edit = tuple[Any, ...]
_WIDTH = 100


def stored_documents(documents: dict[str, tuple[str | None, Object]]) -> str:
    """The source of `DOCUMENTS`, given each document with the key of the one that it is like."""
    lines = []
    for key, (base, document) in documents.items():
        edits = (
            None
            if base is None
            else [f"{edit!r}," for edit in _edits(documents[base][1], document, [])]
        )
        if edits is None or sum(map(len, edits)) > len(repr(document)):
            lines += _spread(f"{key!r}: ", document, depth=3)
        else:
            lines += (
                [f"{key!r}: (", f"    {base!r},", *(f"    {edit}" for edit in edits), "),"]
                if len(edits) > 1
                else [f"{key!r}: ({base!r},{''.join(f' {edit}' for edit in edits)}),"]
            )
    return "\n".join(["{", *(f"    {line}" for line in lines), "}"])


def _spread(label: str, value: Any, depth: int) -> list[str]:
    """Down to the definitions, a member has a line of its own, so that an edit changes one line."""
    text = f"{label}{value!r},"
    if len(text) <= _WIDTH or depth == 1 or not isinstance(value, dict):
        return [text]
    inner = (
        line
        for key, member in value.items()
        for line in _spread(f"{key!r}: ", member, depth - (key != "components"))
    )
    return [f"{label}{{", *(f"    {line}" for line in inner), "},"]


def _edits(old: Any, new: Any, path: list[str | int]) -> Iterator[Edit]:
    """As `runtime.documents` applies them."""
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
