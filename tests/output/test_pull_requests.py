"""What a change to a schema does to the generated files, as git sees it."""

import json
import re
import shutil

import pytest

from tests.support.project import REPOSITORY, Project, obj

DOCUMENT, CONTRACT = "specs/shop/2025-09-01.json", "specs/shop/contract.yaml"
IDENTITY = ["-c", "user.name=test", "-c", "user.email=test@example.com"]


def git(project, *arguments):
    done = project.spawn("git", *IDENTITY, *arguments)
    assert done.status == 0, done.said
    return done.stdout


def commit(project):
    git(project, "add", "specs", "generated")
    git(project, "commit", "-m", "Change")


def add_field(project, type_name, key, above):
    """On a branch named after the type. Its rule goes above the line that holds `above`."""
    git(project, "checkout", "-b", type_name, "main")
    document = json.loads(project.read(DOCUMENT))
    document["components"]["schemas"][type_name]["properties"][key] = {"type": "string"}
    project.write(DOCUMENT, document)
    project.edit(CONTRACT, above, f"- {{new: {type_name}.{key}}}\n      {above}")
    commit(project.generate())


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("shop")).copy_example("shop")
    project.edit(CONTRACT, ', code: "examples.shop.web:app"', "")
    project.write(DOCUMENT, json.loads(project.read(DOCUMENT)))
    git(project, "init", "--initial-branch=main")
    commit(project.generate())
    add_field(project, "Line", "note", above="- {new: NewOrder.locale")
    add_field(project, "Product", "origin", above='- {new: "POST')
    return project


def test_optional_field_changes_under_4_kb(shop):
    diff = git(shop, "diff", "--unified=0", "main", "Line", "--", "generated")
    changed = re.findall(r"(?m)^[+-](?!\+\+ |-- )(.*\n)", diff)
    assert any("note" in line for line in changed)
    assert len("".join(changed).encode()) < 4000


def test_branches_that_add_unrelated_fields_merge_into_what_generate_writes(shop, tmp_path):
    merged = Project(shutil.copytree(shop.root, tmp_path / "merged"))
    git(merged, "merge", "--no-edit", "Line")
    done = merged.run("generate", "--check")
    assert done.status == 0, done.said


def test_types_of_messages_that_no_code_names_are_left_out(shop):
    dicts = shop.read("generated/shop/v2024_11_01/dicts.py")
    assert "class GetOrdersQueryDict" in dicts  # The adapter renames one of its keys.
    assert "GetProducts" not in dicts


def test_field_in_the_newest_version_leaves_the_older_types_alone(project):
    fields = {f"field_{number}": "string" for number in range(12)}
    project.pair(obj(inner=obj(**fields)), obj(inner=obj(**fields))).generate()
    before = project.snapshot("generated/sample/v1")
    project.pair(
        obj(inner=obj(**fields)), obj(inner=obj(**fields, note="string")), "[{new: inner.note}]"
    )
    assert before
    assert project.generate().snapshot("generated/sample/v1") == before


def test_no_line_of_the_examples_generated_python_passes_200_characters():
    paths = [
        *REPOSITORY.glob("generated/**/*.py"),
        *REPOSITORY.glob("examples/*/generated/**/*.py"),
    ]
    assert paths
    too_long = [
        f"{path.relative_to(REPOSITORY)}:{number}"
        for path in paths
        for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1)
        if len(line) > 200
    ]
    assert too_long == []
