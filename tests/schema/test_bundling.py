"""Documents that are spread over files, joined into one."""

import json

import pytest

from schemashim.runtime.validation import compile_schema
from schemashim.schema.bundling import bundled
from schemashim.schema.dialects import SchemaOptions
from schemashim.schema.library import Library
from schemashim.schema.openapi import load_api
from schemashim.source.files import WorkingTree
from schemashim.source.findings import Findings, Position, Refused
from tests.schema.reading import openapi, ref

TEXT, NUMBER = {"type": "string"}, {"type": "integer"}


def to(reference):
    return {"$ref": reference}


def body(schema):
    return {"content": {"application/json": {"schema": schema}}}


def entry(folder, files, name="api.json"):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(content if isinstance(content, str) else json.dumps(content))
    library = Library(WorkingTree(), folder, None)
    return library, library.entry(folder, name, Position(""))


def bundle(folder, files):
    library, root = entry(folder / "spread", files)
    before = json.dumps(root.value)
    document = bundled(library, root)
    assert json.dumps(root.value) == before
    return document


def both(folder, files):
    """The API as it is read from its files, and from its bundle in a folder with nothing else."""
    sources = {"spread": files, "alone": {"api.json": bundle(folder, files)}}
    return [
        load_api(*entry(folder / k, v), Findings(), SchemaOptions()) for k, v in sources.items()
    ]


def accepts(api, name, *values):
    schema = compile_schema(api.schema.document | to(f"#/$defs/{api.types[name]}"))
    return [schema.is_valid(value) for value in values]


def shop(version):
    put = {
        "parameters": [to("../common.yaml#/Limit")],
        "requestBody": to("../common.yaml#/Change"),
        "responses": {"200": to("../common.yaml#/Found")},
    }
    identifier = {"name": "id", "in": "path", "required": True, "schema": NUMBER}
    trace = {"name": "Trace", "in": "header", "schema": TEXT}
    return {
        "api.json": {
            "openapi": version,
            "paths": {"/orders/{id}": to("paths/order.json") | {"parameters": [trace]}},
            "components": {"schemas": {"Money": NUMBER}},
        },
        "paths/order.json": {"parameters": [identifier], "put": put},
        "common.yaml": """
            Limit: {name: limit, in: query, schema: {type: integer}}
            Change: {required: true, content: {application/json: {schema: {$ref: order.json}}}}
            Found:
              headers: {ETag: {$ref: "#/Tag"}}
              content:
                application/json: {schema: {$ref: order.json}, examples: {a: {$ref: "#/Small"}}}
            Tag: {schema: {type: string}}
            Small: {value: {$ref: data.json}}
        """,
        "order.json": {
            "properties": {
                "total": to("api.json#/components/schemas/Money"),
                "line": to("line.json"),
            }
        },
        "line.json": {"properties": {"order": to("order.json")}},
    }


@pytest.mark.parametrize("version", ["3.0.3", "3.1.0", "3.2.0"])
def test_bundle_describes_the_same_operations(tmp_path, version):
    for api in both(tmp_path, shop(version)):
        assert list(api.operations) == ["PUT /orders/{id}"]
        good, bad = ({"line": {"order": {"total": total}}} for total in (1, "1"))
        request = {"request": good, "query": {"limit": 1}, "header": {"trace": "a"}}
        faults = [{"request": bad}, {"query": {"limit": "a"}}, {"header": {"trace": 1}}]
        requests = [request, *(request | fault for fault in faults)]
        assert accepts(api, "PUT /orders/{id}", *requests) == [True, False, False, False]
        response = {"body": good, "header": {"etag": "a"}}
        responses = [response, response | {"body": bad}, response | {"header": {"etag": 1}}]
        assert accepts(api, "PUT /orders/{id} 200", *responses) == [True, False, False]


def test_targets_become_components_of_their_kind(tmp_path):
    document = bundle(tmp_path, shop("3.1.0"))
    assert document["paths"]["/orders/{id}"]["$ref"] == "#/components/pathItems/order"
    components = document["components"]
    assert components.pop("pathItems")["order"]["put"] == {
        "parameters": [to("#/components/parameters/Limit")],
        "requestBody": to("#/components/requestBodies/Change"),
        "responses": {"200": to("#/components/responses/Found")},
    }
    found = {"schema": ref("order"), "examples": {"a": to("#/components/examples/Small")}}
    assert components == {
        "schemas": {
            "Money": NUMBER,
            "line": {"properties": {"order": ref("order")}},
            "order": {"properties": {"total": ref("Money"), "line": ref("line")}},
        },
        "parameters": {"Limit": {"name": "limit", "in": "query", "schema": NUMBER}},
        "requestBodies": {"Change": {"required": True} | body(ref("order"))},
        "responses": {
            "Found": {
                "headers": {"ETag": to("#/components/headers/Tag")},
                "content": {"application/json": found},
            }
        },
        "headers": {"Tag": {"schema": TEXT}},
        "examples": {"Small": {"value": to("data.json")}},
    }


def test_openapi_3_0_has_its_path_items_inline(tmp_path):
    document = bundle(tmp_path, shop("3.0.3"))
    assert "pathItems" not in document["components"]
    item = document["paths"]["/orders/{id}"]
    assert list(item) == ["parameters", "put"]
    assert [parameter["name"] for parameter in item["parameters"]] == ["id", "Trace"]


@pytest.mark.parametrize(
    ("version", "expected"),
    [("3.1.0", {"itemSchema": ref("row")}), ("3.2.0", to("#/components/mediaTypes/rows"))],
)
def test_media_types_are_components_from_3_2(tmp_path, version, expected):
    copy = {"requestBody": {"content": {"application/jsonl": to("rows.json")}}}
    files = {
        "api.json": {"openapi": version, "paths": {"/a": {"additionalOperations": {"COPY": copy}}}},
        "rows.json": {"itemSchema": to("row.json")},
        "row.json": TEXT,
    }
    document = bundle(tmp_path, files)
    operation = document["paths"]["/a"]["additionalOperations"]["COPY"]
    assert operation["requestBody"]["content"]["application/jsonl"] == expected
    assert document["components"]["schemas"] == {"row": TEXT}


def test_swagger_has_its_own_sections(tmp_path):
    page = {"name": "page", "in": "query", "type": "integer", "default": to("data")}
    get = {"parameters": [to("more.json#/Page")], "responses": {"default": to("more.json#/Ok")}}
    examples = {"application/json": to("data")}
    ok = {"schema": to("#/Pet"), "headers": {"Tag": to("#/Tag")}, "examples": examples}
    files = {
        "api.json": {"swagger": "2.0", "paths": {"/pets": to("more.json#/Pets")}},
        "more.json": {"Pets": {"get": get}, "Page": page, "Ok": ok, "Pet": NUMBER, "Tag": TEXT},
    }
    assert bundle(tmp_path, files) == {
        "swagger": "2.0",
        "paths": {
            "/pets": {
                "get": {
                    "parameters": [to("#/parameters/Page")],
                    "responses": {"default": to("#/responses/Ok")},
                }
            }
        },
        "definitions": {"Pet": NUMBER},
        "parameters": {"Page": page},
        "responses": {
            "Ok": {
                "schema": to("#/definitions/Pet"),
                "headers": {"Tag": TEXT},
                "examples": examples,
            }
        },
    }


def test_data_is_kept_and_properties_named_like_it_are_schemas(tmp_path):
    data = {key: to("text.json") for key in ("example", "default", "const")}
    data |= {key: [to("text.json")] for key in ("enum", "examples")}
    names = ("example", "default", "enum", "$ref", "$id", "x-note")
    note = data | {"properties": dict.fromkeys(names, to("text.json"))}
    document = bundle(tmp_path, {"api.json": openapi("3.1.0", Note=note), "text.json": TEXT})
    assert document["components"]["schemas"] == {
        "Note": data | {"properties": dict.fromkeys(names, ref("text"))},
        "text": TEXT,
    }


@pytest.mark.parametrize(
    "schema",
    [
        ref("Pet"),
        ref("Missing"),
        {"example": to("pet.json")},
        {"x-sample": to("sample.php")},
        to("https://example.com/pet"),
        to("https://json-schema.org/draft/2020-12/schema"),
        {"oneOf": [ref("Pet")], "discriminator": {"mapping": {"a": "Pet", "b": "Missing"}}},
    ],
)
def test_document_that_needs_no_other_file_is_the_same_object(tmp_path, schema):
    document = openapi("3.1.0", Pet={"$id": "https://example.com/pet"}, Other=schema)
    library, root = entry(tmp_path, {"api.json": document, "pet.json": TEXT})
    assert bundled(library, root) is root.value


def test_reference_to_the_documents_own_file_becomes_local(tmp_path):
    document = openapi(A=TEXT, B=to("api.json#/components/schemas/A"))
    assert bundle(tmp_path, {"api.json": document}) == openapi(A=TEXT, B=ref("A"))


def test_document_inside_a_larger_file(tmp_path):
    inner = openapi(A=to("#/shared/Text"), B=to("#/spec/components/schemas/A"))
    files = {"all.json": {"spec": inner, "shared": {"Text": TEXT}}}
    text = TEXT | {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    assert bundled(*entry(tmp_path, files, "all.json#/spec")) == openapi(A=text, B=ref("A"))


@pytest.mark.parametrize("step", [1, -1])
def test_names_do_not_collide_or_depend_on_order(tmp_path, step):
    targets = ["a/id.json", "b/id.json", "more.json#/Pet", "more.json#/big pet", "Pet.json"]
    pet = {"properties": {name: to(name) for name in targets[::step]}}
    files = {"api.json": openapi(Pet=pet), "a/id.json": TEXT, "b/id.json": NUMBER, "Pet.json": {}}
    files["more.json"] = {"Pet": TEXT, "big pet": NUMBER}
    assert bundle(tmp_path, files)["components"]["schemas"]["Pet"]["properties"] == {
        "a/id.json": ref("id"),
        "b/id.json": ref("b_id"),
        "more.json#/Pet": ref("more_Pet"),
        "more.json#/big pet": ref("big_pet"),
        "Pet.json": ref("Pet_2"),
    }


def test_component_that_only_names_a_file_is_replaced_by_it(tmp_path):
    files = {
        "api.json": openapi(Tree=to("node.json"), Wood=to("node.json")),
        "node.json": {"items": to("#")},
    }
    assert bundle(tmp_path, files) == openapi(Tree={"items": ref("Tree")}, Wood=ref("Tree"))


def test_discriminator_keeps_its_tags(tmp_path):
    union = {
        "oneOf": [to("pets.json#/Cat"), to("dog.json")],
        "discriminator": {"propertyName": "kind", "mapping": {"hound": "dog.json"}},
    }
    files = {
        "api.json": openapi(Pet=union, Cat=TEXT),
        "pets.json": {"Cat": {"required": ["lives"]}},
        "dog.json": {"required": ["bark"]},
    }
    assert bundle(tmp_path, files)["components"]["schemas"]["Pet"]["discriminator"]["mapping"] == {
        "hound": "#/components/schemas/dog",
        "Cat": "#/components/schemas/pets_Cat",
    }
    pets = [{"kind": kind, "lives": 9, "bark": 1} for kind in ("Cat", "hound", "pets_Cat", "dog")]
    for api in both(tmp_path, files):
        assert accepts(api, "Pet", *pets) == [True, True, False, False]


def test_subtypes_come_with_their_base(tmp_path):
    own = {"Cat": TEXT, "Pets": {"items": to("pets.json#/definitions/Pet")}}
    cat = {"allOf": [to("#/definitions/Pet"), {"required": ["lives"]}]}
    files = {
        "api.json": {"swagger": "2.0", "definitions": own},
        "pets.json": {"definitions": {"Pet": {"discriminator": "kind"}, "Cat": cat}},
    }
    lists = [[{"kind": "Cat", "lives": 9}], [{"kind": "Cat"}], [{"kind": "pets_Cat", "lives": 9}]]
    for api in both(tmp_path, files):
        assert accepts(api, "Pets", *lists) == [True, False, False]


def test_schema_file_keeps_its_draft_and_loses_its_identifiers(tmp_path):
    draft = {"$schema": "http://json-schema.org/draft-07/schema#"}
    files = {
        "api.json": openapi("3.1.0", Pair=to("https://example.com/pair")),
        "pair.json": {
            **draft,
            "$id": "https://example.com/pair",
            "items": [to("#first"), NUMBER],
            "definitions": {"First": {"$id": "#first", **TEXT}, "Unused": to("nowhere.json")},
        },
    }
    assert bundle(tmp_path, files)["components"]["schemas"] == {
        "Pair": draft | {"items": [ref("First"), NUMBER]},
        "First": draft | TEXT,
    }
    for api in both(tmp_path, files):
        assert accepts(api, "Pair", ["a", 1], [1, 1], ["a", "a"]) == [True, False, False]


def test_dynamic_reference_with_one_anchor_becomes_a_plain_one(tmp_path):
    tree = {"$dynamicAnchor": "node", "items": {"$dynamicRef": "#node"}}
    files = {"api.json": openapi("3.1.0", Tree=to("tree.json")), "tree.json": tree}
    assert bundle(tmp_path, files) == openapi("3.1.0", Tree={"items": ref("Tree")})


def test_references_where_openapi_has_none(tmp_path):
    files = {
        "api.json": {"openapi": "3.1.0", "info": to("info.json"), "x-menu": to("menu.json")},
        "info.json": {"title": "Shop"},
        "menu.json": {"back": to("#")},
    }
    assert bundle(tmp_path, files) == {
        "openapi": "3.1.0",
        "info": {"title": "Shop"},
        "x-menu": to("#/x-bundled/menu"),
        "x-bundled": {"menu": {"back": to("#/x-bundled/menu")}},
    }


def test_long_chain_of_references(tmp_path):
    links = {f"S{n}": {"items": to(f"#/S{(n + 1) % 2000}")} for n in range(2000)}
    files = {"api.json": openapi(S0=to("chain.json#/S0")), "chain.json": links}
    assert bundle(tmp_path, files)["components"]["schemas"]["S1999"] == {"items": ref("S0")}


@pytest.mark.parametrize(
    ("document", "other", "said"),
    [
        (openapi(A=to("nowhere.json")), {}, "nowhere.json names nothing"),
        (openapi(A=to("other.json")), to("#/Gone"), "#/Gone names nothing"),
        (
            {"openapi": "3.0.3", "paths": {"/a": to("other.json")}},
            to("other.json"),
            "this $ref leads back to itself",
        ),
        (
            {"openapi": "3.1.0", "paths": {"/a": to("other.json")}, "components": []},
            {},
            "`components` must be an object",
        ),
        (
            openapi("3.1.0", A={"$dynamicAnchor": "node", "$ref": "other.json"}),
            {"$dynamicAnchor": "node", "items": {"$dynamicRef": "#node"}},
            "several schemas have the anchor of #node",
        ),
    ],
)
def test_what_cannot_be_joined_is_refused(tmp_path, document, other, said):
    with pytest.raises(Refused) as refused:
        bundle(tmp_path, {"api.json": document, "other.json": other})
    assert said in str(refused.value)
