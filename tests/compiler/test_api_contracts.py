"""What an API contract must decide, found without rendering."""

import pytest

from schemashim.compiler.project import compile_folder
from schemashim.source.files import WorkingTree
from schemashim.source.findings import Findings
from tests.support.project import obj

ORDER = {"$ref": "#/components/schemas/Order"}


def content(schema, media_type="application/json"):
    return {"description": "", "content": {media_type: {"schema": schema}}}


def operation(request=None):
    return {"responses": {"200": content(ORDER)}} | ({"requestBody": request} if request else {})


def document(order=None, **items):
    paths = items.get("paths", {"/orders": {"get": operation()}})
    components = {"schemas": {"Order": order or obj(id="string")}}
    info = {"title": "Shop", "version": "1"}
    return {"openapi": "3.1.0", "info": info, "paths": paths, "components": components}


def refusals(project, old, new, rules="[]", api="{}"):
    text = f"""
        api: {api}
        versions: {{"1": {{openapi: a.json}}, "2": {{openapi: b.json}}}}
        mappings: [{{old: "1", new: "2", rules: {rules}}}]
    """
    project.contract(text, a=old, b=new)
    compile_folder(WorkingTree(), project.root / "specs/sample", findings := Findings())
    return [finding.code for finding in findings]


@pytest.mark.parametrize(
    ("rules", "codes"),
    [
        ("[]", ["undecided"]),
        ("[{field: Order.status, unfit: reject}]", []),
        ("[{field: Order.status, unfit: {use: open}}]", []),
    ],
)
def test_new_value_in_a_response_must_be_decided(project, rules, codes):
    old, new = (document(obj(status={"enum": one})) for one in (["open"], ["open", "paid"]))
    assert refusals(project, old, new, rules) == codes


def test_rules_need_not_fill_a_direction_that_nothing_takes(project):
    new = document(obj(["risk"], id="string", risk="integer"))
    assert refusals(project, document(), new, "[{new: Order.risk}]") == []


def test_rules_must_fill_what_a_request_requires(project):
    paths = {"/orders": {"post": operation(content(ORDER))}}
    new = document(obj(["risk"], id="string", risk="integer"), paths=paths)
    assert refusals(project, document(paths=paths), new, "[{new: Order.risk}]") == ["missing_value"]


@pytest.mark.parametrize(
    ("api", "codes"), [("{}", ["unsupported_body"]), ("{skip: ['POST /files']}", [])]
)
def test_changed_xml_is_refused_unless_skipped(project, api, codes):
    bodies = (content(obj(**{key: "string"}), "application/xml") for key in "ab")
    old, new = (document(paths={"/files": {"post": operation(xml)}}) for xml in bodies)
    assert refusals(project, old, new, api=api) == codes


@pytest.mark.parametrize(
    ("moved", "is_refused"),
    [("/b/{y}/a/{x}", False), ("/c/{x}/d/{z}", False), ("/b/{y}/a/{z}", True)],
)
def test_parameters_of_a_moved_operation_are_never_guessed(project, moved, is_refused):
    old, new = (document(paths={path: {"get": operation()}}) for path in ("/a/{x}/b/{y}", moved))
    rules = f"[{{old: 'GET /a/{{x}}/b/{{y}}', new: 'GET {moved}'}}]"
    assert ("invalid_spec" in refusals(project, old, new, rules)) == is_refused
