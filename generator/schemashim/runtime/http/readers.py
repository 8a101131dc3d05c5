"""Reads a request body, up to a size limit."""

from ..errors import ContractError
from ..media_types import charset

MAX_REQUEST_BYTES = 16 * 1024 * 1024


class RequestTooLarge(ContractError):
    code = "request_too_large"


class MalformedBody(ContractError):
    code = "malformed_body"


class UnsupportedMediaType(ContractError):
    code = "unsupported_media_type"


class BodyReader:
    """Holds a body in memory. A `ContractError` from it ends the reading."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._size = 0
        self._chunks: list[bytes] = []

    def announce(self, length: str) -> None:
        """Reject a request early if its `Content-Length` is over the limit."""
        if length.isdecimal() and float(length) > self._limit:
            raise self._past_the_limit()

    def feed(self, chunk: bytes) -> None:
        self.count(len(chunk))
        self._chunks.append(chunk)

    def count(self, size: int) -> None:
        self._size += size
        if self._size > self._limit:
            raise self._past_the_limit()

    def _past_the_limit(self) -> ContractError:
        return RequestTooLarge(f"expected at most {self._limit} bytes")

    @property
    def is_empty(self) -> bool:
        return not self._size

    @property
    def body(self) -> bytes:
        return b"".join(self._chunks)

    def close(self) -> None:
        """Release the body, once the application has finished."""


class NoBody(BodyReader):
    """Raises `error` unless the body is empty."""

    def __init__(self, error: ContractError) -> None:
        super().__init__(0)
        self._error = error

    def _past_the_limit(self) -> ContractError:
        return self._error


def require_plain_utf_8(content_type: str, content_encoding: str) -> None:
    """Reject compression and other charsets, since some decoders take quadratic time."""
    if content_encoding.lower() not in ("", "identity"):
        raise UnsupportedMediaType("expected a body that is not compressed")
    if charset(content_type) != "utf-8":
        raise UnsupportedMediaType("expected a body in UTF-8")
