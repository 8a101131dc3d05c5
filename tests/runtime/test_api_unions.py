"""A value of a union gets the rules of its own branch, even where it is valid under none."""

import pytest

from tests.support.api import NUMBER, TEXT, WHOLE, body, fault, openapi, ref, two_versions
from tests.support.project import obj


def document(at):
    def tagged(tag, **fields):
        return obj(["type", "holder"], type={"const": tag}, holder=TEXT, **fields)

    def union(*names):
        return {"oneOf": [*map(ref, names)]}

    amount = at({"sum": NUMBER}, {"cents": WHOLE})
    order = body(ref("Order"))
    schemas = {
        "Order": obj(pay=union("Cash", "Card", "Gift"), to=union("Iban", "Account")),
        "Cash": tagged("cash", sum=NUMBER),
        "Card": tagged("card", **amount),
        "Gift": tagged("gift", sum=NUMBER),
        "Iban": obj(["iban"], closed=True, iban=TEXT, **amount),
        "Account": obj(["account"], closed=True, account=TEXT, sum=NUMBER),
    }
    paths = {"/order": {"put": {"requestBody": order, "responses": {"200": order}}}}
    return openapi(paths, schemas)


RULES = """
  rules:
    - {old: Card.sum, new: Card.cents, convert: {scale: 100}}
    - {old: Iban.sum, new: Iban.cents, convert: {scale: 100}}
"""


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return two_versions(tmp_path_factory.mktemp("unions"), document, RULES)


@pytest.mark.parametrize(
    ("key", "old", "new"),
    [
        ("pay", {"type": "card", "holder": "A", "sum": 2}, {"type": "card", "holder": "A", "cents": 200}),
        ("pay", {"type": "card", "sum": 2}, {"type": "card", "cents": 200}),
        ("to", {"iban": "DE1", "sum": 2}, {"iban": "DE1", "cents": 200}),
        ("to", {"iban": 1, "other": 0, "sum": 2}, {"iban": 1, "other": 0, "cents": 200}),
    ],
)  # fmt: skip
def test_branch_is_told_by_its_tag_or_its_keys(ask, key, old, new):
    got = ask("PUT /v1/order", {key: old}, says={key: new})
    assert (got.seen.json, got.json) == ({key: new}, {key: old})


@pytest.mark.parametrize(
    "order",
    [
        {"pay": {"type": "cash", "holder": "A", "sum": 2}},
        {"pay": {"type": "gift", "sum": "2"}},
        {"to": {"account": 1, "sum": 2}},
        {"pay": {"type": "cheque"}, "to": {}},  # Every branch would leave these as they are.
    ],
)
def test_value_that_no_rule_touches_stays(ask, order):
    got = ask("PUT /v1/order", order, says=order)
    assert (got.seen.json, got.json) == (order, order)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("pay", {"sum": 2}),
        ("pay", {"type": "Card", "holder": "A", "sum": 2}),
        ("to", {"sum": 2}),
        ("to", {"iban": "DE1", "account": "1", "sum": 2}),
    ],
)
def test_request_is_refused_where_the_branch_matters_and_cannot_be_told(ask, key, value):
    got = ask("PUT /v1/order", {key: value})
    assert (fault(got), got.seen) == ((422, "unrepresentable", "body", key), None)
