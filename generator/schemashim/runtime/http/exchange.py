"""What a core and a driver say to each other. The core decides, and the driver does the I/O."""

import re
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Mapping, MutableMapping
from io import SEEK_END, BytesIO
from itertools import takewhile
from types import MappingProxyType
from typing import IO, Any, NamedTuple, Protocol, TypeAlias
from urllib.parse import quote, unquote

from ..decoding import encode
from ..errors import ContractError
from .headers import Headers, merged
from .readers import BodyReader

CONDITIONS = ("if-match", "if-none-match", "if-modified-since")
ENCODED_SLASH = "\udc2f"
"""Stands for `%2F` in a decoded path. It is a lone surrogate, which no decoding gives."""
_NEEDS_NO_QUOTES = re.compile(r"[\w/.-]*", re.ASCII)


HeaderChanges: TypeAlias = Mapping[str, str | list[str] | None]
"""By name in lower case: a header's line or lines, or None to remove it."""


class Request(Protocol):
    @property
    def method(self) -> str: ...

    @property
    def path(self) -> str:
        """Percent-decoded, and without `root`."""

    @property
    def root(self) -> str:
        """Where the application is mounted."""

    @property
    def query(self) -> str:
        """As it was sent."""

    @property
    def raw_path(self) -> str:
        """As it was sent, with `root`. Empty if the server does not tell."""

    @property
    def is_conditional(self) -> bool:
        """Whether it has one of `CONDITIONS`."""

    @property
    def state(self) -> MutableMapping[str, Any]:
        """The ASGI scope or the WSGI environment."""

    def header(self, name: str) -> str:
        """Several lines are joined by commas, and none gives ""."""

    def lines(self, name: str) -> list[str]:
        """Those of one header. A WSGI server has joined them already."""


def consumer_of(request: Request) -> str | None:
    return request.header("schema-consumer").strip()[:100] or None


def unquoted_path(raw: str) -> str:
    return ENCODED_SLASH.join(map(unquote, re.split("%2[fF]", raw)))


def quoted_path(path: str) -> str:
    if _NEEDS_NO_QUOTES.fullmatch(path):
        return path
    return "%2F".join(quote(part, safe="/:@!$&'()*+,;=") for part in path.split(ENCODED_SLASH))


def with_encoded_slashes(request: Request, path: str) -> str:
    """`path` ends as the request's does."""
    if "%" not in request.raw_path:
        return path
    sent = unquoted_path(request.raw_path)
    pairs = zip(reversed(path), reversed(sent.replace(ENCODED_SLASH, "/")), strict=False)
    shared = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
    return path[: len(path) - shared] + sent[len(sent) - shared :]


class Head(NamedTuple):
    status: int
    headers: Headers


class Response(NamedTuple):
    head: Head
    body: bytes


def error_response(
    status: int, error: Any, headers: Headers, content_type: str = "application/json"
) -> Response:
    body = encode(error)
    own = [
        ("content-type", content_type),
        ("content-length", str(len(body))),
        ("cache-control", "no-store"),
    ]
    return Response(Head(status, merged(headers, own)), body)


class Pass:
    """Run the application on the request as it is, and only add headers. Make each one once."""

    def __init__(self, headers: Headers, watched: Iterable[str] = ()) -> None:
        self.headers = headers
        self.encoded = [(name.encode(), value.encode("latin-1")) for name, value in headers]
        self.names = {name for name, _ in self.encoded} | {name.encode() for name in watched}
        """A response that has none of these only needs `encoded` appended."""

    def finish(self, request: Request, head: Head) -> Headers:
        return merged(head.headers, self.headers)


class Rerouted(NamedTuple):
    """As `Pass`, but at another path."""

    added: Pass
    path: str


class Forward(NamedTuple):
    """Run the application on the request with these parts replaced."""

    method: str | None = None
    path: str | None = None
    query: str | None = None
    headers: HeaderChanges = MappingProxyType({})
    body: bytes | IO[bytes] | None = None
    """A file counts from its start."""


def as_file(body: bytes | IO[bytes]) -> tuple[IO[bytes], int]:
    """At its start, and with its length."""
    file = BytesIO(body) if isinstance(body, bytes) else body
    length = file.seek(0, SEEK_END)
    file.seek(0)
    return file, length


class Relay:
    """Takes the application's body, and gives the caller's. This one changes nothing."""

    def __init__(self, head: Head | None) -> None:
        self.head = head
        """None while it depends on more of the body. Until then `feed` gives nothing."""

    def feed(self, chunk: bytes, *, last: bool) -> bytes:
        return chunk


class Exchange(ABC):
    """One request that is to be rewritten, and its response."""

    reader: BodyReader | None = None
    """Takes the request's body before `forward`. Without one, it is left to the application."""

    @abstractmethod
    def forward(self) -> Forward:
        """What the application is to see."""

    @abstractmethod
    def refuse(self, error: ContractError) -> Response:
        """The answer in place of the application's, where the reader or `forward` has raised."""

    @abstractmethod
    def relay(self, head: Head) -> Relay:
        """What becomes of the response that the application has begun."""


class Deferred(NamedTuple):
    """The decision needs a value that has to be awaited."""

    value: Awaitable[Any]
    resume: Callable[[Any], "Decision"]


Decision: TypeAlias = Response | Pass | Rerouted | Exchange | Deferred | None
"""None leaves the request and its response alone."""


class Core(Protocol):
    def decide(self, request: Request) -> Decision: ...
