"""`diff OLD NEW` on what an OpenAPI document says outside its schemas."""

import json

import pytest

from schemashim.commands.diff.files import verdicts_between

TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
DONE = {"description": ""}
JSON, FORM = "application/json", "application/x-www-form-urlencoded"


def api(path="/a", top=None, **operation):
    paths = {path: {"post": {"responses": {"204": DONE}} | operation}}
    return {"openapi": "3.2.0", "paths": paths} | (top or {})


def fields(**properties):
    return {"type": "object", "properties": properties}


def body(schema, media_type=JSON, **more):
    return {"content": {media_type: {"schema": schema, **more}}}


def asks(name, place, schema=TEXT, path="/a", **more):
    return api(path, parameters=[{"name": name, "in": place, "schema": schema, **more}])


def secured(name, **scheme):
    return api(top={"components": {"securitySchemes": {name: scheme}}}, security=[{name: []}])


def served(url, path):
    return api(path, {"servers": [{"url": url}]})


def calls_back(name, schema):
    return api(callbacks={name: {"{$url}": {"post": {"requestBody": body(schema)}}}})


def shelf(**schemas):
    return {"openapi": "3.1.0", "components": {"schemas": schemas}}


EMPTY = {"openapi": "3.2.0", "paths": {}}
CASES = [
    (secured("a", type="http", scheme="Basic"), secured("b", type="http", scheme="basic"), []),
    (
        secured("a", type="http", scheme="basic"),
        secured("a", type="http", scheme="bearer"),
        ["The security scheme a has changed."],
    ),
    (
        api(),
        asks("Authorization", "header", required=True),
        ["POST /a header.authorization is now required."],
    ),
    (calls_back("done", fields(a=TEXT)), calls_back("ready", fields(a=TEXT, b=TEXT)), []),
    (calls_back("done", TEXT), api(), ["POST /a callback done POST is removed."]),
    (served("https://a.example", "/v1/a"), served("https://b.example/v1", "/a"), []),
    (served("/v1", "/a"), served("/v2", "/a"), ["The API is no longer at /v1."]),
    (
        api("/{a}/{b}"),
        api("/{b}/{a}"),
        ["POST /{a}/{b} has its variables in another order: /{b}/{a}."],
    ),
    (
        asks("a", "path", path="/{a}"),
        asks("a", "path", path="/{a}", style="label"),
        ["POST /{a} request path.a was written as simple, and is as label."],
    ),
    (asks("a", "query"), asks("a", "query", explode=False), []),
    (asks("a", "query"), asks("a", "query", {"type": "array", "items": TEXT}), []),
    (asks("a", "query"), asks("page", "query", fields(a=TEXT)), []),
    (
        asks("a", "query"),
        asks("page", "query", fields(b=TEXT)),
        ["POST /a query.a is no longer read."],
    ),
    (
        api(requestBody=body(fields(a=NUMBER), FORM)),
        api(requestBody=body(fields(a=TEXT), FORM)),
        [],
    ),
    (api(requestBody=body(fields())), api(requestBody=body(fields(), "*/*")), []),
    (
        api(requestBody=body(TEXT, f"{JSON}; v=1")),
        api(requestBody=body(TEXT, f"{JSON}; v=2")),
        ["POST /a request can no longer be application/json; v=1."],
    ),
    (
        api(),
        api(requestBody=body(TEXT, "text/csv") | {"required": True}),
        ["POST /a request is now required."],
    ),
    (api(), api(responses={"404": DONE}), ["POST /a no longer succeeds with 204."]),
    (api(**{"x-sunset": "2020-01-01"}), EMPTY, []),
    (api(**{"x-sunset": "soon"}), EMPTY, ["POST /a is removed."]),
    (shelf(A=fields(a=TEXT)), shelf(A=fields(a=TEXT, b=TEXT), B=TEXT), []),
    (shelf(A=TEXT), shelf(), ["A is removed."]),
    (
        api(),
        api(later=1),
        ["POST /a: `later` is new, and what that does to a client is not known."],
    ),
]


@pytest.mark.parametrize(("old", "new", "expected"), CASES)
def test_edit_outside_the_schemas(tmp_path, old, new, expected):
    files = tmp_path / "old.json", tmp_path / "new.json"
    for file, document in zip(files, (old, new), strict=True):
        file.write_text(json.dumps(document))
    verdicts = verdicts_between(str(files[0]), str(files[1]), "response")
    assert [one.reason for one in verdicts if one.fails] == expected
