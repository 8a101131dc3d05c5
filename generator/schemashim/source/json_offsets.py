"""Where each value starts in a JSON text that is known to be valid."""

import json
import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

_BETWEEN = re.compile(r"[\s,:]*")
# Numbers stay text: only their length matters here.
_decode = json.JSONDecoder(parse_int=str, parse_float=str).raw_decode


class JsonOffsets:
    """Finds positions lazily: it scans only the objects and lists on the way to a value."""

    def __init__(self, utf8: bytes) -> None:
        # Offsets count bytes. As a `str`, one emoji would make the whole text four times as large.
        self._text = utf8.decode("latin-1")
        lengths = (len(line) + 1 for line in utf8.split(b"\n"))
        self._lines = array("Q", accumulate(lengths, initial=0))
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
        return line, len(self._decoded(self._lines[line - 1], offset)) + 1

    def _decoded(self, start: int, end: int) -> str:
        return self._text[start:end].encode("latin-1").decode()

    def _scan(self, start: int) -> dict[str, tuple[int, int]]:
        """The offsets of each member's key and value."""
        members: dict[str, tuple[int, int]] = {}
        opening, at = self._text[start], self._skip(start + 1)
        while opening in "{[" and self._text[at] not in "}]":
            name, value = str(len(members)), at
            if opening == "{":
                _, end = _decode(self._text, at)
                name, value = _decode(self._decoded(at, end))[0], self._skip(end)
            members[name] = at, value
            at = self._skip(_decode(self._text, value)[1])
        return members

    def _skip(self, offset: int) -> int:
        match = _BETWEEN.match(self._text, offset)
        return match.end() if match else offset
