"""What a command is doing now. The stages announce it, and the command line may show it."""

from collections.abc import Callable
from contextvars import ContextVar

LISTENER = ContextVar[Callable[[str], None] | None]("LISTENER", default=None)


def announce(step: str) -> None:
    if listener := LISTENER.get():
        listener(step)
