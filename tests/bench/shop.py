"""A FastAPI service in four versions, as Cadwyn serves it and as a contract describes it."""

from typing import Annotated, Literal

import cadwyn
from cadwyn import convert_request_to_next_version_for as on_request
from cadwyn import convert_response_to_previous_version_for as on_response
from pydantic import BaseModel, Field

VERSIONS = ("2024-01-01", "2024-06-01", "2025-01-01", "2025-06-01")
RULES = (
    [{"old": "Address.zip", "new": "Address.postal_code"}],
    [{"old": "Money.amount", "new": "Money.amount_minor", "convert": {"decimal": 2}}],
    [{"old": "Line.qty", "new": "Line.quantity"}, {"new": "Order.tags", "default": []}],
)


class Money(BaseModel):
    amount_minor: int
    currency: Literal["EUR", "USD"]


class Address(BaseModel):
    street: str
    city: str
    postal_code: str


class Line(BaseModel):
    sku: str
    quantity: Annotated[int, Field(ge=1)]
    price: Money


class NewOrder(BaseModel):
    customer: str
    address: Address
    lines: list[Line]


class Order(NewOrder):
    id: int
    status: Literal["open", "paid", "shipped"]
    total: Money
    tags: list[str]


class Page(BaseModel):
    items: list[Order]


class Stock(BaseModel):
    sku: str
    count: int


def stored(number):
    lines = [
        Line(sku=f"SKU-{n}", quantity=n + 1, price=Money(amount_minor=199 * n, currency="EUR"))
        for n in range(number, number + 3)
    ]
    return Order(
        id=number,
        customer=f"customer-{number}",
        address=Address(street=f"{number} Mill Lane", city="Leeds", postal_code="LS1 4AP"),
        lines=lines,
        status="paid",
        total=Money(amount_minor=4200 + number, currency="EUR"),
        tags=["gift"],
    )


ORDERS = [*map(stored, range(1000))]


def with_routes(router):
    @router.get("/orders/{number}")
    async def read_order(number: int) -> Order:
        return ORDERS[number]

    @router.get("/orders")
    async def list_orders(limit: int) -> Page:
        return Page(items=ORDERS[:limit])

    @router.post("/orders")
    async def create_order(order: NewOrder) -> Order:
        total = Money(amount_minor=order.lines[-1].price.amount_minor, currency="EUR")
        return Order(**dict(order), id=1, status="open", total=total, tags=[])

    @router.get("/stock/{sku}")
    async def read_stock(sku: str) -> Stock:
        return Stock(sku=sku, count=7)

    return router


def orders_in(response):
    return response.body.get("items", [response.body])


class PostalCode(cadwyn.VersionChange):
    description = "An address has a postal_code, and no zip."
    instructions_to_migrate_to_previous_version = (
        cadwyn.schema(Address).field("postal_code").had(name="zip"),
    )

    @on_request(NewOrder)
    def up(request):
        request.body["address"]["postal_code"] = request.body["address"].pop("zip")

    @on_response(Order, Page)
    def down(response):
        for order in orders_in(response):
            order["address"]["zip"] = order["address"].pop("postal_code")


class MinorUnits(cadwyn.VersionChange):
    description = "Money is in minor units."
    instructions_to_migrate_to_previous_version = (
        cadwyn.schema(Money).field("amount_minor").had(name="amount", type=str),
    )

    @on_request(NewOrder)
    def up(request):
        for line in request.body["lines"]:
            whole, _, cents = line["price"].pop("amount").partition(".")
            line["price"]["amount_minor"] = int(whole + cents.ljust(2, "0"))

    @on_response(Order, Page)
    def down(response):
        for order in orders_in(response):
            for money in (order["total"], *[line["price"] for line in order["lines"]]):
                money["amount"] = f"{money.pop('amount_minor') / 100:.2f}"


class QuantityAndTags(cadwyn.VersionChange):
    description = "A line has a quantity, and an order has tags."
    instructions_to_migrate_to_previous_version = (
        cadwyn.schema(Line).field("quantity").had(name="qty"),
        cadwyn.schema(Order).field("tags").didnt_exist,
    )

    @on_request(NewOrder)
    def up(request):
        for line in request.body["lines"]:
            line["quantity"] = line.pop("qty")

    @on_response(Order, Page)
    def down(response):
        for order in orders_in(response):
            for line in order["lines"]:
                line["qty"] = line.pop("quantity")


def with_cadwyn():
    changes = ((), (PostalCode,), (MinorUnits,), (QuantityAndTags,))
    versions = [cadwyn.Version(name, *own) for name, own in zip(VERSIONS, changes, strict=True)]
    app = cadwyn.Cadwyn(
        versions=cadwyn.VersionBundle(cadwyn.HeadVersion(), *reversed(versions)),
        api_version_parameter_name="schema-version",
    )
    app.generate_and_include_versioned_routers(with_routes(cadwyn.VersionedAPIRouter()))
    return app
