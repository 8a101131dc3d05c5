"""`draft` on whole OpenAPI documents."""

import pytest

from schemashim.compiler.project import compiled_contracts
from tests.support.project import obj

CONTRACT = "specs/shop/contract.yaml"


def body(schema, media_type="application/json"):
    return {"description": "", "content": {media_type: {"schema": schema}}}


def get(component, *parameters):
    query = [{"name": name, "in": "query", "schema": {"type": "string"}} for name in parameters]
    answer = body({"$ref": f"#/components/schemas/{component}"})
    return {"get": {"parameters": query, "responses": {"200": answer}}}


def document(version, paths, **schemas):
    info = {"title": "Shop", "version": version}
    return {"openapi": "3.1.0", "info": info, "paths": paths, "components": {"schemas": schemas}}


def drafted(project, old, new, *options):
    files = project.write("a.json", old), project.write("b.json", new)
    done = project.run("draft", "shop", *files, *options, "--output", "json")
    assert done.status == 0, done.said
    return done.json


def test_each_change_gets_one_rule(project):
    old = document(
        "2024",
        {
            "/clients": get("Client", "pageSize"),
            "/orders": get("Order", "pageSize"),
            "/basket": get("Basket"),
        },
        Basket=obj(),
        Client=obj(name="string"),
        Order=obj(status={"enum": ["open"]}, fax="boolean"),
    )
    new = document(
        "2025",
        {
            "/clients": get("Customer", "page_size"),
            "/order": get("Order", "page_size"),
            "/basket": get("Basket"),
        },
        Basket=obj(note="string"),
        Customer=obj(name="string"),
        Order=obj(status={"enum": ["open", "paid"]}, note="string"),
    )
    found = drafted(project, old, new, "--accept")
    assert sorted(found["written"] + found["guessed"]) == [
        "{field: Order.fax, unfit: reject}",
        "{field: Order.status, unfit: reject}",
        "{new: Basket.note}",
        "{new: Order.note}",
        '{old: "* query.pageSize", new: "* query.page_size"}',
        '{old: "GET /orders", new: "GET /order"}',
        "{old: Client, new: Customer}",
    ]
    assert found["written"] == ["{new: Basket.note}"]
    [compiled] = compiled_contracts(project.root / "specs")
    assert compiled.contract.version_names == ("2024", "2025")


def test_enum_that_is_spelt_anew_is_converted_and_not_rejected(project):
    old, new = (
        document(name, {"/order": get("Order")}, Order=obj(status={"enum": values}))
        for name, values in (("1", ["OPEN"]), ("2", ["open"]))
    )
    assert drafted(project, old, new, "--accept")["guessed"] == [
        '{field: Order.status, convert: {values: [["OPEN", "open"]]}}'
    ]


def test_documents_of_one_version_are_named_by_file(project):
    drafted(project, document("0.1.0", {}), document("0.1.0", {}))
    assert compiled_contracts(project.root / "specs")[0].contract.version_names == ("a", "b")


def test_next_document_may_have_the_name_of_the_last(project):
    for version in ("1", "2", "2"):
        project.write("openapi.json", document(version, {}))
        done = project.run("draft", "shop", "openapi.json")
        assert done.status == 0, done.said
    assert compiled_contracts(project.root / "specs")[0].contract.version_names == ("1", "2")


@pytest.mark.parametrize(
    "api", ["api:\n  header: Schema-Version\n", "api: {skip: []}\n", "api:\n", ""]
)
def test_changed_xml_is_skipped(project, api):
    def upload(**fields):
        xml = body(obj(**fields), "application/xml")
        return {"/files": {"post": {"requestBody": xml, "responses": {"204": {"description": ""}}}}}

    found = drafted(project, document("1", upload(a="string")), document("2", upload(b="string")))
    assert [one["rule"] for one in found["undecided"]] == ['"POST /files"']
    project.write(CONTRACT, api + "versions:" + project.read(CONTRACT).partition("versions:")[2])
    assert project.run("draft", "--accept").status == 0
    assert compiled_contracts(project.root / "specs")[0].contract.api.skip == ["POST /files"]


def test_documents_and_schemas_do_not_mix(project):
    files = project.write("a.json", document("1", {})), project.write("b.json", obj())
    assert project.run("draft", "shop", *files).status == 2
