"""Pieces of OpenAPI documents, and a scripted application behind each driver of the middleware."""

import asyncio
import json
from importlib import import_module
from types import SimpleNamespace
from urllib.parse import unquote

import pytest
from werkzeug.test import Client

from tests.support.project import Project

TEXT, WHOLE, NUMBER = {"type": "string"}, {"type": "integer"}, {"type": "number"}
EMPTY = {"204": {"description": ""}}


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def array(items):
    return {"type": "array", "items": items}


def body(schema, *others, kind="application/json", **more):
    content = {kind: {"schema": schema}} | {other: {} for other in others}
    return {"description": "", "content": content, **more}


def parameter(name, place, schema, **more):
    return {"name": name, "in": place, "schema": schema, "required": place == "path", **more}


def openapi(paths, schemas, **more):
    head = {"openapi": "3.2.0", "info": {"title": "", "version": "1"}}
    return head | {"paths": paths, "components": {"schemas": schemas}, **more}


def two_versions(folder, document, mapping):
    """`document` takes a function that picks the old or the new one of two values."""
    contract = (
        'api: {header: Version, prefix: "/v{version}"}\n'
        'versions: {"1": {openapi: a.json}, "2": {openapi: b.json}}\n'
        f'mappings:\n- old: "1"\n  new: "2"{mapping}'
    )
    documents = {"a": document(lambda old, new: old), "b": document(lambda old, new: new)}
    return Project(folder).contract(contract, **documents).sample()


def through_wsgi(package, options, method, url, headers, content, root, answer):
    def application(environ, start_response):
        names = (key for key in environ if key.startswith(("HTTP_", "CONTENT_")))
        own = {key.removeprefix("HTTP_").lower().replace("_", "-"): environ[key] for key in names}
        path, query = environ["PATH_INFO"].encode("latin-1").decode(), environ["QUERY_STRING"]
        sent = environ["wsgi.input"].read()
        status, pairs, chunks = answer(environ, path, query, [*own.items()], sent)
        start_response(f"{status} Status", pairs)
        return chunks

    client = Client(import_module(f"{package}.wsgi").VersionMiddleware(application, **options), use_cookies=False)  # fmt: skip
    base = f"http://testserver{root}"
    got = client.open(url, base, method=method, headers=headers, data=content, buffered=True)
    return got.status_code, [(k.lower(), v) for k, v in got.headers], got.data


def through_asgi(package, options, method, url, headers, content, root, answer):
    async def application(scope, receive, send):
        own = [(k.decode(), v.decode("latin-1")) for k, v in scope["headers"]]
        path, query = scope["path"].removeprefix(root), scope["query_string"].decode()
        received = [await receive()]
        while received[-1].get("more_body"):
            received.append(await receive())
        whole = b"".join(one["body"] for one in received)
        status, pairs, chunks = answer(scope, path, query, own, whole)
        pairs = [(k.encode(), v.encode()) for k, v in pairs]
        await send({"type": "http.response.start", "status": status, "headers": pairs})
        for message in _messages("http.response.body", chunks):
            await send(message)

    async def receive():
        return next(arriving)

    async def send(message):
        sent.append(message)

    arriving = _messages("http.request", pieces(content, max(7, len(content) // 50)))
    sent, (path, _, query) = [], (root + url).partition("?")
    pairs = [(k.encode(), v.encode()) for k, v in [("host", "testserver"), *headers]]
    scope = {"type": "http", "method": method, "path": unquote(path), "raw_path": path.encode()}
    scope |= {"root_path": root, "query_string": query.encode(), "headers": pairs}
    middleware = import_module(f"{package}.http").VersionMiddleware(application, **options)
    asyncio.run(middleware(scope, receive, send))
    own = [(k.decode().lower(), v.decode()) for k, v in sent[0]["headers"]]
    return sent[0]["status"], own, b"".join(one["body"] for one in sent[1:])


def _messages(kind, chunks):
    for number, chunk in enumerate(chunks, 1):
        yield {"type": kind, "body": chunk, "more_body": number < len(chunks)}


def pieces(content, size):
    return [content[start : start + size] for start in range(0, len(content), size)] or [b""]


@pytest.fixture(scope="module", params=[through_asgi, through_wsgi], ids=["asgi", "wsgi"])
def ask(request, sample):
    """Sends one request through the middleware of the test module's `sample`."""

    def ask(line, data=b"", headers=None, *, says=b"{}", status=200, adds=None, root="", chunk=None, **options):  # fmt: skip
        """The application answers `says` in pieces of `chunk`. `seen` is what it got, or None."""
        seen = []

        def answer(state, path, query, lines, content):
            seen.append(_message(lines, content, state=state, path=path, query=query))
            text, own = as_bytes(says), {"content-type": "application/json"} | (adds or {})
            return status, _lines(own), pieces(text, chunk) if chunk else [text]

        headers = ({"content-type": "application/json"} if data else {}) | (headers or {})
        options = {"params": {"tenant": "t"}} | options
        code, lines, content = request.param(
            sample.__name__, options, *line.split(), _lines(headers), as_bytes(data), root, answer
        )
        return _message(lines, content, status=code, seen=seen[0] if seen else None)

    return ask


def _lines(headers):
    """A list stands for several lines of one header."""
    lists = {name: one if isinstance(one, list) else [one] for name, one in headers.items()}
    return [(name, line) for name, lines in lists.items() for line in lines]


def _message(lines, content, **more):
    try:
        data = json.loads(content)
    except ValueError:
        data = None
    return SimpleNamespace(lines=lines, headers=dict(lines), body=content, json=data, **more)


def as_bytes(value):
    return value if isinstance(value, bytes) else json.dumps(value).encode()


def fault(got):
    return got.status, got.json["code"], got.json.get("in"), got.json["path"]
