"""Relays that adapt a body whole or record by record."""

import codecs
import re
from collections.abc import Callable
from typing import TypeAlias

from ..decoding import MAX_PAYLOAD_BYTES
from ..errors import InvalidJson
from ..media_types import essence
from .exchange import Head, Relay, Response

RECORD_SEPARATOR = b"\x1e"

Event: TypeAlias = dict[str, str]
"""The fields of a server-sent event: `event`, `data`, `id` and `retry`, each if present."""

_EVENT_FIELDS = ("id", "retry", "event", "data")
_LINE_END = re.compile(r"\r\n?|\n")
_JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*[{\["]')


def looks_like_json(body: bytes) -> bool:
    return _JSON_START.match(body) is not None


def as_utf_8(body: bytes, charset: str) -> bytes:
    try:
        return body if charset == "utf-8" else body.decode(charset).encode()
    except (LookupError, ValueError):
        raise InvalidJson(f"expected text in the stated charset, {charset!r:.40}") from None


def split_records(body: bytes) -> list[bytes]:
    """Split JSON Lines, or a JSON text sequence, into records."""
    # A record of a sequence may have several lines.
    separator = RECORD_SEPARATOR if body.startswith(RECORD_SEPARATOR) else b"\n"
    lines = (line.strip(RECORD_SEPARATOR + b" \t\r\n") for line in body.split(separator))
    return [line for line in lines if line]


def joined_records(texts: list[bytes], content_type: str) -> bytes:
    start = RECORD_SEPARATOR if essence(content_type).endswith("json-seq") else b""
    return b"".join(start + text + b"\n" for text in texts)


class Whole(Relay):
    """Holds the response back until its body is complete."""

    def __init__(self, adapt: Callable[[bytes], Response]) -> None:
        self.head = None
        self._adapt = adapt
        self._chunks: list[bytes] = []
        self._size = 0

    def feed(self, chunk: bytes, *, last: bool) -> bytes:
        if chunk and self._size <= MAX_PAYLOAD_BYTES:  # A larger body is rejected anyway.
            self._chunks.append(chunk)
            self._size += len(chunk)
        if not last:
            return b""
        self.head = response = self._adapt(b"".join(self._chunks))
        return response.body


class Replaced(Relay):
    """Replaces the application's response as soon as its body starts."""

    def __init__(self, respond: Callable[[], Response]) -> None:
        super().__init__(None)
        self._respond = respond

    def feed(self, chunk: bytes, *, last: bool) -> bytes:
        if self.head:
            return b""
        self.head = response = self._respond()
        return response.body


class Sniffed(Relay):
    """Chooses a relay by the first bytes of a body whose content type does not say JSON."""

    def __init__(self, json: Relay, other: Callable[[], Relay]) -> None:
        super().__init__(None)
        self._json, self._other = json, other
        self._chosen: Relay | None = None
        self._start = b""

    def feed(self, chunk: bytes, *, last: bool) -> bytes:
        if self._chosen is None:
            chunk = self._start = self._start + chunk
            is_blank = not chunk.lstrip(codecs.BOM_UTF8).strip()
            if is_blank and not last and len(chunk) < 1024:
                return b""
            self._chosen = self._json if is_blank or looks_like_json(chunk) else self._other()
        body = self._chosen.feed(chunk, last=last)
        self.head = self._chosen.head
        return body


class Records(Relay):
    """Sends each record on as soon as its separator has come."""

    def __init__(self, head: Head, adapt: Callable[[bytes], bytes], separator: bytes) -> None:
        super().__init__(head)
        self._adapt = adapt
        self._separator = separator
        self._pending = bytearray()

    def feed(self, chunk: bytes, *, last: bool) -> bytes:
        if len(self._pending) > MAX_PAYLOAD_BYTES:
            return b""  # An oversized record has ended the stream.
        unsearched = max(0, len(self._pending) - len(self._separator) + 1)
        self._pending += chunk
        before, separator, _ = self._pending[unsearched:].rpartition(self._separator)
        complete = unsearched + len(before) + len(separator) if separator else 0
        *records, rest = bytes(self._pending[:complete]).split(self._separator)
        del self._pending[: complete - len(rest)]
        output = b"".join(self._adapted(record) + self._separator for record in records)
        if last or len(self._pending) > MAX_PAYLOAD_BYTES:
            output += self._adapted(bytes(self._pending))
        return output

    def _adapted(self, record: bytes) -> bytes:
        return self._adapt(record) if record.strip() else record


class Events(Records):
    """Relays server-sent events. An unchanged event keeps its bytes, except for line ends."""

    def __init__(self, head: Head, adapt: Callable[[Event], Event]) -> None:
        super().__init__(head, self._event, b"\n\n")
        self._adapt_event = adapt
        self._after_return = False

    def feed(self, chunk: bytes, *, last: bool) -> bytes:
        # A line ends in CR, LF or both, and a chunk may end between the two.
        text = chunk.removeprefix(b"\n") if self._after_return else chunk
        if chunk:
            self._after_return = chunk.endswith(b"\r")
        return super().feed(text.replace(b"\r\n", b"\n").replace(b"\r", b"\n"), last=last)

    def _event(self, text: bytes) -> bytes:
        event: Event = {}
        data, lines = [], []
        for line in filter(None, text.decode("utf-8-sig", errors="replace").split("\n")):
            field, _, value = line.partition(":")
            if field == "data":
                data.append(value.removeprefix(" "))
            elif field in _EVENT_FIELDS:
                event[field] = value.removeprefix(" ")
            else:
                lines.append(line)
        if not data:  # Clients dispatch no event for it.
            return text
        event["data"] = "\n".join(data)
        adapted = self._adapt_event(event)
        if adapted == event:
            return text
        for field in _EVENT_FIELDS:
            if field in adapted:
                lines += [f"{field}: {value}" for value in _LINE_END.split(adapted[field])]
        return "\n".join(lines).encode()
