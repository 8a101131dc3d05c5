"""A chain skips an adapter whose marker the next one overwrites, and nobody can tell."""

import copy
import json
import random
from itertools import permutations

import pytest

from tests.support.project import exactly, obj

HOOKS = "def seen(owner, path):\n    return owner['meta']['v']"
STEPS = ["mark", "mark", "mark", "rename", "hook"]


def history(project, steps):
    """Each version has a new marker. It may also rename a field, or add one that a hook fills."""
    names, added, schemas, mappings = ["name_0"], [], {}, []
    for number, step in enumerate(["mark", *steps]):
        rules = []
        if step == "rename":
            rules = [{"old": f"meta.{names[-1]}", "new": f"meta.name_{number}"}]
            names.append(f"name_{number}")
        elif step == "hook":
            added.append(f"seen_{number}")
            rules = [{"new": added[-1], "default": {"hook": "seen"}}]
        meta = obj(["v"], closed=True, v={"const": number}, **{names[-1]: "string"})
        fields = dict.fromkeys(added, "integer")
        schemas[f"v{number}"] = obj(["meta", *added], closed=True, meta=meta, **fields)
        mappings.append({"old": f"{number - 1}", "new": f"{number}", "rules": rules})
    contract = {
        "version_field": "meta.v",
        "versions": {name[1:]: {"schema": f"{name}.json"} for name in schemas},
        "mappings": mappings[1:],
    }
    project.write("specs/sample/hooks.py", HOOKS)
    return project.contract(json.dumps(contract), **schemas).sample()


def payload_of(steps, version, start):
    """The payload in a version, given the version from which it has come."""
    passed = list(enumerate(steps[:version], 1))
    name = max((number for number, step in passed if step == "rename"), default=0)
    seen = {f"seen_{n}": n - 1 if n > start else -1 for n, step in passed if step == "hook"}
    return {"meta": {"v": version, f"name_{name}": "a"}, **seen}


@pytest.mark.parametrize("seed", range(3))
def test_each_route_gives_what_its_hops_give(project, seed):
    rng = random.Random(seed)
    steps = [*rng.sample(STEPS, len(STEPS)), "mark", "mark", rng.choice(STEPS)]
    sample = history(project, steps)
    assert "only_marks" in project.read("generated/sample/routes.py")
    for source, target in permutations(range(len(steps) + 1), 2):
        payload, expected = payload_of(steps, source, source), payload_of(steps, target, source)
        before = copy.deepcopy(payload)
        assert exactly(sample.adapt(payload, f"{target}")) == exactly(expected)
        assert exactly(sample.adapt(json.dumps(payload), f"{target}")) == exactly(expected)
        assert payload == before
