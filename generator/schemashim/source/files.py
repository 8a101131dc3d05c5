"""Where specs are read from: the working tree, or a git commit."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from schemashim.source.limits import MAX_JSON_BYTES


class Files(Protocol):
    def read(self, path: Path) -> bytes:
        """Read a file, or raise `OSError`. One that is too large may be cut just past the limit."""

    def exists(self, path: Path) -> bool: ...

    def under(self, folder: Path) -> Iterator[Path]:
        """Every file below the folder, in a fixed order."""


class WorkingTree:
    def read(self, path: Path) -> bytes:
        with path.open("rb") as file:
            return file.read(MAX_JSON_BYTES + 1)

    def exists(self, path: Path) -> bool:
        return os.path.isfile(path)

    def under(self, folder: Path) -> Iterator[Path]:
        return iter(sorted(path for path in folder.rglob("*") if path.is_file()))


def normalized(path: Path) -> Path:
    """Resolve `..` without following symbolic links."""
    return Path(os.path.normpath(path))
