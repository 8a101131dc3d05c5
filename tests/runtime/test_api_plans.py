"""What the middleware decides once must hold for each later request."""

import gzip
import json
from importlib import import_module

import pytest
from werkzeug.test import Client

from tests.support.api import TEXT, body, openapi, parameter, ref, two_versions
from tests.support.project import obj

NEW, OLD = {"title": "a"}, {"name": "a"}
RENAME = "\n  rules: [{old: Item.name, new: Item.title}]"
JSON = {"Content-Type": "application/json"}


def document(at):
    item = body(ref("Item"))
    paths = {"/items": {"post": {"requestBody": item, "responses": {"200": item}}}}
    return openapi(paths, {"Item": obj(**{at("name", "title"): TEXT})})


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return two_versions(tmp_path_factory.mktemp("plans"), document, RENAME)


def serving(sample, answer, **options):
    """One middleware for many requests. `answer` gives a status, headers and a body."""

    def app(environ, start_response):
        status, headers, content = answer(environ)
        start_response(f"{status} Status", [*headers.items()])
        return [content]

    return Client(import_module(f"{sample.__name__}.wsgi").VersionMiddleware(app, **options))


def test_one_response_leaves_nothing_behind_for_the_next(sample):
    text = json.dumps(NEW).encode()
    in_utf_16 = {"Content-Type": "application/json; charset=utf-16"}
    cases = [
        ((200, JSON | {"Vary": "Origin", "ETag": '"1"'}, text), 200, OLD),
        ((200, JSON, text), 200, OLD),
        ((404, JSON, text), 404, NEW),
        ((200, in_utf_16, json.dumps(NEW).encode("utf-16")), 200, OLD),
        ((200, {}, gzip.compress(text)), 200, None),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(text)), 500, None),
    ] * 2
    answers = (answer for answer, _, _ in cases)
    client = serving(sample, lambda environ: next(answers))
    for (_, own, _), status, expected in cases:
        got = client.post("/items", json=OLD, headers={"Version": "1"})
        assert got.status_code == status
        assert expected is None or got.json == expected
        assert got.headers["Vary"] == ("Origin, Version" if "Vary" in own else "Version")
        assert got.headers.get("ETag") == ('"1;schema=1"' if "ETag" in own else None)


def test_params_are_computed_only_for_a_rule_that_takes_one(sample):
    client = serving(sample, lambda environ: (200, JSON, b"{}"), params=pytest.fail)
    assert client.post("/items", json=OLD).status_code == 200


def test_a_changed_body_does_not_change_the_links_to_its_operation(sample):
    steps = import_module(f"{sample.__name__}.traffic.v2_to_v1").STEPS
    assert [key.status for key in steps] == ["200"]


@pytest.mark.parametrize("template", ["/api/kept/{id}", "/{area}/kept/{id}"])
def test_a_base_path_names_no_version_where_another_has_the_whole_path(tmp_path, template):
    def mounted(at):
        names = [name for name in ("area", "id") if f"{{{name}}}" in template]
        get = {"get": {"responses": {"200": body(TEXT)}}}
        kept = get | {"parameters": [parameter(name, "path", TEXT) for name in names]}
        return openapi({"/items": get, template: kept}, {}, servers=[{"url": at("/", "/api")}])

    client = serving(two_versions(tmp_path, mounted, ""), lambda environ: (200, JSON, b'""'))
    versions = [client.get(path).headers["Version"] for path in ("/api/items", "/api/kept/1")]
    assert versions == ["2", "1"]
