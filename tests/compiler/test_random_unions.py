"""A value that is valid in both versions, and that no rule touches, comes through unchanged."""

import copy
import os
import random
import re

import pytest
from jsonschema import Draft202012Validator

from tests.support.project import obj, outcome_of

SEED = int(os.environ.get("SCHEMASHIM_TEST_SEED", "0"))
UNIONS = 40
LEAVES = [
    {"type": "string"},
    {"type": "string", "maxLength": 1},
    {"type": "integer"},
    {"type": "integer", "minimum": 1},
    {"type": ["integer", "string"]},
]
VALUES = ["a", "long", 0, 5]
TAGS = ["x", "y", "z"]


def branch(chance, is_tagged, depth):
    properties = {key: chance.choice(LEAVES) for key in chance.sample("abc", chance.randint(1, 3))}
    required = [key for key in properties if chance.random() < 0.5]
    if is_tagged:
        properties["kind"] = {"const": chance.choice(TAGS)}
        required.append("kind")
    if depth and chance.random() < 0.2:
        properties["inner"] = union(chance, depth - 1)
    return obj(required, chance.random() < 0.4, **properties)


def union(chance, depth=1):
    is_tagged = chance.random() < 0.5
    branches = [branch(chance, is_tagged, depth) for _ in range(chance.randint(1, 3))]
    for index, one in enumerate(branches):
        if chance.random() < 0.6:
            one["title"] = f"Branch{index}"
    return {chance.choice(["anyOf", "oneOf"]): branches}


def edited(chance, old):
    [branches] = copy.deepcopy(old).values()
    for one in branches:
        for key in sorted(one["properties"].keys() & {*"abc"}):
            if chance.random() < 0.3:
                one["properties"][key] = chance.choice(LEAVES)
        if "inner" in one["properties"]:
            one["properties"]["inner"] = edited(chance, one["properties"]["inner"])
    if chance.random() < 0.5:  # A branch that may take what another no longer does.
        twin = copy.deepcopy(chance.choice(branches)) | {"title": "Twin"}
        twin["properties"] |= {k: chance.choice(LEAVES) for k in twin["properties"] if k in "abc"}
        branches.append(twin)
    elif len(branches) > 1 and chance.random() < 0.4:
        branches.pop()
    chance.shuffle(branches)
    return {chance.choice(["anyOf", "oneOf"]): branches}


def finished(schema, note, is_behind_all_of):
    """Each branch gains a field for a rule to rename, and no value has that field."""
    [(keyword, branches)] = copy.deepcopy(schema).items()
    for one in branches:
        one["properties"] |= {note: {"type": "string"}} if note else {}
    own = {keyword: branches}
    return {"allOf": [{"type": "object"}, own]} if is_behind_all_of else own


def value(chance, depth=1):
    own = {key: chance.choice(VALUES) for key in "abc" if chance.random() < 0.6}
    if chance.random() < 0.6:
        own["kind"] = chance.choice(TAGS)
    if depth and chance.random() < 0.2:
        own["inner"] = value(chance, depth - 1)
    return own


@pytest.mark.slow
@pytest.mark.parametrize("notes", [(None, None), ("note", "memo")], ids=["no rule", "another rule"])
def test_a_value_that_is_valid_in_both_versions_is_unchanged(project, notes):
    chance = random.Random(f"{SEED} {notes}")
    pairs = {}
    for index in range(UNIONS):
        old = union(chance)
        sides = zip((old, edited(chance, old)), notes, strict=True)
        pairs[f"u{index}"] = [finished(*side, chance.random() < 0.3) for side in sides]

    def write():
        old, new = (obj(**{name: pair[n] for name, pair in pairs.items()}) for n in (0, 1))
        rules = [f"{{old: {name}.note, new: {name}.memo}}" for name in pairs if notes[0]]
        project.pair(old, new, f"[{', '.join(rules)}]")

    def refused():
        findings = project.run("generate", "--output", "json").json["findings"]
        return [one for one in findings if one["code"] != "warning"]

    write()
    while refusals := refused():  # The unions that need a rule are left out.
        needing = {name for one in refusals for name in re.findall(r"\bu\d+", one["message"])}
        assert needing, refusals
        pairs = {name: pair for name, pair in pairs.items() if name not in needing}
        write()
    assert len(pairs) >= UNIONS // 3
    sample, tried = project.sample(), 0
    for name, schemas in pairs.items():
        old, new = map(Draft202012Validator, schemas)
        for one in (value(chance) for _ in range(300)):
            for source, target, adapt in ((old, new, sample.v1_to_v2), (new, old, sample.v2_to_v1)):
                if not source.is_valid(one):
                    continue
                result = outcome_of(adapt, {name: one})
                if target.is_valid(one):
                    assert result == {name: one}, (one, schemas)
                    tried += 1
                else:
                    assert "unrepresentable" in result, (one, schemas)
    assert tried > 300
