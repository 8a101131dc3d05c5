"""Relays that adapt a body whole or record by record, and the media types that have JSON."""

import codecs
import re
from collections.abc import Callable

from ..decoding import MAX_PAYLOAD_BYTES
from ..errors import InvalidJson
from .exchange import Head, Relay, Response
from .headers import charset

JSON = re.compile(r"(application|text)/([\w.-]+\+)?json")
JSON_LINES = re.compile(r"application/(x-)?(ndjson|jsonl|json-?lines|stream\+json)")
JSON_SEQUENCE = "application/json-seq"
RECORD_SEPARATOR = b"\x1e"
EVENT_STREAM = "text/event-stream"

_JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*[{\["]')


def looks_like_json(body: bytes) -> bool:
    return _JSON_START.match(body) is not None


def as_utf_8(body: bytes, content_type: str) -> bytes:
    name = charset(content_type)
    try:
        return body if name == "utf-8" else body.decode(name).encode()
    except (LookupError, ValueError):
        raise InvalidJson(f"expected text in the stated charset, {name!r:.40}") from None


class Whole(Relay):
    """Holds the response back until its body is complete."""

    def __init__(self, adapt: Callable[[bytes], Response]) -> None:
        super().__init__(None)
        self._adapt = adapt
        self._body = bytearray()

    def feed(self, chunk: bytes, *, last: bool) -> bytes:
        if len(self._body) <= MAX_PAYLOAD_BYTES:  # Past that, it is rejected however it ends.
            self._body += chunk
        if not last:
            return b""
        self.head, body = self._adapt(bytes(self._body))
        return body


class Sniffed(Relay):
    """For a response whose content type does not say JSON, but whose first bytes may."""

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
            return b""  # That record was rejected, and ended the stream.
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
    """Server-sent events. `adapt` takes an event's name and data, and gives both back."""

    def __init__(self, head: Head, adapt: Callable[[bytes, bytes], tuple[bytes, bytes]]) -> None:
        super().__init__(head, self._event, b"\n\n")
        self._adapt_data = adapt
        self._after_return = False

    def feed(self, chunk: bytes, *, last: bool) -> bytes:
        # A line ends in CR, LF or both, and a chunk may end between the two.
        text = chunk.removeprefix(b"\n") if self._after_return else chunk
        if chunk:
            self._after_return = chunk.endswith(b"\r")
        return super().feed(text.replace(b"\r\n", b"\n").replace(b"\r", b"\n"), last=last)

    def _event(self, event: bytes) -> bytes:
        name, data, others = b"", [], []
        for line in filter(None, event.removeprefix(codecs.BOM_UTF8).split(b"\n")):
            field, _, value = line.partition(b":")
            if field == b"data":
                data.append(value.removeprefix(b" "))
            elif field == b"event":
                name = value.removeprefix(b" ")
            else:
                others.append(line)
        original = name, b"\n".join(data)
        name, text = self._adapt_data(*original) if data else original
        if (name, text) == original:
            return event
        return b"\n".join([*others, *([b"event: " + name] if name else []), b"data: " + text])
