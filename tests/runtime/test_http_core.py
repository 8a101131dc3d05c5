"""The drivers under cores of their own, and the parts of the core that need no server."""

import asyncio
import re
import sys
from importlib import import_module
from types import SimpleNamespace
from wsgiref.validate import validator

import pytest
from hypothesis import given
from hypothesis import strategies as st
from werkzeug.test import Client

from generated import user
from generated.user.wsgi import VersionMiddleware
from schemashim.runtime.http import bodies
from schemashim.runtime.http.asgi import AsgiDriver
from schemashim.runtime.http.exchange import Exchange, Forward, Head, Pass, Response
from schemashim.runtime.http.headers import HeaderEdit, encoded
from schemashim.runtime.http.readers import BodyReader
from schemashim.runtime.http.templates import path_pattern
from schemashim.runtime.http.wsgi import WsgiDriver
from tests.support.project import obj

TEXT = [("content-type", "text/plain")]
HEAD = Head(200, encoded(TEXT))
VARYING = Pass(HeaderEdit(rewrites={"vary": lambda own: f"{own}, Version".lstrip(", ")}))


def always(decision):
    return SimpleNamespace(decide=lambda request: decision)


class Rewriting(Exchange):
    def __init__(self):
        self.reader = BodyReader(10)

    def refuse(self, error):
        return Response(413, HEAD.headers, b"")

    def forward(self):
        headers = HeaderEdit({"x-old": None, "x-new": "1"})
        return Forward("PUT", "/é", "b=2", headers, self.reader.body * 2)

    def relay(self, head):
        return bodies.Whole(lambda body: Response(head.status, head.headers, body.upper()))


def through_asgi(core, messages, received=({"type": "http.request", "body": b"ab"},)):
    seen, sent, waiting = {}, [], list(received)

    async def app(scope, receive, send):
        seen.update(scope, body=(await receive())["body"])
        for message in messages:
            await send(message)

    async def receive():
        return waiting.pop(0)

    async def send(message):
        sent.append(message)

    scope = {"type": "http", "method": "POST", "root_path": "/api", "path": "/api/a"}
    scope["headers"] = iter([(b"x-old", b"1"), (b"x-kept", b"1")])
    asyncio.run(AsgiDriver(app, core)(scope, receive, send))
    return seen, sent


def start(*headers, **more):
    return {"type": "http.response.start", "status": 200, "headers": iter(headers), **more}


def test_asgi_rewrites_each_part_and_keeps_iterated_headers_and_trailers():
    trailers = [(b"server-timing", b"db"), (b"content-digest", b"stale")]
    seen, sent = through_asgi(
        always(Rewriting()),
        [
            start((b"x-own", b"1"), trailers=True),
            {"type": "http.response.body", "body": b"ok"},
            {"type": "http.response.trailers", "headers": iter(trailers)},
        ],
    )
    parts = [seen[key] for key in ("method", "path", "raw_path", "query_string", "body")]
    assert parts == ["PUT", "/api/é", b"/api/%C3%A9", b"b=2", b"abab"]
    assert seen["headers"] == [(b"x-kept", b"1"), (b"x-new", b"1"), (b"content-length", b"4")]
    assert (sent[0]["headers"], sent[0]["trailers"]) == ([(b"x-own", b"1")], True)
    assert (sent[1]["body"], sent[2]["headers"]) == (b"OK", [(b"server-timing", b"db")])


def test_asgi_application_never_sees_half_a_body():
    half = {"type": "http.request", "body": b"a", "more_body": True}
    assert through_asgi(always(Rewriting()), [], [half, {"type": "http.disconnect"}]) == ({}, [])


@pytest.mark.parametrize(
    ("own", "headers"),
    [
        ((b"x-own", b"1"), [(b"x-own", b"1"), (b"vary", b"Version")]),
        ((b"Vary", b"Origin"), [(b"vary", b"Origin, Version")]),
    ],
)
def test_asgi_passes_with_headers_added(own, headers):
    seen, sent = through_asgi(always(VARYING), [start(own)])
    assert (seen["body"], sent[0]["headers"]) == (b"ab", headers)


def test_an_edit_joins_the_lines_that_it_rewrites_and_keeps_the_others_as_they_came():
    edit = HeaderEdit({"gone": None, "two": ["1", "2"]}, {"etag": str.upper, "vary": str.upper})
    lines = [(b"Vary", b"a"), (b"X-Own", b"\xff"), (b"GONE", b"1"), (b"vary", b"b")]
    assert edit.applied(lines, 0) == [
        (b"X-Own", b"\xff"),
        (b"two", b"1"),
        (b"two", b"2"),
        (b"vary", b"A, B"),
        (b"content-length", b"0"),
    ]
    assert edit.applied([]) == [(b"two", b"1"), (b"two", b"2")]
    assert (edit | {"vary": None, "two": None}).applied(lines) == [(b"X-Own", b"\xff")]


def through_wsgi(core, app):
    client = Client(validator(WsgiDriver(app, core)))
    return client.post("/a", data=b"ab", headers={"X-Old": "1"}, buffered=True)


def test_wsgi_rewrites_each_part_and_closes_the_body():
    seen = {}

    class Body(list):
        def close(self):
            seen["closed"] = True

    def app(environ, start_response):
        seen.update(environ, body=environ["wsgi.input"].read(9))
        start_response("200 Fine", TEXT)(b"written, ")
        return Body([b"returned"])

    response = through_wsgi(always(Rewriting()), app)
    assert (response.status, response.text) == ("200 Fine", "WRITTEN, RETURNED")
    keys = "REQUEST_METHOD", "PATH_INFO", "QUERY_STRING", "CONTENT_LENGTH", "body", "closed"
    assert [seen[key] for key in keys] == ["PUT", "/Ã©", "b=2", "4", b"abab", True]
    assert (seen["HTTP_X_NEW"], "HTTP_X_OLD" in seen) == ("1", False)


def test_wsgi_error_replaces_a_response_that_is_held_back():
    def app(environ, start_response):
        start_response("200 OK", TEXT)
        yield b"half"
        try:
            raise OSError
        except OSError:
            start_response("503 Service Unavailable", TEXT, sys.exc_info())
        yield b"sorry"

    response = through_wsgi(always(Rewriting()), app)
    assert (response.status_code, response.text) == (503, "SORRY")


def test_wsgi_passes_with_headers_added():
    def app(environ, start_response):
        start_response("200 OK", [*TEXT, ("Vary", "Origin")])
        return [environ["wsgi.input"].read(2)]

    response = through_wsgi(always(VARYING), app)
    assert (response.headers["vary"], response.text) == ("Origin, Version", "ab")


@pytest.mark.parametrize(
    ("template", "fits", "other"),
    [
        ("/users/{id}", "/users/a b", "/users/1/posts"),
        ("/users/*/posts", "/users/1/posts", "/users/posts"),
        ("/users/<int:id>", "/users/1", "/users/me"),
        ("/users/<string(length=2):id>", "/users/me", "/users"),
        ("users/<uuid:id>/", "/users/1/", "/user/1/"),
        ("/files/<path:rest>", "/files/a/b\n", "/file/a"),
        ("/files/{rest:path}.json", "/files/a/b.json", "/files/a/bxjson"),
        ("/jobs/{id}:cancel", "/jobs/1:cancel", "/jobs/1"),
        ("/", "/", "/a"),
    ],
)
def test_path_templates(template, fits, other):
    assert re.fullmatch(path_pattern(template), fits)
    assert not re.fullmatch(path_pattern(template), other)


@pytest.mark.parametrize(
    "path", ["/u/:id", r"^u/(?P<id>\d+)$", "/u/{id", "/u/**", "/u/.*", "/u?a=1"]
)
def test_path_that_would_match_nothing_is_refused(path):
    with pytest.raises(ValueError, match="not a template"):
        path_pattern(path)


@given(st.lists(st.integers(0, 50)))
def test_events_do_not_depend_on_where_chunks_end(cuts):
    stream = b"data: a\r\ndata: b\r\n\r\n: c\n\nevent: d\rdata:e\r\r"
    relay = bodies.Events(HEAD, lambda one: one | {"data": one["data"].upper().replace("\n", "")})
    ends = [0, *sorted(cuts), None]
    output = b"".join(
        relay.feed(stream[ends[n] : end], last=end is None) for n, end in enumerate(ends[1:])
    )
    assert output == b"data: AB\n\n: c\n\nevent: d\ndata: E\n\n"


def test_record_past_the_limit_ends_the_stream(monkeypatch):
    monkeypatch.setattr(bodies, "MAX_PAYLOAD_BYTES", 4)
    relay = bodies.Records(HEAD, lambda record: b"%d" % len(record), b"\n")
    assert [relay.feed(one, last=False) for one in (b"a\nbb", b"bbb", b"b\nc\n")] == [
        b"1\n",
        b"5",
        b"",
    ]


def test_changed_field_in_a_recursion(project):
    old, new = (
        obj(["id"], id="integer", kids={"type": "array", "items": {"$ref": "#"}}, **{key: "string"})
        for key in ("name", "title")
    )
    sample = project.pair(
        old, new, "[{old: '#.name', new: '#.title'}]", top="integrations: http"
    ).sample()
    contract = import_module(f"{sample.__name__}.routes").CONTRACT
    module = import_module(f"{sample.__name__.partition('.')[0]}._runtime.http.request_bodies")
    parts = [{"kids": [{"kids": [{"name": "a"}]}]}, {"id": 1, "kids": [{"id": 2}]}]
    found = [module.changed_field(contract, part, "1", "2", {}) for part in parts]
    assert found == ["kids.0.kids.0.name", None]


@pytest.mark.parametrize("charset", ["punycode", "utf-16", "nonsense"])
def test_a_payload_in_another_charset_is_not_decoded(charset):
    client = Client(VersionMiddleware(pytest.fail, paths=["/users"], source="3.0.0"))
    headers = {"Schema-Version": "2", "Content-Type": f"application/json; charset={charset}"}
    assert client.post("/users", data=b"{}", headers=headers).status_code == 415


def test_the_application_of_a_payload_can_ask_for_its_callers_version():
    def app(environ, start_response):
        start_response("404 Not Found", TEXT)
        return [user.caller_version(environ).encode()]

    client = Client(VersionMiddleware(app, paths=["/users"], source="3.0.0"))
    assert client.get("/users", headers={"Schema-Version": "2"}).text == "2.0.0"
    with pytest.raises(LookupError, match="no version for this request"):
        client.get("/other")
