"""Imports the generated package, for the commands that run it."""

import importlib
import importlib.util
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from schemashim.findings import SchemashimError
from schemashim.generate.pipeline import render_package
from schemashim.generate.write import changes_for, write_changes
from schemashim.layout import module_name
from schemashim.settings import Settings

if TYPE_CHECKING:
    from schemashim.runtime.contract import Contract
    from schemashim.runtime.testing.matrix import Matrix


@dataclass(frozen=True)
class GeneratedPackage:
    """It is imported under a name of its own, so that it can hide no other package."""

    folder: Path
    specs: Path
    is_stale: bool
    alias: str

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
            return importlib.import_module(f"{self.alias}.{name}")
        except Exception as error:  # The package holds the user's hooks, which can raise anything.
            raise SchemashimError(
                f"Importing {name} failed with {type(error).__name__}: {error}"
            ) from None


@contextmanager
def current_package(settings: Settings, only: Path | None = None) -> Iterator[GeneratedPackage]:
    """The package in `out` or, if that is stale, one that is generated for the occasion."""
    files = render_package(settings, [only] if only else None).files
    stale = changes_for(settings.out, files).names
    if only:
        stale = [name for name in stale if name in files and "/" in name]
    alias = f"schemashim_generated_{uuid.uuid4().hex}"
    if not stale:
        yield GeneratedPackage(settings.out.resolve(), settings.specs, False, alias)
        return
    with tempfile.TemporaryDirectory(prefix="schemashim-") as folder:
        out = Path(folder, "generated")
        write_changes(out, changes_for(out, files))
        yield GeneratedPackage(out, settings.specs, True, alias)
