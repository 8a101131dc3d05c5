"""Litestar passes `app=` by name to whatever stands in its `middleware`."""

from typing import Any

from litestar import Litestar, Request, get, patch
from litestar.middleware import DefineMiddleware
from litestar.testing import TestClient

from examples.get_user import get_user
from generated.shop.http import VersionMiddleware as ShopMiddleware
from generated.user.http import VersionMiddleware as UserMiddleware

ORDER = {"id": 1, "status": "open", "lines": [{"product": "tea", "quantity": 2}]}


def client_of(handler, middleware):
    # Litestar would otherwise configure the logging of the whole process.
    return TestClient(Litestar([handler], middleware=[middleware], logging_config=None))


def test_the_middleware_of_an_api():
    received = []

    @patch("/orders/{id:int}")
    async def change(request: Request) -> dict[str, Any]:
        received.append(await request.json())
        total = {"amount_minor": 900, "currency": "EUR"}
        return ORDER | received[-1] | {"total": total, "locale": "en"}

    sent = {"ship": {"street": "1 Main St", "zip": "0150"}}
    with client_of(change, ShopMiddleware) as client:
        got = client.patch("/orders/1", json=sent, headers={"Shop-Version": "2024-01-15"})
    assert received == [{"ship": {"street": "1 Main St", "postal_code": "0150"}}]
    assert got.json() == ORDER | sent | {"total": {"amount": "9.00", "currency": "EUR"}}


def test_the_middleware_of_a_payload():
    @get("/users/{id:int}")
    async def show() -> dict[str, Any]:
        return get_user(42)

    middleware = DefineMiddleware(UserMiddleware, paths=["/users/{id}"], source="3.0.0")
    with client_of(show, middleware) as client:
        got = client.get("/users/42", headers={"Schema-Version": "1.0.0"})
    assert got.json()["data"] == {
        "id": 42,
        "name": "Example User",
        "email": "user@example.com",
        "status": "active",
    }
