"""Runs real producers and consumers: no shell, a time limit, bounded output, no process left."""

import os
import re
import signal
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from threading import Event
from typing import IO

from .cases import Command
from .evaluator import Failed

MAX_OUTPUT_BYTES = 32 * 1024 * 1024


@dataclass(frozen=True)
class Finished:
    status: int
    stdout: bytes
    reason: str
    """How it ended, with its last error."""


def run(command: Command, stdin: bytes, folder: Path, cancelled: Event) -> Finished | Failed:
    mark, (program, *arguments) = f"SCHEMASHIM_RUN_{uuid.uuid4().hex}", command.argv
    # Files rather than pipes, which a grandchild could hold open or a flood could fill.
    with TemporaryFile() as given, TemporaryFile() as output, TemporaryFile() as errors:
        given.write(stdin)
        given.seek(0)
        try:
            process = subprocess.Popen(
                [sys.executable if program == "python" else program, *arguments],
                cwd=folder,
                env=os.environ | {mark: "1"},
                stdin=given,
                stdout=output,
                stderr=errors,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            return Failed(f"could not be started: {getattr(error, 'strerror', error)}: {program}")
        try:
            if failure := _watch(process, [output, errors], command.timeout, cancelled):
                return failure
        finally:
            _kill_group(process)
            _kill_marked(mark.encode())
        output.seek(0)
        return Finished(process.returncode, output.read(), _ending(process.returncode, errors))


def _ending(status: int, errors: IO[bytes]) -> str:
    how = f"was killed by signal {-status}" if status < 0 else f"exited with {status}"
    errors.seek(max(0, _size(errors) - 1000))
    lines = errors.read().decode(errors="replace").strip().splitlines()
    # Node ends a crash with its version, and Python with the error.
    telling = [line for line in lines if re.match(r"\w*Error\b", line)] or lines
    return f"{how}: {telling[-1][-200:]}" if telling else how


def _watch(
    process: subprocess.Popen[bytes], files: list[IO[bytes]], timeout: float, cancelled: Event
) -> Failed | None:
    deadline = time.monotonic() + timeout
    while time.monotonic() <= deadline and not cancelled.is_set():
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.004)
        if sum(map(_size, files)) > MAX_OUTPUT_BYTES:
            return Failed(f"wrote more than {MAX_OUTPUT_BYTES >> 20} MiB")
        if process.returncode is not None:
            return None
    return Failed(f"timed out after {timeout:g} s")


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def _kill_marked(mark: bytes, killed: frozenset[int] = frozenset()) -> None:
    """A descendant that left the group still has the mark in its environment, which Linux shows."""
    found = set()
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if mark in (process / "environ").read_bytes() and int(process.name) not in killed:
                os.kill(int(process.name), signal.SIGKILL)
                found.add(int(process.name))
    if found:  # They may have started others in the meantime.
        _kill_marked(mark, killed | found)
