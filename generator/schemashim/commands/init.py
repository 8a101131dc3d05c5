"""`init`: a small working contract, and the nox sessions."""

import os
from pathlib import Path

from schemashim.backends.python.formatting import formatted
from schemashim.backends.templates import fill
from schemashim.output.safe_files import write_all
from schemashim.source.layout import CONTRACT_FILE
from schemashim.source.settings import Settings

_EXAMPLE = "order"


def init(settings: Settings) -> tuple[list[Path], list[Path]]:
    """The files that were written, and the paths that were left alone because they exist."""
    folder, noxfile = settings.specs / _EXAMPLE, Path("noxfile.py")
    kept = [path for path in (folder, noxfile) if os.path.lexists(path)]
    files: dict[Path, str] = {}
    if folder not in kept:
        folder.mkdir(parents=True)
        names = (CONTRACT_FILE, "v1.schema.json", "v2.schema.json")
        files |= {folder / name: fill(f"init/{name}") for name in names}
    if noxfile not in kept:
        folders = {"specs": settings.specs.as_posix(), "out": settings.out.as_posix()}
        files[noxfile] = formatted({"noxfile.py": fill("init/noxfile.py", **folders)})["noxfile.py"]
    write_all({path: text.encode() for path, text in files.items()})
    return list(files), kept
