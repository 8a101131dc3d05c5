"""`diff --base` on an API contract."""

import pytest

from tests.commands.test_diff_files import SCHEMAS, SHOP, shop_with

CONTRACT = """
    api: {}
    versions:
      "1": {openapi: a.json, fields: {Money.amount: {means: {unit: cent}}}}
      "2": {openapi: b.json, fields: {Money.amount: {means: {unit: cent}}}}
    mappings:
      - {old: "1", new: "2", rules: [{new: Draft.locale, default: en}]}
    consumers: {exact: {reads: "1", type: Order, extra_keys: reject}}
"""
NEWER = shop_with((*SCHEMAS, "Draft", "properties", "locale"), {"type": "string"})


@pytest.fixture
def shop(project):
    return project.contract(CONTRACT, a=SHOP, b=NEWER).commit()


def unsafe(project):
    done = project.run("diff", "--base", "HEAD", "--output", "json")
    found = [one for one in done.json["verdicts"] if one["verdict"] != "safe"]
    assert done.status == bool(found)
    return found


def test_unchanged_api_is_safe(shop):
    assert unsafe(shop) == []


def test_each_live_version_is_judged_by_operation(shop):
    shop.write("specs/sample/a.json", shop_with((*SCHEMAS, "Draft", "required"), ["gift"]))
    first = next(one for one in unsafe(shop) if one["consumer"] == "client of 1")
    assert first["reason"] == "Draft.gift is now required."
    assert (first["operations"], first["counterexample"]) == (["POST /orders request"], {})


def test_rule_for_a_request_counts_for_its_older_client(shop):
    shop.edit("specs/sample/contract.yaml", "default: en", "default: nb")
    assert "client of 1" in [one["consumer"] for one in unsafe(shop)]


def test_changed_meaning_breaks(shop):
    shop.edit("specs/sample/contract.yaml", "unit: cent", "unit: euro")
    assert "client of 1" in [one["consumer"] for one in unsafe(shop) if "meant" in one["reason"]]


def test_listed_consumer_is_judged_by_its_type(shop):
    shop.write(
        "specs/sample/a.json", shop_with((*SCHEMAS, "Order", "properties", "n"), {"const": 1})
    )
    [found] = unsafe(shop)
    assert (found["consumer"], found["counterexample"]) == ("exact", {"n": 1})
