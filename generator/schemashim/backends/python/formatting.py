"""Formats generated Python with ruff."""

import subprocess
import tempfile
from pathlib import Path

from ruff import find_ruff_bin  # type: ignore[import-untyped]

from schemashim.backends.templates import fill
from schemashim.source.findings import SchemashimError


def formatted(files: dict[str, str]) -> dict[str, str]:
    """The files with unused imports removed, imports sorted and code formatted."""
    with tempfile.TemporaryDirectory(prefix="schemashim-") as folder:
        root = Path(folder)
        (root / "ruff.toml").write_text(fill("package/ruff.toml"), encoding="utf-8")
        # Numbered, so that no name of the user's can be one that ruff excludes or treats specially.
        sources = {name: root / f"m{n}.py" for n, name in enumerate(files) if name.endswith(".py")}
        for name, path in sources.items():
            path.write_bytes(files[name].encode())
        if sources:
            _ruff(root, "check", "--select=I001,F401,RUF022,TC005", "--fix-only")
            _ruff(root, "format")
        return files | {name: path.read_bytes().decode() for name, path in sources.items()}


def _ruff(root: Path, *arguments: str) -> None:
    options = ["--config=ruff.toml", "--no-cache", "--no-respect-gitignore", "--quiet"]
    done = subprocess.run(
        [find_ruff_bin(), *arguments, *options, "."], cwd=root, capture_output=True, check=False
    )
    if done.returncode:
        raise SchemashimError(
            f"ruff could not format the output: {done.stderr.decode(errors='replace')}"
        )
