"""Each page is followed from top to bottom, in an empty folder unless it asks for a clone.

A block with `file=` is written, and one with `excerpt=` must be in that file. Each `console` block
is run, and each line under a command must be a line of its output, with `...` for what is left out.
`pycon` blocks that follow each other are one Python session.
"""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from tests.support.node import link_node_modules
from tests.support.project import REPOSITORY, Project

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]
IN_A_CLONE = {"concepts.md", "development.md", "serving.md"}
INSTALLED = shutil.ignore_patterns("node_modules")
BLOCK = re.compile(r'^```(\w+)(?: (\w+)="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def assert_in_order(lines, text):
    position = 0
    for line in filter(str.strip, lines):
        assert line in text[position:], text
        position = text.index(line, position) + len(line)


def assert_printed(expected, output):
    """Whole lines only, since a part of a line may make no sense to the reader."""
    printed = (line.rstrip() for line in output.splitlines())
    for line in expected:
        if line.strip() not in ("", "..."):
            pattern = ".*".join(map(re.escape, line.split("...")))
            assert any(re.fullmatch(pattern, one) for one in printed), f"{line}\n\n{output}"


def run_console(project, block):
    for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, *expected = step.splitlines()
        if command.startswith("schemashim ") and not re.search("[>|&]", command):
            done = project.run(*shlex.split(command, comments=True)[1:])
        else:
            done = project.spawn("sh", "-c", command)
        assert bool(done.status) == command.endswith("# fails"), f"{command}\n{done.said}"
        assert "Traceback" not in done.said
        assert_printed(expected, done.said)


def run_session(project, blocks):
    if blocks:
        session = project.write("session.txt", "\n".join(blocks).encode())
        done = project.python("-m", "doctest", "-o", "ELLIPSIS", session)
        assert done.status == 0, done.said
        blocks.clear()


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))],
    ids=lambda page: page.name,
)
def test_examples(page, project, monkeypatch):
    text = page.read_text("utf-8")
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")
    if page.name in IN_A_CLONE:
        for folder in ("specs", "generated", "examples"):
            shutil.copytree(REPOSITORY / folder, project.root / folder, ignore=INSTALLED)
    if "$ npx" in text:
        link_node_modules(project)
    session = []
    for language, role, name, block in BLOCK.findall(text):
        if role == "recipe":
            continue  # test_recipes.py and runtime/test_kubernetes.py run these.
        if role == "excerpt":
            root = project.root if (project.root / name).exists() else REPOSITORY
            assert_in_order(block.splitlines(), (root / name).read_text("utf-8"))
        elif role == "file":
            run_session(project, session)
            project.write(name, block.encode())
        elif language == "console":
            run_session(project, session)
            (project.root / name).mkdir(exist_ok=True)
            run_console(Project(project.root / name), block)
        elif language == "pycon":
            session.append(block)
        else:
            commands = (REPOSITORY / ".ci" / "run").read_text("utf-8")
            assert all(line in commands for line in block.splitlines()), (
                "only CI's own commands go untested"
            )
    run_session(project, session)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_text_names_each_file_to_write(page):
    """A rendered page does not show a block's `file=`."""
    text, start = page.read_text("utf-8"), 0
    for block in BLOCK.finditer(text):
        if block[2] == "file":
            assert f"{Path(block[3]).name}`" in text[start : block.start()], block[3]
        start = block.end()


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings}


@pytest.mark.parametrize("page", [*PAGES, REPOSITORY / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            assert anchor in anchors_of(target), file
