"""Runs real producers and consumers: no shell, a time limit, bounded output, no process left."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import IO

from .evaluator import Failed

MAX_OUTPUT_BYTES = 32 * 1024 * 1024


@dataclass(frozen=True)
class Finished:
    status: int
    stdout: bytes
    last_error_line: str

    @property
    def ending(self) -> str:
        how = (
            f"was killed by signal {-self.status}"
            if self.status < 0
            else f"exited with {self.status}"
        )
        return f"{how}: {self.last_error_line}" if self.last_error_line else how


@dataclass(frozen=True)
class Program:
    argv: list[str]
    timeout: float = 10

    def run(self, stdin: bytes, folder: Path, cancelled: Event | None = None) -> Finished | Failed:
        mark = f"SCHEMASHIM_RUN_{uuid.uuid4().hex}"
        # Files rather than pipes, which a grandchild could hold open or a flood could fill.
        with ExitStack() as stack:
            given, output, errors = (
                stack.enter_context(tempfile.TemporaryFile()) for _ in range(3)
            )
            given.write(stdin)
            given.seek(0)
            try:
                process = subprocess.Popen(
                    [sys.executable if self.argv[0] == "python" else self.argv[0], *self.argv[1:]],
                    cwd=folder,
                    env=os.environ | {mark: "1"},
                    stdin=given,
                    stdout=output,
                    stderr=errors,
                    start_new_session=True,
                )
            except (OSError, ValueError) as error:
                return Failed(
                    f"could not be started: {getattr(error, 'strerror', error)}: {self.argv[0]}"
                )
            try:
                fault = self._watch(process, [output, errors], cancelled or Event())
            finally:
                _kill_group(process)
                _kill_marked(mark)
            if fault:
                return Failed(fault)
            output.seek(0)
            errors.seek(max(0, _size(errors) - 1000))
            lines = errors.read().decode(errors="replace").strip().splitlines() or [""]
            # Node ends a crash with its version, and Python with the error.
            telling = [line for line in lines if re.match(r"\w*Error\b", line)] or lines
            return Finished(process.returncode, output.read(), telling[-1][-200:])

    def _watch(
        self, process: subprocess.Popen[bytes], files: list[IO[bytes]], cancelled: Event
    ) -> str:
        deadline = time.monotonic() + self.timeout
        while True:
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.004)
            if sum(map(_size, files)) > MAX_OUTPUT_BYTES:
                return f"wrote more than {MAX_OUTPUT_BYTES >> 20} MiB"
            if process.returncode is not None:
                return ""
            if time.monotonic() > deadline or cancelled.is_set():
                return f"timed out after {self.timeout:g} s"


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def _kill_marked(mark: str) -> None:
    """A descendant that left the group still has the mark in its environment, which Linux shows."""
    killed: set[int] = set()
    while found := set(_marked(mark.encode())) - killed:
        for pid in found:
            with suppress(ProcessLookupError, PermissionError):
                os.kill(pid, signal.SIGKILL)
        killed |= found


def _marked(mark: bytes) -> Iterator[int]:
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if mark in (process / "environ").read_bytes():
                yield int(process.name)
