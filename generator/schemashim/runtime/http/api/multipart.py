"""A multipart form. Its fields are held in memory, and its files in a temporary file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from tempfile import SpooledTemporaryFile
from typing import IO

from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header

from ...errors import Unrepresentable
from ...media_types import Codec, charset, codec_of, parameters
from ..readers import MalformedBody, RequestTooLarge, UnsupportedMediaType
from .parameters import Pair
from .parts import Declared
from .request_body import FormReader
from .table import Parameter

_IN_MEMORY = 1024 * 1024
_MAX_BYTES = 4 * 1024**3
"""Of a whole form with its files, which are stored before the application can refuse them."""
_CHUNK = 64 * 1024
_OF_A_FIELD = (b"content-disposition", b"content-type")
_QUOTED = rb'"(?:[^"\\]|\\.)*"'
_NAME = re.compile(rb"((?:^|;)\s*name\s*=\s*)(?:%b|[^;]*)|%b" % (_QUOTED, _QUOTED), re.IGNORECASE)


@dataclass
class _Section:
    """One part of the form, as it was sent."""

    start: int
    length: int = 0
    headers: list[tuple[bytes, bytes]] = field(default_factory=list)
    name: str = ""
    is_file: bool = False

    def header(self, name: bytes) -> bytes:
        return next((value for key, value in self.headers if key.lower() == name), b"")

    @property
    def content_type(self) -> str:
        return self.header(b"content-type").decode("latin-1")

    @property
    def is_json(self) -> bool:
        return codec_of(self.content_type) is Codec.JSON


class _Upload(str):
    """Stands for a file among the form's values. A rule may move it, and cannot read it."""

    section: _Section


class Multipart(FormReader):
    def __init__(self, limit: int, content_type: str) -> None:
        super().__init__(limit)
        self._boundary = parameters(content_type).get("boundary", "").encode("latin-1")
        self._contents: IO[bytes] = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115 - See `close`.
        self._output: IO[bytes] = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        self._sections: list[_Section] = []
        self._header = [b"", b""]
        self._parser: MultipartParser | None = None
        self._is_complete = False

    def announce(self, length: str) -> None:
        if length.isdecimal() and float(length) > _MAX_BYTES:
            raise RequestTooLarge(f"expected a form of at most {_MAX_BYTES >> 30} GiB")

    def feed(self, chunk: bytes) -> None:
        try:
            if chunk:
                self._parser = self._parser or self._new_parser()
                self._parser.write(chunk)
        except FormParserError:
            raise MalformedBody("expected a multipart form") from None

    def _new_parser(self) -> MultipartParser:
        if not self._boundary:
            raise MalformedBody("expected the boundary of the multipart form")
        return MultipartParser(
            self._boundary,
            {
                "on_part_begin": lambda: self._sections.append(_Section(self._contents.tell())),
                "on_header_field": lambda data, start, end: self._extend(0, data[start:end]),
                "on_header_value": lambda data, start, end: self._extend(1, data[start:end]),
                "on_header_end": self._end_header,
                "on_headers_finished": self._end_headers,
                "on_part_data": lambda data, start, end: self._add_content(data[start:end]),
                "on_end": self._end,
            },
        )

    def _extend(self, half: int, text: bytes) -> None:
        self.count(len(text))
        self._header[half] += text

    def _end_header(self) -> None:
        self._sections[-1].headers.append((self._header[0], self._header[1]))
        self._header = [b"", b""]

    def _end_headers(self) -> None:
        section = self._sections[-1]
        options = parse_options_header(section.header(b"content-disposition"))[1]
        if b"name" not in options:
            raise MalformedBody("expected a name for each part of the form")
        section.name = options[b"name"].decode(errors="replace")
        section.is_file = b"filename" in options
        if not section.is_file:
            _require_utf_8(section)

    def _add_content(self, content: bytes) -> None:
        section = self._sections[-1]
        if not section.is_file:
            self.count(len(content))
        section.length += self._contents.write(content)
        self.announce(str(self._contents.tell()))

    def _end(self) -> None:
        self._is_complete = True

    @property
    def is_empty(self) -> bool:
        return self._parser is None

    def pairs(self, declared: Declared) -> list[Pair]:
        if not self._is_complete:
            raise MalformedBody("expected the end of the multipart form")
        for section in self._sections:
            # A browser can only label a field as JSON by sending it as a file.
            if section.is_file and section.is_json and _has_fields(declared.get(section.name)):
                _require_utf_8(section)
                self.count(section.length)
                section.is_file = False
        return [Pair(one.name, self._text(one), one) for one in self._sections]

    def _text(self, section: _Section) -> str:
        if not section.is_file:
            return b"".join(self._content(section)).decode(errors="replace")
        upload = _Upload(f"the file at {section.start} of {section.name}")
        upload.section = section
        return upload

    def _content(self, section: _Section) -> Iterator[bytes]:
        self._contents.seek(section.start)
        for start in range(0, section.length, _CHUNK):
            yield self._contents.read(min(_CHUNK, section.length - start))

    def written(self, pairs: list[Pair]) -> IO[bytes]:
        delimiter = b"--" + self._boundary
        json_parts = {one.name: one for one in self._sections if one.is_json and not one.is_file}
        names = {pair.name for pair in pairs}
        moved = next((one for name, one in json_parts.items() if name not in names), None)
        for pair in pairs:
            section = pair.text.section if isinstance(pair.text, _Upload) else pair.raw
            headers = _headers(pair.name, section)
            if section is None and pair.text.startswith(("{", "[")):
                # Frameworks decode a field by its own content type, so rewritten JSON keeps that.
                like = _headers(pair.name, json_parts.get(pair.name, moved))
                headers = [one for one in like if one[0].lower() in _OF_A_FIELD]
            lines = (b": ".join(header) + b"\r\n" for header in headers)
            self._output.writelines([delimiter, b"\r\n", *lines, b"\r\n"])
            if section is None and delimiter in pair.text.encode():
                raise Unrepresentable("this text holds the boundary of the form", "request")
            for chunk in self._content(section) if section else [pair.text.encode()]:
                self._output.write(chunk)
            self._output.write(b"\r\n")
        self._output.write(delimiter + b"--\r\n")
        return self._output

    def close(self) -> None:
        self._contents.close()
        self._output.close()


def _require_utf_8(section: _Section) -> None:
    if charset(section.content_type) != "utf-8":
        raise UnsupportedMediaType("expected the fields of the form in UTF-8")


def _has_fields(parameter: Parameter | None) -> bool:
    """Whether it is an object, or a list of objects."""
    return parameter is not None and "object" in (*parameter.types, *parameter.members.get("*", ()))


def _headers(name: str, section: _Section | None) -> list[tuple[bytes, bytes]]:
    if section and section.name == name:
        return section.headers
    # As browsers escape a name.
    escapes = str.maketrans({'"': "%22", "\r": "%0D", "\n": "%0A", "\\": "\\\\"})
    quoted = f'"{name.translate(escapes)}"'.encode()
    if section is None:
        return [(b"Content-Disposition", b"form-data; name=" + quoted)]

    def renamed(disposition: bytes) -> bytes:
        return _NAME.sub(lambda found: found[1] + quoted if found[1] else found[0], disposition)

    return [
        (key, renamed(value) if key.lower() == b"content-disposition" else value)
        for key, value in section.headers
    ]
