"""Streams files through the workers, with only a few batches in memory at a time."""

import gzip
import os
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from schemashim.commands.archive.converting import Converted, Job, convert_batch
from schemashim.commands.archive.reading import STDIN, Batch, batches, opened
from schemashim.output.safe_files import replacing
from schemashim.output.workers import process_pool
from schemashim.source.findings import SchemashimError, WrongCall


@dataclass
class Totals:
    read: int = 0
    written: int = 0
    rejected: int = 0


def adapt_files(
    job: Job, inputs: list[Path], into: Path | None, rejects: Path | None, workers: int
) -> Totals:
    """Convert files. The output and the rejects are put in place only if the whole run succeeds."""
    targets = [path for path in (into, rejects) if path]
    _require_distinct(inputs, targets)
    totals = Totals()
    with replacing(*targets) as files, _progress(inputs) as advance:
        output = files[0] if into else sys.stdout.buffer
        with closing(_converted(job, _batches(inputs, advance), workers)) as results:
            for result in results:
                output.write(result.output)
                if result.fault:
                    raise SchemashimError(
                        f"{result.fault}\n    Mend it, or keep bad records with --rejects FILE."
                    )
                if rejects:
                    files[-1].write(result.rejects)
                totals.read += result.read
                totals.written += result.written
                totals.rejected += result.rejected
        for path, file in zip(targets, files, strict=True):
            if path.suffix == ".gz" and not file.tell():
                file.write(gzip.compress(b"", mtime=0))
        output.flush()
    return totals


def _require_distinct(inputs: list[Path], targets: list[Path]) -> None:
    read = [os.fstat(sys.stdin.fileno()) if path == STDIN else path.stat() for path in inputs]
    for target in targets:
        if target.exists() and any(os.path.samestat(target.stat(), one) for one in read):
            raise WrongCall(f"{target} is also an input, which is never overwritten.")
    if len({target.resolve() for target in targets}) < len(targets):
        raise WrongCall("The output and the rejects need a file each.")


def _batches(inputs: list[Path], advance: Callable[[int], None]) -> Iterator[Batch]:
    for path in inputs:
        with opened(path) as source:
            position = 0
            for batch in batches(source):
                reached = source.raw.tell() if source.raw.seekable() else position + len(batch.text)
                advance(reached - position)
                position = reached
                yield batch


def _converted(
    job: Job, waiting: Iterator[Batch], workers: int
) -> Generator[Converted, None, None]:
    first = list(islice(waiting, 3))
    if len(first) < 3 or workers == 1:
        yield from (convert_batch(job, batch) for batch in chain(first, waiting))
        return
    with process_pool(workers) as pool:
        running: deque[Future[Converted]] = deque()
        for batch in chain(first, waiting):
            running.append(pool.submit(convert_batch, job, batch))
            if len(running) > 2 * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


@contextmanager
def _progress(inputs: list[Path]) -> Iterator[Callable[[int], None]]:
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import DownloadColumn, Progress

    total = (
        sum(path.stat().st_size for path in inputs) if all(p.is_file() for p in inputs) else None
    )
    # No refresh thread: a worker could be forked while that thread holds a lock.
    with Progress(
        *Progress.get_default_columns(),
        DownloadColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    ) as progress:
        task = progress.add_task("Adapting", total=total)
        yield lambda amount: progress.update(task, advance=amount, refresh=True)
