"""Runs nox sessions on a machine that has only Python: `python3 dev.py tests`."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def prepare() -> None:
    """Install the project and its tools in `.venv`, again whenever `pyproject.toml` changes."""
    project, installed = ROOT / "pyproject.toml", ENVIRONMENT / "installed.toml"
    if installed.exists() and installed.read_bytes() == project.read_bytes():
        return
    print(f"Installing into {ENVIRONMENT.name}.", flush=True)
    if not PROGRAMS.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    install = [PROGRAMS / "python", "-m", "pip", "install", "--quiet", "--editable", ".[test]"]
    if subprocess.call(install, cwd=ROOT):
        sys.exit("The installation failed.")
    installed.write_bytes(project.read_bytes())


if __name__ == "__main__":
    prepare()
    sessions = ["--sessions", *sys.argv[1:]] if sys.argv[1:] else ["--list"]
    sys.exit(subprocess.call([PROGRAMS / "python", "-m", "nox", *sessions], cwd=ROOT))
