"""specs/shop on real servers: the FastAPI example, and parts of it in Flask and Django."""

import json
import runpy
import sys

import pytest
from fastapi.testclient import TestClient
from flask import Flask
from flask import request as flask_request

from generated import UnsupportedVersion, shop
from generated.shop.v2024_01_15.models import Money
from generated.shop.wsgi import VersionMiddleware
from tests.support.servers import django_applications, serve_asgi, serve_wsgi

FIRST, SECOND, NEWEST = ({"Shop-Version": name} for name in shop.VERSIONS)
LINES = [{"product": "tea", "quantity": 2}]
OLD_ORDER = {"lines": LINES, "ship": {"street": "1 Main St", "zip": "0150"}, "tip": {"amount": "1.50", "currency": "EUR"}}  # fmt: skip


@pytest.fixture
def service():
    names = runpy.run_module("examples.shop.web")
    with serve_asgi(names["app"]) as client:
        client.outbox = names["OUTBOX"]
        yield client


def test_an_order_of_the_first_version_is_read_in_each(service):
    made = service.post("/orders", json=OLD_ORDER, headers=FIRST)
    assert (made.status_code, made.headers["location"]) == (201, "/orders/1")
    assert made.json() == OLD_ORDER | {"id": 1, "status": "open", "total": {"amount": "9.00", "currency": "EUR"}}  # fmt: skip
    assert made.headers["sunset"] == "Sat, 01 Jan 2028 00:00:00 GMT"
    assert service.post("/orders/1/dispute", headers=NEWEST).json() == {
        "id": 1,
        "status": "disputed",
        "locale": "en",
        "lines": LINES,
        "ship": {"street": "1 Main St", "postal_code": "0150", "instructions": None},
        "tip": {"amount_minor": 150, "currency": "EUR"},
        "total": {"amount_minor": 900, "currency": "EUR"},
    }
    second = service.get("/v2024-11-01/orders/1").json()
    assert (second["status"], second["ship"]["postal_code"]) == ("paid", "0150")
    changed = service.patch("/orders/1", json={"tip": {"amount": "2.00", "currency": "EUR"}})
    assert (changed.json()["tip"]["amount"], changed.json()["ship"]["zip"]) == ("2.00", "0150")


def test_pages_are_followed_by_their_links(service):
    for _ in range(3):
        service.post("/orders", json=OLD_ORDER)
    first = service.get("/v2024-01-15/orders?limit=2")
    assert first.links["next"]["url"] == "/v2024-01-15/orders?after=2&limit=2"
    assert [one["id"] for one in service.get(first.links["next"]["url"]).json()["data"]] == [3]


def test_put_keeps_what_the_client_cannot_see(service):
    seen = service.get("/clients/1", headers=FIRST).json()
    seen["address"]["zip"] = "9999"
    assert service.put("/clients/1", json=seen, headers=FIRST).json() == seen
    stored = service.get("/customers/1", headers=NEWEST).json()["address"]
    assert stored == {"street": "1 Main St", "postal_code": "9999", "instructions": "Ring twice"}


def test_errors_have_the_callers_shape(service):
    assert service.get("/orders/9", headers=FIRST).json() == {"error": "nothing has the id 9"}
    assert service.get("/orders/9", headers=SECOND).json() == {"message": "nothing has the id 9"}
    refused = service.post("/orders", json=OLD_ORDER | {"ship": {"street": ""}}, headers=FIRST)
    assert refused.status_code == 422
    assert refused.json()["error"] == "Field required"  # The application's own words.
    assert service.post("/orders/1/dispute", headers=SECOND).status_code == 404


def test_each_subscriber_gets_its_version(service):
    service.post("/subscriptions", json={"url": "old"}, headers=FIRST)
    service.post("/subscriptions", json={"url": "new"}, headers=NEWEST)
    service.post("/orders", json=OLD_ORDER)
    service.post("/orders/1/payment")
    assert {url: json.loads(body)["order"]["total"] for url, body in service.outbox} == {
        "old": {"amount": "9.00", "currency": "EUR"},
        "new": {"amount_minor": 900, "currency": "EUR"},
    }


def test_the_docs_of_a_version_load_its_document_and_send_its_name(service):
    assert service.get("/openapi.json", headers=SECOND).json() == shop.openapi("2024-11-01")
    for page in ("/docs?schema_version=2024-11-01", "/v2024-11-01/docs", "/v2024-12-24/redoc"):
        assert "/openapi.json?schema_version=2024-11-01" in service.get(page).text
    document = service.get("/openapi.json?schema_version=2024-11-01").json()
    (parameter,) = document["paths"]["/orders"]["parameters"]
    assert (parameter["name"], parameter["schema"]["default"]) == ("Shop-Version", "2024-11-01")


@pytest.mark.slow
@pytest.mark.parametrize("version", shop.VERSIONS)
def test_schemathesis_finds_no_response_outside_the_document(service, project, version):
    service.post("/orders", json=OLD_ORDER)
    service.post("/orders/1/dispute", headers=NEWEST)
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance,positive_data_acceptance"
    done = project.spawn(
        *(sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()", "run"),
        project.write("document.json", shop.openapi(version)),
        *("--url", service.base_url, "--header", f"Shop-Version: {version}", "--checks", checks),
        *("--phases", "coverage", "--seed", "1"),
    )
    assert done.status == 0, done.said
    assert len(service.get("/orders", headers=NEWEST).json()["data"]) > 1


@pytest.mark.parametrize(
    ("asked", "served"),
    [("2024-10-31", "2024-01-15"), ("2024-11-01", "2024-11-01"), ("2099-01-01", "2025-09-01"),
     ("2024-01-14", None), ("2024-13-01", None), ("20250101", None)],
)  # fmt: skip
def test_a_date_gets_the_newest_release_up_to_it(asked, served):
    client = TestClient(runpy.run_module("examples.shop.web")["app"])
    got = client.get("/products", headers={"Shop-Version": asked})
    assert (got.status_code, got.headers.get("shop-version")) == (200 if served else 400, served)


def test_parse_takes_only_a_model_of_the_source():
    money = {"amount": "1.50", "currency": "EUR"}
    assert shop.parse(money, "2024-01-15", type=Money).amount == "1.50"
    with pytest.raises(UnsupportedVersion, match="no model of shop version 2025-09-01"):
        shop.parse(money, "2025-09-01", type=Money)


def echo(body, version):
    assert body["address"] == {"street": "s", "postal_code": "1"}
    return {"name": version, "address": body["address"] | {"instructions": "hidden"}}


def flask_server():
    app = Flask("shop")
    app.put("/customers/<int:id>")(
        lambda id: echo(flask_request.json, shop.caller_version(flask_request))
    )
    app.wsgi_app = VersionMiddleware(app.wsgi_app)
    return serve_wsgi(app)


def django_server(is_asgi):
    from django.http import JsonResponse

    from generated.shop import http

    def view(request, id):
        return JsonResponse(echo(json.loads(request.body), shop.caller_version(request)))

    wsgi, asgi = django_applications({"customers/<int:id>": view})
    if is_asgi:
        return serve_asgi(http.VersionMiddleware(asgi))
    return serve_wsgi(VersionMiddleware(wsgi))


@pytest.mark.parametrize(
    "server",
    [flask_server, lambda: django_server(False), lambda: django_server(True)],
    ids=["flask", "django-wsgi", "django-asgi"],
)
def test_other_frameworks(server):
    address = {"street": "s", "zip": "1"}
    with server() as client:
        got = client.put("/v2024-01-15/clients/1", json={"name": "", "address": address})
        assert got.json() == {"name": "2024-01-15", "address": address}
        sloppy = client.put("/clients/1", json={"name": 1, "address": address})
        assert (sloppy.status_code, sloppy.json()["address"]) == (200, address)
        assert client.get("/openapi.json").status_code == 404
