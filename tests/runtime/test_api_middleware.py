"""An awkward API behind the middleware, under both drivers."""

import json
from importlib import import_module
from types import SimpleNamespace

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from flask import Flask
from pydantic import BaseModel, Field

from tests.support.api import TEXT, WHOLE, array, body, fault, parameter, ref
from tests.support.project import Project, obj


def document(number):
    """Versions 1 to 3. Each name that changes is picked by `at`."""

    def at(*choices):
        return choices[number - 1]

    item, failure = body(ref("Item")), body(ref("Failure"))
    get = {"get": {"responses": {"200": item}}}
    search = [
        parameter(at("after", "cursor", "cursor"), "query", TEXT),
        parameter("ids", "query", array(WHOLE), explode=at(False, True, True)),
        parameter(at("max", "max", "max_cents"), "query", {"type": at("number", "number", "integer")}),
        parameter("filter", "query", obj(**{at("zip", "code", "code"): TEXT}), style="deepObject"),
        parameter(at("X-Old", "X-New", "X-New"), "header", WHOLE),
        *[parameter("label", "query", TEXT)] * (number == 1),
        *[parameter("X-Label", "header", TEXT)] * (number > 1),
    ]  # fmt: skip
    counted = body(ref("Item"), headers={at("X-Count", "X-Total", "X-Total"): {"schema": WHOLE}})
    write = {"requestBody": body(ref("Draft"), "multipart/form-data", required=True)}
    paths = {
        "/items": {
            "get": {"parameters": search, "responses": {"200": counted}},
            "post": write | {"responses": {at("200", "201", "201"): item, "4XX": failure}},
        },
        "/items/{id}": {
            "parameters": [parameter("id", "path", TEXT)],
            "get": {"responses": {"200": item, "default": failure}},
            "patch": {"requestBody": body(ref("Draft")), "responses": {"200": item} | at({}, {}, {"409": failure})},
            "delete": {"responses": {"204": {"description": ""}}},
        },
        "/items/count": {"get": {"responses": {"200": body(WHOLE)}}},
        "/items/{id}.csv": {"get": {"responses": {"200": {"description": ""}}}},
        "/numbers/{n}": get | {"parameters": [parameter("n", "path", WHOLE)]},
        at("/shelves/{shelf}/{name}.{type}", *["/files/{type}/{name}/{shelf}"] * 2): get,
        "/typed": {"get": {"responses": {"200": body(WHOLE, kind=at("application/vnd.old+json", *["application/json"] * 2))}}},
        "/internal/dump": get,
        "/traced": {"get": {"responses": {"200": body(ref("Item"), headers={"X-Trace": {"schema": TEXT, "required": True}})}}},
        "/ping": {"post": {"responses": {"200": item}} | at({}, {}, {"requestBody": body(ref("Draft"))})},
        "/download": {"get": {"responses": {"200": {"description": ""}, "default": failure}}},
        **at({"/fax": get}, {"/fax": get}, {"/items/export": get}),
    }  # fmt: skip
    price = at({"price": "number"}, {"cost": "number"}, {"cents": {"type": "integer", "maximum": 10**6}})  # fmt: skip
    schemas = {
        "Item": obj(name="string", kind={"enum": ["a", *["b"] * (number == 3)]}, **{at("zip", "code", "code"): TEXT}),
        "Draft": obj(**price, **at({}, {}, {"region": TEXT, "tenant": TEXT})),
        "Failure": obj([at("error", "error", "message")], **{at("error", "error", "message"): {"enum": ["no", *["never"] * (number == 3)]}}),
    }  # fmt: skip
    servers = [{"url": at("/old", "/old", "https://example.com/api")}]
    info = {"title": "", "version": str(number)}
    return {"openapi": "3.1.0", "info": info, "servers": servers, "paths": paths, "components": {"schemas": schemas}}  # fmt: skip


CONTRACT = """
api: {header: Version, prefix: "/v{version}", skip: ["* /internal/*", "GET /items/hidden"]}
versions: {"1": {openapi: a.json}, "2": {openapi: b.json}, "3": {openapi: c.json}}
mappings:
  - old: "1"
    new: "2"
    rules:
      - {old: Item.zip, new: Item.code}
      - {old: Draft.price, new: Draft.cost}
      - {old: "* query.after", new: "* query.cursor"}
      - {old: "GET /items query.filter.zip", new: "GET /items query.filter.code"}
      - {old: "GET /items query.label", new: "GET /items header.X-Label"}
      - {old: "GET /items header.X-Old", new: "GET /items header.X-New"}
      - {old: "GET /items 200 header.X-Count", new: "GET /items 200 header.X-Total"}
      - {old: "POST /items 200", new: "POST /items 201"}
      - {old: "GET /shelves/{shelf}/{name}.{type}", new: "GET /files/{type}/{name}/{shelf}"}
  - old: "2"
    new: "3"
    rules:
      - {old: Draft.cost, new: Draft.cents, convert: {scale: 100}}
      - {new: Draft.region, default: eu}
      - {new: Draft.tenant, default: {param: tenant}}
      - {old: "GET /items query.max", new: "GET /items query.max_cents", convert: {scale: 100}}
      - {field: Item.kind, unfit: reject}
      - {old: Failure.error, new: Failure.message, unfit: reject}
      - {new: "POST /ping request"}
      - {old: "GET /fax"}
      - {new: "GET /items/export"}
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("api"))
    project.contract(CONTRACT, a=document(1), b=document(2), c=document(3))
    return SimpleNamespace(project=project, sample=project.sample())


@pytest.fixture(scope="module")
def sample(built):
    return built.sample


@pytest.mark.parametrize(
    ("sent", "seen"),
    [
        ("x=%7e+a&&flag&after=a%2Bb", "x=%7e+a&flag&cursor=a%2Bb"),
        ("x=%7e+%FF&&flag", "x=%7e+%FF&&flag"),
        ("ids=1,2", "ids=1&ids=2"),
        ("ids=1%2C02", "ids=1&ids=2"),
        ("ids=1,x", "ids=1&ids=x"),
        ("after=a&after=b", "cursor=a&cursor=b"),
        ("max=19.99", "max_cents=1999"),
        ("filter[zip]=007&filter[x]=1", "filter%5Bx%5D=1&filter%5Bcode%5D=007"),
    ],
)
def test_query(ask, sent, seen):
    assert sorted(ask(f"GET /items?{sent}").seen.query.split("&")) == sorted(seen.split("&"))


@pytest.mark.parametrize(
    ("query", "code", "path"),
    [
        ("max=1e999999999999999999999", "contract_mismatch", "max"),
        ("max=0.001", "unrepresentable", "max"),
        ("cursor=a", "unrepresentable", "cursor"),
        ("max_cents=1", "unrepresentable", "max_cents"),
        ("filter[a]=1&filter[a][b]=2", "contract_mismatch", "filter"),
    ],
)
def test_bad_query(ask, query, code, path):
    got = ask(f"GET /items?{query}")
    assert (fault(got), got.seen) == ((422, code, "query", path), None)


def test_headers_both_ways(ask):
    got = ask("GET /items?label=a", headers={"X-Old": "5"}, adds={"X-Total": "7"})
    assert (got.seen.headers["x-new"], got.seen.headers["x-label"]) == ("5", "a")
    assert ("x-old" in got.seen.headers, got.seen.query) == (False, "")
    assert (got.headers["x-count"], "x-total" in got.headers) == ("7", False)
    assert fault(ask("GET /items?label=a%0D%0Ab")) == (422, "unrepresentable", "query", "label")


def test_a_fault_on_a_later_mapping_has_the_callers_name(ask):
    got = ask("POST /items", {"price": 0.001})
    assert fault(got) == (422, "unrepresentable", "body", "price")
    assert got.headers["content-type"] == "application/problem+json"


def test_a_limit_is_left_to_the_application(ask):
    assert ask("PATCH /items/1", {"price": 10**5}).seen.json == {"cents": 10**7}


def test_defaults_and_parameters_fill_a_post_and_not_a_patch(ask):
    got = ask("POST /items", {"price": 1}, params=lambda request: {"tenant": request.method})
    assert json.loads(got.seen.body) == {"cents": 100, "region": "eu", "tenant": "POST"}
    assert json.loads(ask("PATCH /items/1", {"price": 1}).seen.body) == {"cents": 100}
    assert ask("POST /items", {"price": 1}, params={}).status == 500


def test_bodies(ask):
    exact = ask("PATCH /items/1", b'{"x":0.1234567890123456789012}')
    assert exact.seen.body == b'{"x":0.1234567890123456789012}'
    form = {"content-type": "multipart/form-data; boundary=x"}
    assert ask("POST /items", b"--x--", form).seen.body == b"--x--"
    plain = {"content-type": "text/plain"}
    assert ask("PATCH /items/1", {"price": 1}, plain).status == 415
    assert ask("PATCH /items/1", b"price=1", plain).status == 415
    assert ask("PATCH /items/1", b"{}", {"content-encoding": "gzip"}).status == 415
    assert ask("PATCH /items/1", b'{"price":1,"price":2}').seen.body == b'{"cents":200}'
    assert ask("PATCH /items/1", b'{"price":').status == 400
    assert ask("PATCH /items/1", {"x": "x" * 20}, max_request_bytes=20).status == 413


@pytest.mark.parametrize(
    ("url", "path", "is_adapted"),
    [
        ("/items/count", "/items/count", False),
        ("/items/1.csv", "/items/1.csv", False),
        ("/numbers/x", "/numbers/x", True),
        ("/items/1/", "/items/1/", True),
        ("/items/a%2Fb", "/items/a/b", True),
        ("/items/hidden", "/items/hidden", False),
        ("/internal/dump", "/internal/dump", False),
        ("/v1/internal/dump", "/internal/dump", False),
        ("/old/items/1", "/api/items/1", True),
        ("/old/v1/items/1", "/api/items/1", True),
        ("/v2/old/items/count", "/api/items/count", False),
        ("/shelves/%C3%A9/a.tar.gz", "/files/gz/a.tar/é", True),
        ("/vendors/items", "/vendors/items", False),
        ("/v1/health", "/v1/health", False),
    ],
)
@pytest.mark.parametrize("root", ["", "/mount"])
def test_routing(ask, url, path, is_adapted, root):
    got = ask(f"GET {url}", says={"code": "1"}, root=root)
    assert (got.seen.path, got.json) == (path, {"zip" if is_adapted else "code": "1"})


@pytest.mark.parametrize(
    ("url", "status", "code"),
    [
        ("/fax", 410, "removed_operation"),
        ("/items/export", 404, "unknown_operation"),
        ("/files/a/b/c", 404, "unknown_operation"),
        ("/v9/items", 400, "unsupported_version"),
    ],
)
def test_refused_paths(ask, url, status, code):
    got = ask(f"GET {url}")
    assert (got.status, got.json["code"], got.seen) == (status, code, None)


def test_choosing_the_version(ask, built):
    def version(*arguments, **options):
        got = ask(*arguments, **options)
        assert got.headers["version"] == built.sample.caller_version(got.seen.state)
        return got.headers["version"], got.headers["vary"]

    assert version("GET /items") == ("1", "Version, Schema-Consumer")
    assert version("GET /api/items") == ("3", "Version")
    assert version("GET /items", version_for=lambda request: "2") == ("2", "Version, Schema-Consumer, *")  # fmt: skip
    assert version("GET /items", b"", {"Version": "3"}, version_for=pytest.fail) == ("3", "Version")
    assert ask("GET /v1/items", headers={"Version": "2"}).status == 400
    assert ask("GET /v3/items", source="2").status == 400
    assert ask("GET /health", headers={"Version": "9"}).status == 200


def test_pins_and_usage(ask, built):
    used, name = [], {"Schema-Consumer": "till"}
    built.sample.configure(pins={"till": "2"}, on_usage=used.append)
    try:
        for line in ("GET /items/count", "GET /items", "GET /fax", "GET /health", "GET /v3/items"):
            ask(line, headers=name)
    finally:
        built.sample.configure()
    assert [(one.served, one.consumer, one.outcome) for one in used] == [
        ("2", "till", "ok"),
        ("2", "till", "ok"),
        ("2", "till", "removed_operation"),
        ("3", "till", "ok"),
    ]


@pytest.mark.parametrize(
    ("line", "status", "says", "expected"),
    [
        ("POST /items", 201, {"code": "1"}, (200, {"zip": "1"})),
        ("POST /items", 418, {"message": "no"}, (418, {"error": "no"})),
        ("GET /items/1", 503, {"message": "no"}, (503, {"error": "no"})),
        ("PATCH /items/1", 409, {"message": "no"}, (409, {"error": "no"})),
        ("GET /items/1", 401, {"detail": "framework"}, (401, {"detail": "framework"})),
        ("POST /items", 500, {"message": "no"}, (500, {"message": "no"})),
    ],
)
def test_statuses(ask, line, status, says, expected):
    got = ask(line, b"" if "GET" in line else b"{}", status=status, says=says)
    assert (got.status, got.json) == expected


def test_responses_that_do_not_fit(ask):
    assert fault(ask("GET /items/1", says={"kind": "b"})) == (406, "unrepresentable", "body", "kind")  # fmt: skip
    assert ask("GET /items/1", says={"code": 1}).json == {"zip": 1}
    denied = ask("GET /items/1", status=403, says={"message": "never"})
    assert fault(denied) == (403, "unrepresentable", "body", "error")
    adds = {"set-cookie": "a=1", "location": "/files/a/b/c", "etag": '"1"'}
    done = ask("POST /items", b"{}", status=201, says={"kind": "b"}, adds=adds)
    assert (done.status, done.json["carried_out"], "etag" in done.headers) == (500, True, False)
    assert (done.headers["set-cookie"], done.headers["location"]) == ("a=1", "/shelves/c/b.a")


def test_media_types(ask):
    got = ask("GET /typed", headers={"accept": "application/vnd.old+json"}, says=1)
    assert "application/json" in got.seen.headers["accept"]
    assert (got.headers["content-type"], got.body) == ("application/vnd.old+json", b"1")
    mislabelled = ask("GET /items/1", says={"code": "1"}, adds={"content-type": "text/html"})
    assert mislabelled.json == {"zip": "1"}


@pytest.mark.parametrize(
    ("url", "given", "expected"),
    [
        ("/items/count", "/files/a/b%2F/c#x", "/shelves/c/b%2F.a#x"),
        ("/items/count", "http://testserver/api/items/1", "http://testserver/old/items/1"),
        ("/items/count", "http://example.com/files/a/b/c", "http://example.com/files/a/b/c"),
        ("/v1/items/count", "/items/1", "/v1/items/1"),
        ("/v3/items/count", "/items/1", "/v3/items/1"),
        ("/items", "?cursor=2", "/items?after=2"),
        ("/items", "/items?max_cents=5", "/items?max=0.05"),
        ("/items", "http://[", "http://["),
    ],
)
def test_links(ask, url, given, expected):
    got = ask(f"GET {url}", adds={"Link": f'<{given}>; title="</files/a/b/c>"'})
    assert got.headers["link"] == f'<{expected}>; title="</files/a/b/c>"'


def test_conditions_head_and_compression(ask):
    got = ask("GET /items/1", headers={"accept-encoding": "gzip"}, adds={"etag": '"7"'})
    assert (got.headers["etag"], got.seen.headers["accept-encoding"]) == ('"7;schema=1"', "identity")  # fmt: skip
    deleted = ask("DELETE /items/1", headers={"if-match": got.headers["etag"]}, status=204)
    assert deleted.seen.headers["if-match"] == '"7"'
    assert "if-none-match" not in ask("GET /items/1", headers={"if-none-match": '"7"'}).seen.headers
    head = ask("HEAD /items/1", says=b"", adds={"content-length": "99", "etag": '"7"'})
    assert (head.headers["etag"], head.headers.get("content-length", "0")) == ('"7;schema=1"', "0")


def test_a_download_whose_errors_change_keeps_its_ranges(ask):
    adds = {"etag": '"7"'}
    got = ask("GET /download", headers={"range": "bytes=0-1"}, says=b"[1", status=206, adds=adds)
    assert (got.seen.headers["range"], got.body, got.headers["etag"]) == ("bytes=0-1", b"[1", '"7"')
    assert "range" not in ask("GET /items/1", headers={"range": "bytes=0-1"}).seen.headers


def test_flask_is_not_reached_by_a_doubled_slash(built):
    app = Flask("items")
    app.get("/items/<id>")(lambda id: {"code": id})
    app.wsgi_app = import_module(f"{built.sample.__name__}.wsgi").VersionMiddleware(app.wsgi_app)
    odd = {"PATH_INFO": "//items/1", "REQUEST_METHOD": "get"}
    assert app.test_client().get("/", environ_overrides=odd).json == {"zip": "1"}


def test_a_required_header_may_be_left_to_an_outer_layer(ask):
    assert ask("GET /traced", says={"code": "1"}).json == {"zip": "1"}


def test_a_body_that_the_callers_version_ignored_does_not_arrive(ask):
    assert ask("POST /ping", {"cents": 1}).seen.body == b""
    assert ask("POST /ping", {"cents": 1}, {"Version": "3"}).seen.body == b'{"cents": 1}'


def test_a_guarded_document_stays_guarded(ask):
    assert ask("GET /openapi.json", status=401).json == {}
    assert ask("GET /openapi.json", status=404).status == 404
    assert "paths" in ask("GET /openapi.json", status=404, openapi_url="/openapi.json").json
    assert ask("GET /openapi.json", status=404, openapi_url=None).status == 404
    assert ask("GET /openapi.json", root="/mount").json["servers"][0] == {"url": "/mount"}


def test_on_error(ask):
    assert ask("GET /fax", on_error=lambda problem: {"e": problem["code"]}).json == {"e": "removed_operation"}  # fmt: skip
    assert ask("GET /fax", on_error=lambda problem: (404, {})).status == 404


def test_fastapis_own_errors_and_an_awaited_version(built):
    class Draft(BaseModel):
        cents: int = Field(gt=0)

    async def version_for(request):
        return request.header("X-Account")

    app = FastAPI()

    @app.patch("/items/{id}")
    def change(id: str, draft: Draft): ...

    middleware = import_module(f"{built.sample.__name__}.http").VersionMiddleware
    app.add_middleware(middleware, version_for=version_for, params={"tenant": "t"})
    for version, name in (("1", "price"), ("2", "cost")):
        for sent in ({name: 0}, {}):
            got = TestClient(app).patch("/items/1", json=sent, headers={"X-Account": version})
            (error,) = got.json()["detail"]
            assert (error["loc"], "input" in error) == (["body", name], False)


@pytest.mark.parametrize(
    ("file", "right", "wrong"),
    [
        ("sample/routes.py", "is_up=True", "is_up=True"),
        ("sample/adapters/v2_to_v3.py", '"region", "eu"', '"region", 1'),
        ("sample/adapters/v3_to_v2.py", 'new.pop("message")', 'new.pop("message") + "!"'),
        ("_runtime/http/api/request_body.py", "encode_lenient(values[0])", 'b"{}"'),
    ],
)
def test_the_generated_tests_see_a_fault(built, file, right, wrong):
    project, name = built.project, f"generated/{file}"
    before = project.read(name)
    project.edit(name, right, wrong)
    try:
        done = project.python("-B", "-m", "pytest", "-qx", "generated/sample/test_operations.py")
    finally:
        project.write(name, before.encode())
    assert done.status == (right != wrong), done.said
