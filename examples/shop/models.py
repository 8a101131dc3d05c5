"""The newest version's types. `schemashim snapshot` writes its document from them."""

from typing import Literal

from pydantic import BaseModel, Field


class Money(BaseModel):
    amount_minor: int = Field(ge=0, le=999_999_999)
    currency: Literal["EUR"]


class Address(BaseModel):
    street: str
    postal_code: str
    instructions: str | None = None


class Customer(BaseModel):
    name: str
    address: Address


class Line(BaseModel):
    product: Literal["tea", "mug"]
    quantity: int = Field(ge=1, le=99)


class NewOrder(BaseModel):
    lines: list[Line] = Field(min_length=1, max_length=20)
    ship: Address
    tip: Money | None = None
    locale: Literal["en", "de"]


class OrderChange(BaseModel):
    ship: Address | None = None
    tip: Money | None = None


class Order(NewOrder):
    id: int
    status: Literal["open", "paid", "disputed"]
    total: Money


class OrderPage(BaseModel):
    data: list[Order]
    next: int | None


class Product(BaseModel):
    name: str
    in_stock: bool


class Subscription(BaseModel):
    url: str


class OrderEvent(BaseModel):
    order: Order


class Failure(BaseModel):
    message: str
