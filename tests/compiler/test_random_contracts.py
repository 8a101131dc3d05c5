"""On random contracts, what the labels and the proofs say holds, by an independent validator."""

import copy
import json
import os
import random
import re
import shutil
from collections import Counter

import jsonschema
import pytest

from schemashim.compiler.project import compile_folder, compiled_contracts
from schemashim.ir.effects import effects_of
from schemashim.source.files import WorkingTree
from schemashim.source.findings import Findings
from schemashim.testing.sampler import Sampler
from tests.support.evolving import Evolution
from tests.support.evolving_further import FurtherEvolution
from tests.support.project import outcome_of

SEED = int(os.environ.get("SCHEMASHIM_TEST_SEED", "1"))


def with_undeclared_keys(rng, data):
    if isinstance(data, dict):
        extra = {rng.choice(["A", "a", "c", "m", "other"]): rng.choice([1, "x"])}
        members = {key: with_undeclared_keys(rng, value) for key, value in data.items()}
        return extra | members if rng.random() < 0.12 else members
    return [with_undeclared_keys(rng, one) for one in data] if isinstance(data, list) else data


def write_contracts(project, rng, count, evolution):
    schemas = {}
    for index in range(count):
        one = evolution(rng)
        options = rng.choice(
            ["", "", "unknown_keys: drop,", "unknown_keys: adopt,", "unfit: omit,"]
        )
        # The third version is the first again, so that there is a chain.
        rules = ", ".join(one.rules)
        back = re.sub(r"\b(old|new):", lambda key: "new:" if key[1] == "old" else "old:", rules)
        text = (
            "versions: {'1': {schema: a.json}, '2': {schema: b.json}, '3': {schema: a.json}}\n"
            f"mappings: [{{old: '1', new: '2', {options} rules: [{rules}]}},"
            f" {{old: '2', new: '3', {options} rules: [{back}]}}]"
        )
        project.contract(text, f"c{index}", a=one.old, b=one.new)
        folder, findings = project.root / "specs" / f"c{index}", Findings()
        compile_folder(WorkingTree(), folder, findings)
        if findings.refuses:
            shutil.rmtree(folder)
        else:
            schemas[folder.name] = {"1": one.old, "2": one.new, "3": one.old}
    return schemas


def assert_chain_equals_its_hops(adapt, data, middle, where):
    given, hops = copy.deepcopy(data), outcome_of(adapt, middle, "3", "2")
    for payload in (given, json.dumps(data)):
        chained = outcome_of(adapt, payload, "3", "1")
        assert chained == hops or (isinstance(hops, str) and isinstance(chained, str)), where
    assert given == data, where


@pytest.mark.slow
@pytest.mark.parametrize("evolution", [Evolution, FurtherEvolution])
def test_adapters_do_what_their_labels_say(project, evolution):
    rng = random.Random(SEED)
    schemas = write_contracts(project, rng, 40, evolution)
    package, counts = project.generate().package(), Counter()
    for compiled in compiled_contracts(project.root / "specs"):
        name = compiled.contract.name
        adapt = getattr(package, name).adapt
        for adapter in (one for one in compiled.adapters if "3" not in one.name):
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
                if source == "1":
                    assert_chain_equals_its_hops(adapt, data, result, where)
                back = outcome_of(adapt, result, source, target)
                if label.startswith("Lossless") and data == drawn and not isinstance(back, str):
                    assert back == data, (where, back)
                    counts["lossless"] += 1
    assert len(schemas) > 15
    assert counts["valid"] > 300, counts
    assert counts["lossless"] > 10, counts
