"""What each kind of rule is said to do: in the notes, the docstring, and each command."""

from dataclasses import dataclass

import pytest

from tests.support.project import Project, obj

HOOKS = "def f(owner: object, path: object) -> str:\n    return 'a'\n"
TEXTS = {"type": "array", "items": {"type": "string"}}


def enum(*values):
    return {"enum": list(values)}


def map_of(values):
    return {"type": "object", "additionalProperties": values}


@dataclass
class Row:
    old: dict
    new: dict
    rule: str
    label: str
    """Of the adapter from new to old, as is the sentence."""
    sentence: str
    change: str
    question: str
    """What `migrate` asks about a read of `a`."""
    edit: tuple[str, str]
    """An edit to the rule that changes what a consumer of the old version is served."""


KINDS = obj(["k"], True, k=enum("card", "bank"), a="integer")
CASES = {
    "carried": Row(
        obj(a="string"), obj(), "{field: a}",
        "Lossless, may reject.", "", "removed: a is gone.",
        "a is absent in other cases than before", ("field", "old"),
    ),
    "named": Row(
        obj(closed=True, a="string"), obj(closed=True, data=map_of({"type": "string"})),
        "{old: a, new: data.png}",
        "Changes only spelling (an empty parent), may reject.", "Move data.png to a.",
        "renamed: a is now data.png.", "a is data.png in version 2", ("png", "jpg"),
    ),
    "use": Row(
        obj(a=enum("x", "y")), obj(a=enum("x", "y", "z")), "{field: a, unfit: {use: x}}",
        "Lossy.", 'Replace a with "x" where the target cannot hold it.',
        'constraint: a gains the value "z".', "a gains values", ("use: x", "use: y"),
    ),
    "omit": Row(
        obj(a="string"), obj(a={"type": ["string", "null"]}), "{field: a, unfit: omit}",
        "Lossy.", "Omit a where the target cannot hold it.",
        "retyped: a was string, is now string or null.", "a changes from string to",
        ("omit", "reject"),
    ),
    "when": Row(
        KINDS, KINDS, "{field: a, convert: {scale: 100}, when: {k: card}}",
        "Lossless, may reject.", 'Convert a by dividing it by 100 where k is "card".',
        'retyped: a is converted by multiplying it by 100 where k is "card".',
        "a is converted by multiplying it by 100", ("card", "bank"),
    ),
    "computed": Row(
        obj(["a"], True, a="string"), obj(closed=True), "{old: a, default: {hook: f}}",
        "Lossless, may reject.", "Fill a with what the hook f gives.", "removed: a is gone.",
        "a is gone in version 2", ("{hook: f}", "b"),
    ),
    "duration": Row(
        obj(a="integer"), obj(a="string"),
        "{field: a, convert: {duration: {unit: seconds, text: go}}}",
        "Changes only spelling (a duration's units), may reject.",
        "Convert a from a duration such as 1h5m to seconds.",
        "retyped: a was integer, is now string.", "a is converted from seconds", ("go", "iso"),
    ),
    "text": Row(
        obj(a="integer"), obj(a="string"), '{field: a, convert: {text: "EPSG:{}"}}',
        "Lossless, may reject.", '"EPSG:{}".', "retyped: a was integer, is now string.",
        "a is converted", ("EPSG", "ESRI"),
    ),
    "join": Row(
        obj(a=TEXTS), obj(a="string"), '{field: a, convert: {join: "|"}}',
        "Lossless.", "Convert a from text that is joined by", "retyped: a was array, is now string.",
        "a is converted from a list", ("|", ";"),
    ),
    "entries": Row(
        obj(a=map_of(obj(x="integer"))), obj(a={"type": "array", "items": obj(name="string", x="integer")}),
        "{field: a, convert: {entries: {key: name}}}",
        "Lossless, may reject.", "Convert a from a list of entries with name",
        "retyped: a was object, is now array.", "a is converted from a map", ("}}}", "}}, lossy: true}"),
    ),
    "flatten": Row(
        obj(a={"type": "array", "items": obj(["b"], True, b=TEXTS)}), obj(b=TEXTS),
        "{old: a.*.b, new: b, convert: flatten}",
        "Lossless, may reject.", "Move b to a.*.b.", "retyped: b is converted into one flat list.",
        "a is converted into one flat list", ("{old: a.*.b, new: b, convert: flatten}", "{old: a}, {new: b}"),
    ),
    "write": Row(
        obj(a={"type": "integer", "default": 0}), obj(a={"type": "integer", "default": 6}),
        "{field: a, defaults: write}",
        "Changes only spelling (a default that was left unsaid).",
        "Fill a with its default 6 where it is absent.",
        "meaning: a had the default 0, and now has 6.", "a may be filled in", ("write", "ignore"),
    ),
    "ignore": Row(
        obj(a={"type": "integer", "default": 0}), obj(a={"type": "integer", "default": 6}),
        "{field: a, defaults: ignore}",
        "Lossless.", "every field", "meaning: a had the default 0, and now has 6.",
        "a has another default", ("ignore", "write"),
    ),
}  # fmt: skip


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("rules"))
    for name, row in CASES.items():
        text = (
            'versions: {"1": {schema: a.json}, "2": {schema: b.json}}\n'
            f'mappings: [{{old: "1", new: "2", rules: [{row.rule}]}}]\n'
            'consumers: {till: {reads: "1"}}\n'
        )
        project.contract(text, name, a=row.old, b=row.new).write(f"specs/{name}/hooks.py", HOOKS)
    return project.generate()


@pytest.mark.parametrize("name", CASES)
def test_notes_and_docstring(rules, name):
    notes = rules.read(f"generated/{name}/README.md").partition("## 2 to 1")[2].replace("\\", "")
    code = rules.read(f"generated/{name}/adapters/v2_to_v1.py").replace("\\", "")
    for text in (notes, " ".join(code.split())):
        assert CASES[name].label in text
        assert CASES[name].sentence.lower() in text.lower()


@pytest.mark.parametrize("name", CASES)
def test_changelog(rules, name):
    assert f"  {CASES[name].change} Breaks" in rules.run("changelog", name).stdout


@pytest.mark.parametrize("name", CASES)
def test_migrate_asks(rules, name):
    source = (
        f"from generated import {name}\ndef show(given):\n    return {name}.check_v1(given)['a']\n"
    )
    rules.write(f"{name}_reader.py", source)
    done = rules.run("migrate", name, f"{name}_reader.py", "--from", "1", "--to", "2")
    assert CASES[name].question in done.stderr
    assert "several places" not in done.stderr


def test_an_edit_to_any_rule_is_not_safe(rules, project):
    for path, content in rules.snapshot("specs").items():
        project.write(path, content)
    project.commit()
    for name, row in CASES.items():
        project.edit(f"specs/{name}/contract.yaml", row.rule, row.rule.replace(*row.edit))
    verdicts = project.run("diff", "--base", "HEAD", "--output", "json").json["verdicts"]
    assert {one["contract"] for one in verdicts if one["verdict"] != "safe"} == CASES.keys()


def test_a_rename_in_one_branch_names_its_branch(project):
    def union(**names):
        branches = (obj(["kind"], kind={"const": k}, **{v: "string"}) for k, v in names.items())
        return {"oneOf": list(branches)}

    rules = "[{old: ref, new: pan, when: {kind: card}}, {old: ref, new: iban, when: {kind: bank}}]"
    project.pair(union(card="ref", bank="ref"), union(card="pan", bank="iban"), rules).generate()
    notes = project.read("generated/sample/README.md")
    assert '- Rename ref to pan where kind is "card".\n' in notes
    assert "- Rename pan to ref.\n" in notes


def test_a_marker_in_parts_is_told(project):
    text = """
        version_field: [major, minor]
        versions: {"0": {schema: a.json}, "4.5": {schema: b.json, marker: [4, 5]}}
        mappings: [{old: "0", new: "4.5"}]
    """
    new = obj(["major"], True, major="integer", minor="integer")
    project.contract(text, a=obj(closed=True), b=new).generate()
    notes = project.read("generated/sample/README.md")
    assert "The marker major becomes 4, and minor becomes 5 where it is present." in notes
    assert "The marker major goes, and minor goes." in notes
    assert project.run("changelog").stdout == "sample 4.5\nsample 0\n"
