"""Each consumer in tests/consumers/*.txt runs before its migration and after, on adapted payloads.

A block is the body of `run(text)`, followed by any other files of its package. Where it names
`order` or `model`, these are the checked dict and the parsed model.
"""

import contextlib
import importlib
import io
import json
import re
import sys
from textwrap import indent

import pytest
from ruamel.yaml import YAML

from tests.support.consumers import CONSUMERS
from tests.support.project import Project

SHOP = YAML(typ="safe").load(CONSUMERS / "shop.yaml")
LIBRARIES = re.compile(
    r"\b(asyncio|collections|concurrent\.futures|contextlib|copy|dataclasses|functools|hashlib|io"
    r"|importlib|itertools|json|operator|os|pathlib|pickle|pydantic|queue|sys|threading"
    r"|types|typing)\."
)
PARSED = {"order": "order = sample.check_v1(text)\n", "model": "model = sample.parse_v1(text)\n"}


def blocks(name):
    found = (CONSUMERS / name).read_text("utf-8").split("### ")[1:]
    return dict(block.split("\n", 1) for block in found)


MOVED, AWKWARD = blocks("moved.txt"), blocks("awkward.txt")
PACKAGES = {title: f"case{number}" for number, title in enumerate(MOVED | AWKWARD)}


def write_package(project, package, block):
    body, *others = re.split(r"^--- (\S+)\n", block, flags=re.MULTILINE)
    start = "".join(line for name, line in PARSED.items() if re.search(rf"\b{name}\b", body))
    imports = "".join(f"import {name}\n" for name in sorted(set(LIBRARIES.findall(body))))
    main = f"{imports}from generated import sample\ndef run(text):\n{indent(start + body, '    ')}"
    project.write(f"{package}/main.py", main)
    for name, text in zip(others[::2], others[1::2], strict=True):
        project.write(f"{package}/{name}", text)


def answer(package, payload):
    run = importlib.import_module(f"{package}.main").run
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        return repr(run(json.dumps(payload))), printed.getvalue()


@contextlib.contextmanager
def importing(project):
    """Imports from the project, with its own `generated`, and forgets them afterwards."""
    before = {name: one for name, one in sys.modules.items() if name.split(".")[0] == "generated"}
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(project.root)
        patch.setattr(sys, "dont_write_bytecode", True)
        for name in before:
            del sys.modules[name]
        try:
            yield importlib.import_module("generated.sample")
        finally:
            for name in [name for name in sys.modules if re.match(r"generated\b|case\d", name)]:
                del sys.modules[name]
            sys.modules.update(before)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("shop"))
    return project.pair(SHOP["old"], SHOP["new"], json.dumps(SHOP["rules"])).generate()


@pytest.fixture(scope="module")
def outcomes(shop):
    """For each consumer: the questions about it, whether it was written, and both answers."""
    for title, block in (MOVED | AWKWARD).items():
        write_package(shop, PACKAGES[title], block)
    with importing(shop) as sample:
        old = SHOP["payloads"]
        new = [sample.v1_to_v2(one) for one in old]
        before = {name: [answer(name, one) for one in old] for name in PACKAGES.values()}
    files = {name: shop.snapshot(name) for name in PACKAGES.values()}
    arguments = ["sample", "--from", "1", "--to", "2", *PACKAGES.values(), "--write"]
    questions = shop.run("migrate", *arguments, "--output", "json").json["questions"]
    found = {}
    with importing(shop):
        for title, name in PACKAGES.items():
            asked = [one for one in questions if one["file"].startswith(f"{name}/")]
            try:
                after = None if asked else [answer(name, one) for one in new]
            except Exception as error:  # noqa: BLE001 (It fails this consumer alone.)
                after = error
            found[title] = asked, shop.snapshot(name) != files[name], before[name], after
    return found


@pytest.mark.parametrize("title", MOVED)
def test_ordinary_consumer_moves_and_answers_the_same(outcomes, title):
    questions, is_written, before, after = outcomes[title]
    assert (questions, is_written, after) == ([], True, before)


@pytest.mark.parametrize("title", AWKWARD)
def test_awkward_consumer_is_held_or_answers_the_same(outcomes, title):
    questions, is_written, before, after = outcomes[title]
    assert (is_written, after) == (False, None) if questions else after == before, after
