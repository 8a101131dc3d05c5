"""The floor: middleware written for the shop's oldest version alone, which checks nothing."""

from jiter import from_json, to_json

from tests.bench.shop import VERSIONS

OLDEST = (b"schema-version", VERSIONS[0].encode())


def up(order):
    order["address"]["postal_code"] = order["address"].pop("zip")
    for line in order["lines"]:
        line["quantity"] = line.pop("qty")
        whole, _, cents = line["price"].pop("amount").partition(".")
        line["price"]["amount_minor"] = int(whole + cents.ljust(2, "0"))
    return order


def down(body):
    for order in body.get("items", (body,)):
        del order["tags"]
        order["address"]["zip"] = order["address"].pop("postal_code")
        order["total"]["amount"] = f"{order['total'].pop('amount_minor') / 100:.2f}"
        for line in order["lines"]:
            line["qty"] = line.pop("quantity")
            line["price"]["amount"] = f"{line['price'].pop('amount_minor') / 100:.2f}"
    return body


def without_length(headers):
    return [header for header in headers if header[0] != b"content-length"]


def floor(app):
    """It takes each call to succeed and each body to come in one piece, as the benchmark's do."""

    async def middleware(scope, receive, send):
        if not scope["path"].startswith("/orders") or OLDEST not in scope["headers"]:
            return await app(scope, receive, send)
        start = {}

        async def receive_up():
            message = await receive()
            return message | {"body": to_json(up(from_json(message["body"])))}

        async def send_down(message):
            if message["type"] == "http.response.start":
                return start.update(message)
            body = to_json(down(from_json(message["body"])))
            length = (b"content-length", b"%d" % len(body))
            start["headers"] = [*without_length(start["headers"]), length, OLDEST]
            await send(start)
            await send(message | {"body": body})

        await app(scope | {"headers": without_length(scope["headers"])}, receive_up, send_down)

    return middleware
