"""A quote tool: a request on stdin, and a version 1 quote on stdout."""

import json
import sys

PRICES = {"SYN-1": 1250}
TAX_PERCENT = 20


def quote(request: object) -> dict[str, object]:
    match request:
        case {"sku": str(sku), "quantity": quantity} if type(quantity) is int and quantity > 0:
            if sku in PRICES:
                price = PRICES[sku] * quantity
                total = price + price * TAX_PERCENT // 100
                return {"schema_version": 1, "sku": sku, "price_minor": total, "currency": "USD"}
    return {"error": "invalid_input"}


if __name__ == "__main__":
    try:
        answer = quote(json.load(sys.stdin))
    except ValueError:
        answer = {"error": "invalid_input"}
    print(json.dumps(answer))
    sys.exit("error" in answer)
