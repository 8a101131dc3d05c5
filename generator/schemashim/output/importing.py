"""Imports the generated package, for the commands that run it."""

import importlib
import importlib.util
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from schemashim.output.pipeline import render_package
from schemashim.output.write import MANIFEST, changes_for, write_changes
from schemashim.source.findings import SchemashimError
from schemashim.source.layout import module_name
from schemashim.source.settings import Settings

if TYPE_CHECKING:
    from schemashim.runtime.contract import Contract
    from schemashim.testing.matrix import Matrix


@dataclass(frozen=True)
class GeneratedPackage:
    """It is imported under a name of its own, so that it can hide no other package."""

    folder: Path
    specs: Path
    is_stale: bool = False
    alias: str = field(default_factory=lambda: f"schemashim_generated_{uuid.uuid4().hex}")

    def contract(self, name: str) -> "Contract":
        contract: Contract = self.module(name, "routes").CONTRACT
        return contract

    def matrix(self, name: str) -> "Matrix":
        matrix: Matrix = self.module(name, "cases").MATRIX
        matrix.folder = self.specs / name
        return matrix

    def runtime(self, name: str) -> ModuleType:
        """The package has its own copy of the runtime, and so its own error classes."""
        return self._import(f"_runtime.{name}")

    def module(self, contract: str, name: str) -> ModuleType:
        return self._import(f"{module_name(contract)}.{name}")

    def _import(self, name: str) -> ModuleType:
        try:
            if self.alias not in sys.modules:
                spec = importlib.util.spec_from_file_location(
                    self.alias, self.folder / "__init__.py"
                )
                assert spec and spec.loader
                sys.modules[self.alias] = importlib.util.module_from_spec(spec)
                spec.loader.exec_module(sys.modules[self.alias])
            with redirect_stdout(sys.stderr):  # What hooks.py prints is no part of a result.
                return importlib.import_module(f"{self.alias}.{name}")
        except Exception as error:  # noqa: BLE001 - It holds the user's hooks.
            raise SchemashimError(
                f"Importing {name} failed with {type(error).__name__}: {error}"
            ) from None


def is_stale(settings: Settings, only: Path) -> bool:
    """Whether one contract's files, or the runtime's, are out of date."""
    return _differs(settings.out, render_package(settings, [only]).files, whole=False)


def _differs(out: Path, files: dict[str, str], *, whole: bool) -> bool:
    """Whether a file would be written. Spare files do not count, since nothing imports them."""
    return any(whole or "/" in name for name in changes_for(out, files).writes.keys() - {MANIFEST})


@contextmanager
def current_package(settings: Settings, only: Path | None = None) -> Iterator[GeneratedPackage]:
    """The package in `out` or, if that is stale, one that is generated for the occasion."""
    files = render_package(settings, [only] if only else None).files
    if not _differs(settings.out, files, whole=only is None):
        yield GeneratedPackage(settings.out.resolve(), settings.specs)
        return
    with tempfile.TemporaryDirectory(prefix="schemashim-") as folder:
        out = Path(folder, "generated")
        write_changes({out: changes_for(out, files)})
        yield GeneratedPackage(out, settings.specs, is_stale=True)
