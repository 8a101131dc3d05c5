"""dbt's manifest, whose wide unions are written inline and have branches that share a tag."""

import re

import pytest
import yaml

from tests.corpus.data import DATA, read

pytestmark = pytest.mark.skipif(not DATA.exists(), reason="needs the shared data")
FILES = ["dbt/manifest-v11.json", "dbt/manifest-v12.json"]
CLAIM = re.compile(r"version manifest-v(\d+) has (\S+), version manifest-v\d+ does not")


def places(schema, path="", kind=None):
    """Each path, with the kind of resource that it lies in."""
    if not isinstance(schema, dict):
        return
    properties = schema.get("properties", {})
    if kind is None and (tag := properties.get("resource_type")):
        kind = tag.get("const") or tag["enum"][0], "test_metadata" in properties
    yield path, kind
    for branch in schema.get("anyOf", ()):
        yield from places(branch, path, kind)
    members = [*properties.items(), ("*", schema.get("items"))]
    for key, member in [*members, ("*", schema.get("additionalProperties"))]:
        yield from places(member, f"{path}.{key}".lstrip("."), kind)


def test_each_question_is_true_of_the_schemas(project):
    old, new = ({*places(read(file))} for file in FILES)
    done = project.run("draft", "sample", *(DATA / file for file in FILES), "--output", "json")
    claims = [
        found.groups() for one in done.json["undecided"] if (found := CLAIM.match(one["problem"]))
    ]
    assert len(claims) > 20
    for version, path in claims:
        own, other = (old, new) if version == "11" else (new, old)
        shared_kinds = {kind for _, kind in other}
        assert any(at == path and kind in shared_kinds for at, kind in own - other), path
    removed = [one["rule"] for one in done.json["undecided"] if "union" in one["rule"]]
    assert {re.search(r"(old|new): (\w+)", rule)[2].lower() for rule in removed} == {
        "rpc", "rpcnode", "function", "unittestdefinition",
    }  # fmt: skip


def test_the_accepted_draft_generates_and_drops_no_field_that_both_versions_have(project):
    old, new = ({*places(read(file))} for file in FILES)
    done = project.run("draft", "sample", *(DATA / file for file in FILES), "--accept")
    assert done.status == 0, done.said
    [mapping] = yaml.safe_load(project.read("specs/sample/contract.yaml"))["mappings"]
    gone = {path for path, _ in old - new}
    dropped = [
        rule["old"]
        for rule in mapping["rules"]
        if rule.keys().isdisjoint({"new", "union", "field"})
    ]
    assert dropped
    assert set(dropped) <= gone
    project.generate()
