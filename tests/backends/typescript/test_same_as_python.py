"""Golden and random contracts give the same in TypeScript as in Python."""

import random
import shutil

import pytest
import yaml

from tests.compiler.test_random_contracts import SEED, write_contracts
from tests.support.evolving import Evolution
from tests.support.evolving_further import FurtherEvolution
from tests.support.node import needs_node
from tests.support.project import Project, exactly
from tests.support.typescript import Bilingual, Call
from tests.test_golden import GOLDEN, NAMES, examples

pytestmark = [needs_node, pytest.mark.xdist_group("typescript golden")]


@pytest.fixture(scope="module")
def golden(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("golden"))
    shutil.copytree(GOLDEN, project.root / "specs")
    return Bilingual(project)


def test_golden_examples(golden):
    calls, expected = [], []
    for name, way, params, given, result in (one.values for one in examples()):
        source, to = golden.contract(name).VERSIONS[:: 1 if way == "up" else -1]
        calls.append(Call(name, "adapt", given, {"to": to, "source": source, "params": params}))
        expected.append(result)
    outcomes = zip(calls, golden.outcomes(calls), expected, strict=True)
    assert [one for one in outcomes if exactly(one[1]) != exactly(one[2])] == []


@pytest.mark.slow
def test_golden_contracts_on_drawn_payloads(golden):
    rng, calls = random.Random(SEED), []
    for name in NAMES:
        params = yaml.safe_load((GOLDEN / name / "examples.yaml").read_bytes()).get("params")
        calls += golden.drawn_calls(name, rng, 20, params)
    golden.assert_same(calls)


def test_golden_package_passes_the_strictest_tsc(golden):
    options = ["--noUnusedLocals", "--verbatimModuleSyntax", "--erasableSyntaxOnly"]
    done = golden.tool("tsc", "-p", "web", *options, "--exactOptionalPropertyTypes")
    assert done.status == 0, done.said


@pytest.mark.slow
@pytest.mark.parametrize("evolution", [Evolution, FurtherEvolution])
def test_random_contracts(project, evolution):
    rng = random.Random(SEED)
    names = write_contracts(project, rng, 10, evolution)
    both = Bilingual(project)
    both.assert_same([call for name in names for call in both.drawn_calls(name, rng, 12)])
    done = both.tool("tsc", "-p", "web")
    assert done.status == 0, done.said
