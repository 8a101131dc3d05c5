"""Which operation a URL names, fields that move between parts, and links."""

import pytest

from tests.support.api import (
    EMPTY,
    TEXT,
    WHOLE,
    array,
    body,
    fault,
    openapi,
    parameter,
    ref,
    two_versions,
)
from tests.support.project import obj

NEW, OLD = {"title": "a"}, {"name": "a"}
URI = TEXT | {"format": "uri"}


def document(at):
    def get(*parameters, schema="Item", **more):
        return {"get": {"parameters": [*parameters], "responses": {"200": body(ref(schema), **more)}}}  # fmt: skip

    def in_path(name, schema=TEXT, **more):
        return parameter(name, "path", schema, **more)

    write = {"requestBody": body(ref("Item")), "responses": {"200": body(ref("Item"))}}
    key = in_path("key", **at({}, {"x-multi-segment": True}))
    tags = at("X-Tags", "X-Labels")
    variables = {"zone": {"default": "eu", "enum": ["eu", "us"]}, "team": {"default": "a"}}
    paths = {
        "/items": get(parameter(at("page", "p"), "query", WHOLE), schema="Page") | {"post": write},
        "/items/{id}": get(in_path("id", WHOLE)),
        "/items/{slug}": get(in_path("slug"), schema="Slug"),
        "/docs/{key}": {"put": write | {"parameters": [key]}},
        "/notes/{id}": get(in_path("id")) | {"put": write | {"parameters": [in_path("id")]}},
        "/colours/{colour}": get(in_path("colour", ref("Colour"))),
        "/zoned": get() | {"servers": [{"url": "/{zone}/{team}", "variables": variables}]},
        "/session": get(
            parameter(at("sid", "session"), "cookie", TEXT),
            parameter("lang", at("cookie", "query"), TEXT),
            parameter("theme", at("query", "cookie"), TEXT),
        ),
        "/tagged": get(parameter(tags, "header", array(TEXT)), headers={tags: {"schema": array(TEXT)}}),
        **at(
            {"/a/{id}": get(in_path("id")), "/b": get(parameter("id", "query", TEXT, required=True)), "/fax": {"post": write}},
            {"/a": get(parameter("id", "query", TEXT, required=True)), "/b/{id}": get(in_path("id"))},
        ),
        "/likes": {"post": {"requestBody": body(obj(target=URI)), "responses": EMPTY}},
    }  # fmt: skip
    schemas = {
        "Item": obj(**{at("name", "title"): TEXT}),
        "Slug": obj(**{at("heading", "title"): TEXT}),
        "Page": obj(next=URI, text=TEXT, all=array(URI)),
        "Colour": TEXT | {"enum": ["red", at("grey", "gray")]},
    }
    return openapi(paths, schemas)


RULES = """
  rules:
    - {old: Item.name, new: Item.title}
    - {old: Slug.heading, new: Slug.title}
    - {field: Colour, convert: {values: [[grey, gray]]}}
    - {old: "GET /items query.page", new: "GET /items query.p"}
    - {old: "GET /a/{id}", new: "GET /a"}
    - {old: "GET /b", new: "GET /b/{id}"}
    - {old: "GET /a/{id} path.id", new: "GET /a query.id"}
    - {old: "GET /b query.id", new: "GET /b/{id} path.id"}
    - {old: "GET /session cookie.sid", new: "GET /session cookie.session"}
    - {old: "GET /session cookie.lang", new: "GET /session query.lang"}
    - {old: "GET /session query.theme", new: "GET /session cookie.theme"}
    - {old: "GET /tagged header.X-Tags", new: "GET /tagged header.X-Labels"}
    - {old: "GET /tagged 200 header.X-Tags", new: "GET /tagged 200 header.X-Labels"}
    - {old: "POST /fax", keep: true}
"""


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return two_versions(tmp_path_factory.mktemp("urls"), document, RULES)


@pytest.mark.parametrize(
    ("sent", "path", "query", "expected"),
    [
        ("/items/7", "/items/7", "", OLD),
        ("/items/seven", "/items/seven", "", {"heading": "a"}),
        ("/items.json?page=2", "/items.json", "p=2", NEW),
        ("/items//7", "/items//7", "", OLD),
        ("/colours/grey", "/colours/gray", "", OLD),
        ("/colours/grey.json", "/colours/gray.json", "", OLD),
        ("/colours/teal", "/colours/teal", "", OLD),
        ("/eu/any/zoned", "/eu/any/zoned", "", OLD),
        ("/mars/any/zoned", "/mars/any/zoned", "", NEW),
        ("/a/x%20%26%C3%A9?z=1", "/a", "z=1&id=x%20%26%C3%A9", OLD),
        ("/v1/a/1", "/a", "id=1", OLD),
        ("/b?id=x+%3F&z", "/b/x ?", "z", OLD),
    ],
)
def test_paths(ask, sent, path, query, expected):
    got = ask(f"GET {sent}", says=NEW)
    assert (got.seen.path, got.seen.query, got.json) == (path, query, expected)


@pytest.mark.parametrize("query", ["", "id=", "id=..", "id=a%2Fb", "id=1&id=2"])
def test_what_a_path_cannot_hold(ask, query):
    assert fault(ask(f"GET /b?{query}")) == (422, "unrepresentable", "query", "id")


def test_a_parameter_with_slashes_in_any_version(ask):
    got = ask("PUT /docs/a/b", OLD, says=NEW)
    assert (got.seen.path, got.seen.json, got.json) == ("/docs/a/b", NEW, OLD)


def test_a_json_suffix(ask):
    for url in ("POST /items.json", "PUT /notes/1.json"):
        got = ask(url, OLD, says=NEW)
        assert (got.seen.json, got.json) == (NEW, OLD)


def test_near_misses_let_no_json_cross(ask):
    write = ask("PUT /notes/a/b", OLD)
    assert (write.status, write.seen) == (404, None)
    assert "x-multi-segment" in write.json["detail"]
    unlisted = ask("PATCH /notes/a", OLD)
    assert (unlisted.status, unlisted.seen) == (405, None)
    assert "PATCH /notes/a" in unlisted.json["detail"]
    assert ask("GET /notes/a/b", says=NEW).json["code"] == "unknown_operation"


def test_near_misses_let_files_and_errors_pass(ask):
    assert ask("GET /notes/a/b", says=b"PNG", adds={"content-type": "image/png"}).body == b"PNG"
    assert ask("GET /notes/a/b", says=NEW, status=404).json == NEW
    assert ask("PUT /v2/notes/a/b", NEW, {"Version": "2"}, says=NEW).json == NEW


def test_a_kept_operation(ask):
    got = ask("POST /fax", OLD, says=NEW)
    assert (got.seen.json, got.json) == (NEW, OLD)
    later = ask("POST /fax", NEW, {"Version": "2"})
    assert (later.status, later.seen) == (410, None)


@pytest.mark.parametrize(
    ("query", "cookie", "expected"),
    [
        ("", 'x=%7e; sid="a b"; flag', ("", 'x=%7e; session="a b"; flag')),
        ("", "lang=nb", ("lang=nb", None)),
        ("", 'lang="nb"', ("lang=nb", None)),
        ("theme=dark", "x=1", ("", "x=1; theme=dark")),
        ("", "x=1;y=2", ("", "x=1;y=2")),
    ],
)
def test_cookies(ask, query, cookie, expected):
    seen = ask(f"GET /session?{query}", headers={"cookie": cookie}).seen
    assert (seen.query, seen.headers.get("cookie")) == expected


def test_a_value_cannot_become_two_cookies(ask):
    assert fault(ask("GET /session?theme=a%3Bb=1")) == (422, "unrepresentable", "query", "theme")


def test_a_renamed_list_header_keeps_its_lines(ask):
    got = ask("GET /tagged", headers={"x-tags": ["a", "b"]}, adds={"x-labels": ["c, d", "e"]})
    assert [line for name, line in got.lines if name == "x-tags"] == ["c, d", "e"]
    seen = [line for name, line in got.seen.lines if name == "x-labels"]
    assert seen == (["a, b"] if "wsgi.input" in got.seen.state else ["a", "b"])


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("http://testserver/items?p=2&x=%7e", "http://testserver/v1/items?page=2&x=%7e"),
        ("/a?id=7", "/v1/a/7"),
        ("/b/7#top", "/v1/b?id=7#top"),
        ("/colours/gray", "/v1/colours/grey"),
        ("/static/a.png", "/static/a.png"),
        ("https://example.com/items?p=2", "https://example.com/items?p=2"),
        (None, None),
    ],
)
def test_links_in_a_body(ask, given, expected):
    got = ask("GET /v1/items", says={"next": given, "all": [given], "text": given})
    assert got.json == {"next": expected, "all": [expected], "text": given}


def test_a_link_that_is_sent_back(ask):
    assert ask("POST /v1/likes", {"target": "/v1/a/7"}).seen.json == {"target": "/a?id=7"}
