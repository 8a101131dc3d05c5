"""python -m tests.corpus.airflow VENV: generates the package, and compares in that environment."""

import argparse
import os
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.corpus.data import DATA
from tests.support.project import REPOSITORY, Project

HERE = Path(__file__).parent


def in_airflow(venv, project, module, argument):
    """In the project's folder, so that `generated` is the project's. No setting is inherited."""
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("AIRFLOW")}
    settings = {
        "PYTHONPATH": str(REPOSITORY),
        "AIRFLOW_HOME": str(project.root / "home"),
        "AIRFLOW__API_AUTH__JWT_SECRET": secrets.token_hex(64),
        # Without a key nothing is encrypted, so stored values can be compared.
        "AIRFLOW__CORE__FERNET_KEY": "",
        "AIRFLOW__CORE__LOAD_EXAMPLES": "False",
        "AIRFLOW__LOGGING__LOGGING_LEVEL": "CRITICAL",
    }
    command = [venv / "bin" / "python", "-m", f"{__package__}.{module}", argument]
    if status := subprocess.call(command, cwd=project.root, env=inherited | settings):
        sys.exit(status)


parser = argparse.ArgumentParser(prog="python -m tests.corpus.airflow")
parser.add_argument("venv", type=Path, help="an environment with this folder's requirements.txt")
venv = parser.parse_args().venv.absolute()

with tempfile.TemporaryDirectory() as folder:
    project = Project(folder)
    for file in (*(DATA / "airflow").glob("*.json"), HERE / "contract.yaml", HERE / "hooks.py"):
        project.write(f"specs/airflow/{file.name}", file.read_bytes())
    specs = project.root / "specs" / "airflow"
    in_airflow(venv, project, "marks", max(specs.glob("*.json")))
    project.generate()
    in_airflow(venv, project, "compare", specs)
