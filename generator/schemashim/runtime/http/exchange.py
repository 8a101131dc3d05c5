"""What a core and a driver say to each other. The core decides, and the driver does the I/O."""

import re
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, MutableMapping
from dataclasses import dataclass
from io import SEEK_END, BytesIO
from itertools import takewhile
from typing import IO, Any, NamedTuple, Protocol, TypeAlias
from urllib.parse import quote, unquote

from ..decoding import encode
from ..errors import ContractError
from .headers import HeaderEdit, Headers
from .readers import BodyReader

CONDITIONS = ("if-match", "if-none-match", "if-modified-since")
ENCODED_SLASH = "\udc2f"
"""Stands for `%2F` in a decoded path. It is a lone surrogate, which no decoding gives."""
_NO_EDIT = HeaderEdit()
_NEEDS_NO_QUOTES = re.compile(r"[\w/.-]*", re.ASCII)


class Request(Protocol):
    @property
    def method(self) -> str: ...

    @property
    def path(self) -> str:
        """The percent-decoded path, without `root`."""

    @property
    def root(self) -> str:
        """Where the application is mounted."""

    @property
    def query(self) -> str:
        """The query string, not decoded."""

    @property
    def raw_path(self) -> str:
        """The path with `root`, not decoded. It is empty if the server does not provide it."""

    @property
    def is_conditional(self) -> bool:
        """Whether it has one of `CONDITIONS`."""

    @property
    def state(self) -> MutableMapping[str, Any]:
        """The ASGI scope or the WSGI environment."""

    def header(self, name: str) -> str:
        """Return a header's lines joined by commas, or "" if it is absent."""

    def lines(self, name: str) -> list[str]:
        """Return the lines of one header. A WSGI server has already joined them into one."""


def consumer_of(request: Request) -> str | None:
    return request.header("schema-consumer").strip()[:100] or None


def unquoted_path(raw: str) -> str:
    return ENCODED_SLASH.join(map(unquote, re.split("%2[fF]", raw)))


def quoted_path(path: str) -> str:
    if _NEEDS_NO_QUOTES.fullmatch(path):
        return path
    return "%2F".join(quote(part, safe="/:@!$&'()*+,;=") for part in path.split(ENCODED_SLASH))


def with_encoded_slashes(request: Request, path: str) -> str:
    """Mark the slashes in `path` that were sent as `%2F`. It ends like the request's path."""
    if "%" not in request.raw_path:
        return path
    sent = unquoted_path(request.raw_path)
    pairs = zip(reversed(path), reversed(sent.replace(ENCODED_SLASH, "/")), strict=False)
    shared = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
    return path[: len(path) - shared] + sent[len(sent) - shared :]


@dataclass(slots=True)
class Head:
    status: int
    headers: Headers


@dataclass(slots=True)
class Response(Head):
    body: bytes


def error_response(
    status: int, error: Any, headers: Headers, content_type: str = "application/json"
) -> Response:
    body = encode(error)
    own = {"content-type": content_type, "cache-control": "no-store", "content-length": None}
    return Response(status, HeaderEdit(own).applied(headers, len(body)), body)


class Pass:
    """Pass the request on unchanged, and edit the response's headers. Instances are reusable."""

    def __init__(self, stamp: HeaderEdit) -> None:
        self.stamp = stamp

    def finish(self, request: Request, status: int, headers: Headers) -> Headers:
        return self.stamp.applied(headers)


class Rerouted(NamedTuple):
    """As `Pass`, but at another path."""

    passing: Pass
    path: str


@dataclass(slots=True)
class Forward:
    """Run the application on the request with these parts replaced."""

    method: str | None = None
    path: str | None = None
    query: str | None = None
    headers: HeaderEdit = _NO_EDIT
    body: bytes | IO[bytes] | None = None
    """The new body, for which the driver corrects the headers. A file is read from its start."""


def as_file(body: bytes | IO[bytes]) -> tuple[IO[bytes], int]:
    """Return the body as a rewound file, with its length."""
    file = BytesIO(body) if isinstance(body, bytes) else body
    length = file.seek(0, SEEK_END)
    file.seek(0)
    return file, length


class Relay:
    """Turns the application's response body into the caller's. This base class changes nothing."""

    def __init__(self, head: Head | None) -> None:
        self.head = head
        """The head to send. It is None, and `feed` returns nothing, until enough body has come."""

    def feed(self, chunk: bytes, *, last: bool) -> bytes:
        return chunk


class Exchange(ABC):
    """One request that is to be rewritten, and its response."""

    reader: BodyReader | None = None
    """Receives the request body before `forward` is called. If None, the body is not read."""

    @abstractmethod
    def forward(self) -> Forward:
        """Return the request that the application should get."""

    @abstractmethod
    def refuse(self, error: ContractError) -> Response:
        """Return the error response for a failure in the reader or in `forward`."""

    @abstractmethod
    def relay(self, head: Head) -> Relay:
        """Return the relay for the response that the application has started."""


class Deferred(NamedTuple):
    """The decision needs a value that has to be awaited."""

    value: Awaitable[Any]
    resume: Callable[[Any], "Decision"]


Decision: TypeAlias = Response | Pass | Rerouted | Exchange | Deferred | None
"""None leaves the request and its response alone."""


class Core(Protocol):
    def decide(self, request: Request) -> Decision: ...
