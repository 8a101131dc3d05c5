"""What versioning adds to a request of a FastAPI application."""

import asyncio
import importlib
import json
from functools import partial
from itertools import pairwise

from fastapi import FastAPI

from tests.bench import shop
from tests.bench.floor import floor
from tests.bench.inputs import generated
from tests.bench.timing import header, row, shown, side_by_side

OLDEST = shop.VERSIONS[0]
ADDRESS = {"street": "1 Mill Lane", "city": "Leeds"}
OLD_ORDER = {
    "customer": "customer-1",
    "address": ADDRESS | {"zip": "LS1 4AP"},
    "lines": [{"sku": "SKU-1", "qty": 2, "price": {"amount": "1.99", "currency": "EUR"}}] * 3,
}
NEW_ORDER = {
    "customer": "customer-1",
    "address": ADDRESS | {"postal_code": "LS1 4AP"},
    "lines": [{"sku": "SKU-1", "quantity": 2, "price": {"amount_minor": 199, "currency": "EUR"}}]
    * 3,
}


async def request(app, target, body):
    """The body of the response, straight from the ASGI application, with no server or client."""
    path, _, query = target.partition("?")
    headers = [(b"host", b"shop"), (b"accept", b"*/*"), (b"schema-version", OLDEST.encode())]
    if body:
        headers += [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    scope = {
        "type": "http",
        "asgi": {"version": "3.0", "spec_version": "2.4"},
        "method": "POST" if body else "GET",
        "path": path,
        "raw_path": path.encode(),
        "query_string": query.encode(),
        "headers": headers,
    }
    sent = []

    async def receive():
        return {"type": "http.request", "body": body}

    async def send(message):
        sent.append(message)

    await app(scope, receive, send)
    assert sent[0]["status"] == 200, sent
    return b"".join([message["body"] for message in sent[1:]])


def requests(loop, count, *arguments):
    """Many in one run of the loop, whose start costs as much as a small request."""

    async def batch():
        return [await request(*arguments) for _ in range(count)]

    return loop.run_until_complete(batch())[-1]


def with_middleware(project, peer, loop):
    """The contract's documents are those that Cadwyn serves."""
    documents = {
        name: json.loads(requests(loop, 1, peer, f"/openapi.json?version={name}", b""))
        for name in shop.VERSIONS
    }
    for document in documents.values():
        for operation in (one for path in document["paths"].values() for one in path.values()):
            operation["parameters"] = [
                one for one in operation["parameters"] if one["in"] != "header"
            ]
    contract = {
        "api": {"header": "Schema-Version"},
        "versions": {name: {"openapi": f"{name}.json"} for name in shop.VERSIONS},
        "mappings": [
            {"old": old, "new": new, "rules": rules}
            for (old, new), rules in zip(pairwise(shop.VERSIONS), shop.RULES, strict=True)
        ],
    }
    package = generated(project.contract(json.dumps(contract), "shop", **documents))
    app = shop.with_routes(FastAPI())
    app.add_middleware(importlib.import_module(f"{package.__name__}.shop.http").VersionMiddleware)
    return app


def measure(project, loop):
    bare, peer = shop.with_routes(FastAPI()), shop.with_cadwyn()
    ours = with_middleware(project, peer, loop)
    least = shop.with_routes(FastAPI())
    least.add_middleware(floor)
    bodies = [json.dumps(order).encode() for order in (OLD_ORDER, NEW_ORDER)]
    calls = {
        "GET one order": (50, "/orders/1", b"", b""),
        "POST one order": (50, "/orders", *bodies),
        "GET 100 orders": (2, "/orders?limit=100", b"", b""),
        "GET 1,000 orders": (1, "/orders?limit=1000", b"", b""),
        "an operation that no rule touches": (50, "/stock/SKU-1", b"", b""),
    }
    columns = ("request", "bare application", "the floor adds", "we add", "Cadwyn adds", "ratio")
    header("A FastAPI request three versions back", *columns)
    for work, (count, target, old, new) in calls.items():
        contenders = {
            "bare": partial(requests, loop, count, bare, target, new),
            "floor": partial(requests, loop, count, least, target, old),
            "ours": partial(requests, loop, count, ours, target, old),
            "peer": partial(requests, loop, count, peer, target, old),
        }
        for name in ("floor", "ours"):
            assert json.loads(contenders[name]()) == json.loads(contenders["peer"]()), (work, name)
        times = {name: seconds / count for name, seconds in side_by_side(contenders).items()}
        added = {name: seconds - times["bare"] for name, seconds in times.items()}
        row(
            work,
            shown(times["bare"]),
            shown(added["floor"]),
            f"{shown(added['ours'])} ({added['ours'] / times['bare']:.0%})",
            shown(added["peer"]),
            f"{added['peer'] / added['ours']:.1f}x",
        )


def run(project):
    with asyncio.Runner() as runner:
        measure(project, runner.get_loop())
