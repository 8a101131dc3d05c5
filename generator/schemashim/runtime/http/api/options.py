"""What an API's middleware takes."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Any, TypedDict

from ..exchange import Request
from .problems import OnError


class Options(TypedDict, total=False):
    source: str
    """The application's version. By default, the newest."""
    version_for: Callable[[Request], str | Awaitable[str | None] | None]
    """The version of a caller that names none, or None for its pin or the default."""
    vary: Iterable[str]
    """The headers on which `version_for` depends. By default `*`, which caches never match."""
    on_error: OnError
    params: Mapping[str, Any] | Callable[[Request], Mapping[str, Any]]
    """The parameters of the contract's rules."""
    max_request_bytes: int
    base_path: str
    """What stands before each of the documents' paths, in place of what their servers say."""
    openapi_url: str | None
    """Where to serve the documents. By default at `/openapi.json`, if the application does."""
    docs_urls: Iterable[str]
