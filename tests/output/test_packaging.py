"""The toolkit away from this repository, and the generated package away from the toolkit."""

import importlib.util
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.support.project import REPOSITORY, Project

RUNTIME_LIBRARIES = ["pydantic", "jsonschema_rs", "jiter"]
THEIR_DEPENDENCIES = ["pydantic_core", "annotated_types", "typing_extensions", "typing_inspection"]


@pytest.mark.slow
def test_new_project_works_from_the_wheel(project):
    Project(REPOSITORY).python("-m", "hatchling", "build", "-t", "wheel", "-d", project.root)
    [wheel] = project.root.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(project.root / "site")
    assert {path.name for path in (project.root / "site").iterdir()} == {
        "schemashim",
        "schemashim-0.2.0.dist-info",
    }

    env = {"PYTHONPATH": str(project.root / "site")}
    where = project.python(
        "-c", "import schemashim.source.settings as s; print(s.templates_folder())", env=env
    )
    assert Path(where.stdout.strip()) == project.root / "site/schemashim/templates"
    for command in (
        ["schemashim", "init"],
        ["nox", "-s", "generate"],
        ["schemashim", "matrix"],
        ["nox"],
        ["schemashim", "generate", "--typescript", "web"],
    ):
        done = project.python("-m", *command, env=env)
        assert done.status == 0, done.said
    assert "epochToText" in project.read("web/_runtime/convert/times.ts")


def test_generated_package_needs_only_its_three_libraries(project):
    shutil.copytree(REPOSITORY / "generated", project.root / "anywhere" / "shims")
    for name in RUNTIME_LIBRARIES + THEIR_DEPENDENCIES:
        origin = Path(importlib.util.find_spec(name).origin)
        origin = origin.parent if origin.name == "__init__.py" else origin
        (project.root / origin.name).symlink_to(origin)
    script = """
from anywhere.shims import user
import anywhere.shims.user.argparse, anywhere.shims.user.http
data = {"id": 1, "name": "A", "email": "a@example.com", "status": "active"}
print(user.Reader().read(user.respond(data, "1.0.0", "3")).model_dump(mode="json")["status"])
"""
    done = project.python("-S", "-c", script)
    assert done.stdout == "{'value': 'active'}\n", done.said


def test_stored_contract_still_generates_and_passes_its_tests(project):
    shutil.copytree(REPOSITORY / "tests/stored/contract-1", project.root / "specs/stored")
    assert project.generate().run("matrix").status == 0
    done = project.python("-m", "pytest", "-q", "generated")
    assert done.status == 0, done.said
