"""The command line: a thin layer over plain functions, each imported only when it is called."""

import atexit
import gc
import signal
import sys

from schemashim.cli import converting, drafting, generating, judging, migrating, snapshotting
from schemashim.cli.common import app, say
from schemashim.source.findings import SchemashimError

__all__ = [
    "app",
    "converting",
    "drafting",
    "generating",
    "judging",
    "main",
    "migrating",
    "snapshotting",
]


def main() -> None:
    # Turn termination signals into exceptions, so that files and processes are cleaned up.
    for ending in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(ending) is not signal.SIG_IGN:
            signal.signal(ending, lambda number, _: sys.exit(128 + number))
    # Most objects are schemas and syntax trees that live to the end, so few collections pay.
    gc.set_threshold(20_000, 250)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="schemashim")
    except SchemashimError as error:
        say(error)
        sys.exit(error.exit_status)
    except OSError as error:
        say(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error)
        sys.exit(1)
