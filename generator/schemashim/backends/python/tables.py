"""JSON as Python source with one entry on a line, so that a diff shows the entry that changed.

It is ASCII, since in memory one emoji would make a whole module four times as large.
"""

from typing import Any

_WIDTH = 160
_RECORD_WIDTH = 100
_MIN_ROOM = 40
"""The characters that a piece of text gets, however deeply it is nested."""
_INDENT = "    "
_CONTAINERS = (dict, list, tuple)
_DIVISIBLE = (*_CONTAINERS, str)


class Rows(dict[str, Any]):
    """A dict that has a line for each entry, however short it is."""


class Record(dict[str, Any]):
    """A dict that comes and goes as a whole, so its short entries may share a line."""


def table(value: dict[str, Any] | list[Any]) -> str:
    """The source of a dict or list. An entry that is too long for its line is split in turn."""
    return "\n".join(_split("", value, ""))


def table_entry(key: str, value: Any) -> str:
    """The lines of one entry of a dict, as `table` would write them."""
    return "\n".join(_entry(f"{key!a}: ", value, _INDENT))


def _entry(label: str, value: Any, margin: str) -> list[str]:
    is_divisible = isinstance(value, _DIVISIBLE) and bool(value)
    if not is_divisible or _may_fit_a_line(value):
        line = f"{margin}{label}{value!a},"
        if not is_divisible or len(line) <= _WIDTH:
            return [line]
    lines = _split(label, value, margin)
    lines[-1] += ","
    return lines


def _may_fit_a_line(value: Any) -> bool:
    """It stops early, so that a large value is not spelt out at each level of its nesting."""
    parts = [value]
    for part in parts:  # The list grows.
        if isinstance(part, Rows) and part:
            return False
        if isinstance(part, _CONTAINERS):
            if len(parts) + len(part) > _WIDTH // 2:
                return False
            parts += part.values() if isinstance(part, dict) else part
    return True


def _split(label: str, value: Any, margin: str) -> list[str]:
    if isinstance(value, Record) and not label:
        return _filled(value, margin)
    inner = margin + _INDENT
    if isinstance(value, str):
        brackets = "()"
        lines = [inner + ascii(piece) for piece in _pieces(value, _WIDTH - len(inner))]
    elif isinstance(value, dict):
        brackets = "{}"
        lines = [line for key in value for line in _entry(f"{key!a}: ", value[key], inner)]
    else:
        brackets = "[]" if isinstance(value, list) else "()"
        lines = [line for member in value for line in _entry("", member, inner)]
    return [f"{margin}{label}{brackets[0]}", *lines, f"{margin}{brackets[1]}"]


def _filled(record: Record, margin: str) -> list[str]:
    lines: list[str] = []
    has_room = False
    for key, value in record.items():
        entry = _entry(f"{key!a}: ", value, f"{margin} ")
        joined = f"{lines[-1]} {entry[0].lstrip()}" if has_room and len(entry) == 1 else ""
        if joined and len(joined) <= _RECORD_WIDTH:
            lines[-1] = joined
        else:
            lines += entry
        has_room = len(entry) == 1
    lines[0] = f"{margin}{{{lines[0].lstrip()}"
    lines[-1] = f"{lines[-1].removesuffix(',')}}}"
    return lines


def _pieces(text: str, room: int) -> list[str]:
    """The text in parts whose literals fit the room. A part ends after a space where it can."""
    room = max(room, _MIN_ROOM)
    pieces = []
    start = 0
    while start < len(text):
        piece = text[start : start + room]
        while len(ascii(piece)) > room:  # Quotes and escapes take room too.
            piece = piece[:-1]
        if start + len(piece) < len(text) and " " in piece:
            piece = piece[: piece.rindex(" ") + 1]
        pieces.append(piece)
        start += len(piece)
    return pieces
