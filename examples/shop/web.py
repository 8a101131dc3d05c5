"""uvicorn examples.shop.web:app"""

from typing import Annotated, Any, TypeVar

from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from examples.shop import models
from generated import shop
from generated.shop.http import VersionMiddleware

SOURCE = shop.VERSIONS[-1]
PRICES = {"tea": 450, "mug": 1200}

ORDERS: dict[int, models.Order] = {}
CUSTOMERS = {
    1: models.Customer(
        name="Example Customer",
        address=models.Address(street="1 Main St", postal_code="0150", instructions="Ring twice"),
    )
}
SUBSCRIBERS: dict[str, str] = {}
"""The version in which each URL subscribed."""
OUTBOX: list[tuple[str, bytes]] = []
"""The webhooks that a real service would now send."""

Row = TypeVar("Row")


def as_failure(problem: dict[str, Any]) -> Any:
    """The middleware's own errors, in the shape that the caller's version documents."""
    failure = {"message": problem["detail"]}
    return shop.adapt(failure, problem.get("version", SOURCE), SOURCE, type="Failure")


app = FastAPI(title="Shop", responses={"4XX": {"model": models.Failure}})
app.add_middleware(VersionMiddleware, on_error=as_failure)


@app.exception_handler(HTTPException)
async def on_http_error(request: Request, error: HTTPException) -> Response:
    return JSONResponse({"message": error.detail}, error.status_code, error.headers)


@app.exception_handler(RequestValidationError)
async def on_invalid_request(request: Request, error: RequestValidationError) -> Response:
    return JSONResponse({"message": error.errors()[0]["msg"]}, 422)


def find(table: dict[int, Row], key: int) -> Row:
    if key not in table:
        raise HTTPException(404, f"nothing has the id {key}")
    return table[key]


@app.get("/products")
async def list_products() -> list[models.Product]:
    return [models.Product(name=name, in_stock=True) for name in PRICES]


@app.get("/orders")
async def list_orders(
    response: Response, cursor: int = 0, limit: Annotated[int, Query(ge=1, le=100)] = 20
) -> models.OrderPage:
    later = [order for order in ORDERS.values() if order.id > cursor]
    last = later[limit - 1].id if len(later) > limit else None
    if last:
        response.headers["Link"] = f'</orders?cursor={last}&limit={limit}>; rel="next"'
    return models.OrderPage(data=later[:limit], next=last)


@app.post("/orders", status_code=201)
async def create_order(new: models.NewOrder, response: Response) -> models.Order:
    amount = sum(PRICES[line.product] * line.quantity for line in new.lines)
    total = models.Money(amount_minor=amount, currency="EUR")
    order = models.Order(id=len(ORDERS) + 1, status="open", total=total, **dict(new))
    ORDERS[order.id] = order
    response.headers["Location"] = f"/orders/{order.id}"
    return order


@app.get("/orders/{id}")
async def get_order(id: int) -> models.Order:
    return find(ORDERS, id)


@app.patch("/orders/{id}")
async def change_order(id: int, change: models.OrderChange) -> models.Order:
    given = {name: value for name, value in change if value is not None}
    ORDERS[id] = find(ORDERS, id).model_copy(update=given)
    return ORDERS[id]


@app.post("/orders/{id}/payment")
async def pay_order(id: int) -> models.Order:
    order = find(ORDERS, id)
    order.status = "paid"
    event = models.OrderEvent(order=order).model_dump_json()
    for url, version in SUBSCRIBERS.items():
        OUTBOX.append((url, shop.adapt_json(event, version, SOURCE, type="OrderEvent")))
    return order


@app.post("/orders/{id}/dispute")
async def dispute_order(id: int) -> models.Order:
    order = find(ORDERS, id)
    order.status = "disputed"
    return order


@app.get("/customers/{id}")
async def get_customer(id: int) -> models.Customer:
    return find(CUSTOMERS, id)


@app.put("/customers/{id}")
async def replace_customer(id: int, sent: models.Customer, request: Request) -> models.Customer:
    # An old client cannot send the fields that it never saw, so those keep their stored values.
    version, stored = shop.caller_version(request), find(CUSTOMERS, id).model_dump()
    edited = shop.adapt(sent.model_dump(), version, SOURCE, type="Customer")
    restored = shop.restore(edited, stored, version, SOURCE, type="Customer")
    CUSTOMERS[id] = models.Customer.model_validate(restored)
    return CUSTOMERS[id]


@app.post("/subscriptions", status_code=204)
async def subscribe(subscription: models.Subscription, request: Request) -> None:
    SUBSCRIBERS[subscription.url] = shop.caller_version(request)


@app.webhooks.post("order-paid")
async def order_paid(event: models.OrderEvent) -> None:
    """Sent to each subscriber, in the version in which it subscribed."""
