"""What the services store, and the data migration from release 1 to release 2."""

from datetime import datetime
from decimal import Decimal

# Release 2 has this item in dollars. An old client's PATCH must leave it so.
IMPORTED = 2

RENAMED = {"name": "title", "text": "body", "caption": "alt"}


def first_store():
    """The tables of release 1, as each request finds them."""
    items = {
        1: _item("green tea", 4.35, "2.10", shelf="top"),
        2: _item("black tea", 15.0, "9.00", shelf="top"),
        3: _item("tea pot", 19.99, None, shelf="back & low"),
        4: _item("tea cup", 0.07, "0.05", shelf="top"),
        5: _item("spoon", 1.1, "0.40", shelf="back & low"),
    }
    return {"items": items, "manuals": {"pots/care": {"text": "Rinse."}}, "photos": {}, "bids": {}}


def _item(name, price, cost, shelf):
    return {
        "name": name,
        "price": price,
        "cost": cost,
        "width": 10,
        "height": 20,
        "stock": 3,
        "shelf": shelf,
        "due": datetime(2026, 1, 15, 9, 30),
    }


def insert(table, row):
    id = max(table, default=0) + 1
    table[id] = row
    return id


def migrated(store):
    """A store of release 1, as release 2 holds the same facts."""
    tables = {
        name: {key: _migrated_row(row) for key, row in table.items()}
        for name, table in store.items()
    }
    for id, item in tables["items"].items():
        item["currency"] = "USD" if id == IMPORTED else "EUR"
    return tables


def _migrated_row(old):
    new = {RENAMED.get(column, column): value for column, value in old.items()}
    if "price" in new:
        new["cents"] = _cents(new.pop("price"))
    if "cost" in new:
        new["cost_cents"] = _cents(new.pop("cost"))
    if "width" in new:
        new["size"] = {"width": new.pop("width"), "height": new.pop("height")}
    return new


def _cents(amount):
    return None if amount is None else int(Decimal(str(amount)) * 100)
