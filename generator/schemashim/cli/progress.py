"""One line on the terminal that tells what a command is doing, and is gone when it ends."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from schemashim.source.names import printable
from schemashim.source.progress import LISTENER


@contextmanager
def progress_shown() -> Iterator[None]:
    """A pipe or a file gets nothing, so that logs and results stay as they are."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    start = time.monotonic()
    # No refresh thread: a worker could be forked while that thread holds a lock.
    live = Live(
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )

    def show(step: str) -> None:
        line = f"[{time.monotonic() - start:.0f} s] {printable(step)}"
        live.update(Text(line, no_wrap=True, overflow="ellipsis"), refresh=True)

    token = LISTENER.set(show)
    try:
        with live:
            yield
    finally:
        LISTENER.reset(token)
