"""Writing files so that an interruption or a full disk leaves the old ones whole."""

import hashlib
import json
import os
import re
import shutil
import signal
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from schemashim.source.findings import SchemashimError, WrongCall

_DRAFT = re.compile(r"\.(.*)\.[0-9a-f]{8}\.tmp", re.DOTALL)
_LONGEST_NAME = 50  # In characters, of up to four bytes each.
_COMMITTED = b"\ncommitted\n"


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
def locked(path: Path) -> Iterator[bool]:
    """Whether no other live process has the file or folder. A lock ends with its process."""
    if sys.platform == "win32":  # There an open file cannot be removed anyway.
        yield True
        return
    import fcntl

    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        is_ours = False
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_ours = True
        yield is_ours
    finally:
        os.close(descriptor)


def draft_for(target: Path) -> Path:
    """A new hidden name beside the target."""
    return target.with_name(f".{target.name[:_LONGEST_NAME]}.{uuid.uuid4().hex[:8]}.tmp")


def clear_drafts(targets: Iterable[Path]) -> None:
    """Remove the drafts of these targets that a killed run has left."""
    wanted = {(target.parent, target.name[:_LONGEST_NAME]) for target in targets}
    for folder in {folder for folder, _ in wanted}:
        for path in folder.glob(".*.tmp"):
            match = _DRAFT.fullmatch(path.name)
            if match and (folder, match[1]) in wanted and not path.is_symlink():
                with suppress(OSError), locked(path) as is_abandoned:
                    if is_abandoned:
                        shutil.rmtree(path) if path.is_dir() else path.unlink()


@contextmanager
def _drafting(paths: Iterable[Path]) -> Iterator[dict[Path, Path]]:
    """Each draft's name with its target. Those that are still there at the end are removed."""
    given = {draft_for(path.resolve()): path for path in paths}
    drafts = {draft: path.resolve() for draft, path in given.items()}
    for draft, path in given.items():
        if not draft.parent.is_dir() or (path.exists() and not path.is_file()):
            raise WrongCall(
                f"{path} cannot be written: expected a regular file in an existing folder."
            )
    clear_drafts(drafts.values())
    try:
        yield drafts
    except OSError as error:
        error.filename = given.get(Path(str(error.filename)), error.filename)
        raise
    finally:
        for draft in drafts:
            draft.unlink(missing_ok=True)


@contextmanager
def _written(path: Path, like: Path | None = None) -> Iterator[BinaryIO]:
    with path.open("xb") as file:
        if like and like.exists():
            path.chmod(like.stat().st_mode | 0o600)  # Its owner must be able to lock it.
        yield file
        file.flush()
        os.fsync(file.fileno())


def _put_in_place(drafts: dict[Path, Path]) -> None:
    with signals_deferred():
        for draft, target in drafts.items():
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)


@contextmanager
def replacing(*paths: Path) -> Iterator[list[BinaryIO]]:
    """Files to write, which take the places of the paths once all of them are complete."""
    with _drafting(paths) as drafts, ExitStack() as locks:
        with ExitStack() as stack:
            files = [stack.enter_context(_written(*pair)) for pair in drafts.items()]
            for draft in drafts:
                locks.enter_context(locked(draft))
            yield files
        _put_in_place(drafts)


def _fill(drafts: dict[Path, Path], contents: Iterable[bytes]) -> None:
    """One at a time, since there may be more than a process can have open."""
    for (draft, target), content in zip(drafts.items(), contents, strict=True):
        with _written(draft, target) as file:
            file.write(content)


def write_all(contents: dict[Path, bytes]) -> None:
    with _drafting(contents) as drafts:
        _fill(drafts, contents.values())
        _put_in_place(drafts)


def write_together(contents: dict[Path, bytes], journal: Path) -> None:
    """For files that are right only together: after a kill, `finish` does the rest."""
    home = journal.resolve().parent
    with _drafting(contents) as drafts, ExitStack() as lock:
        entries = [
            [os.path.relpath(draft, home), os.path.relpath(target, home), _digest(target)]
            for draft, target in drafts.items()
        ]
        with _written(journal) as file:
            lock.enter_context(locked(journal))
            lock.callback(lambda: journal.unlink() if drafts else None)
            file.write(json.dumps(entries).encode())
        _fill(drafts, contents.values())
        with signals_deferred():
            with journal.open("ab") as file:
                file.write(_COMMITTED)
                file.flush()
                os.fsync(file.fileno())
            drafts.clear()  # From here on they are the journal's, whatever fails.
            _follow(journal)


def finish(journal: Path) -> list[Path]:
    """Complete what a killed `write_together` had committed to, or else clear its drafts away.
    Returns the files that this wrote."""
    if not journal.exists():
        return []
    with locked(journal) as is_abandoned:
        if not is_abandoned:
            raise SchemashimError(f"Another run holds {journal}. Wait until it is done.")
        return _follow(journal)


def _follow(journal: Path) -> list[Path]:
    listed, committed, _ = journal.read_bytes().partition(_COMMITTED)
    home, drafts = journal.resolve().parent, {}
    with suppress(json.JSONDecodeError):  # A list that is cut short has no drafts yet.
        for draft, target, digest in json.loads(listed):
            if not (_DRAFT.fullmatch(Path(draft).name) and (home / draft).exists()):
                continue
            if committed and _digest(home / target) != digest:
                raise SchemashimError(
                    f"{home / target} has changed since a run that was rewriting it was killed.\n"
                    f"    Merge {home / draft} into it, delete that file, and run this again."
                )
            drafts[home / draft] = home / target
    if committed:
        _put_in_place(drafts)
    for draft in drafts:
        draft.unlink(missing_ok=True)
    journal.unlink()
    return [*drafts.values()] if committed else []


def _digest(path: Path) -> str | None:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else None
