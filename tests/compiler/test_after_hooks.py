"""`after`: a hook finishes the object that the rules have made."""

import json
import random

import pytest

from schemashim.compiler.project import compiled_contracts
from schemashim.ir.effects import effects_of
from schemashim.ir.trace import trace
from tests.support.api import array, body, openapi, ref, through_wsgi
from tests.support.project import obj, outcome_of

HOOKS = """
    def count(new, old):
        return new | {"count": len(old["bids"])} if "bids" in old else new

    def number(new, old):
        for place, (offer, bid) in enumerate(zip(new["offers"], old["bids"])):
            offer["id"] = place + bid["sum"]
        return new

    def forget(new, old):
        new["count"] = 1

    def alone(new):
        return new
"""
OLD = obj(bids=array({"type": "integer"}))
NEW = obj(["count"], offers=array({"type": "integer"}), count={"type": "integer", "maximum": 3})
RULES = "[{old: bids, new: offers}, {new: count, missing: reject}, RULE]"
COUNTING = RULES.replace("RULE", "{field: '#', after: {up: count}}")


@pytest.fixture(autouse=True)
def hooks(project):
    project.write("specs/sample/hooks.py", HOOKS)


def test_result_is_checked_after_the_hook(project):
    up = project.pair(OLD, NEW, COUNTING).sample().v1_to_v2
    assert up({"bids": [4, 5]}) == up('{"bids": [4, 5]}') == {"offers": [4, 5], "count": 2}
    assert outcome_of(up, {}) == "unrepresentable at count"
    assert outcome_of(up, {"bids": [1, 2, 3, 4]}) == "unrepresentable at count"


def test_hook_must_return_an_object(project):
    sample = project.pair(OLD, NEW, COUNTING.replace("up: count", "up: forget")).sample()
    with pytest.raises(ValueError, match="the hook forget must return an object"):
        sample.v1_to_v2({})


def test_hook_sees_the_unedited_source_and_supplies_nested_fields(project):
    old = obj(["bids"], bids=array(obj(["sum"], sum="integer")))
    new = obj(["offers"], offers=array(obj(["id"], value="integer", id="integer")))
    rules = (
        "[{old: bids, new: offers}, {old: bids.*.sum, new: offers.*.value},"
        " {new: offers.*.id, missing: reject}, {field: '#', after: {up: number}}]"
    )
    up, rng = project.pair(old, new, rules).sample().v1_to_v2, random.Random(1)
    for length in range(20):
        sums = [rng.randrange(100) for _ in range(length)]
        given = {"bids": [{"sum": one} for one in sums]}
        text = json.dumps(given)
        offers = [{"value": one, "id": place + one} for place, one in enumerate(sums)]
        assert up(given) == up(text) == {"offers": offers}
        assert json.dumps(given) == text


@pytest.mark.parametrize("own", [True, False])
def test_unfit_beneath_the_hook_still_applies(project, own):
    old, new = obj(bids=OLD["properties"]["bids"]), obj(["count"], **NEW["properties"])
    new["properties"]["offers"] = array({"type": "integer", "maximum": 9})
    rules = COUNTING.replace("[", "[{old: bids.*, new: offers.*, unfit: omit}, " if own else "[")
    sample = project.pair(old, new, rules, mapping="" if own else "unfit: omit").sample()
    assert sample.v1_to_v2({"bids": [4, 50]}) == {"offers": [4], "count": 2}


def test_label_and_map_of_the_fields_tell_of_the_hook(project):
    project.pair(OLD | {"additionalProperties": False}, NEW, COUNTING)
    [compiled] = compiled_contracts(project.root / "specs")
    up, down = compiled.adapters
    assert effects_of(up).label == "Lossless, may reject."
    assert "Finish the payload by the hook count" in effects_of(up).edits
    assert [one.convert.function for one in trace(up, ("bids",))] == ["count"]
    assert [one.convert for one in trace(down, ("offers",))] == [None]


def test_diff_sees_a_change_to_the_hook(project):
    project.pair(OLD, NEW, COUNTING).commit()
    assert "hook count" not in project.run("diff", "--base", "HEAD").said
    project.edit("specs/sample/hooks.py", 'len(old["bids"])', "0")
    assert "hook count" in project.run("diff", "--base", "HEAD").said


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("{field: '#', after: {up: cont}}", "hooks.py defines no function cont"),
        ("{field: '#', after: {up: alone}}", "the hook alone cannot take 2 arguments"),
        ("{field: '#', after: {}}", "`after` has no hook for going up or down"),
        ("{old: bids.*, new: offers.*, after: {up: count}}", "bids.* is not one in version 1"),
        ("{old: bids, after: {up: count}}", "`after` needs an object in both versions"),
        (
            "{field: '#', after: {up: count}, convert: {up: alone, down: alone}}",
            "takes their place",
        ),
        ("{union: '#', old: A, after: {up: count}}", "`after` is not for a branch of a union"),
    ],
)
def test_refusals(project, rule, message):
    found = project.pair(OLD, NEW, RULES.replace("RULE", rule)).refusals()
    assert any(message in one["message"] for one in found), found


def test_field_may_not_leave_the_finished_object(project):
    old, new = obj(lot=obj(a="string", b="string")), obj(lot=obj(a="string"), b="string")
    rules = "[{old: lot.b, new: b}, {field: lot, after: {up: count}}]"
    [found] = project.pair(old, new, rules).refusals()
    assert "a field moves into or out of lot" in found["message"]


def test_middleware_finishes_a_component(project):
    def document(lot):
        lots = body(obj(lots=array(ref("Lot"))))
        paths = {"/lots": {"post": {"requestBody": lots, "responses": {"200": lots}}}}
        return openapi(paths, {"Lot": lot})

    contract = """
        api: {header: Version}
        versions: {"1": {openapi: a.json}, "2": {openapi: b.json}}
        mappings:
          - old: "1"
            new: "2"
            rules:
              - {old: Lot.bids, new: Lot.offers}
              - {new: Lot.count, missing: reject}
              - {old: Lot.best, missing: reject}
              - {field: Lot, after: {up: count, down: best}}
    """
    best = """
    def best(new, old):
        return new | {"best": max(old["offers"])}
    """
    project.write("specs/sample/hooks.py", HOOKS + best)
    old = obj(["best"], best={"type": "integer", "maximum": 9}, **OLD["properties"])
    sample = project.contract(contract, a=document(old), b=document(NEW)).sample()
    seen = []

    def echo(environ, path, query, headers, sent):
        seen.append(json.loads(sent))
        return 200, [("Content-Type", "application/json")], [sent]

    def post(lot):
        headers = {"Version": "1", "Content-Type": "application/json"}
        sent = json.dumps({"lots": [lot]})
        status, _, got = through_wsgi(sample.__name__, {}, "POST", "/lots", headers, sent, "", echo)
        return status, json.loads(got)

    assert post({"bids": [4, 5]}) == (200, {"lots": [{"bids": [4, 5], "best": 5}]})
    assert post({})[0] in range(400, 500)
    assert seen == [{"lots": [{"offers": [4, 5], "count": 2}]}]
    assert post({"bids": [50]})[0] >= 400
