"""How an application learns which version its caller speaks."""

from collections.abc import Mapping
from typing import Any


def version_key(contract: str) -> str:
    """Return the key of the caller's version in the ASGI scope or the WSGI environment."""
    return f"schemashim.{contract}.version"


def version_of(contract: str, request: Any) -> str:
    """Return the caller's version, from a framework's request, a scope or an environment."""
    key = version_key(contract)
    for state in (getattr(request, "scope", None), getattr(request, "environ", None), request):
        if isinstance(state, Mapping) and key in state:
            return str(state[key])
    raise LookupError(f"the middleware of {contract} has chosen no version for this request")
