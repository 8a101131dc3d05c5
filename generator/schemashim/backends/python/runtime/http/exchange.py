"""What a core and a driver say to each other. The core decides, and the driver does the I/O."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from schemashim.core.errors import ContractError

from .headers import Headers


class RequestTooLarge(ContractError):
    code = "request_too_large"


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

    def header(self, name: str) -> str:
        """By its name in lower case. Several lines are joined by commas, and none gives ""."""


class Head(NamedTuple):
    status: int
    headers: Headers


class Response(NamedTuple):
    head: Head
    body: bytes


class Pass:
    """Run the application on the request as it is, and only add headers. Make each one once."""

    def __init__(self, headers: Headers) -> None:
        self.headers = headers
        self.encoded = [(name.encode(), value.encode("latin-1")) for name, value in headers]
        self.names = {name for name, _ in self.encoded}


@dataclass(frozen=True)
class Forward:
    """Run the application on the request with these parts replaced."""

    method: str | None = None
    path: str | None = None
    query: str | None = None
    headers: Mapping[str, str | None] = field(default_factory=dict)
    """By name in lower case. None removes a header."""
    body: bytes | None = None


class Relay:
    """Takes the application's body, and gives the caller's. This one changes nothing."""

    def __init__(self, head: Head | None) -> None:
        self.head = head
        """None while it depends on more of the body. Until then `feed` gives nothing."""

    def feed(self, chunk: bytes, *, last: bool) -> bytes:
        return chunk


class Exchange(ABC):
    """One request that is to be rewritten, and its response."""

    body_limit: int | None = None
    """The most bytes of the request's body to read, or None to leave it to the application."""

    @abstractmethod
    def too_large(self) -> Response:
        """The 413 for a body past the limit."""

    @abstractmethod
    def forward(self, body: bytes | None) -> Forward | Response:
        """What the application is to see, or an answer in its place."""

    @abstractmethod
    def relay(self, head: Head) -> Relay:
        """What becomes of the response that the application has begun."""


class Core(Protocol):
    def decide(self, request: Request) -> Response | Pass | Exchange | None:
        """None leaves the request and its response alone."""
