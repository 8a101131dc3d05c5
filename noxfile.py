"""The project's sessions. They share the environment that `dev.py` makes."""

import os
import sys
import tomllib
from pathlib import Path

import nox

sys.path.insert(0, str(Path(__file__).parent))

import dev

nox.options.default_venv_backend = "none"

SHARED = dev.ROOT.parent / "shared"
PASSING_DUE = ("serving", "linking", "gate", "storing")
"""Files of ../shared/due. Each later moves to ../shared/acceptance, and is found there."""
BESIDE_OLDEST = ["schemathesis>=4.32", "fastapi", "httpx", "jsonschema", "python-multipart"]
"""What the tests import. pip must also find room for a current Schemathesis."""
OLDEST_TESTS = [
    "generated",
    "tests/backends/python/test_models.py",
    "tests/commands/test_draft.py",
    "tests/runtime/test_values.py",
    "tests/source",
]
"""Those that lean most on the libraries."""


def python(session: nox.Session, *arguments: str | Path) -> None:
    dev.prepare()
    path = os.pathsep.join([str(dev.PROGRAMS), os.environ["PATH"]])
    session.run(dev.PROGRAMS / "python", *arguments, env={"PATH": path})


def pytest(
    session: nox.Session, *arguments: str, dist: str = "loadgroup", also_report: str = ""
) -> None:
    """On all cores. The summary ends with the failures, so that a cut log still has them."""
    options = ["-q", f"-r{also_report}sEf", "-n", "auto", "--dist", dist]
    # Under PYTHONDONTWRITEBYTECODE, each process that a test starts would compile the toolkit.
    python(session, "-m", "compileall", "-q", "generator")
    python(session, "-m", "pytest", *options, *arguments, *session.posargs)


@nox.session(default=False)
def generate(session: nox.Session) -> None:
    """Write generated/ from specs/. With `-- --check`, fail if it is stale."""
    python(session, "-m", "schemashim", "snapshot", *{"--check"}.intersection(session.posargs))
    python(session, "-m", "schemashim", "generate", *session.posargs)


@nox.session
def tests(session: nox.Session) -> None:
    """The project's tests and the generated ones, without those marked `slow`."""
    # A file stays with one worker, so that the packages of its fixtures are generated once.
    pytest(session, "-m", "not slow", dist="loadfile")


@nox.session(default=False)
def slow(session: nox.Session) -> None:
    """The tests that `tests` leaves out."""
    pytest(session, "-m", "slow")


@nox.session
def lint(session: nox.Session) -> None:
    """ruff on all code, and the direction of imports."""
    python(session, "-m", "ruff", "check", ".")
    python(session, "-m", "ruff", "format", "--check", ".")
    session.run(dev.PROGRAMS / "lint-imports", "--no-cache")


@nox.session
def types(session: nox.Session) -> None:
    """mypy --strict, on the source and the generated code."""
    python(session, "-m", "mypy", "--strict", "generator/schemashim", "generated", "examples")


@nox.session(default=False)
def oldest(session: nox.Session) -> None:
    """The toolkit and the generated code on the oldest releases that pyproject.toml allows."""
    project = (dev.ROOT / "pyproject.toml").read_text(encoding="utf-8")
    required = tomllib.loads(project)["project"]["dependencies"]
    pins = [one.replace(">=", "==") for one in required]
    venv = dev.ROOT / ".nox" / "oldest"
    own_python, installed = venv / dev.PROGRAMS.name / "python", venv / "installed.toml"
    if not installed.exists() or installed.read_text(encoding="utf-8") != project:
        python(session, "-m", "venv", "--clear", venv)
        install = ["-m", "pip", "install", "--quiet", "--no-compile", "--editable", "."]
        session.run(own_python, *install, *pins, *BESIDE_OLDEST)
        installed.write_text(project, encoding="utf-8")
    # The same bytes at both ends show that only the pinned libraries shape the output.
    session.run(own_python, "-m", "schemashim", "generate", "--check")
    session.run(own_python, "-m", "pytest", "-q", "-rfE", *(session.posargs or OLDEST_TESTS))


@nox.session(default=False)
def corpus(session: nox.Session) -> None:
    """The toolkit on the real schemas in ../shared/data."""
    if not (SHARED / "data").is_dir():
        session.skip("../shared/data is not there")
    pytest(session, "tests/corpus", also_report="P")


@nox.session(default=False)
def airflow(session: nox.Session) -> None:
    """Airflow's execution API behind the middleware, beside its answers under Cadwyn.

    Airflow gets an environment of its own, unless SCHEMASHIM_AIRFLOW_VENV names one that is ready.
    """
    if not (SHARED / "data").is_dir():
        session.skip("../shared/data is not there")
    venv: str | Path | None = os.environ.get("SCHEMASHIM_AIRFLOW_VENV")
    if not venv:
        venv = dev.ROOT / ".nox" / "airflow"
        python(session, "-m", "venv", venv)
        requirements = "tests/corpus/airflow/requirements.txt"
        session.run(venv / "bin" / "python", "-m", "pip", "install", "--quiet", "-r", requirements)
    python(session, "-m", "tests.corpus.airflow", venv)


@nox.session(default=False)
def acceptance(session: nox.Session) -> None:
    """The cases in ../shared/acceptance, and those in ../shared/due that pass."""
    if not (SHARED / "acceptance").is_dir():
        session.skip("../shared/acceptance is not there")
    folder = SHARED / "acceptance"
    due = (SHARED / "due" / f"{name}.yaml" for name in PASSING_DUE)
    cases = [*sorted(folder.glob("*.yaml")), *filter(Path.exists, due)]
    python(session, folder / "run", *(session.posargs or cases))


@nox.session(default=False)
def bench(session: nox.Session) -> None:
    """Time the toolkit beside its peers. `-- PART` runs one part."""
    python(session, "-m", "pip", "install", "--quiet", "--editable", ".[test,bench]")
    python(session, "-m", "tests.bench", *session.posargs)
