"""`draft` writes what is certain, and comments on the rest."""

import pytest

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
