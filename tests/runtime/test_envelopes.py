"""`respond`, `Reader`, pins and usage, on the example in specs/user."""

import json
import logging

import pytest

from examples.get_user import get_user
from generated import JsonLinesSink, ToolError, Usage, user
from tests.support.project import obj, outcome_of

CURRENT = get_user(42)
OLDEST = {"id": 42, "name": "Example User", "email": "user@example.com", "status": "active"}


@pytest.fixture(autouse=True)
def unconfigured():
    yield
    user.configure()


def served(requested=None, **options):
    result = outcome_of(user.respond, CURRENT, "3.0.0", requested, **options)
    return result if isinstance(result, str) else result["meta"]["schema_version"]


def test_default_envelope():
    assert user.respond(CURRENT, source="3.0.0", tool_version="2.4.1") == {
        "ok": True,
        "meta": {"schema_version": "1.1.0", "tool_version": "2.4.1"},
        "data": OLDEST | {"full_name": "Example User", "email_address": "user@example.com"},
        "warnings": [
            {
                "code": "FIELD_DEPRECATED",
                "field": old,
                "message": f"{old} is deprecated and will be removed in 3.0.0; use {new}",
                "removed_in": "3.0.0",
            }
            for old, new in (("name", "full_name"), ("email", "email_address"))
        ],
    }


@pytest.mark.parametrize(
    ("requested", "version"), [("1", "1.1.0"), ("1.0", "1.0.0"), ("2.0.0", "2.0.0"), ("3", "3.0.0")]
)
def test_request_gets_the_newest_version_with_those_components(requested, version):
    assert served(requested) == version


@pytest.mark.parametrize("requested", ["4", "1.", "", "1.1.0.0", "01", 1])
def test_unknown_request_is_never_rounded(requested):
    assert served(requested) == "unsupported_version at the top"


def test_deprecated_version_warns():
    envelope = user.respond(CURRENT, "3.0.0", "1.0.0")
    assert envelope["data"] == OLDEST
    assert [(one["code"], one["sunset"]) for one in envelope["warnings"]] == [
        ("VERSION_DEPRECATED", "2028-01-01")
    ]


def test_schemas_declare_their_tiers():
    properties = user.json_schema("2.0.0")["properties"]
    assert [properties[key]["x-stability"] for key in ("score", "_internal")] == [
        "experimental",
        "private",
    ]
    assert properties["name"]["deprecated"] is True


def test_lone_copy_is_read_as_its_original_and_absent_fields_do_not_warn(project):
    text = """
        envelope: true
        versions:
          1.0.0: {schema: a.json, fields: {items.*.old: {same_as: items.*.new}, items.*.new: {fact: names}}}
          3.0.0: {schema: b.json}
        mappings: [{old: 1.0.0, new: 3.0.0}]
        consumers: {lister: {reads: 1.0.0}}
    """
    old, new = (
        obj(items={"type": "array", "items": obj(new="string", **more)})
        for more in ({"old": {"deprecated": True}}, {})
    )
    sample = project.contract(text, a=old, b=new).sample()
    assert sample.v1_0_0_to_v3_0_0({"items": [{"old": "a"}, {}]}) == {"items": [{"new": "a"}, {}]}
    assert sample.consumers.lister({"items": [{"old": "a"}, {"new": "b"}]}).names == ["a", "b"]
    assert (
        outcome_of(sample.check_v1_0_0, {"items": [{}, {"old": "a", "new": "b"}]})
        == "conflicting_fields at items.1.old"
    )
    assert sample.respond({"items": [{}]}, "3.0.0")["warnings"] == []
    [warning] = sample.respond({"items": [{"new": "a"}, {"new": "b"}]}, "3.0.0")["warnings"]
    assert (warning["field"], warning["removed_in"]) == ("items.*.old", "3.0.0")


def test_announced_removal_is_warned_of_until_it_comes(project):
    text = """
        envelope: true
        versions:
          1.0.0: {schema: a.json, fields: {old: {deprecated: {removed_in: 3.0.0}}}}
          2.0.0: {schema: a.json}
    """
    sample = project.contract(text, a=obj(old="string")).sample()
    [warning] = sample.respond({"old": "x"}, "2.0.0", "2")["warnings"]
    assert warning["removed_in"] == "3.0.0"


def test_pin_and_rollback_by_configuration_alone(project, monkeypatch):
    monkeypatch.setenv(
        "SCHEMASHIM_PINS", str(project.write("pins.json", {"user": {"billing": "2"}}))
    )
    assert [
        served(consumer="billing"),
        served(consumer="other"),
        served("3", consumer="billing"),
    ] == ["2.0.0", "1.1.0", "3.0.0"]
    project.write("pins.json", b'\xef\xbb\xbf{"user": {"billing": "1.0.0"}}\r\n')
    assert served(consumer="billing") == "1.0.0"
    for broken in ("{", {"billing": "2"}, {"user": {"billing": 1.1}}, {"user": {"billing": "9"}}):
        project.write("pins.json", broken)
        assert served(consumer="billing") == "unusable_pins at the top"


def test_usage_has_no_payload_values(project):
    records = []
    user.configure(pins={"billing": "1.0.0"}, on_usage=records.append)
    served(consumer="billing")
    served("secret")
    outcome_of(user.respond, CURRENT | {"id": "secret"}, "3.0.0")
    assert records == [
        Usage("user", "3.0.0", "1.0.0", "billing", "ok", facts_kept=True),
        Usage("user", "3.0.0", None, None, "unsupported_version", facts_kept=False),
        Usage("user", "3.0.0", "1.1.0", None, "contract_mismatch", facts_kept=False),
    ]


def test_usage_tells_when_a_fact_is_rounded_away(project):
    text = """
        envelope: true
        versions:
          1.0.0: {schema: a.json, fields: &at {at: {fact: at}}}
          2.0.0: {schema: b.json, fields: *at}
        mappings: [{old: 1.0.0, new: 2.0.0, rules: [{field: at, convert: {epoch: seconds}, lossy: true}]}]
    """
    sample, records = project.contract(text, a=obj(at="integer"), b=obj(at="string")).sample(), []
    sample.configure(on_usage=records.append)
    for time in ("2024-01-01T00:00:00Z", "2024-01-01T00:00:00.5Z"):
        sample.respond({"at": time}, "2.0.0")
    assert [record.facts_kept for record in records] == [True, False]


def test_sink_writes_the_log_that_retire_reads(project):
    user.configure(on_usage=JsonLinesSink(project.root / "usage.jsonl"))
    served("1.0", consumer="cron")
    done = (
        project.copy_example("user")
        .generate()
        .run("retire", "user", "1.0.0", "--usage", "usage.jsonl")
    )
    assert done.status == 1
    assert "blocks: cron (not listed) asked for version 1.0.0 1 time" in done.stdout


def test_failing_callback_does_not_fail_the_response(project, caplog):
    user.configure(on_usage=JsonLinesSink(project.root / "missing" / "usage.jsonl"))
    assert served() == "1.1.0"
    assert "usage callback failed" in caplog.text


def test_reader_holds_to_its_first_version_and_logs_once(caplog):
    reader, envelope = user.Reader(), user.respond(CURRENT, "3.0.0")
    with caplog.at_level(logging.WARNING, "generated.user"):
        assert (
            reader.read(envelope).full_name
            == reader.read(json.dumps(envelope)).name
            == "Example User"
        )
    assert len(caplog.records) == 2
    assert (
        outcome_of(reader.read, user.respond(CURRENT, "3.0.0", "2")) == "version_changed at the top"
    )


@pytest.mark.parametrize(
    ("envelope", "outcome"),
    [
        ({"ok": True, "data": OLDEST}, "unsupported_version at meta.schema_version"),
        (
            {"ok": True, "meta": {"schema_version": "9.0.0"}, "data": {}},
            "unsupported_version at the top",
        ),
        (
            {"ok": True, "meta": {"schema_version": "1.0.0"}, "data": OLDEST | {"id": "1"}},
            "contract_mismatch at data.id",
        ),
        (
            {"ok": 1, "meta": {"schema_version": "1.0.0"}, "data": OLDEST},
            "contract_mismatch at the top",
        ),
        ([], "contract_mismatch at the top"),
    ],
)
def test_reader_rejects(envelope, outcome):
    assert outcome_of(user.Reader().read, envelope) == outcome


def test_reader_passes_a_failure_on():
    with pytest.raises(ToolError, match="not_found") as caught:
        user.Reader().read({"ok": False, "error": {"code": "not_found"}})
    assert caught.value.error == {"code": "not_found"}


OLD = {"type": "string", "deprecated": True}
NODE = {"$ref": "#/$defs/Node"}
TANGLED = obj(
    tree=NODE,
    event={
        "oneOf": [obj(["k"], k={"const": "a"}, x=OLD), obj(["k"], k={"const": "b"}, x="string")]
    },
    labels=obj(title="string") | {"additionalProperties": OLD},
) | {"$defs": {"Node": obj(x=OLD, kids={"type": "array", "items": NODE})}}


@pytest.mark.parametrize(
    ("data", "fields"),
    [
        ({"tree": {"kids": [{"kids": [{"x": "deep"}, {}]}]}}, ["tree.x"]),
        ({"tree": {"kids": [{}]}, "event": {"k": "b", "x": ""}, "labels": {"title": ""}}, []),
        ({"event": {"k": "a", "x": ""}, "labels": {"other": ""}}, ["event.x", "labels.*"]),
    ],
)
def test_deprecation_in_recursions_unions_and_maps(project, data, fields):
    text = "envelope: true\nversions: {1.0.0: {schema: a.json}}"
    warnings = project.contract(text, a=TANGLED).sample().respond(data, "1.0.0")["warnings"]
    assert [one["field"] for one in warnings] == fields


def test_highest_release_is_served_in_whatever_order_they_are_listed(project):
    text = "envelope: true\nversions: {1.10.0: {schema: a.json}, 1.9.0: {schema: a.json}}"
    sample = project.contract(text, a=obj()).sample()
    assert sample.respond({}, "1.10.0", "1")["meta"] == {"schema_version": "1.10.0"}
