"""`diff OLD NEW`: two schemas or two OpenAPI documents, with no contract."""

import copy

import pytest

from tests.support.project import obj


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def body(schema, **more):
    return {"description": "", "content": {"application/json": {"schema": schema}}, **more}


def parameter(name, place, kind, **more):
    return {"name": name, "in": place, "schema": {"type": kind}, **more}


SHOP = {
    "openapi": "3.1.0",
    "info": {"title": "Shop", "version": "1"},
    "paths": {
        "/orders": {
            "get": {
                "parameters": [parameter("limit", "query", "integer")],
                "responses": {"200": body({"type": "array", "items": ref("Order")})},
            },
            "post": {"requestBody": body(ref("Draft")), "responses": {"201": body(ref("Order"))}},
        },
        "/orders/{id}": {
            "delete": {
                "parameters": [parameter("id", "path", "string", required=True)],
                "responses": {"204": {"description": ""}},
            }
        },
    },
    "webhooks": {"paid": {"post": {"requestBody": body(ref("Money")), "responses": {}}}},
    "components": {
        "schemas": {
            "Currency": {"enum": ["EUR", "NOK"]},
            "Money": obj(["amount"], amount="integer", currency=ref("Currency")),
            "Order": obj(total=ref("Money"), note="string"),
            "Draft": obj(tip=ref("Money"), gift={"type": "boolean", "default": False}),
        }
    },
}
SCHEMAS = ("components", "schemas")
LIST, CREATE = ("paths", "/orders", "get"), ("paths", "/orders", "post")
DELETE = ("paths", "/orders/{id}", "delete")


def compared(project, old, new, *options):
    project.write("old.json", old)
    project.write("new.json", new)
    done = project.run("diff", "old.json", "new.json", "--output", "json", *options)
    unsafe = [one for one in done.json["verdicts"] if one["verdict"] != "safe"]
    assert done.status == bool(unsafe)
    return unsafe


def shop_with(path, value):
    holder = document = copy.deepcopy(SHOP)
    for key in path[:-1]:
        holder = holder[key]
    if value is None:
        del holder[path[-1]]
    else:
        holder[path[-1]] = value
    return document


@pytest.mark.parametrize(
    ("path", "value", "expected"),
    [
        ((*SCHEMAS, "Order", "properties", "new"), {"type": "string"}, []),
        ((*SCHEMAS, "Draft", "properties", "new"), {"type": "string"}, []),
        ((*SCHEMAS, "Order", "required"), ["note"], []),
        ((*SCHEMAS, "Draft", "required"), ["gift"], ["Draft.gift is now required."]),
        ((*SCHEMAS, "Order", "properties", "note"), None, ["Order.note is gone."]),
        ((*SCHEMAS, "Draft", "properties", "gift"), None, ["Draft.gift is no longer read."]),
        ((*SCHEMAS, "Currency", "enum"), ["EUR"], ['Currency can no longer be "NOK".']),
        (
            (*SCHEMAS, "Draft", "properties", "gift", "default"),
            True,
            ["Draft.gift changes its default from false to true."],
        ),
        ((*LIST, "parameters"), [], ["GET /orders query.limit is no longer read."]),
        ((*LIST, "parameters", 0, "required"), True, ["GET /orders query.limit is now required."]),
        ((*LIST, "parameters", 0, "schema", "type"), "string", []),
        ((*CREATE, "parameters"), [parameter("dry", "query", "boolean")], []),
        ((*CREATE, "requestBody", "required"), True, ["POST /orders request is now required."]),
        ((*CREATE, "responses", "409"), body(obj(why="string")), []),
        ((*CREATE, "responses", "202"), body(ref("Order")), ["POST /orders may now answer 202."]),
        ((*CREATE, "security"), [{"key": []}], ["POST /orders now needs key."]),
        ((*DELETE, "responses", "204"), body(ref("Order")), []),
        (
            (*DELETE, "parameters", 0, "schema", "type"),
            "integer",
            ["DELETE /orders/{id} path.id was string, and is integer."],
        ),
        (DELETE, None, ["DELETE /orders/{id} is removed."]),
        (("webhooks", "paid"), None, ["webhook paid is removed."]),
    ],
)
def test_edit_to_an_api(project, path, value, expected):
    assert [one["reason"] for one in compared(project, SHOP, shop_with(path, value))] == expected


def test_shared_component_is_told_once_with_all_that_it_reaches(project):
    [found] = compared(
        project, SHOP, shop_with((*SCHEMAS, "Currency", "enum"), ["EUR", "NOK", "X"])
    )
    assert found["reason"] == 'Currency may now be "X".'
    assert sorted(found["operations"]) == [
        "GET /orders 200",
        "POST /orders 201",
        "webhook paid request",
    ]
    assert found["counterexample"]["currency"] == "X"
    lines = project.run("diff", "old.json", "new.json").stdout.splitlines()
    assert lines[0].startswith("breaks.")
    assert lines[-2:] == ["safe. Operations that work as they did: 1 of 4.", "1 breaks, 1 safe."]


def test_names_that_no_client_sees_are_no_change(project):
    project.write("old.json", SHOP)
    text = project.read("old.json").replace("Money", "Cash").replace("{id}", "{key}")
    assert compared(project, SHOP, text.replace('"id"', '"key"')) == []


def test_two_schemas_in_each_role(project):
    loose, strict = obj(name="string"), obj(["name"], name="string")
    assert compared(project, loose, strict) == compared(project, strict, loose, "--request") == []
    assert [one["counterexample"] for one in compared(project, strict, loose)] == [{}]
    assert [one["counterexample"] for one in compared(project, loose, strict, "--request")] == [{}]


def test_request_that_closes_its_object_breaks(project):
    [found] = compared(project, obj(a="string"), obj(closed=True, a="string"), "--request")
    assert list(found["counterexample"]) != ["a"]


def chain(last, required=()):
    def link(index):
        return {"$ref": f"#/$defs/d{index}"}

    definitions = {f"d{n}": obj(required, left=link(n + 1), right=link(n + 1)) for n in range(60)}
    return link(0) | {"$defs": definitions | {"d60": {"type": last}}}


def test_definitions_that_each_refer_twice_to_the_next(project):
    assert compared(project, chain("number"), chain("integer")) == []
    [found] = compared(project, chain("integer"), chain("number"))
    assert str(found["counterexample"]).count("{") == 60


def test_break_whose_least_payload_is_too_large_is_unknown(project):
    [found] = compared(project, *(chain(last, ["left", "right"]) for last in ("integer", "number")))
    assert found["verdict"] == "unknown"


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["old.json"], 2, "two files"),
        (["old.json", "old.json", "--base", "HEAD"], 2, "two files"),
        (["old.json", "none.json"], 1, "none.json"),
        (["old.json", "plain.json"], 1, "not an OpenAPI document"),
    ],
)
def test_wrong_input(project, arguments, status, words):
    project.write("old.json", SHOP)
    project.write("plain.json", obj())
    done = project.run("diff", *arguments)
    assert (done.status, words in done.said) == (status, True)


def test_pattern_that_forbids_keys_leaves_the_others_free(project):
    new = {"type": "object", "patternProperties": {"^x": False}}
    assert compared(project, new | {"additionalProperties": False}, new)


def test_each_branch_of_a_union_has_breaks_of_its_own(project):
    def pets(kinds, age):
        branches = [obj(["is"], age=age, **{"is": {"const": k}, k: "string"}) for k in kinds]
        return {"$ref": "#/$defs/Pet", "$defs": {"Pet": {"oneOf": branches}}}

    old = pets(["cat", "dog"], "integer")
    assert compared(project, old, pets(["dog", "cat"], "integer")) == []
    found = compared(project, old, pets(["dog", "cat"], "number"))
    assert [one["counterexample"]["is"] for one in found] == ["dog", "cat"]
    assert found[0]["id"] != found[1]["id"]
