"""Each page is followed from top to bottom, as docs/development.md describes."""

import os
import re
import shutil
import sys

import pytest

from tests.support.node import link_node_modules
from tests.support.project import REPOSITORY, Project

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]
INSTALLED = shutil.ignore_patterns("node_modules")
BLOCK = re.compile(r'^```(\w+)(?: (\w+)="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def assert_in_order(lines, text):
    position = 0
    for line in filter(str.strip, lines):
        assert line in text[position:], text
        position = text.index(line, position) + len(line)


def run_console(project, block):
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, *expected = step.splitlines()
        done = project.spawn("sh", "-c", command, env={"PATH": path})
        assert bool(done.status) == command.endswith("# fails"), f"{command}\n{done.said}"
        assert "Traceback" not in done.said
        assert_in_order(expected, done.said)


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))],
    ids=lambda page: page.name,
)
def test_examples(page, project):
    for folder in ("specs", "generated", "examples"):
        shutil.copytree(REPOSITORY / folder, project.root / folder, ignore=INSTALLED)
    if "$ npx" in page.read_text("utf-8"):
        link_node_modules(project)
    project.commit()
    for language, role, name, block in BLOCK.findall(page.read_text("utf-8")):
        if role == "recipe":
            continue  # tests/test_recipes.py runs these.
        if role == "file":
            project.write(name, block.encode())
        elif role == "excerpt":
            root = REPOSITORY if name.startswith("generator/") else project.root
            assert_in_order(block.splitlines(), (root / name).read_text("utf-8"))
        elif language == "console":
            (project.root / name).mkdir(exist_ok=True)
            run_console(Project(project.root / name), block)
        elif language == "pycon":
            done = project.python("-m", "doctest", project.write("example.txt", block.encode()))
            assert done.status == 0, done.said
        else:
            commands = (REPOSITORY / ".ci" / "run").read_text("utf-8")
            assert all(line in commands for line in block.splitlines()), (
                "only CI's own commands go untested"
            )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            assert f"# {anchor.replace('-', ' ')}\n" in target.read_text("utf-8").lower()
