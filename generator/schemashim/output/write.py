"""Writes the package: all or nothing, and only over files that it wrote itself."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from schemashim.output.safe_files import clear_drafts, draft_for, locked, signals_deferred
from schemashim.source.findings import SchemashimError

MANIFEST = ".schemashim-files"
_MANIFEST_HEADER = "# The files that schemashim wrote here, and may replace or remove.\n"


@dataclass(frozen=True)
class Changes:
    writes: dict[str, bytes]
    removals: list[str]

    @property
    def names(self) -> list[str]:
        return sorted([*self.writes, *self.removals])


def changes_for(out: Path, files: dict[str, str], option: str = "--out") -> Changes:
    """What it takes to bring the folder up to date."""
    wanted = {name: text.encode() for name, text in files.items()}
    wanted[MANIFEST] = "".join(
        [_MANIFEST_HEADER, *(f"{name}\n" for name in sorted(files))]
    ).encode()
    owned = _owned(out)
    # A checkout on Windows may have changed the line ends, which makes nothing stale.
    current = {name: _content(out / name) for name in wanted}
    writes = {name: new for name, new in wanted.items() if current[name] != new}
    foreign = [
        name
        for name in writes
        if (name not in owned and os.path.lexists(out / name)) or not _is_plain_path(out, name)
    ]
    if foreign:
        raise SchemashimError(
            f"{out / foreign[0]} was not written by schemashim, so nothing was changed.\n"
            f"    Move it away, or choose another {option}."
        )
    removals = [
        name
        for name in owned - wanted.keys()
        if _is_plain_path(out, name) and (out / name).is_file()
    ]
    return Changes(writes, sorted(removals))


def _content(path: Path) -> bytes | None:
    with suppress(OSError):
        return path.read_bytes().replace(b"\r\n", b"\n")
    return None


def _owned(out: Path) -> set[str]:
    lines = (_content(out / MANIFEST) or b"").decode("utf-8-sig", errors="replace").splitlines()
    return {MANIFEST, *lines[1:]} if lines[:1] == _MANIFEST_HEADER.splitlines() else set()


def _is_plain_path(out: Path, name: str) -> bool:
    """Whether the name is a file's inside the folder, reached through no symbolic link."""
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts or "\0" in name or (out / name).is_dir():
        return False
    return (out / name).resolve() == out.resolve() / name


def write_changes(folders: dict[Path, Changes]) -> None:
    """Everything is staged first. The renames that follow are undone if any fails."""
    with ExitStack() as staging:
        staged = []
        for out, changes in folders.items():
            target = out.resolve()
            _clear_after_kill(target)
            if changes.names:
                target.parent.mkdir(parents=True, exist_ok=True)
                folder = staging.enter_context(_staging_folder(target))
                _stage(changes, folder)
                staged.append((target, changes, folder))
        with signals_deferred(), ExitStack() as undo:
            for target, changes, folder in staged:
                if target.is_dir():
                    _swap_in(target, changes, folder, undo)
                else:
                    (folder / "new").rename(target)
                    undo.callback(target.rename, folder / "new")
            undo.pop_all()


def _stage(changes: Changes, folder: Path) -> None:
    (folder / "old").mkdir()
    for name, content in changes.writes.items():
        (folder / "new" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "new" / name).write_bytes(content)


def _clear_after_kill(out: Path) -> None:
    clear_drafts([out, out / out.name])
    for name in _owned(out):
        if not (out / name).exists() and _is_plain_path(out, name):
            _remove_if_abandoned(out / name, out)


@contextmanager
def _staging_folder(out: Path) -> Iterator[Path]:
    """Beside the package, where a kill leaves it untouched, if renames can reach it from there."""
    is_apart = out.is_mount() or not os.access(out.parent, os.W_OK)
    folder = draft_for(out / out.name if out.is_dir() and is_apart else out)
    folder.mkdir()
    with locked(folder):
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def _swap_in(out: Path, changes: Changes, staged: Path, undo: ExitStack) -> None:
    # Removed files go before the manifest forgets them, and new ones come after it names them,
    # so that even a killed run leaves nothing that the next one would take for the user's.
    names = [*changes.removals, *sorted(changes.writes, key=lambda name: name != MANIFEST)]
    for index, name in enumerate(names):
        path, backup = out / name, staged / "old" / str(index)
        if path.exists():
            shutil.copy2(path, backup)
        undo.callback(_put_back, path, backup, out)
        if name in changes.writes:
            path.parent.mkdir(parents=True, exist_ok=True)
            (staged / "new" / name).replace(path)
        else:
            path.unlink()
            _remove_if_abandoned(path, out)


def _put_back(path: Path, backup: Path, out: Path) -> None:
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        backup.replace(path) if backup.exists() else path.unlink()
    _remove_if_abandoned(path, out)


def _remove_if_abandoned(path: Path, out: Path) -> None:
    """A folder that held nothing but bytecode would still import, as an empty package."""
    if path.exists():
        return
    for compiled in (path.parent / "__pycache__").glob(f"{path.stem}.*.pyc"):
        compiled.unlink()
    for folder in (
        path.parent / "__pycache__",
        *path.parents[: len(path.parents) - len(out.parents) - 1],
    ):
        with suppress(OSError):
            folder.rmdir()
