"""Each folder of tests/golden is a contract, with literal examples and its expected output."""

import copy
import json
import shutil

import pytest
import yaml

from schemashim.compiler.changelog import changelog_of
from schemashim.compiler.project import compile_folder
from schemashim.ir.effects import edits_in
from schemashim.ir.operations import Finish
from schemashim.ir.serial import as_json
from schemashim.source.files import WorkingTree
from schemashim.source.findings import Findings
from tests.support.project import REPOSITORY, Project, exactly, outcome_of

GOLDEN = REPOSITORY / "tests" / "golden"
NAMES = sorted(path.parent.name for path in GOLDEN.glob("*/contract.yaml"))


def examples():
    for name in NAMES:
        data = yaml.safe_load((GOLDEN / name / "examples.yaml").read_bytes())
        both = data.get("both", [])
        ways = {
            "up": both + data.get("up", []),
            "down": [p[::-1] for p in both] + data.get("down", []),
        }
        for way, pairs in ways.items():
            for index, pair in enumerate(pairs):
                yield pytest.param(
                    name, way, data.get("params", {}), *pair, id=f"{name}-{way}-{index}"
                )


@pytest.fixture(scope="module")
def golden(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("golden"))
    shutil.copytree(GOLDEN, project.root / "specs")
    return project.generate()


@pytest.fixture(scope="module")
def package(golden):
    return golden.package()


@pytest.mark.parametrize(("name", "way", "params", "given", "expected"), list(examples()))
def test_example(package, name, way, params, given, expected):
    contract = getattr(package, name.replace("-", "_"))
    source, target = contract.VERSIONS[:: 1 if way == "up" else -1]
    before = copy.deepcopy(given)
    result = outcome_of(contract.adapt, given, to=target, source=source, **params)
    assert exactly(result) == exactly(expected)
    assert given == before


@pytest.mark.parametrize("name", NAMES)
def test_adapters_read_as_expected(golden, name, request):
    module = golden.root / "generated" / name.replace("-", "_")
    text = "\n".join(path.read_text("utf-8") for path in sorted(module.glob("adapters/v*.py")))
    assert_snapshot(text, GOLDEN / name / "adapters.expected", request)


@pytest.mark.parametrize("name", NAMES)
def test_operations_are_as_expected(name, request):
    adapters = compile_folder(WorkingTree(), GOLDEN / name, Findings()).adapters
    lines = (
        f"{adapter.name} {function.name}: {json.dumps(as_json(operation))}\n"
        for adapter in adapters
        for function in adapter.functions.values()
        for operation in function.operations
    )
    assert_snapshot("".join(lines), GOLDEN / name / "operations.expected", request)


def test_changelog_tells_of_each_edit_that_a_rule_asks_for():
    told = []
    for name in NAMES:
        compiled = compile_folder(WorkingTree(), GOLDEN / name, Findings())
        changes = changelog_of(compiled.contract, compiled.plans)[-1]["changes"]
        words = {word for one in changes for word in (one["field"], *one["detail"].split())}
        words |= {word.rstrip(",;") for word in words}
        for adapter in compiled.adapters:
            edits = (edit.operation for edit in edits_in(adapter, [*adapter.functions.values()]))
            # An `after` hook is a means to other changes, and the changelog tells of those.
            for one in (one for one in edits if one.rule and not isinstance(one, Finish)):
                places = {*one.place.split(" and "), getattr(one, "new_place", one.place)}
                told.append((name, one.place, not places.isdisjoint(words)))
    assert len(told) > 100
    assert [one for one in told if not one[-1]] == []


def assert_snapshot(text, expected, request):
    if request.config.getoption("--update-golden"):
        expected.write_text(text, "utf-8")
    assert text == expected.read_text("utf-8")


@pytest.mark.parametrize(
    "tool",
    [
        ["pytest", "-q"],
        ["mypy", "--strict"],
        ["ruff", "check"],
        ["ruff", "format", "--check"],
    ],
    ids=" ".join,
)
def test_generated_package_passes(golden, tool):
    done = golden.python("-m", *tool, "generated")
    assert done.status == 0, done.said
