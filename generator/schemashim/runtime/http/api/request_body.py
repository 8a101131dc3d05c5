"""The body of a request, as the values that a route adapts, and back."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import IO, Any, TypeAlias

from ...decoding import decode_lenient, encode_lenient
from ...media_types import Codec, codec_of
from ..bodies import joined_records, split_records
from ..exchange import Request
from ..readers import BodyReader, UnsupportedMediaType, require_plain_utf_8
from .parameters import Pair
from .parts import Declared, Part, urlencoded_pairs, urlencoded_text
from .routes import MessageRoute
from .table import Body

_URLENCODED = "application/x-www-form-urlencoded"


class FormReader(BodyReader, ABC):
    """Reads a form that cannot be held in memory."""

    @abstractmethod
    def pairs(self, declared: Declared) -> list[Pair]: ...

    @abstractmethod
    def written(self, pairs: list[Pair]) -> IO[bytes]: ...


NewFormReader: TypeAlias = Callable[[int, str], FormReader]
"""It takes the most bytes to hold in memory, and the content type."""


class RequestBody(ABC):
    values: list[Any]
    """One, unless the body is empty or is a stream of records."""
    is_json = True
    content_type: str | None = None
    """Where the caller has sent no body, that of the one which a rule may make."""

    @abstractmethod
    def written(self, values: list[Any]) -> bytes | IO[bytes]:
        """There is at least one value."""


def read_body(
    route: MessageRoute, documented: Body | None, request: Request, reader: BodyReader | None
) -> RequestBody:
    if documented is None or reader is None or reader.is_empty:
        return _empty(route)
    content_type = request.header("content-type")
    require_plain_utf_8(content_type, request.header("content-encoding"))
    codec = codec_of(content_type) or Codec.JSON
    if codec.is_form:
        return _Form(reader, documented.fields, _target_fields(route))
    if codec is Codec.LINES:
        return _Lines(reader.body, content_type)
    if codec.is_stream:
        raise UnsupportedMediaType("events in a request cannot be adapted")
    return _Json([decode_lenient(reader.body)])


def _empty(route: MessageRoute) -> RequestBody:
    kind = route.key.media_type
    codec = codec_of(kind)
    body: RequestBody
    if codec and codec.is_form:
        body = _Form(BodyReader(0), {}, _target_fields(route))
        body.values, body.content_type = [], _URLENCODED
    else:
        body = _Json([])
        body.content_type = kind if codec and "*" not in kind else "application/json"
    return body


def _target_fields(route: MessageRoute) -> Declared:
    body = route.target.bodies.get(route.key.media_type)
    return body.fields if body else {}


class _Json(RequestBody):
    def __init__(self, values: list[Any]) -> None:
        self.values = values

    def written(self, values: list[Any]) -> bytes:
        return encode_lenient(values[0])


class _Lines(RequestBody):
    def __init__(self, body: bytes, content_type: str) -> None:
        self.values = [decode_lenient(text) for text in split_records(body)]
        self._sent_type = content_type

    def written(self, values: list[Any]) -> bytes:
        return joined_records([encode_lenient(value) for value in values], self._sent_type)


class _Form(RequestBody):
    is_json = False

    def __init__(self, reader: BodyReader, ours: Declared, theirs: Declared) -> None:
        """`ours` has the fields of the caller's version, and `theirs` the application's."""
        self._reader = reader
        self._theirs = theirs
        declared = {**theirs, **ours}
        if isinstance(reader, FormReader):
            self._pairs = reader.pairs(declared)
        else:
            self._pairs = urlencoded_pairs(reader.body.decode("latin-1"))
        self._part = Part("request", declared, self._pairs)
        self.values = [self._part.values]

    def written(self, values: list[Any]) -> bytes | IO[bytes]:
        pairs = self._part.rewritten(values[0], self._theirs)
        if isinstance(self._reader, FormReader):
            return self._reader.written(self._pairs if pairs is None else pairs)
        return self._reader.body if pairs is None else urlencoded_text(pairs).encode("latin-1")
