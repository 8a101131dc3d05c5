"""The versions that name `code`. Only the contract file is read: documents may not exist yet."""

import re
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent

from schemashim.commands.snapshot import stand_in
from schemashim.contract.cursor import Cursor
from schemashim.contract.spec import ContractSpec, VersionSpec
from schemashim.source.documents import read_document
from schemashim.source.files import WorkingTree, normalized
from schemashim.source.findings import Findings, Position, SchemashimError
from schemashim.source.layout import CONTRACT_FILE, contract_folders, module_name, named_folder
from schemashim.source.progress import announce
from schemashim.source.settings import Settings
from schemashim.testing.snapshots import Snapshot, SnapshotError, Taken


@dataclass(frozen=True)
class Target:
    folder: Path
    file: str
    """The document, as the contract names it."""
    snapshot: Snapshot
    position: Position
    is_newest: bool

    @property
    def path(self) -> Path:
        return normalized(self.folder / self.file)

    def take(self, out: Path) -> Taken:
        announce(f"Importing {self.snapshot.code}")
        package = out.resolve() / module_name(self.folder.name)
        try:
            return stand_in.take(self.snapshot, package)
        except SnapshotError as error:
            reason = indent(str(error), "    ").lstrip()
            raise SchemashimError(
                f"{self.position}: {self.snapshot.code} gives no document: {reason}"
            ) from None


def targets_of(settings: Settings, name: str | None) -> list[Target]:
    """Return the versions with `code` in one contract or in all, or raise `Refused`."""
    folders = [named_folder(settings.specs, name)] if name else contract_folders(settings.specs)
    findings = Findings()
    targets = [target for folder in folders for target in _targets_in(folder, findings)]
    findings.raise_if_refusing()
    return targets


def _targets_in(folder: Path, findings: Findings) -> list[Target]:
    path = folder / CONTRACT_FILE
    document = read_document(WorkingTree(), path, "invalid_spec", Position(path.as_posix()))
    top = Cursor(document, findings)
    if (contract := top.read(ContractSpec, document.data or {})) is None:
        return []
    targets, files = [], list[Path]()
    for name, written in contract.versions.items():
        place = top / "versions" / name
        if (spec := place.read(VersionSpec, written)) is None:
            continue
        file = spec.openapi or spec.file or ""
        files.append(normalized(folder / file.partition("#")[0]))
        if spec.code:
            snapshot = Snapshot(name, spec.code, "api" if spec.openapi else contract.role)
            is_newest = name == list(contract.versions)[-1]
            targets.append(Target(folder, file, snapshot, (place / "code").position, is_newest))
    for target in targets:
        _check(target, top / "versions" / target.snapshot.version, files)
    return targets


def _check(target: Target, place: Cursor, files: list[Path]) -> None:
    if not re.fullmatch(r"[\w.]+:[\w.]+(\(\))?", target.snapshot.code):
        (place / "code").refuse("code: expected module:name", 'Write it as in "shop.web:app".')
    is_own = files.count(target.path) == 1 and target.path.suffix == ".json"
    if not (is_own and target.path.resolve().is_relative_to(target.folder.resolve())):
        place.refuse(
            "a version with `code` needs a .json file of its own in the contract's folder",
            "Name one with `openapi:` for an application, or `schema:` for a model.",
        )
