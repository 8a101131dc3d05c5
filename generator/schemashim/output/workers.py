"""Worker processes that end with their parent."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager

from schemashim.source.findings import SchemashimError
from schemashim.source.progress import LISTENER


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def process_pool(workers: int | None = None) -> Iterator[ProcessPoolExecutor]:
    pool = ProcessPoolExecutor(workers or cores(), initializer=_follow_parent)
    try:
        yield pool
    except BrokenProcessPool:
        raise SchemashimError("A worker process was killed, so nothing was written.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    LISTENER.set(None)  # The terminal is the parent's.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
