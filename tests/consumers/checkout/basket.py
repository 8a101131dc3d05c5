from dataclasses import dataclass, field

from generated.quote import QuoteV1
from generated.quote import parse_v1 as read


@dataclass
class Voucher:
    price_minor: int  # Looks like a quote's field, and is none.


@dataclass
class Basket:
    voucher: Voucher
    quotes: list[QuoteV1] = field(default_factory=list)

    def add(self, payload: dict[str, object]) -> None:
        self.quotes.append(read(payload))

    def dearest(self) -> "QuoteV1 | None":
        return max(self.quotes, key=lambda one: one.price_minor, default=None)

    @property
    def total(self) -> int:
        return sum(one.price_minor for one in self.quotes) - self.voucher.price_minor
