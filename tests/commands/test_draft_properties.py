"""Whatever `draft` writes, or a refusal advises, `generate` accepts."""

import os
import random
import re

import pytest

from schemashim.compiler.project import compile_folder
from schemashim.source.files import WorkingTree
from schemashim.source.findings import Findings
from tests.support.evolving import Evolution

SEED = int(os.environ.get("SCHEMASHIM_TEST_SEED", "1"))
CONTRACT = "specs/sample/contract.yaml"
PAIRS = range(SEED * 1000, SEED * 1000 + 30)


def refusals(project):
    compile_folder(WorkingTree(), project.root / "specs/sample", findings := Findings())
    return [one for one in findings if one.code != "warning"]


def random_pair(project, seed):
    pair = Evolution(random.Random(seed))
    return project.pair(pair.old, pair.new, rules="")


@pytest.mark.parametrize("seed", PAIRS)
def test_accepted_draft_is_the_plain_one_uncommented_and_generates(project, seed):
    assert random_pair(project, seed).run("draft").status == 0
    plain = project.read(CONTRACT)
    done = project.run("draft", "--accept")
    assert done.status == 0, done.said
    assert refusals(project) == []
    assert "Decide" not in project.read(CONTRACT)
    project.write(CONTRACT, plain.replace("# - ", "- ").encode())
    assert refusals(project) == []


@pytest.mark.parametrize("seed", PAIRS)
def test_following_each_refusal_ends_in_a_contract_that_generates(project, seed):
    text = random_pair(project, seed).read(CONTRACT).rstrip() + "\n"
    for _ in range(10):
        found = refusals(project)
        advice = [re.findall(r"the rule: - (\{.*\})", one.mend) for one in found]
        assert all(advice), (text, found)
        text += "".join(f"      - {rule}\n" for rule in dict.fromkeys(r for a in advice for r in a))
        project.write(CONTRACT, text.encode())
        if not found:
            break
    assert found == []
