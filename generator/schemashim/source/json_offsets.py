"""Where each value starts in a JSON text that is known to be valid."""

import json
import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate

_BETWEEN = re.compile(r"[\s,:]*")
_CONTINUATION = re.compile(rb"[\x80-\xbf]")
"""A byte of a character after its first, which takes no column."""
# Numbers stay text: only their length matters here.
_decode = json.JSONDecoder(parse_int=str, parse_float=str).raw_decode


class JsonOffsets:
    """Finds positions lazily: it scans only the objects and lists on the way to a value."""

    def __init__(self, utf8: bytes) -> None:
        # Offsets count bytes. As a `str`, one emoji would make the whole text four times as large.
        self._text = utf8.decode("latin-1")
        lengths = (len(line) + 1 for line in utf8.split(b"\n"))
        self._lines = array("Q", accumulate(lengths, initial=0))
        self._continuations = array("Q", (one.start() for one in _CONTINUATION.finditer(utf8)))
        self._members: dict[int, dict[str, tuple[int, int]]] = {}

    def find(self, pointer: Iterable[str | int], *, of_key: bool) -> tuple[int, int]:
        """The line and column of a value or its key, or else of the nearest of its parents."""
        key = value = self._skip(0)
        for token in map(str, pointer):
            if value not in self._members:
                self._members[value] = self._scan(value)
            if token not in self._members[value]:
                break
            key, value = self._members[value][token]
        offset = key if of_key else value
        line = bisect_right(self._lines, offset)
        start = self._lines[line - 1]
        within = bisect_left(self._continuations, offset) - bisect_left(self._continuations, start)
        return line, offset - start - within + 1

    def _scan(self, start: int) -> dict[str, tuple[int, int]]:
        """The offsets of each member's key and value."""
        members: dict[str, tuple[int, int]] = {}
        opening, at = self._text[start], self._skip(start + 1)
        while opening in "{[" and self._text[at] not in "}]":
            name, value = str(len(members)), at
            if opening == "{":
                _, end = _decode(self._text, at)
                name, value = json.loads(self._text[at:end].encode("latin-1")), self._skip(end)
            members[name] = at, value
            at = self._skip(_decode(self._text, value)[1])
        return members

    def _skip(self, offset: int) -> int:
        match = _BETWEEN.match(self._text, offset)
        return match.end() if match else offset
