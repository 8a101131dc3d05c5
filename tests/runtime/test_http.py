"""The middleware in FastAPI, Flask and Django, each behind a real server."""

import json
import threading
from contextlib import ExitStack
from importlib import import_module
from types import SimpleNamespace

import django.http
import fastapi
import flask
import pytest

from tests.support.project import Project, obj
from tests.support.servers import django_applications, serve_asgi, serve_wsgi

OLD, NEW = {"Schema-Version": "1"}, {"Schema-Version": "2"}
JSON = {"Content-Type": "application/json"}
METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH"]
RULES = "[{old: price, new: cents, convert: {scale: 100}}, {new: unit, default: kg}]"


class Application:
    """Says what a test tells it to, and keeps what it saw."""

    def __init__(self):
        self.says()

    def says(self, *chunks, status=200, headers=JSON):
        self.seen = None
        self._response = status, headers, chunks or [b'{"cents": 150}']

    def __call__(self, headers, body):
        self.seen = SimpleNamespace(headers={k.lower(): v for k, v in headers.items()}, body=body)
        status, headers, chunks = self._response
        return status, headers, (one() if callable(one) else one for one in chunks)


def in_fastapi(application, package, **options):
    app = fastapi.FastAPI()

    @app.api_route("/items/{id}", methods=METHODS)
    async def view(request: fastapi.Request):
        status, headers, chunks = application(request.headers, await request.body())
        return fastapi.responses.StreamingResponse(chunks, status, headers)

    middleware = import_module(f"{package}.http").VersionMiddleware
    app.add_middleware(middleware, paths=["/items/{id}"], **options)
    return serve_asgi(app)


def in_flask(application, package, **options):
    app = flask.Flask(__name__)

    class Response(flask.Response):
        default_mimetype = None

    @app.route("/items/<int:id>", methods=METHODS)
    def view(id):
        status, headers, chunks = application(flask.request.headers, flask.request.get_data())
        return Response(chunks, status, headers)

    middleware = import_module(f"{package}.wsgi").VersionMiddleware
    app.wsgi_app = middleware(app.wsgi_app, paths=["/items/<int:id>"], **options)
    return serve_wsgi(app)


def in_django(application, package, **options):
    def view(request, id):
        status, headers, chunks = application(request.headers, request.body)
        response = django.http.StreamingHttpResponse(chunks, status=status, headers=headers)
        if "Content-Type" not in headers:
            del response["Content-Type"]
        return response

    middleware = import_module(f"{package}.wsgi").VersionMiddleware
    app, _ = django_applications({"items/<int:id>": view})
    return serve_wsgi(middleware(app, paths=["items/<int:id>"], **options))


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    old = obj(["price"], price={"type": "number", "maximum": 1000}, sku="string")
    new = obj(["cents"], cents="integer", sku="string", unit="string")
    project = Project(tmp_path_factory.mktemp("http"))
    sample = project.pair(old, new, RULES, top="integrations: http").sample()
    return sample.__name__


@pytest.fixture(scope="module", params=[in_fastapi, in_flask, in_django])
def servers(request, package):
    application = Application()
    with ExitStack() as stack:
        options = {"source": "2", "max_request_bytes": 1000}
        yield application, {
            mode: stack.enter_context(request.param(application, package, request_bodies=mode, **options))
            for mode in ("reject", "adapt", "pass")
        }  # fmt: skip


@pytest.fixture
def app(servers):
    servers[0].says()
    return servers[0]


@pytest.fixture
def ask(servers):
    def ask(method="GET", headers=None, mode="reject", **options):
        return servers[1][mode].request(
            method, "/items/1", headers=OLD | (headers or {}), **options
        )

    ask.client = servers[1]["reject"]
    return ask


def test_numbers_keep_their_value(app, ask):
    app.says(b'{"cents": 150, "ra', b'te": 99999999999999.99}')
    assert ask().text == '{"rate":99999999999999.99,"price":1.5}'
    assert ask(headers=NEW).text == '{"cents":150,"rate":99999999999999.99}'


def test_application_is_asked_for_whole_and_plain_bodies(app, ask):
    ask(headers={"Range": "bytes=0-3", "Accept-Encoding": "gzip"})
    assert (app.seen.headers["accept-encoding"], "range" in app.seen.headers) == ("identity", False)


def test_each_version_has_its_own_tag(app, ask):
    app.says(headers=JSON | {"ETag": 'W/"7"'})
    assert ask().headers["etag"] == ask("HEAD").headers["etag"] == 'W/"7;schema=1"'
    assert ask(headers=NEW).headers["etag"] == 'W/"7"'
    app.says(b"", status=304, headers={"ETag": '"7"'})
    response = ask(headers={"If-None-Match": '"7;schema=1"'})
    assert (response.status_code, response.headers["etag"]) == (304, '"7;schema=1"')
    assert response.headers["vary"] == "Schema-Version, Schema-Consumer"


DATE = "Fri, 01 Jan 2027 00:00:00 GMT"


@pytest.mark.parametrize(
    ("method", "sent", "seen"),
    [
        ("GET", {"if-none-match": '"6", W/"7;schema=1", "8;schema=10"'}, {"if-none-match": 'W/"7"'}),
        ("GET", NEW | {"if-none-match": '"7;schema=1"', "if-modified-since": DATE}, {}),
        ("GET", {"if-modified-since": DATE}, {"if-modified-since": DATE}),
        ("GET", {"Schema-Version": "", "if-modified-since": DATE}, {}),
        ("PUT", {"if-none-match": "*"}, {"if-none-match": "*"}),
        ("PUT", NEW | {"if-none-match": '"7;schema=1"'}, {"if-none-match": '"7"'}),
        ("PUT", {"if-match": '"7;schema=1", "8"'}, {"if-match": '"7", "8"'}),
        ("PUT", {"if-unmodified-since": DATE}, {"if-unmodified-since": DATE}),
    ],
)  # fmt: skip
def test_conditions(app, ask, method, sent, seen):
    ask(method, sent)
    assert {k: v for k, v in app.seen.headers.items() if k.startswith("if-")} == seen


def test_failure_keeps_the_application_s_headers_and_is_not_cached(app, ask):
    kept = {"location": "/items/2", "set-cookie": "a=b", "access-control-allow-origin": "*"}
    others = {"ETag": '"7"', "Cache-Control": "max-age=60", "Access-Control-Expose-Headers": "X-A"}
    app.says(b'{"cents": 999999}', status=201, headers=JSON | kept | others)
    response = ask("POST")
    assert (response.status_code, response.json()["error"]["carried_out"]) == (500, True)
    assert {name: response.headers[name] for name in kept} == kept
    assert (response.headers["cache-control"], "etag" in response.headers) == ("no-store", False)
    exposed = response.headers["access-control-expose-headers"]
    assert exposed == "X-A, Schema-Version, Deprecation, Sunset"


def test_empty_success_stays_one(app, ask):
    app.says(b"", status=201, headers=JSON | {"Location": "/items/2"})
    response = ask("POST")
    assert (response.status_code, response.headers["location"], response.text) == (
        201,
        "/items/2",
        "",
    )


def test_body_is_read_in_its_charset_and_sent_in_utf_8(app, ask):
    latin = {"Content-Type": "application/json; charset=ISO-8859-1"}
    app.says(b'{"cents": 100, "sku": "\xe9"}', headers=latin)
    response = ask()
    assert response.headers["content-type"] == "application/json; charset=utf-8"
    assert json.loads(response.text) == {"price": 1, "sku": "é"}


def test_without_a_content_type_only_json_is_adapted(app, ask):
    app.says(b"\n", b'{"cents": 150}', headers={})
    assert ask().text == '{"price":1.5}'
    app.says(b"\n", b"plain", headers={})
    assert ask().text == "\nplain"


def test_json_lines_arrive_one_by_one(app, ask):
    first_is_read = threading.Event()

    def rest():
        return b'nts": 250}\r\n{"cents": "x"}\n{"cents": 350}' * first_is_read.wait(20)

    app.says(b'{"cents": 150}\n{"ce', rest, headers={"Content-Type": "application/x-ndjson"})
    with ask.client.stream("GET", "/items/1", headers=OLD) as response:
        lines = map(json.loads, response.iter_lines())
        assert next(lines) == {"price": 1.5}
        first_is_read.set()
        second, third, fourth = lines
    assert (second, fourth) == ({"price": 2.5}, {"price": 3.5})
    assert third["error"]["code"] == "contract_mismatch"


def test_server_sent_events(app, ask):
    app.says(
        b': hello\n\nid: 1\r\nevent: item\r\ndata: {"cents":\r',
        b'\ndata: 150}\r\n\r\nevent: ping\ndata: {"at": 3}\n\n',
        b'event: item\ndata: {"cents": "x"}\n\ndata: [DONE]\n\n',
        headers={"Content-Type": "text/event-stream"},
    )
    comment, item, ping, invalid, done, end = ask().text.split("\n\n")
    assert item == 'id: 1\nevent: item\ndata: {"price":1.5}'
    assert (comment, ping, done, end) == (
        ": hello",
        'event: ping\ndata: {"at": 3}',
        "data: [DONE]",
        "",
    )
    assert invalid.startswith('event: error\ndata: {"ok":false')


PATCH, FORM = "application/json-patch+json", "application/x-www-form-urlencoded"


@pytest.mark.parametrize(
    ("mode", "method", "kind", "body", "outcome"),
    [
        ("reject", "POST", None, b'{"price": 1.5}', "422 changed_field"),
        ("reject", "POST", None, b'{"cents": 150}', "422 changed_field"),
        ("reject", "POST", None, b'[{"sku": "A"}, {"price": 1.5}]', "422 changed_field"),
        ("reject", "PATCH", None, b'{"price": null}', "422 changed_field"),
        ("reject", "POST", FORM, b'{"price": 1.5}', "422 changed_field"),
        ("reject", "PATCH", PATCH, b'[{"op": "remove", "path": "/price"}]', "422 changed_field"),
        ("reject", "POST", "application/jsonl", b'{}\n{"price": 1}\n', "422 changed_field"),
        ("reject", "POST", None, b'{"price": 1, "price": 2}', "400 invalid_json"),
        ("reject", "POST", None, b'{"sku": "%b"}' % (b"A" * 1000), "413 request_too_large"),
        ("reject", "POST", None, b'{ "sku": "A" }', b'{ "sku": "A" }'),
        ("reject", "POST", FORM, b"a=1", b"a=1"),
        ("reject", "POST", "image/png", b"A" * 2000, b"A" * 2000),
        ("pass", "POST", None, b'{"price": 1.5}', b'{"price": 1.5}'),
        ("adapt", "PUT", None, b'{"price": 1.5}', b'{"cents":150,"unit":"kg"}'),
        ("adapt", "PUT", None, b'{"sku": "A"}', "422 contract_mismatch"),
        ("adapt", "PUT", None, b'{"price": 1.555}', "422 unrepresentable"),
        ("adapt", "PATCH", None, b'{"sku": "A"}', b'{"sku": "A"}'),
        ("adapt", "PATCH", None, b'{"price": 1.5}', "422 unrepresentable"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_request_bodies(app, ask, mode, method, kind, body, outcome):
    response = ask(method, {"Content-Type": kind or "application/json"}, mode, content=body)
    refusal = app.seen is None and f"{response.status_code} {response.json()['error']['code']}"
    assert (refusal or app.seen.body) == outcome


def test_body_of_unknown_length(app, ask):
    assert ask("POST", JSON, content=iter([b" " * 600] * 2)).status_code == 413
    ask("POST", JSON, "adapt", content=iter([b'{"price"', b": 1}"]))
    assert app.seen.body == b'{"cents":100,"unit":"kg"}'


def test_caller_of_the_application_s_version_sends_what_it_likes(app, ask):
    ask("POST", JSON | NEW, content=b"{" * 2000)
    assert app.seen.body == b"{" * 2000
