"""Reads JSON and JSON Lines, plain or gzipped, in batches of whole records."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import jiter

from schemashim.runtime.decoding import MAX_PAYLOAD_BYTES
from schemashim.source.findings import SchemashimError

STDIN = Path("-")
_BATCH_BYTES = 1 << 19
_GZIP_MAGIC = b"\x1f\x8b"


@dataclass(frozen=True)
class Source:
    name: str
    stream: io.BufferedReader
    """The content, decompressed and without a byte order mark."""
    raw: io.BufferedReader


@dataclass(frozen=True)
class Batch:
    file: str
    first_line: int
    text: bytes
    is_document: bool = False
    """Whether the text is one record that spans many lines."""


@contextmanager
def opened(path: Path) -> Iterator[Source]:
    name = "stdin" if path == STDIN else str(path)
    with ExitStack() as stack:
        stream = raw = stack.enter_context(
            open(sys.stdin.fileno() if path == STDIN else path, "rb", closefd=path != STDIN)
        )
        try:
            if raw.peek(2).startswith(_GZIP_MAGIC):
                stream = stack.enter_context(io.BufferedReader(gzip.GzipFile(fileobj=raw)))
            if stream.peek(3).startswith(codecs.BOM_UTF8):
                stream.read(3)
            if stream.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                raise SchemashimError(f"{name} is in UTF-16. Save it as UTF-8.")
            yield Source(name, stream, raw)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise SchemashimError(f"{name}: the gzip data is damaged: {error}") from None


def batches(source: Source) -> Iterator[Batch]:
    text, line = _next_lines(source, 1), 1
    is_named_lines = source.name.removesuffix(".gz").endswith((".jsonl", ".ndjson"))
    if _is_document(text, is_named_lines):
        yield Batch(
            source.name,
            1,
            _within_limit(text + source.stream.read(MAX_PAYLOAD_BYTES), source, 1),
            True,
        )
        return
    while text:
        yield Batch(source.name, line, text)
        line += text.count(b"\n")
        text = _next_lines(source, line)


def _next_lines(source: Source, line: int) -> bytes:
    start = source.stream.read(_BATCH_BYTES)
    rest = source.stream.readline(MAX_PAYLOAD_BYTES + 1)
    return start + _within_limit(rest, source, line + start.count(b"\n"))


def _within_limit(record: bytes, source: Source, line: int) -> bytes:
    if len(record) > MAX_PAYLOAD_BYTES:
        limit = f"{MAX_PAYLOAD_BYTES >> 20} MiB"
        raise SchemashimError(
            f"{source.name}:{line}: invalid_json: a record may have at most {limit}"
        )
    return record


def _is_document(start: bytes, is_named_lines: bool) -> bool:
    """Whether the text starts one multi-line JSON value, rather than JSON Lines."""
    lines = [*filter(bytes.strip, io.BytesIO(start))]
    if len(lines) < 2 or _parsed(lines[0]) != "open":
        return False
    if is_named_lines and lines[0].strip() != b"[":
        # The first line may be a record that was cut off, so the rest must bear the value out.
        is_long_array = len(start) >= _BATCH_BYTES and lines[0].lstrip().startswith(b"[")
        state = _parsed(start)
        return state == "whole" or (state == "open" and is_long_array)
    # If the text is broken JSON and has a line that is a whole object, it is JSON Lines.
    records = (line for line in lines if line.startswith(b"{") and _parsed(line) == "whole")
    return _parsed(start) != "broken" or not any(records)


def _parsed(text: bytes) -> Literal["whole", "open", "broken"]:
    try:
        jiter.from_json(text.rstrip())
    except ValueError as error:
        return "open" if "EOF while parsing" in str(error) else "broken"
    return "whole"
