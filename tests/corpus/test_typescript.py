"""Real schemas and payloads, the Test Suite and the acceptance calls, in both languages."""

import json
import random
import re
import runpy
import shutil

import pytest
import yaml

from schemashim.compiler.project import compile_folder
from schemashim.source.files import WorkingTree
from schemashim.source.findings import Findings
from tests.corpus.data import DATA, FORMATS, SPECS, with_formats
from tests.support.node import needs_node
from tests.support.project import exactly
from tests.support.typescript import Bilingual, Call

pytestmark = needs_node

ACCEPTANCE = DATA.parent / "acceptance"
PYTHON_ONLY = ("adapt_json", "respond", "restore")
PARAMS = {
    "station_information": {"language": "nb"},
    "system_information": {"opening_hours": "24/7", "contact": "feed@example.com"},
}
SAMPLES = {
    "station_status": "gbfs/feeds/*/station_status.json",
    "station_information": "gbfs/feeds/*/station_information.json",
    "system_information": "gbfs/feeds/*/system_information.json",
    "vehicle_status": "gbfs/feeds/*/*e_status.json",
    "activity_finished": "eiffel/events/EiffelActivityFinishedEvent/*.json",
    "notebook": "nbformat/notebooks/*.ipynb",
    "bom": "cyclonedx/1.*/*.json",
    "health_check": "cluster-api/samples/*.json",
    "mcp_tool": "mcp/examples-*/Tool/*.json",
    "mcp_result": "mcp/examples-*/CallToolResult/*.json",
}


def assert_passes_tsc(both):
    done = both.tool("tsc", "-p", "web")
    assert done.status == 0, done.said


def without_refused(project):
    refused = set()
    for folder in sorted((project.root / "specs").iterdir()):
        compile_folder(WorkingTree(), folder, findings := Findings())
        if findings.refuses:
            refused.add(folder.name)
            shutil.rmtree(folder)
    return refused


@pytest.mark.parametrize("folder", [SPECS, FORMATS], ids=lambda folder: folder.name)
def test_real_contracts(project, folder):
    if folder is FORMATS:
        with_formats(project)
    else:
        project.write("pyproject.toml", f"[tool.schemashim]\nspecs = '{SPECS}'")
    both, calls, rng = Bilingual(project), [], random.Random(1)
    for name in sorted(path.parent.name for path in folder.glob("*/contract.yaml")):
        versions, params = both.contract(name).VERSIONS, PARAMS.get(name, {})
        calls += both.drawn_calls(name, rng, 3, params)
        source = {"source": versions[-1]} if name.startswith("mcp") else {}
        for path in sorted(DATA.glob(SAMPLES[name])):
            text = path.read_text("utf-8")
            calls += [Call(name, "adapt", text, {"to": to, "params": params} | source) for to in versions]  # fmt: skip
    both.assert_same(calls)
    assert_passes_tsc(both)


@pytest.mark.parametrize(
    ("draft", "dialect"), [("draft7", "draft-07"), ("draft2020-12", "2020-12")]
)
def test_suites_verdicts(project, draft, dialect):
    cases = []
    for file in sorted((DATA / "test-suite" / draft).glob("*.json")):
        for index, group in enumerate(json.loads(file.read_bytes())):
            if "localhost:1234" not in json.dumps(group["schema"]):
                name = f"{file.stem.replace('-', '_')}_{index}"
                formats = "ignore" if file.stem == "format" else "assert"
                top = f"dialect: {dialect}\nformats: {formats}\n"
                schema = json.dumps(group["schema"]).encode()
                project.contract(top + "versions: {'1': {schema: a.json}}", name, a=schema)
                cases += [(name, case) for case in group["tests"]]
    refused = without_refused(project)
    cases = [(name, case) for name, case in cases if name not in refused]
    both = Bilingual(project)
    calls = [Call(name, "check", json.dumps(case["data"]), {"source": "1"}) for name, case in cases]
    errors = [one.get("error") for one in both.in_typescript(calls)]
    wrong = [
        (call.contract, call.text, error)
        for call, (_, case), error in zip(calls, cases, errors, strict=True)
        if error != (None if case["valid"] else "contract_mismatch")
    ]
    print(f"{draft}: {len(calls)} judged, and otherwise than the suite says: {wrong}")
    assert len(calls) > 800
    assert all(
        error == "invalid_json" and re.search(r"\d{16}|e\+", text) for _, text, error in wrong
    )
    assert len(wrong) <= 2
    assert_passes_tsc(both)


def as_call(name, asked, payload):
    """Python's `v1_to_v2(payload, **params)` is `v1ToV2(payload, params)`."""
    options, function = dict(asked.get("with", {})), asked["call"]
    if function in ("adapt", "check", "parse"):
        own = {key: options.pop(key) for key in ("to", "source", "type") if key in options}
        options = own | ({"params": options} if options else {})
    function = re.sub("_([a-z])", lambda found: found[1].upper(), function)
    return Call(name, function, payload, options)


def test_acceptance_calls_that_need_no_hook(project, tmp_path_factory):
    lay_out, asked = runpy.run_path(str(ACCEPTANCE / "run"))["lay_out"], []
    files = sorted(ACCEPTANCE.rglob("*.yaml"))
    cases = [case for file in files for case in yaml.safe_load(file.read_bytes())["cases"]]
    for index, case in enumerate(cases):
        if "calls" in case and "contract" in case and "hooks.py" not in case["files"]:
            lay_out(case, scratch := tmp_path_factory.mktemp("case"))
            shutil.copytree(scratch / "specs/sample", project.root / f"specs/c{index}")
            for call in (call for call in case["calls"] if call["call"] not in PYTHON_ONLY):
                given = [(DATA / call["from"]["data"]).read_text()] if "from" in call else None
                payloads = given or (call["each"] if "each" in call else [call["in"]])
                asked += [(case["name"], call, as_call(f"c{index}", call, one)) for one in payloads]
    both = Bilingual(project)
    outcomes, wrong, inexact = both.in_typescript([call for *_, call in asked]), [], 0
    for (name, wanted, call), outcome in zip(asked, outcomes, strict=True):
        result = outcome.get("result")
        if "error" in wanted or "error" in outcome:
            is_right = outcome.get("error") == wanted.get("error")
        elif "attrs" in wanted:
            is_right = {key: result.get(key) for key in wanted["attrs"]} == wanted["attrs"]
        elif call.function.startswith("parse"):
            is_right = result == both.in_python(Call(call.contract, wanted["call"], call.text, call.options))["result"]  # fmt: skip
        else:
            is_right = result == (wanted["out"] if "out" in wanted else json.loads(call.text))
        is_inexact = not is_right and bool(re.search(r"2\^53|a double", outcome.get("detail", "")))
        inexact += is_inexact
        wrong += [] if is_right or is_inexact else [f"{name}: {call}: {exactly(outcome):.300}"]
    print(f"{len(asked)} calls, of which TypeScript alone rejects {inexact}")
    assert wrong == []
    assert inexact < len(asked) // 20
    assert_passes_tsc(both)
