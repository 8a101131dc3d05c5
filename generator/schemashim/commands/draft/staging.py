"""Copies schema files into a contract's folder, in memory until all is known to load."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from schemashim.runtime.paths import members
from schemashim.schema.library import Library
from schemashim.schema.resources import Location, SchemaFile
from schemashim.source.documents import Pointer
from schemashim.source.files import WorkingTree, normalized
from schemashim.source.findings import Finding, Refused, WrongCall
from schemashim.source.layout import CONTRACT_FILE


class Staged(WorkingTree):
    """The working tree as it will be."""

    def __init__(self) -> None:
        self.contents: dict[Path, bytes] = {}
        self._originals: dict[str, str] = {}

    def read(self, path: Path) -> bytes:
        return self.contents.get(normalized(path)) or super().read(path)

    def exists(self, path: Path) -> bool:
        return normalized(path) in self.contents or super().exists(path)

    def under(self, folder: Path) -> Iterator[Path]:
        return iter(sorted({*super().under(folder), *self.contents}))

    def copy_in(self, files: list[Path], folder: Path, label: str) -> dict[Path, Path]:
        """The path of each file from the folder. Copies keep their layout.

        Where a name is taken by another file, they go to a subfolder of the label's name.
        """
        home = normalized(folder.absolute())
        if all(path.is_relative_to(home.parent) for path in files):
            return {path: Path(os.path.relpath(path, home)) for path in files}
        top = common_folder(files)
        contents = {path.relative_to(top): path.read_bytes() for path in files}
        inner = Path(label if _clash(contents, folder) else "")
        if clash := _clash(contents, folder / inner):
            raise WrongCall(f"{clash} exists, and differs from the schema of that name.")
        places = {path: inner / path.relative_to(top) for path in files}
        for path, place in places.items():
            if not (copy := folder / place).exists():
                self.contents[copy] = contents[path.relative_to(top)]
                self._originals[copy.as_posix()] = Path(os.path.relpath(path)).as_posix()
        return places

    def at_original(self, finding: Finding) -> Finding:
        """A refusal cites the file that a person can open, and not a copy that is never written."""
        file = self._originals.get(finding.position.file, finding.position.file)
        return replace(finding, position=replace(finding.position, file=file))


def _clash(contents: dict[Path, bytes], folder: Path) -> Path | None:
    for place, content in contents.items():
        copy = folder / place
        if place == Path(CONTRACT_FILE) or (copy.exists() and copy.read_bytes() != content):
            return copy
    return None


def common_folder(files: list[Path]) -> Path:
    return Path(os.path.commonpath([normalized(file.absolute()).parent for file in files]))


def files_needed(library: Library, roots: list[Location]) -> list[Path]:
    """The files of the roots, and all that they refer to."""
    sources: list[SchemaFile] = [*dict.fromkeys(root.source for root in roots)]
    for source in sources:  # The list grows.
        for pointer in _outward_references(source.data, ()):
            # It may name a schema under the specs. If not, loading the contract refuses it.
            with suppress(Refused):
                target = library.resolve(Location(source, pointer)).source
                if target not in sources:
                    sources.append(target)
    paths = (source.document.path for source in sources)
    return sorted({normalized(path.absolute()) for path in paths if path.is_file()})


def _outward_references(node: Any, pointer: Pointer) -> Iterator[Pointer]:
    for key, member in members(node):
        if isinstance(member, dict | list):
            yield from _outward_references(member, (*pointer, key))
        elif key in ("$ref", "$dynamicRef") and isinstance(member, str) and member[:1] != "#":
            yield (*pointer, key)
