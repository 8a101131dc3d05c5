"""A build reuses the slow steps of the one before it, and gives the same bytes for that."""

import shutil

import pytest

from schemashim.source.memo import Memo
from tests.support.api import EMPTY, TEXT, array, body, openapi, parameter
from tests.support.project import obj


def double(text):
    double.calls += 1
    return [text, text]


def test_a_step_runs_once_for_equal_inputs():
    double.calls = 0
    first = Memo()
    assert first.call(double, "a") == ["a", "a"]
    first.call(double, "unused")
    second = Memo(first.results)
    assert (second.call(double, "a"), double.calls) == (["a", "a"], 2)
    assert len(second.results) == 1


def test_inputs_that_only_python_takes_for_equal_differ():
    double.calls = 0
    memo = Memo()
    results = [memo.call(double, {"const": value}) for value in (1, 1.0, True)]
    assert [type(one[0]["const"]) for one in results] == [int, float, bool]


EDITS = {
    "a rule": ("contract.yaml", "{old: a, new: b}", "{old: a}, {new: b}"),
    "the older schema": ("a.json", '"first"', '"second"'),
    "the newer schema": ("b.json", '"const": 1', '"const": 1, "title": "One"'),
    "a version's name": ("contract.yaml", '"1"', '"0.9"'),
    "a note": ("contract.yaml", "a.json}", "a.json, fields: {a: {deprecated: true}}}"),
}


def built(project):
    kept = {"inner": obj(n={"const": 1}) | {"description": "first"}}
    project.pair(obj(a="string", **kept), obj(b="string", **kept), "[{old: a, new: b}]")
    return project.generate()


def from_nothing(project):
    for folder in ("generated", ".schemashim_cache"):
        shutil.rmtree(project.root / folder)
    return project.generate().snapshot("generated")


@pytest.mark.parametrize("edit", EDITS)
def test_after_an_edit_the_output_is_that_of_a_first_build(project, edit):
    before = built(project).snapshot("generated")
    file, old, new = EDITS[edit]
    project.edit(f"specs/sample/{file}", old, new)
    after = project.generate().snapshot("generated")
    assert before != after == from_nothing(project)


def test_an_edit_to_a_rule_reuses_the_types_and_the_models(project, monkeypatch):
    built(project).edit("specs/sample/contract.yaml", *EDITS["a rule"][1:])
    monkeypatch.delattr("schemashim.compiler.type_finding._Finder")
    monkeypatch.setattr("datamodel_code_generator.generate", None)
    assert project.sample().adapt({"a": "x"}, "2", source="1") == {}


API_EDITS = {
    "a rule that keeps an operation": ("contract.yaml", '"GET /fax"', '"GET /fax", keep: true'),
    "a parameter's style": ("a.json", '"explode": true', '"explode": false'),
    "a media type": ("b.json", "application/json", "application/hal+json"),
    "a server": ("a.json", "/api", "/beta"),
    "the other version's mark": ("b.json", '"x-multi-segment": false', '"x-multi-segment": true'),
}


def built_api(project):
    key = parameter("key", "path", TEXT, **{"x-multi-segment": False})
    tags = parameter("tags", "query", array(TEXT), explode=True)
    get = {"parameters": [key, tags], "responses": {"200": body(obj(a="string"))}}
    paths, servers = {"/docs/{key}": {"get": get}}, [{"url": "/api"}]
    contract = (
        "api: {header: Version}\n"
        'versions: {"1": {openapi: a.json}, "2": {openapi: b.json}}\n'
        'mappings: [{old: "1", new: "2", rules: [{old: "GET /fax"}]}]\n'
    )
    old = openapi(paths | {"/fax": {"get": {"responses": EMPTY}}}, {}, servers=servers)
    return project.contract(contract, a=old, b=openapi(paths, {}, servers=servers)).generate()


@pytest.mark.parametrize("edit", API_EDITS)
def test_after_an_edit_the_tables_of_operations_are_those_of_a_first_build(project, edit):
    tables = "generated/sample/operations.py"
    before = built_api(project).read(tables)
    file, old, new = API_EDITS[edit]
    project.edit(f"specs/sample/{file}", old, new)
    after = project.generate().read(tables)
    from_nothing(project)
    assert before != after == project.read(tables)


def test_another_process_reuses_the_tables_of_operations(project):
    built_api(project).edit("specs/sample/contract.yaml", "mappings:", "# A remark.\nmappings:")
    without_builder = (
        "from schemashim import cli; from schemashim.compiler import tables;"
        "del tables._TableBuilder; cli.main()"
    )
    done = project.python("-c", without_builder, "generate")
    assert done.status == 0, done.said


@pytest.mark.parametrize("damage", [(b"first", b"other"), (b"\n", b""), (b"{", b"")])
def test_damaged_steps_are_not_used(project, damage):
    built(project).edit("specs/sample/contract.yaml", *EDITS["a rule"][1:])
    [steps] = project.root.glob(".schemashim_cache/*.steps")
    assert damage[0] in steps.read_bytes()
    steps.write_bytes(steps.read_bytes().replace(*damage))
    assert project.generate().snapshot("generated") == from_nothing(project)
