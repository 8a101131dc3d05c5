"""Takes a snapshot of code that imports a generated package which is missing or stale.

The package is made from the snapshot, so the snapshot cannot wait for it.
"""

import inspect
import re
import sys
import traceback
from collections.abc import Sequence
from functools import partial
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from schemashim.testing.snapshots import Snapshot, SnapshotError, Taken, main

_PACKAGE_FAILS = "The generated package cannot be imported."


class _Anything:
    """Stands in for any generated name. Used as a middleware, it keeps the application."""

    __signature__ = inspect.Signature()
    openapi = None

    def __init__(self, app: Any = None, *_: Any, **__: Any) -> None:
        self.app = app

    def __call__(self, app: Any = None, *_: Any, **__: Any) -> "_Anything":
        return _Anything(app)

    def __getitem__(self, _: Any) -> "_Anything":
        return _Anything()

    __or__ = __ror__ = __getitem__

    def __mro_entries__(self, _: Any) -> tuple[type]:
        return (_Anything,)

    def __iter__(self) -> Any:
        return iter(())

    def __getattr__(self, name: str) -> "_Anything":
        if name.startswith("_"):
            raise AttributeError(name)
        return _Anything()


class _Finder:
    """Stands in for the package at a folder, under whatever name it is imported."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def find_spec(self, name: str, path: Sequence[str] | None, _: Any = None) -> ModuleSpec | None:
        places = (Path(entry, name.rpartition(".")[2]).resolve() for entry in path or sys.path)
        if not any(place.is_relative_to(self._folder) for place in places):
            return None
        spec = ModuleSpec(name, self)  # type: ignore[arg-type]
        spec.submodule_search_locations = [str(self._folder)]
        return spec

    def create_module(self, _: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = _Anything().__getattr__


def take(snapshot: Snapshot, folder: Path) -> Taken:
    """Take a snapshot, with a stand-in if need be. `folder` is the contract's generated package."""
    try:
        return snapshot.take([__file__, "real", str(folder)])
    except SnapshotError as error:
        if str(error) != _PACKAGE_FAILS:
            raise
    return snapshot.take([__file__, "stand-in", str(folder)])


def _take_here(mode: str, folder: Path, snapshot: Snapshot) -> Taken:
    package = folder.parent
    if mode == "stand-in":
        sys.meta_path.insert(0, _Finder(folder if (package / "__init__.py").exists() else package))
    try:
        return snapshot.take_here()
    except Exception as error:
        if mode == "real" and _comes_from(package, error):
            raise SnapshotError(_PACKAGE_FAILS) from None
        raise


def _comes_from(package: Path, error: Exception) -> bool:
    if isinstance(error, ImportError | AttributeError) and package.name in re.findall(
        r"\w+", str(error)
    ):
        return True
    files = [frame.filename for frame in traceback.extract_tb(error.__traceback__)]
    files += [str(error.filename)] if isinstance(error, SyntaxError) else []
    return any(Path(file).resolve().is_relative_to(package) for file in files)


if __name__ == "__main__":
    main(sys.argv[3:], partial(_take_here, sys.argv[1], Path(sys.argv[2])))
