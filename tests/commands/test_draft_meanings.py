"""`draft` reads units, opposites, deprecations and bases, and its advice works."""

import random
import re

import pytest

from tests.commands.test_draft_api import document, drafted, get
from tests.commands.test_draft_properties import CONTRACT, SEED, refusals
from tests.support.project import obj

SWAP = "{values: [[true, false], [false, true]]}"


def said(kind, description, **more):
    return {"type": kind, "description": description, **more}


def accepted(project, old, new):
    done = project.pair(old, new, rules="").run("draft", "sample", "--accept", "--output", "json")
    assert done.status == 0, done.said
    assert refusals(project) == []
    return done.json["written"] + done.json["guessed"]


def renamed(project, old, before, new, after):
    return accepted(project, obj([old], **{old: before}), obj([new], **{new: after}))


@pytest.mark.parametrize(
    ("old", "before", "new", "after", "converter"),
    [
        ("timeout_ms", "integer", "timeout_seconds", "integer", "{scale: 0.001}"),
        ("ttl_days", "integer", "TTL_SECS", "integer", "{scale: 86400}"),
        ("msDelay", "integer", "delayInMicroSeconds", "integer", "{scale: 1000}"),
        ("sizeMiB", "integer", "size-bytes", "integer", "{scale: 1048576}"),
        ("price", "number", "price_cents", "integer", "{scale: 100}"),
        ("price", "string", "price_cents", "integer", "{decimal: 2}"),
        ("height_cm", "number", "height_m", "number", "{scale: 0.01}"),
        ("tax_pct", "number", "tax_basis_points", "integer", "{scale: 100}"),
        ("hits_per_second", "number", "hits_per_minute", "number", "{scale: 60}"),
        ("wait", said("integer", "Wait, in minutes."), "wait_s", "integer", "{scale: 60}"),
        ("timeout", "integer", "timeoutSeconds", "integer", "{scale: 1}"),
        ("timeout", "string", "timeoutSeconds", "integer", "{duration: {unit: seconds, text: go}}"),
        ("is_public", "boolean", "is_private", "boolean", SWAP),
        ("enabled", "boolean", "disabled", "boolean", SWAP),
        ("useCache", "boolean", "no_cache", "boolean", SWAP),
        ("is_valid", "boolean", "is_not_valid", "boolean", SWAP),
        ("active", "boolean", "isInactive", "boolean", SWAP),
        ("hidden", "boolean", "visible", "boolean", SWAP),
        ("not_hidden", "boolean", "visible", "boolean", None),
        ("delay_ms", "integer", "delayMillis", "integer", None),
        ("min_age", "integer", "minAge", "integer", None),
        ("fee", said("integer", "Deprecated: use `cost`."), "cost", "integer", None),
    ],
)
def test_rename_gets_its_converter(project, old, before, new, after, converter):
    option = f", convert: {converter}" if converter else ""
    assert renamed(project, old, before, new, after) == [f"{{old: {old}, new: {new}{option}}}"]


@pytest.mark.parametrize(
    ("old", "before", "new", "after"),
    [
        ("nickname", "string", "password_hash", "string"),
        ("ttl_days", "integer", "ttl", {"type": "string", "format": "duration"}),
        ("ttl_days", "integer", "ttl", "string"),
        ("ttl_days", "string", "ttl_seconds", "integer"),
        ("timeout", "integer", "timeout_ms", "integer"),
        ("term_months", "integer", "term_days", "integer"),
        ("price_usd", "number", "price_eur", "number"),
        (
            "min_age",
            said("integer", "A bound on age."),
            "max_age",
            said("integer", "A bound on age."),
        ),
        ("include", said("array", "A list of tags."), "exclude", said("array", "A list of tags.")),
    ],
)
def test_fields_that_may_differ_in_meaning_are_not_paired(project, old, before, new, after):
    rules = renamed(project, old, before, new, after)
    assert len(rules) == 2
    assert not any(re.match(r"\{old: \w+, new: ", rule) for rule in rules)


def test_any_two_spellings_of_a_unit_keep_the_quantity(project):
    in_grams = {"mg": 1, "Grams": 1000, "KG": 10**6, "kilograms": 10**6, "tonnes": 10**9}
    chance = random.Random(SEED)
    names = ["cargo", "fuel", "ballast", "water", "crew"]
    pairs = {name: chance.sample(sorted(in_grams), 2) for name in names}
    old, new = ({f"{n}_{units[i]}": units[i] for n, units in pairs.items()} for i in (0, 1))
    accepted(project, *(obj(**dict.fromkeys(side, "integer")) for side in (old, new)))
    sent, expected = ({k: 10**9 // in_grams[u] for k, u in side.items()} for side in (old, new))
    assert project.sample().v1_to_v2(sent) == expected


def test_only_the_description_changes(project):
    old, new = (
        obj(
            job=obj(wait=said("integer", f"How long to wait, in {unit}."), on=said("boolean", flag))
        )
        for unit, flag in (("seconds", "True if it is public."), ("ms", "True if it is private."))
    )
    accepted(project, old, new)
    assert project.sample().v1_to_v2({"job": {"wait": 2, "on": True}}) == {
        "job": {"wait": 2000, "on": False}
    }


def test_warning_in_a_description_denies_nothing(project):
    texts = ("Do not use. Set if it was modified.", "Set if it was modified.")
    assert accepted(project, *(obj(modified=said("boolean", text)) for text in texts)) == []


@pytest.mark.parametrize(
    ("required", "expected"), [([], {"value": 5}), (["amount"], {"amount": 5, "value": 5})]
)
def test_deprecated_field_moves_to_its_successor(project, required, expected):
    amount = said("integer", "Use value instead.", deprecated=True)
    accepted(
        project, obj(required, amount="integer"), obj(required, amount=amount, value="integer")
    )
    assert project.sample().v1_to_v2({"amount": 5}) == expected


def extending(**base):
    heirs = {name: {"allOf": [{"$ref": "#/$defs/Base"}, obj(**{name: "string"})]} for name in "AB"}
    uses = {name.lower(): {"$ref": f"#/$defs/{name}"} for name in ("A", "B", "Base")}
    return obj(**uses) | {"$defs": {"Base": obj(**base), **heirs}}


def test_inherited_field_gets_one_rule_on_its_base(project):
    rules = accepted(project, extending(is_on="boolean"), extending(isOn="boolean", note="string"))
    assert sorted(rules) == [
        '{field: "#/$defs/Base.note"}',
        '{old: "#/$defs/Base.is_on", new: "#/$defs/Base.isOn"}',
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (obj(wait_ms="integer"), obj(wait_s="integer")),
        (obj(["public"], public="boolean"), obj(["private"], private="boolean")),
        (obj(["a"], a="string"), obj(["b"], b="string")),
        (obj(a="integer"), obj(a=said("integer", "Deprecated, use b."), b="integer")),
        (obj(at="integer"), obj(at={"type": "string", "format": "date-time"})),
        (obj(a="boolean"), obj(a=obj(b="string"))),
        (obj(a={"default": 1}), obj(a={"default": 2})),
        (extending(is_on="boolean"), extending(isOn="boolean")),
    ],
)
def test_each_suggested_rule_ends_its_refusal(project, old, new):
    text = project.pair(old, new, rules="").read(CONTRACT).rstrip() + "\n"
    found = refusals(project)
    assert found
    for refusal in found:
        first = re.findall(r"the rule: - (\{.*\})", refusal.mend)
        others = re.findall(r"(?:If not|If it was renamed): - (\{.*\})", refusal.mend)
        for rules in (first, *([one] for one in others)):
            project.write(CONTRACT, (text + "".join(f"      - {r}\n" for r in rules)).encode())
            left = refusals(project)
            assert refusal.message not in [one.message for one in left], rules
            assert {one.code for one in left} <= {"unmapped_field"}, rules


def test_removed_operation_is_not_paired_with_an_unrelated_one(project):
    old = document("1", {"/dag-runs/previous": get("Run")}, Run=obj())
    new = document("2", {"/dag-runs/preview": get("Dag"), "/dags": get("Dag")}, Dag=obj())
    assert '{old: "GET /dag-runs/previous"}' in drafted(project, old, new, "--accept")["guessed"]


@pytest.mark.parametrize(
    "option",
    ["unfit: {use: {from: Run.after}}", "convert: {up: same, down: same}, missing: reject"],
)
def test_rule_that_gives_a_value_at_run_time_has_decided(project, option):
    time = {"type": "string", "format": "date-time"}
    old, new = (
        document(name, {"/run": get("Run")}, Run=obj(["start", "after"], start=start, after=time))
        for name, start in (("1", time), ("2", {"anyOf": [time, {"type": "null"}]}))
    )
    drafted(project, old, new, "--accept")
    project.write("specs/shop/hooks.py", "def same(value):\n    return value\n")
    project.edit("specs/shop/contract.yaml", "unfit: reject", option)
    project.generate()
