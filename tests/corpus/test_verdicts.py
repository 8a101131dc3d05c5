"""`diff` on every adjacent pair, in both directions, checked against the schemas as they are written."""

import json
from collections import Counter

import jsonschema_rs
import pytest

from schemashim.compiler.project import compiled_contracts
from schemashim.schema.readers import declared_only
from schemashim.testing.sampler import Sampler
from tests.corpus.data import DATA, adjacent_pairs


def without_marker(path):
    schema = json.loads(path.read_bytes())
    holder = schema.get("properties", {})
    if "eiffel" in path.parts:
        holder["meta"]["properties"]["version"] = {"type": "string"}
    elif "gbfs" in path.parts:
        holder["version"] = {"type": "string"}
    else:
        schema["$schema"] = "http://json-schema.org/draft-04/schema#"
    if "2020-12" in schema["$schema"]:
        del schema["$schema"]
    return schema


def validator(schema):
    return jsonschema_rs.validator_for(schema, validate_formats=True, offline=True)


def test_verdicts_are_decided_and_hold(project):
    edits = {}
    for name, _, old, new in adjacent_pairs("eiffel", "iglu", "gbfs"):
        edits[f"{name}_up"] = without_marker(old), without_marker(new)
        edits[f"{name}_down"] = edits[f"{name}_up"][::-1]
    for name, (before, _) in edits.items():
        project.contract("versions: {'1': {schema: a.json}}", name, a=before)
    project.commit()
    for name, (_, after) in edits.items():
        project.write(f"specs/{name}/a.json", after)

    verdicts = project.run("diff", "--base", "HEAD", "--output", "json").json["verdicts"]
    today = {one.contract.name: one.contract for one in compiled_contracts(project.root / "specs")}
    worst = {}
    for found in verdicts:
        consumer, producer = map(validator, edits[found["contract"]])
        if found["example"] is not None:  # A field that is gone, or a default that has changed.
            assert consumer.is_valid(found["example"]), found
        elif found["verdict"] == "breaks":
            assert producer.is_valid(found["counterexample"]), found
            assert not consumer.is_valid(found["counterexample"]), found
        worst.setdefault(found["contract"], found["verdict"])
    rejecting = {
        one["contract"] for one in verdicts if one["verdict"] != "safe" and one["example"] is None
    }
    for name in edits.keys() - rejecting:
        samples = list(Sampler(declared_only(today[name].versions["1"].schema), 7).samples(20))
        assert samples, name
        assert all(map(validator(edits[name][0]).is_valid, samples)), name
    # A keyword that no validator judges, such as `contentEncoding`, is `unknown` by design.
    judged = {one["contract"] for one in verdicts if not str(one["id"]).startswith("keyword-")}
    counts = Counter(verdict for name, verdict in worst.items() if name in judged)
    print(
        dict(counts), [(v["contract"], v["reason"]) for v in verdicts if v["verdict"] == "unknown"]
    )
    assert worst.keys() == edits.keys()
    assert counts["unknown"] <= 8


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("adyen/CheckoutService-v68", "adyen/CheckoutService-v72"),
        ("adyen/TransferService-v3", "adyen/TransferService-v4"),
        ("adyen/FundService-v6", "adyen/FundService-v3"),
    ],
)
def test_each_break_between_two_documents_has_a_payload_that_shows_it(project, old, new):
    files = [DATA / f"{name}.json" for name in (old, new)]
    verdicts = project.run("diff", *files, "--output", "json").json["verdicts"]
    assert [one["reason"] for one in verdicts if one["verdict"] == "unknown"] == []
    documents = [json.loads(file.read_bytes()) for file in files]
    checked = 0
    for found in verdicts:
        if found["counterexample"] is None or found["reason"].split()[0].isupper():
            continue  # It is silent, or is of a parameter.
        method, path, part = found["operations"][0].split()
        before, now = (body_validator(one, method.lower(), path, part) for one in documents)
        sender, reader = (before, now) if part == "request" else (now, before)
        assert sender.is_valid(found["counterexample"]), found
        assert not reader.is_valid(found["counterexample"]), found
        checked += 1
    assert checked


def body_validator(document, method, path, part):
    operation = document["paths"][path][method]
    message = operation["requestBody"] if part == "request" else operation["responses"][part]
    schema = message["content"]["application/json"]["schema"]
    return validator(schema | {"components": document["components"]})
