"""OpenAPI, Swagger and Kubernetes schemas, as their authors mean them."""

import datetime
import decimal
import ipaddress
import json

import pydantic
import pytest
from hypothesis import given, settings, strategies

from schemashim.runtime.validation import compile_schema
from schemashim.schema.walk import body_of
from schemashim.source.findings import Refused
from tests.schema.reading import openapi, read_component, read_schema, ref, verdicts

TEXT, NULL, PORT = {"type": "string"}, {"type": "null"}, {"$ref": "#/$defs/Port"}


@pytest.mark.parametrize(
    ("written", "flat"),
    [
        (TEXT | {"nullable": True}, {"type": ["string", "null"]}),
        (
            TEXT | {"enum": ["a"], "x-nullable": True},
            {"type": ["string", "null"], "enum": ["a", None]},
        ),
        (
            ref("Port") | {"nullable": True, "title": "Home"},
            {"title": "Home", "anyOf": [PORT, NULL]},
        ),
        ({"allOf": [ref("Port")], "nullable": True}, {"anyOf": [PORT, NULL]}),
        ({"anyOf": [TEXT, ref("Port")], "nullable": True}, {"anyOf": [TEXT, PORT, NULL]}),
        (
            {"oneOf": [TEXT, ref("Port")], "nullable": True},
            {"anyOf": [{"oneOf": [TEXT, PORT]}, NULL]},
        ),
        ({"format": "int32"}, {"minimum": -2147483648, "maximum": 2147483647}),
        (
            {"format": "int64", "minimum": 0, "exclusiveMinimum": True, "maximum": 1e30},
            {"exclusiveMinimum": 0, "maximum": 9223372036854775807},
        ),
        (
            {"x-kubernetes-int-or-string": True, "nullable": True},
            {"type": ["integer", "string", "null"]},
        ),
    ],
)
@pytest.mark.parametrize("version", ["3.0.3", "3.1.0"])
def test_keywords_take_their_simplest_form(tmp_path, version, written, flat):
    document = openapi(version, Boat=written, Port={"type": "object"})
    assert body_of(read_component(tmp_path, document, "Boat").document) == flat


def test_a_lone_schema_needs_its_dialect_named(tmp_path):
    written = {"type": "string", "format": "byte", "nullable": True}
    values = None, "aGk=", "aGk", "a b="
    assert verdicts(read_schema(tmp_path, written), *values) == [False, True, True, True]
    named = read_schema(tmp_path, written, dialect="openapi-3.0")
    assert verdicts(named, *values) == [True, True, False, False]
    lax = read_schema(tmp_path, written, dialect="openapi-3.0", ignored_formats={"byte"})
    assert verdicts(lax, "aGk") == [True]


def test_a_whole_document_is_not_a_schema(tmp_path):
    with pytest.raises(Refused, match="whole document"):
        read_schema(tmp_path, openapi())


def test_kubernetes_has_gos_durations_and_patterns(tmp_path):
    fields = {"wait": {"format": "duration"}, "mode": {"pattern": "^(?i)(abort|warn)?$"}}
    crd = {"kind": "CustomResourceDefinition", "spec": {"properties": fields}}
    schema = read_schema(tmp_path, crd, "/spec")
    assert verdicts(schema, {"wait": "1h30m", "mode": "Warn"}, {"mode": "go"}) == [True, False]


def pets(pet, **others):
    def subtype(key):
        return {"allOf": [ref("Pet"), {"properties": {key: {"type": "integer"}}}]}

    base = {"type": "object", "properties": {"kind": TEXT, "name": TEXT}}
    return openapi(Pet=base | pet, Cat=subtype("lives"), Dog=subtype("tricks"), **others)


BY_KIND = {"discriminator": {"propertyName": "kind"}}
EITHER = {"oneOf": [ref("Cat"), ref("Dog")]}


@pytest.mark.parametrize("is_on_base", [False, True])
@pytest.mark.parametrize(
    ("tag", "cat", "dog"),
    [
        ({"type": "integer"}, 1, -2),
        ({"type": "number"}, 1.5, 2),
        ({"type": "boolean"}, True, False),
        ({"type": "boolean", "enum": [True, False]}, True, False),
        ({"type": "string"}, "1", "2"),
    ],
)
def test_a_mapping_is_read_in_the_type_of_its_tag(tmp_path, tag, cat, dog, is_on_base):
    mapping = {str(cat).lower(): "Cat", str(dog).lower(): "Dog"}
    by_kind = {"discriminator": {"propertyName": "kind", "mapping": mapping}}
    base = {"properties": {"kind": tag}}
    document = (
        pets(base | by_kind, Any=ref("Pet")) if is_on_base else pets(base, Any=EITHER | by_kind)
    )
    schema = read_component(tmp_path, document, "Any")
    valid = {"kind": cat, "tricks": "none"}, {"kind": dog, "lives": "nine"}
    invalid = {"kind": cat, "lives": "nine"}, {"kind": 3}
    assert verdicts(schema, *valid, *invalid) == [True, True, False, False]


@pytest.mark.parametrize(
    "document",
    [
        pets({}, Any=EITHER | BY_KIND),
        pets({}, Any={"anyOf": EITHER["oneOf"]} | BY_KIND),
        pets(BY_KIND, Any=EITHER),
        pets(BY_KIND, Any=ref("Pet")),
        pets({"discriminator": "kind"}, Any=ref("Pet")),
        pets(EITHER | BY_KIND, Any=ref("Pet")),
        pets(
            {"properties": {"kind": {"enum": ["Cat", "Dog"]}, "name": TEXT}}, Any=EITHER | BY_KIND
        ),
    ],
)
def test_a_discriminator_picks_the_branch(tmp_path, document):
    schema = read_component(tmp_path, document, "Any")
    valid = {"kind": "Cat", "lives": 9, "tricks": "none"}, {"kind": "Dog"}
    invalid = {"kind": "Cat", "lives": "nine"}, {"kind": "Dog", "name": 1}, {"kind": "Eel"}, {}
    assert verdicts(schema, *valid, *invalid) == [True] * 2 + [False] * 4
    assert [one.properties["kind"].constants for one in schema.root.variants][:2] == [
        ["Cat"],
        ["Dog"],
    ]


def test_a_mapping_replaces_the_names_that_it_covers(tmp_path):
    mapping = {"cat": "#/components/schemas/Cat", "kitten": "Cat", "eel": "Eel"}
    union = EITHER | {"discriminator": {"propertyName": "kind", "mapping": mapping}}
    schema = read_component(tmp_path, pets({}, Any=union), "Any")
    kinds = ({"kind": kind} for kind in ("cat", "kitten", "Dog", "Cat", "eel"))
    assert verdicts(schema, *kinds) == [True, True, True, False, False]


def test_a_base_keeps_the_tags_that_no_subtype_takes(tmp_path):
    base = BY_KIND | {"properties": {"kind": {"enum": ["Cat", "Dog", "Eel"]}}}
    schema = read_component(tmp_path, pets(base), "Pet")
    assert verdicts(schema, {"kind": "Eel", "lives": ""}, {"kind": "Pet"}) == [True, False]


def test_tags_that_are_not_text_keep_their_type(tmp_path):
    mapping = {"1": "#/components/schemas/A", "2": "#/components/schemas/B"}
    document = openapi(
        "3.1.0",
        A={"properties": {"v": {"const": 1}}},
        B={"properties": {"v": {"const": 2}}},
        Any={
            "oneOf": [ref("A"), ref("B")],
            "discriminator": {"propertyName": "v", "mapping": mapping},
        },
    )
    schema = read_component(tmp_path, document, "Any")
    assert verdicts(schema, {"v": 1}, {"v": "1"}, {}) == [True, False, False]


def test_rules_reach_a_subtype_through_its_base(project):
    old = pets(BY_KIND, Home={"properties": {"pet": ref("Pet")}})
    new = json.loads(json.dumps(old).replace("lives", "souls").replace('"name"', '"called"'))
    text = """
        versions:
          "1": {schema: "a.json#/components/schemas/Home"}
          "2": {schema: "b.json#/components/schemas/Home"}
        mappings:
          - old: "1"
            new: "2"
            rules:
              - {old: "#/components/schemas/Cat.lives", new: "#/components/schemas/Cat.souls"}
              - {old: "#/components/schemas/Pet.name", new: "#/components/schemas/Pet.called"}
    """
    sample = project.contract(text, a=old, b=new).sample()
    assert sample.v1_to_v2({"pet": {"kind": "Cat", "name": "Tom", "lives": 9}}) == {
        "pet": {"kind": "Cat", "called": "Tom", "souls": 9}
    }


FIELDS = {"properties": {"id": ref("Id"), "pin": {"writeOnly": True}}}
BOTH = {"required": ["id", "pin"]}


@pytest.mark.parametrize(
    "user",
    [FIELDS | BOTH, {"allOf": [ref("Fields"), BOTH]}, {"allOf": [ref("Both"), FIELDS]}],
)
def test_a_role_decides_what_is_required(tmp_path, user):
    document = openapi(User=user, Id={"readOnly": True}, Fields=FIELDS, Both=BOTH)
    values = {"id": 1}, {"pin": 1}
    assert verdicts(read_component(tmp_path, document, "User"), *values) == [True, False]
    request = read_component(tmp_path, document, "User", role="request")
    assert verdicts(request, *values) == [False, True]


def test_a_role_leaves_conditions_alone(tmp_path):
    user = FIELDS | {"not": {"required": ["pin"]}}
    schema = read_component(tmp_path, openapi(User=user, Id={}), "User")
    assert verdicts(schema, {}, {"pin": 1}) == [True, False]


class Emitted(pydantic.BaseModel):
    at: datetime.datetime
    clock: datetime.time
    wait: datetime.timedelta
    price: decimal.Decimal
    host: ipaddress.IPv6Address
    link: pydantic.AnyUrl


def test_whatever_pydantic_emits_passes_its_schema(tmp_path):
    written = Emitted.model_json_schema(mode="serialization")
    validator = compile_schema(read_schema(tmp_path, written, pydantic=True).document)
    zones = strategies.sampled_from([None, datetime.UTC])

    @settings(max_examples=150, derandomize=True, database=None, deadline=None)
    @given(
        strategies.builds(
            Emitted,
            at=strategies.datetimes(timezones=zones),
            clock=strategies.times(timezones=zones),
            price=strategies.decimals(allow_nan=False, allow_infinity=False),
            host=strategies.sampled_from(["::1", "fe80::1%eth0", "::ffff:1.2.3.4"]),
            link=strategies.text("a[]|^%{} é?#/").map("https://example.com/{}".format),
        )
    )
    def passes(model):
        validator.validate(model.model_dump(mode="json"))

    passes()


def test_only_fastapis_documents_admit_a_time_without_offset(tmp_path):
    time = {"type": "string", "format": "date-time"}
    values = "2024-02-29T10:00:00", "2023-02-29T10:00:00", "soon", "2024-03-01T10:00:00Z"
    own = openapi("3.1.0", At=time, HTTPValidationError={"title": "HTTPValidationError"})
    assert verdicts(read_component(tmp_path, own, "At"), *values) == [True, False, False, True]
    other = read_component(tmp_path, openapi("3.1.0", At=time), "At")
    assert verdicts(other, *values) == [False, False, False, True]


def test_additional_items_count_as_evaluated(tmp_path):
    written = {"items": [{}], "additionalItems": True, "unevaluatedItems": False}
    assert verdicts(read_schema(tmp_path, written, dialect="2019-09"), [1, 2]) == [True]


def test_a_misspelt_format_is_refused(project):
    text = "formats: {ignore: [datetime]}\nversions: {'1': {schema: a.json}}"
    [found] = project.contract(text, a=TEXT).refusals()
    assert (found["code"], found["line"], found["column"]) == ("invalid_spec", 1, 20)
    assert "date-time" in found["message"] + found["mend"]
