"""The JSON Schema Test Suite, through `generate` and the generated parsers."""

import json
import shutil
from collections import Counter

import pytest

from schemashim.runtime.values import same
from tests.corpus.data import DATA
from tests.support.project import outcome_of


@pytest.mark.parametrize(
    ("draft", "dialect"), [("draft7", "draft-07"), ("draft2020-12", "2020-12")]
)
def test_parsers_give_the_suites_verdicts(project, draft, dialect):
    groups = {}
    for file in sorted((DATA / "test-suite" / draft).glob("*.json")):
        for index, group in enumerate(json.loads(file.read_bytes())):
            name = f"{file.stem.replace('-', '_')}_{index}"
            formats = "ignore" if file.stem == "format" else "assert"
            text = f"dialect: {dialect}\nformats: {formats}\nversions: {{'1': {{schema: a.json}}}}"
            project.contract(text, name, a=json.dumps(group["schema"]).encode())
            groups[name] = group

    counts = Counter()
    findings = project.run("generate", "--output", "json").json["findings"]
    for name in {found["file"].split("/")[1] for found in findings if found["code"] != "warning"}:
        group = groups.pop(name)
        is_remote = "localhost:1234" in json.dumps(group["schema"])
        counts["remote" if is_remote else "refused"] += len(group["tests"])
        shutil.rmtree(project.root / "specs" / name)

    package, wrong = project.generate().package(), []
    for name, group in groups.items():
        if "localhost:1234" in str(
            isinstance(group["schema"], dict) and group["schema"].get("$schema")
        ):
            counts["remote"] += len(group["tests"])
            continue
        for case in group["tests"]:
            counts["judged"] += 1
            model = outcome_of(getattr(package, name).parse_v1, json.dumps(case["data"]))
            if case["valid"]:
                is_right = not isinstance(model, str) and same(
                    model.model_dump(mode="json"), case["data"]
                )
            else:
                is_right = isinstance(model, str) and model.startswith("contract_mismatch")
            wrong += [] if is_right else [f"{name}: {case['description']}"]
    print(f"{draft}: {dict(counts)}, {len(wrong)} wrong")
    assert wrong == []
    assert counts["judged"] > 800
    assert counts["refused"] <= 0.01 * (counts["judged"] + counts["refused"])
