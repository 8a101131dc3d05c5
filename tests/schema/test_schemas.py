"""Drafts, references and the documents that schemas live in."""

import pytest

from tests.support.project import obj, outcome_of

ONE_VERSION = "versions: {'1': {schema: a.json}}"
DRAFT_4 = "http://json-schema.org/draft-04/schema#"


@pytest.mark.parametrize(
    ("schema", "valid", "invalid"),
    [
        (
            {
                "$schema": "https://json-schema.org/draft-04/schema",
                "minimum": 1,
                "exclusiveMinimum": True,
            },
            "2",
            "1",
        ),
        ({"$schema": DRAFT_4, "type": "integer"}, "1", "1.0"),
        ({"$schema": DRAFT_4, "format": "uuid"}, '"aaaaaaaa-bbbb-5ccc-8ddd-eeeeeeeeeee0"', '"x"'),
        (
            {
                "$schema": "http://json-schema.org/draft-06/schema",
                "items": [{}],
                "additionalItems": False,
            },
            "[1]",
            "[1, 2]",
        ),
        (
            {"$schema": "http://json-schema.org/draft-07/schema#", "dependencies": {"a": ["b"]}},
            "{}",
            '{"a": 1}',
        ),
        (
            {
                "$schema": "https://json-schema.org/draft/2019-09/schema",
                "$recursiveAnchor": True,
                "type": "array",
                "items": {"$recursiveRef": "#"},
            },
            "[[]]",
            "[[1]]",
        ),
    ],
)
def test_each_draft_keeps_its_meaning(project, schema, valid, invalid):
    sample = project.contract(ONE_VERSION, a=schema).sample()
    sample.parse_v1(valid)
    assert outcome_of(sample.parse_v1, invalid).startswith("contract_mismatch")


def test_formats_can_be_ignored(project):
    sample = project.contract(f"formats: ignore\n{ONE_VERSION}", a={"format": "date"}).sample()
    assert sample.check_v1('"soon"') == "soon"


def test_near_miss_of_a_keyword_is_a_warning(project):
    done = project.contract(
        ONE_VERSION, a={"type": "object", "additonalProperties": False, "self": {}}
    ).run("generate")
    assert done.status == 0
    assert done.stderr == (
        "specs/sample/a.json:3:3: warning: additonalProperties is not a keyword, so it has no effect\n"
        "    Did you mean additionalProperties?\n"
    )


def test_rules_reach_through_references_by_path_and_by_id(project):
    project.write(
        "specs/common/old.yaml",
        "$defs: {Money: {type: object, properties: {cents: {type: integer}}}}",
    )
    project.write(
        "specs/common/deep/new.json", {"$id": "https://example.com/money", **obj(minor="integer")}
    )
    old = obj(
        price={"$ref": "../common/old.yaml#/$defs/Money"},
        fee={"$ref": "../common/old.yaml#/$defs/Money"},
    )
    new = obj(
        price={"$ref": "https://example.com/money"}, fee={"$ref": "https://example.com/money"}
    )
    sample = project.pair(
        old, new, "[{old: 'old.yaml#/$defs/Money.cents', new: 'new.json#.minor'}]"
    ).sample()
    assert sample.v1_to_v2({"price": {"cents": 1}, "fee": {"cents": 2}}) == {
        "price": {"minor": 1},
        "fee": {"minor": 2},
    }


@pytest.mark.parametrize(
    "target", ["../../outside.json", "https://example.invalid/a.json", "#/$defs/gone", "link.json"]
)
def test_reference_outside_the_specs_is_refused(project, target):
    project.contract(ONE_VERSION, a=obj(a={"$ref": target}))
    (project.root / "specs/sample/link.json").symlink_to(project.write("outside.json", {}))
    [found] = project.refusals()
    assert (found["code"], found["file"], found["line"]) == (
        "invalid_schema",
        "specs/sample/a.json",
        5,
    )


def test_openapi_and_mcp_documents(project):
    project.write(
        "specs/sample/openapi.yaml",
        """
        openapi: 3.0.3
        components:
          schemas:
            Quote: {type: object, properties: {line: {$ref: "#/components/schemas/Line"}}}
            Line: {type: object, properties: {qty: {type: integer, nullable: true}}}
        """,
    )
    output = obj(line={"$ref": "#/$defs/Line"}) | {
        "$defs": {"Line": obj(quantity={"type": ["integer", "null"]})}
    }
    text = """
        versions:
          "1": {schema: "openapi.yaml#/components/schemas/Quote"}
          "2": {schema: "tools.json#/tools/0/outputSchema"}
        mappings:
          - {old: "1", new: "2", rules: [{old: "#/components/schemas/Line.qty", new: "#/$defs/Line.quantity"}]}
    """
    sample = project.contract(
        text, tools={"tools": [{"name": "quote", "outputSchema": output}]}
    ).sample()
    assert sample.v1_to_v2({"line": {"qty": None}}) == {"line": {"quantity": None}}


def test_a_note_on_one_use_of_a_definition_leaves_the_others(project):
    money = {"$ref": "#/$defs/Money"}
    schema = obj(price=money, label=money) | {"$defs": {"Money": obj(amount="string")}}
    sample = project.contract(
        "versions: {'1': {schema: a.json, fields: {price.amount: {digits: {}}}}}", a=schema
    ).sample()
    parsed = sample.parse_v1({"price": {"amount": "5"}, "label": {"amount": "five"}})
    assert (parsed.price.amount, parsed.label.amount) == (5, "five")


def test_markers_that_the_schema_leaves_open(project):
    text = """
        version_field: v
        versions: {"1": {schema: a.json}, "2": {schema: a.json, marker: 20}}
        mappings: [{old: "1", new: "2"}]
    """
    sample = project.contract(text, a=obj(v="integer")).sample()
    assert sample.adapt({"v": 1}, to="2") == {"v": 20}
    assert outcome_of(sample.check_v1, {"v": 20}) == "contract_mismatch at v"
    assert outcome_of(sample.parse, {"v": 2}) == "unsupported_version at v"


def test_one_way_mapping_has_one_adapter(project):
    sample = project.pair(obj("a", a="string"), obj(), "[{old: a}]", "direction: up").sample()
    assert sample.v1_to_v2({"a": "x"}) == {}
    assert outcome_of(sample.adapt, {}, to="1", source="2") == "unsupported_version at the top"


def test_exact_and_tolerant_stubs_see_through_composition(project):
    branches = [
        obj("x", closed=True, x="integer"),
        obj("y", y={"allOf": [obj(p="integer"), obj(q="integer")]}),
    ]
    text = f"""
        {ONE_VERSION}
        consumers: {{exact: {{reads: "1", extra_keys: reject}}, tolerant: {{reads: "1", extra_keys: ignore}}}}
    """
    stubs = project.contract(text, a={"oneOf": branches}).sample().consumers
    stubs.exact({"y": {"p": 1, "q": 2}})
    stubs.tolerant({"x": 1, "y": {}, "z": 1})
    assert outcome_of(stubs.exact, {"y": {"p": 1, "r": 2}}).startswith("contract_mismatch")
    assert outcome_of(stubs.tolerant, {"x": "1"}).startswith("contract_mismatch")
