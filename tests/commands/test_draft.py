"""`draft` writes what is certain, and comments on the rest."""

import pytest

from schemashim.compiler.project import compiled_contracts
from tests.support.project import obj

CONTRACT = "specs/sample/contract.yaml"


def version(marker, required=(), **properties):
    return obj(required, schema_version={"const": marker}, **properties)


def test_from_schema_files(project):
    project.write("in/a.json", version(1, colour="string", seen="integer"))
    project.write(
        "in/b.json",
        version(
            2,
            ["id"],
            color="string",
            seen={"type": "string", "format": "date-time"},
            id="integer",
            tags="array",
        ),
    )
    assert project.run("draft", "sample", "in/a.json", "in/b.json").status == 0
    lines = [line for line in project.read(CONTRACT).splitlines() if "Decide:" not in line]
    assert lines == [
        "version_field: schema_version",
        "",
        "versions:",
        '  "1":',
        "    schema: a.json",
        '  "2":',
        "    schema: b.json",
        "mappings:",
        '  - old: "1"',
        '    new: "2"',
        "    rules:",
        "      - {field: tags}",
        "      # - {field: seen, convert: {epoch: seconds}}",
        "      # - {old: colour, new: color}",
        "      # - {field: id, missing: reject}",
    ]
    assert {found["code"] for found in project.refusals()} == {"unmapped_field", "type_mismatch"}
    project.edit(CONTRACT, "# - ", "- ")
    project.generate()


def test_versions_without_a_marker_are_named_by_file_and_references_come_along(project):
    project.write("in/common.json", {"type": "string"})
    for name, more in (("v1", {}), ("v2", {"b": "string"})):
        project.write(
            f"in/{name}/item.json",
            obj(a={"$ref": "../common.json"}, **more) | {"$schema": "urn:private"},
        )
    files = "in/v1/item.json", "in/v2/item.json"
    assert "dialect" in project.run("draft", "sample", *files).stderr
    assert not (project.root / "specs").exists()
    project.run("draft", "sample", *files, "--dialect", "draft-04")
    assert project.sample().v2_to_v1({"a": "x", "b": "y"}) == {"a": "x", "b": "y"}


def test_next_version_is_added_to_a_contract(quote_project):
    schema = quote_project.read("specs/quote/v3.schema.json").replace(
        '"const": 3}', '"const": 4}, "note": {}'
    )
    quote_project.write("v4.schema.json", schema)
    assert quote_project.run("draft", "quote", "v4.schema.json", "--output", "json").json[
        "written"
    ] == ["{new: note}"]
    assert '  "4":\n    schema: v4.schema.json\n\nmappings:' in quote_project.read(
        "specs/quote/contract.yaml"
    )


HEAD = '# Mine.\nversions: {"1": {schema: a.json}, "2": {schema: b.json}}  # Oldest first.\n'


@pytest.mark.parametrize(
    "mappings",
    [
        "",
        "mappings:\n",
        "mappings: []  # None yet.\n",
        'mappings:\n- old: "1"\n  new: "2"  # Last line.',
        'mappings:\n  - old: "1"\n    rules:  # None yet.\n    new: "2"\n# After.\nconsumers: {}\n',
        'mappings:\n  - old: "1"\n    new: "2"\n    rules: []\n',
        'mappings:\n  - old: "1"\n    new: "2"\n    rules:\n    - field: id  # Kept.\n\n    # After.\n',
        'mappings:\n  - {old: "1", new: "2"}  # Kept.\n',
        'mappings:\n  - {old: "1", new: "2", rules: null}\n',
        'mappings:\n  - {old: "1", rules: , new: "2"}\n',
        'mappings:\n  - old: "1"\n    new: "2"\n    rules: [\n      # Kept.\n    ]\n',
        'mappings:\n  - old: "1"\n    new: "2"\n    rules: [{field: id}  # Kept.\n      ,]\n',
        'mappings: [{old: "1", new: "2", rules: [{field: id},]}]  # Kept.\n',
        '\ufeffmappings:\r\n  - old: "1"\r\n    new: "2"  # Windows.\r\n',
    ],
)
def test_any_layout_keeps_its_comments_and_a_second_run_changes_nothing(project, mappings):
    text = (
        HEAD + mappings
        if "\r" not in mappings
        else "\ufeff" + HEAD.replace("\n", "\r\n") + mappings[1:]
    )
    project.contract(
        text.encode(), a=obj(id="string", gone="boolean"), b=obj(id="string", added="integer")
    )
    assert project.run("draft", "sample").status == 0
    drafted = project.read(CONTRACT)
    assert all(f"# {part.splitlines()[0]}" in drafted for part in text.split("# ")[1:])
    assert drafted.startswith(text[:8])
    assert ("\r" in text) == (drafted.count("\r\n") == drafted.count("\n"))
    [found] = project.refusals()
    assert found["mend"] == "If it was removed, add the rule: - {field: gone}"
    project.run("draft", "sample")
    assert project.read(CONTRACT) == drafted
    project.write(CONTRACT, drafted.replace("# - {f", "- {f").replace("# {f", "{f").encode())
    project.generate()


def test_field_added_to_a_shared_definition_needs_one_rule(project):
    def schema(**properties):
        return obj(home={"$ref": "#/$defs/Place"}, work={"$ref": "#/$defs/Place"}) | {
            "$defs": {"Place": obj(**properties)}
        }

    project.pair(schema(city="string"), schema(city="string", zip="string"))
    assert project.run("draft", "sample", "--output", "json").json["written"] == [
        '{field: "#/$defs/Place.zip"}'
    ]
    project.generate()


def test_list_that_ends_in_an_alias_gets_its_own_rules(project):
    text = """
        versions: {"1": {schema: a.json}, "2": {schema: a.json}, "3": {schema: b.json}}
        mappings:
          - {old: "1", new: "2", rules: [&same {field: id}]}
          - old: "2"
            new: "3"
            rules:
              - {field: name}
              - *same
    """
    project.contract(
        text, a=obj(id="string", name="string"), b=obj(id="string", name="string", n="integer")
    )
    assert project.run("draft", "sample", "--output", "json").json["written"] == ["{field: n}"]
    project.generate()


@pytest.mark.parametrize("kind", ["integer", {"type": "string", "format": "date-time"}])
def test_possible_rename_is_never_written_as_an_addition(project, kind):
    project.pair(obj(qty="integer"), obj(count=kind, weight=kind))
    assert project.run("draft", "sample", "--output", "json").json["written"] == []


def test_open_question_stays_with_its_mapping(project):
    for number, properties in enumerate([{"a": "string"}, {}, {}], 1):
        project.write(f"{number}.json", version(number, **properties))
    project.run("draft", "sample", "1.json", "2.json")
    project.run("draft", "sample", "3.json")
    assert project.read(CONTRACT).endswith('      # - {field: a}\n  - old: "2"\n    new: "3"\n')


def test_second_schema_for_a_version_is_a_wrong_call(project):
    project.write("a.json", version(1))
    project.write("b.json", version(1, note="string"))
    assert [project.run("draft", "sample", f"{stem}.json").status for stem in "aab"] == [0, 0, 2]


def list_of(**properties):
    return {"type": "array", "items": obj(**properties)}


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        ("integer", {"type": "string", "pattern": r"^\d+\.\d\d$"}, "convert: {decimal: 2}"),
        ("integer", {"type": "string", "format": "uuid"}, "{field: a, unfit: reject}"),
        ("string", list_of(language="string", text="string"), "{key: text, with: {language:"),
        ("object", list_of(count="integer", id="string"), "{entries: {key: id, value: count}}"),
        (list_of(n="integer"), obj(items=list_of(n="integer")), "{old: a, new: a.items}"),
    ],
)
def test_suggested_converter_fits(project, old, new, rule):
    [found] = project.pair(obj(a=old), obj(a=new)).refusals()
    assert rule in found["mend"]


def accepted(project, old, new, top=""):
    """The rules that `--accept` writes, once they are known to compile."""
    done = project.pair(old, new, top=top).run("draft", "sample", "--accept", "--output", "json")
    assert done.status == 0, done.said
    compiled_contracts(project.root / "specs")
    return done.json["written"] + done.json["guessed"]


def text(**keywords):
    return {"type": "string", **keywords}


def tagged(**branches):
    return {"oneOf": [obj(["kind"], kind={"const": tag}, **one) for tag, one in branches.items()]}


TIME = {"type": "string", "anyOf": [{"format": "date-time"}, {"pattern": "^[0-9-]+T[0-9:]+$"}]}
GO = "{duration: {unit: seconds, text: go}}"


@pytest.mark.parametrize(
    ("old", "new", "converter"),
    [
        ("integer", "string", "digits"),
        ("integer", text(examples=["5m"]), GO),
        ("integer", text(description="How long to wait, as in 30s or 5m."), GO),
        ("integer", text(pattern="^([0-9]+[hms])+$"), GO),
        (
            {"type": "integer", "description": "In milliseconds."},
            text(format="duration"),
            "{duration: {unit: milliseconds, text: iso}}",
        ),
        ("integer", text(examples=["EPSG:4326"]), '{text: "EPSG:{}"}'),
        (text(pattern=r"^EPSG:\d{4,5}$"), "integer", '{text: "EPSG:{}"}'),
        ("integer", TIME, "{epoch: seconds}"),
        ({"type": "integer", "examples": [1700000000000]}, TIME, "{epoch: milliseconds}"),
        (text(description="Comma-separated."), {"type": "array", "items": text()}, '{join: ","}'),
        ("string", {"type": "array", "items": text()}, "wrap"),
        ({"enum": ["no", "yes"]}, "boolean", '{values: [["no", false], ["yes", true]]}'),
        (
            {"type": "object", "additionalProperties": obj(tier="integer")},
            list_of(name="string", tier="integer"),
            "{entries: {key: name}}",
        ),
    ],
)
def test_converter_follows_what_the_schemas_show(project, old, new, converter):
    assert accepted(project, obj(a=old), obj(a=new)) == [f"{{field: a, convert: {converter}}}"]


ROW = obj(id="integer", name="string")
LINK = {"$ref": "#/$defs/Link"}


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        (obj(a="string"), obj(a="boolean"), ["{field: a, unfit: reject}"]),
        (
            obj(a={"enum": ["ON_HOLD", "sent", "lost"]}),
            obj(a={"enum": ["onHold", "sent", "found"]}),
            ['{field: a, convert: {values: [["ON_HOLD", "onHold"]]}}'],
        ),
        (
            obj(a={"type": "array", "items": {"enum": ["RED"]}}),
            obj(a={"type": "array", "items": {"enum": ["red"]}}),
            ['{field: a.*, convert: {values: [["RED", "red"]]}}'],
        ),
        (obj(closed=True), obj(a="string"), ["{new: a}"]),
        (obj(a=text(default="x")), obj(a=text(default="y")), ["{field: a, defaults: write}"]),
        (obj(userName="string"), obj(user_name="string"), ["{old: userName, new: user_name}"]),
        (obj(min_age="integer"), obj(max_age="integer"), ["{field: min_age}", "{field: max_age}"]),
        (
            obj(id="string"),
            obj(shop=obj(id="string", url="string")),
            ["{field: shop}", "{field: id}"],
        ),
        (obj(shop_id="string"), obj(shop=obj(id="string")), ["{old: shop_id, new: shop.id}"]),
        (
            obj(wait="string"),
            obj(waitSeconds="integer"),
            [f"{{old: wait, new: waitSeconds, convert: {GO}}}"],
        ),
        (ROW, obj(data=ROW), ['{old: "#", new: "#.data"}']),
        (list_of(id="integer"), obj(data=list_of(id="integer")), ['{old: "#", new: "#.data"}']),
        (
            obj(sheets=list_of(cells=list_of())),
            obj(cells=list_of()),
            ["{old: sheets.*.cells, new: cells, convert: flatten}"],
        ),
        (
            tagged(card={"ref": "string"}, bank={"ref": "string"}),
            tagged(card={"card_ref": "string"}, bank={"bank_ref": "string"}),
            [
                '{old: ref, new: card_ref, when: {kind: "card"}}',
                '{old: ref, new: bank_ref, when: {kind: "bank"}}',
            ],
        ),
        (
            obj(a=LINK, b=LINK) | {"$defs": {"Link": ROW}},
            obj(a=LINK, b={"allOf": [LINK, obj(label="string")]}) | {"$defs": {"Link": ROW}},
            ["{field: b.label}"],
        ),
    ],
)
def test_accept_takes_the_first_suggestion(project, old, new, rules):
    assert accepted(project, old, new) == rules


def test_no_rename_is_taken_where_several_fit(project):
    old = obj(room_size="string", room_type_size="string")
    new = obj(room_types_size="string", room_dock_size="string")
    assert all(rule.startswith("{field: ") for rule in accepted(project, old, new))


def test_no_move_is_found_through_a_circle_of_references(project):
    def schema(**own):
        circle = {"Link": obj(nickname="string", next=LINK)}
        return obj(**own) | {"$defs": circle}

    rules = accepted(project, schema(nickname="string"), schema(plan=LINK))
    assert rules == ["{field: plan}", "{field: nickname}"]


def test_key_is_not_carried_to_a_consumer_that_rejects_it(project):
    top = 'consumers: {till: {reads: "1", extra_keys: reject}}'
    assert accepted(project, obj(a="string"), obj(b="integer"), top) == ["{new: b}", "{field: a}"]


def test_moved_parent_has_one_comment(project):
    box = {"width": "integer", "height": "integer", "depth": "integer"}
    project.pair(obj(id="string", **box), obj(id="string", size=obj(**box))).run("draft")
    assert project.read(CONTRACT).count("Decide:") == 1
    assert project.read(CONTRACT).count("# - {old: ") == 3


@pytest.mark.parametrize(
    "rules", ["[{old: a, new: b}]", "\n      - old: a\n        new: b  # Mine."]
)
def test_accept_completes_a_rule_and_replaces_the_questions(project, rules):
    project.pair(obj(a="integer", c="boolean"), obj(b=text(format="date-time")), rules)
    project.run("draft")
    assert project.read(CONTRACT).count("Decide:") == 2
    assert project.run("draft", "--accept").status == 0
    drafted = project.read(CONTRACT)
    assert (drafted.count("Decide:"), drafted.count("# guessed\n")) == (0, 2)
    assert project.sample().v1_to_v2({"a": 0}) == {"b": "1970-01-01T00:00:00Z"}


def test_accept_also_takes_a_suggestion_that_generate_would_not_ask_for(project):
    project.pair(obj(a={"enum": ["ON"]}), obj(a={"enum": ["on"]}, b="string")).run("draft")
    project.run("draft", "--accept")
    assert project.sample().v1_to_v2({"a": "ON"}) == {"a": "on"}


def test_accept_fails_where_no_rule_would_do(project):
    project.pair(obj(a="integer"), obj(a="boolean"), "[{field: a, convert: {epoch: seconds}}]")
    done = project.run("draft", "--accept")
    assert done.status == 1
    assert "contract.yaml:8:13: type_mismatch: the converter does not fit" in done.stderr


def test_refusal_gives_the_line_in_the_file_as_it_is(project):
    project.pair(obj(a="string"), obj(), rules="").run("draft")
    project.write(CONTRACT, project.read(CONTRACT).rstrip() + "\ncolour: red\n")
    assert "contract.yaml:11:1: invalid_spec" in project.run("draft", "--accept").stderr


def test_without_a_name_every_contract_is_updated_or_none(project):
    for name in ("one", "two"):
        text = "versions: {1: {schema: a.json}, 2: {schema: b.json}}"
        project.contract(text, name, a=obj(), b=obj(n="integer"))
    project.write("specs/two/a.json", "{")
    before = project.snapshot()
    assert project.run("draft").status == 1
    assert project.snapshot() == before
    project.write("specs/two/a.json", obj())
    found = project.run("draft", "--output", "json").json["contracts"]
    assert [one["written"] for one in found] == [["{field: n}"]] * 2


def header(project, *schemas):
    names = [project.write(f"in/{name}.json", one) for name, one in zip("ab", schemas, strict=True)]
    done = project.run("draft", "sample", *names)
    assert done.status == 0, done.said
    return " ".join(project.read(CONTRACT).partition("mappings")[0].split())


def test_marker_in_two_parts(project):
    def schema(major, minor):
        exact = {"type": "integer", "minimum": major, "maximum": major}
        return obj(format=exact, format_minor={"type": "integer", "minimum": minor})

    assert header(project, schema(4, 0), schema(4, 5)) == (
        "version_field: [format, format_minor] versions:"
        ' "4.0": schema: a.json marker: [4, 0] "4.5": schema: b.json marker: [4, 5]'
    )


def test_marker_that_only_an_example_and_the_id_show(project):
    old = obj(specVersion=text(examples=["1.5"]), **{"$schema": {"enum": ["urn:bom:1.5"]}})
    new = obj(specVersion=text(examples=["1.6"]), **{"$schema": "string"}) | {"$id": "urn:bom:1.6"}
    assert header(project, old, new) == (
        'version_field: [specVersion, "$schema"] versions:'
        ' "1.5": schema: a.json "1.6": schema: b.json marker: ["1.6", "urn:bom:1.6"]'
    )


def test_version_of_something_else_is_no_marker(project):
    schemas = (obj(osVersion=text(examples=[example])) for example in ("12", "13"))
    assert header(project, *schemas) == 'versions: "a": schema: a.json "b": schema: b.json'


def test_custom_resource_definition_is_taken_whole_and_oldest_first(project):
    def served(name, **spec):
        return {"name": name, "schema": {"openAPIV3Schema": obj(apiVersion="string", **spec)}}

    versions = [served("v1", color="string"), served("v1beta1", colour="string")]
    spec = {"group": "example.com", "versions": versions}
    project.write("crd.json", {"kind": "CustomResourceDefinition", "spec": spec})
    assert project.run("draft", "sample", "crd.json", "--accept").status == 0
    old = {"apiVersion": "example.com/v1beta1", "colour": "red"}
    assert project.sample().adapt(old, to="v1") == {"apiVersion": "example.com/v1", "color": "red"}


def test_two_versions_from_one_file(project):
    project.write(
        "all.json", {"$defs": {"v1": {"$defs": {"Item": obj()}}, "v2": {"$defs": {"Item": ROW}}}}
    )
    references = (f"all.json#/$defs/{name}/$defs/Item" for name in ("v1", "v2"))
    assert project.run("draft", "sample", *references).status == 0
    assert project.sample().VERSIONS == ("1", "2")


def test_reference_to_a_schema_elsewhere_under_the_specs(project):
    project.write(
        "specs/common/money.json", {"$id": "https://example.com/money", "type": "integer"}
    )
    project.write("in/a.json", obj(price={"$ref": "https://example.com/money"}))
    assert project.run("draft", "sample", "in/a.json").status == 0
    assert sorted(project.snapshot("specs/sample")) == ["specs/sample/a.json", CONTRACT]


def test_refusal_cites_the_file_that_was_given(project):
    project.write("in/a.json", obj(price={"$ref": "gone.json"}))
    assert project.run("draft", "sample", "in/a.json").stderr.startswith("in/a.json:5:")


def test_endless_chain_of_references_is_refused(project):
    chain = {f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{n + 1}"}]} for n in range(2000)}
    project.write("a.json", {"$ref": "#/$defs/d0", "$defs": chain | {"d2000": obj()}})
    assert "chain too deep" in project.run("draft", "sample", "a.json").stderr


def test_a_stated_meaning_outranks_the_unit_in_a_name(project):
    assert project.run("init").status == 0
    rule = "{old: total, new: total_minor}"
    project.edit("specs/order/contract.yaml", f"- {rule}", "")
    assert all(rule in found["mend"] for found in project.refusals())
