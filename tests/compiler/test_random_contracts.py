"""On random contracts, what the labels and the proofs say holds, by an independent validator."""

import copy
import json
import os
import random
import shutil
from collections import Counter

import jsonschema

from schemashim.backends.python.runtime.testing.sampler import Sampler
from schemashim.compiler.project import compiled_contracts
from schemashim.ir.effects import effects_of
from tests.support.evolving import Evolution
from tests.support.project import outcome_of

SEED = int(os.environ.get("SCHEMASHIM_TEST_SEED", "1"))


def with_undeclared_keys(rng, data):
    if isinstance(data, dict):
        extra = {rng.choice(["A", "a", "c", "m", "other"]): rng.choice([1, "x"])}
        members = {key: with_undeclared_keys(rng, value) for key, value in data.items()}
        return extra | members if rng.random() < 0.12 else members
    return [with_undeclared_keys(rng, one) for one in data] if isinstance(data, list) else data


def write_contracts(project, rng, count):
    schemas = {}
    for index in range(count):
        one = Evolution(rng)
        options = rng.choice(
            ["", "", "unknown_keys: drop,", "unknown_keys: adopt,", "unfit: omit,"]
        )
        text = (
            "versions: {'1': {schema: a.json}, '2': {schema: b.json}}\n"
            f"mappings: [{{old: '1', new: '2', {options} rules: [{', '.join(one.rules)}]}}]"
        )
        project.contract(text, f"c{index}", a=one.old, b=one.new)
        schemas[f"c{index}"] = {"1": one.old, "2": one.new}
    findings = project.run("generate", "--output", "json").json["findings"]
    for name in {one["file"].split("/")[1] for one in findings if one["code"] != "warning"}:
        shutil.rmtree(project.root / "specs" / name)
        del schemas[name]
    return schemas


def test_adapters_do_what_their_labels_say(project):
    rng = random.Random(SEED)
    schemas = write_contracts(project, rng, 70)
    package, counts = project.generate().package(), Counter()
    for compiled in compiled_contracts(project.root / "specs"):
        name = compiled.contract.name
        adapt = getattr(package, name).adapt
        for adapter in compiled.adapters:
            source, target, label = adapter.source, adapter.target, effects_of(adapter).label
            is_valid = jsonschema.Draft202012Validator(schemas[name][target]).is_valid
            for drawn in Sampler(schemas[name][source]).samples(24):
                data = with_undeclared_keys(rng, drawn)
                given, where = copy.deepcopy(data), (name, adapter.name, data)
                result = outcome_of(adapt, given, target, source)
                assert given == data, where
                assert outcome_of(adapt, json.dumps(data), target, source) == result, where
                if isinstance(result, str):
                    assert "eject" in label or result.startswith("contract_mismatch"), (
                        where,
                        result,
                    )
                    continue
                assert is_valid(result), (where, result)
                counts["valid"] += 1
                back = outcome_of(adapt, result, source, target)
                if label.startswith("Lossless") and data == drawn and not isinstance(back, str):
                    assert back == data, (where, back)
                    counts["lossless"] += 1
    assert len(schemas) > 40
    assert counts["valid"] > 800, counts
    assert counts["lossless"] > 100, counts
