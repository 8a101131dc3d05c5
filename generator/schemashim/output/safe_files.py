"""Writing files so that an interruption or a full disk leaves the old ones whole."""

import os
import shutil
import signal
import sys
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from schemashim.source.findings import WrongCall


@contextmanager
def signals_deferred() -> Iterator[None]:
    """Hold back Ctrl-C and termination until the block is done."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(
        signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}
    )
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def replacing(*paths: Path) -> Iterator[list[BinaryIO]]:
    """Files to write, which take the places of the paths once all of them are complete."""
    targets = [path.resolve() for path in paths]
    for path, target in zip(paths, targets, strict=True):
        if not target.parent.is_dir() or (path.exists() and not path.is_file()):
            raise WrongCall(
                f"{path} cannot be written: expected a regular file in an existing folder."
            )
    drafts = [
        target.with_name(f".{target.name[:100]}.{uuid.uuid4().hex[:8]}.tmp") for target in targets
    ]
    try:
        with ExitStack() as stack:
            files: list[BinaryIO] = [stack.enter_context(draft.open("xb")) for draft in drafts]
            for draft, target in zip(drafts, targets, strict=True):
                if target.exists():
                    shutil.copymode(target, draft)
            yield files
            for file in files:
                file.flush()
                os.fsync(file.fileno())
        with signals_deferred():
            for draft, target in zip(drafts, targets, strict=True):
                draft.replace(target)
    except OSError as error:
        names = dict(zip(map(str, drafts), paths, strict=True))
        error.filename = names.get(str(error.filename), error.filename)
        raise
    finally:
        for draft in drafts:
            draft.unlink(missing_ok=True)


def write_all(contents: dict[Path, bytes]) -> None:
    with replacing(*contents) as files:
        for file, content in zip(files, contents.values(), strict=True):
            file.write(content)
