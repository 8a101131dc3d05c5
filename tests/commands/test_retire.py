"""Retiring a version."""

import gzip

import pytest

from tests.support.project import REPOSITORY, obj, outcome_of

CONTRACT = "specs/quote/contract.yaml"
V1 = {"schema_version": 1, "sku": "A", "price_minor": 1, "currency": "USD"}
V2 = {"schema_version": 2, "sku": "A", "amount_minor": 1, "currency": "USD"}
LOG = REPOSITORY / "tests" / "stored" / "usage-1.jsonl"


def blockers(project, *arguments):
    done = project.generate().run("retire", *arguments, "--output", "json")
    found = [one["consumer"] for one in done.json["standings"] if one["blocks"]]
    assert done.status == bool(found)
    return found


def test_version_can_go_once_its_consumers_are_correct_through_an_adapter(quote_project):
    assert blockers(quote_project, "quote", "1") == []
    assert blockers(quote_project, "quote", "3") == ["new_string"]


def test_output_adapted_from_the_version_itself_does_not_count(quote_project):
    assert blockers(quote_project, "quote", "2") == ["new_integer"]
    quote_project.edit(CONTRACT, "adapt: v2_rename", "adapt: v1_live")
    assert blockers(quote_project, "quote", "1") == ["old_exact", "old_tolerant"]


def test_silent_error_on_another_version_blocks(quote_project):
    quote_project.edit(CONTRACT, "amount_minor: 1500", "amount_minor: 1250")
    assert blockers(quote_project, "quote", "1") == ["old_exact", "old_tolerant", "new_integer"]


def test_default_version_blocks(project):
    assert blockers(project.copy_example("user"), "user", "1.1.0") == ["the contract"]


def test_usage_log_blocks_for_unlisted_consumers_too(project):
    project.copy_example("user").write(
        "old.jsonl.gz", gzip.compress(b"\xef\xbb\xbf" + LOG.read_bytes() + b"\r\n")
    )
    for log in (LOG, "old.jsonl.gz"):
        assert blockers(project, "user", "1.0.0", "--usage", log) == [
            "billing",
            "cron (not listed)",
            "an unnamed consumer",
        ]
    assert blockers(project, "user", "1.0.0", "--usage", LOG, "--since", "2026-12-01") == []
    assert blockers(project, "user", "1.0.0", "--usage", LOG, "--since", "2027-01-01") == [
        "the usage log"
    ]


def test_damaged_log_is_an_error_with_its_line(project):
    project.copy_example("user").generate().write(
        "usage.jsonl", LOG.read_bytes() + b'{"format": 1, "ti'
    )
    done = project.run("retire", "user", "1.0.0", "--usage", "usage.jsonl")
    assert (done.status, done.stderr.partition(" this")[0]) == (1, "usage.jsonl:6:")


def test_retired_version_is_unsupported_and_says_so(quote_project):
    quote_project.edit(
        CONTRACT, "schema: v1.schema.json", "schema: v1.schema.json\n    retired: true"
    )
    quote = quote_project.generate().package().quote
    for read in (
        quote.parse,
        quote.parse_v1,
        quote.check_v1,
        quote.v1_to_v2,
        lambda p: quote.adapt(p, to="2"),
    ):
        with pytest.raises(ValueError, match="quote version 1 is retired") as caught:
            read(V1)
        assert caught.value.code == "unsupported_version"
    assert outcome_of(quote.adapt, V2, to="1") == "unsupported_version at the top"
    assert quote.consumers.old_exact(quote.v2_to_v1(V2)).payable_total == 1
    assert quote_project.python("-m", "pytest", "-q", "generated").status == 0


def test_luck_on_one_payload_is_not_enough(project):
    text = """
        versions:
          "1": {schema: a.json, fields: {n: {fact: n}}}
          "2": {schema: a.json}
        consumers: {old: {reads: "1"}}
        cases:
          zero: {facts: {n: 0}, outputs: {new: {version: "2", payload: {n: 0}, expect: {old: C}}}}
    """
    assert blockers(project.contract(text, a=obj(n="integer")), "sample", "1") == []
    text += """
          five: {facts: {n: 5}, outputs: {new: {version: "2", payload: {n: 500}, expect: {old: S}}}}
    """
    assert blockers(project.contract(text), "sample", "1") == ["old"]


def test_needed_fact_whose_field_has_moved_must_be_in_a_case(project):
    text = """
        versions:
          "1": {schema: a.json, fields: {n: {fact: n}, tax: {fact: tax}, off: {fact: discount}}}
          "2": {schema: b.json, fields: {n: {fact: n}, tax: {fact: tax}, cut: {fact: discount}}}
        mappings: [{old: "1", new: "2", rules: [{old: "off", new: cut}]}]
        consumers: {old: {reads: "1", needs: [n, tax, discount]}}
        cases:
          one: {facts: {n: 1}, outputs: {new: {version: "2", payload: {n: 1}, expect: {old: C}}}}
    """.replace("off:", '"off":')
    both = {"n": "integer", "tax": "integer"}
    project.contract(text, a=obj(**both, off="integer"), b=obj(**both, cut="integer"))
    assert blockers(project, "sample", "1") == ["old"]
    assert blockers(project.contract(text.replace(", discount]", "]")), "sample", "1") == []


def test_consumer_without_facts_needs_every_field(project):
    top = """consumers: {old: {reads: "1"}}
cases: {one: {facts: {}, outputs: {new: {version: "2", payload: {b: 1}, expect: {old: C}}}}}"""
    project.pair(obj(a="integer"), obj(b="integer"), "[{old: a, new: b}]", top=top)
    assert blockers(project, "sample", "1") == ["old"]


def test_implicit_default_version_blocks(project):
    project.copy_example("user").edit("specs/user/contract.yaml", "default_version: 1.1.0", "")
    assert blockers(project, "user", "1.0.0") == ["the contract"]
