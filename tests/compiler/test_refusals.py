"""Each refusal has its code, its position and its mend."""

import pytest

from tests.support.project import obj

TEXT, NUMBER = obj(a="string"), obj(a="integer")
LIST = obj(a={"type": "array", "items": obj(x="string", y="string")}, b="string")


@pytest.mark.parametrize(
    ("old", "new", "rules", "code", "place", "words"),
    [
        (TEXT, obj(b="string"), "[]", "unmapped_field", "6:5", "- {old: a, new: b}"),
        (obj(), TEXT, "[]", "unmapped_field", "6:5", "Add the rule: - {field: a}"),
        (obj(), obj("a", a="string"), "[{new: a}]", "missing_value", "8:13", "default"),
        (TEXT, NUMBER, "[]", "type_mismatch", "6:5", "{field: a, convert: digits}"),
        (TEXT, TEXT, "[{field: a, convert: digits}]", "type_mismatch", "8:13", "does not fit"),
        (TEXT, TEXT, "[{field: a, convert: wrap}]", "type_mismatch", "8:13", "a list"),
        (
            TEXT,
            NUMBER,
            "[{field: a, convert: {values: [[1, x]]}}]",
            "type_mismatch",
            "8:13",
            "lists 1",
        ),
        (obj(), NUMBER, "[{new: a, default: x}]", "type_mismatch", "8:13", 'allow "x"'),
        (
            obj(name="string"),
            obj(),
            "[{old: name}, {old: nmae}]",
            "unknown_field",
            "8:32",
            "mean name?",
        ),
        (TEXT, TEXT, "[{field: '#/$defs/X.a'}]", "unknown_field", "8:21", "definition"),
        (TEXT, TEXT, "[{field: a, lossyy: false}]", "invalid_spec", "8:24", "mean lossy?"),
        (TEXT, TEXT, "[{field: a, field: a}]", "invalid_spec", "8:24", "repeated"),
        (TEXT, NUMBER, "[{field: a, convert: digit}]", "invalid_spec", "8:33", "mean digits?"),
        (TEXT, NUMBER, "[{field: a, convert: {epoch: days}}]", "invalid_spec", "8:41", "unit"),
        (
            NUMBER,
            NUMBER,
            "[{field: a, convert: {scale: 0}}]",
            "invalid_spec",
            "8:41",
            "other than 0",
        ),
        (TEXT, TEXT, "[{field: a}, {old: a}]", "invalid_spec", "8:25", "already names"),
        (TEXT, TEXT, "[{field: a, old: a}]", "invalid_spec", "8:13", "one way"),
        (TEXT, TEXT, "[{field: a, drop: false}]", "invalid_spec", "8:13", "only one version"),
        (TEXT, TEXT, "[{field: a, drop: no}]", "invalid_spec", "8:30", "true or false"),
        (obj(), NUMBER, "[{new: a, default: 007}]", "invalid_spec", "8:31", "leading zero"),
        (obj(), TEXT, "[{new: a, default: {param: to}}]", "invalid_spec", "8:31", "keyword"),
        (obj(), TEXT, "[{new: a, default: {from: b}}]", "unknown_field", "8:13", "no field b"),
        (
            TEXT,
            NUMBER,
            "[{field: a, convert: digits, changes: [unit]}]",
            "invalid_spec",
            "8:13",
            "cannot change",
        ),
        (
            TEXT,
            NUMBER,
            "[{field: a, convert: {values: [[x, 1], [y, 1]]}}]",
            "invalid_spec",
            "8:13",
            "lossy",
        ),
        (
            TEXT,
            NUMBER,
            "[{field: a, convert: {up: f, down: g}}]",
            "invalid_spec",
            "8:13",
            "hooks.py",
        ),
        (LIST, LIST, "[{old: a.*.x, new: b}]", "invalid_spec", "8:13", "number of `*`"),
        (
            LIST,
            LIST | {"required": ["b"]},
            "[{field: b, default: {from: a.*.x}}]",
            "invalid_spec",
            "8:13",
            "not one value",
        ),
        (
            NUMBER,
            NUMBER,
            "[{field: a, convert: {scale: 2}, changes: [unit]}]",
            "untested_change",
            "8:13",
            "Add a case",
        ),
    ],
)
def test_rule(project, old, new, rules, code, place, words):
    done = project.pair(old, new, rules).run("generate")
    assert done.status == 1
    assert f"specs/sample/contract.yaml:{place}: {code}: " in done.stderr
    assert words in done.stderr
    assert not (project.root / "generated").exists()


@pytest.mark.parametrize(
    ("old", "new", "code", "words"),
    [
        ('reads: "2"', 'reads: "4"', "unsupported_version", "version 4 is not declared"),
        ('version: "3"', 'version: "9"', "unsupported_version", "version 9"),
        (
            "version_field: schema_version",
            "version_field: schema_verison",
            "unknown_field",
            "no version has",
        ),
        ('reads: "2"', 'reads: "2", needs: [total]', "unknown_field", "no fact total"),
        ("*payable}", "{unit: major, tax: included}}", "meaning_mismatch", "unit: major"),
        (", means: *payable}", "}", "meaning_mismatch", "(not stated)"),
        (
            "price_minor: {fact: payable_total",
            "price_minor: {fact: price",
            "meaning_mismatch",
            "the fact price",
        ),
        (
            "{old: price_minor, new: amount_minor}",
            "{old: price_minor, default: 0}\n      - {new: amount_minor, default: 0}",
            "meaning_mismatch",
            "not linked",
        ),
        (
            "digits: {max: 999999999999}",
            "digits: {min: 5, max: 4}",
            "invalid_spec",
            "less than min",
        ),
        ("included}}", "included}, digits: {}}", "type_mismatch", "is for a string"),
        (
            "schema: v2.schema.json",
            "schema: v2.schema.json\n    marker: 5",
            "invalid_spec",
            "does not allow 5",
        ),
        ("v2.schema.json", "v1.schema.json", "invalid_spec", "same marker"),
        ("v2.schema.json", "gone.json", "invalid_schema", "cannot read"),
        ("adapt: v2_rename", "adapt: v2_adapted", "invalid_spec", "from itself"),
        ("adapt: v2_rename", "file: gone.json", "invalid_spec", "no file"),
        ("run: [python, producer.py]", "run: python producer.py", "invalid_spec", "no shell"),
        ("{old_exact: R}", "{old_exakt: R}", "invalid_spec", "mean old_exact?"),
        (", payable_total: 1500}", "}", "invalid_spec", "does not state it"),
        (
            'old: "1"\n    new: "2"',
            'old: "1"\n    new: "2"\n    direction: up',
            "unsupported_version",
            "from version 2 to 1",
        ),
    ],
)
def test_edit_of_the_quote(quote_project, old, new, code, words):
    quote_project.edit("specs/quote/contract.yaml", old, new)
    found = quote_project.refusals()
    assert any(one["code"] == code and words in one["message"] + one["mend"] for one in found), (
        found
    )


def test_all_refusals_come_in_one_run_in_order(quote_project):
    for old, new in [
        ("extra_keys: reject", "extra_kyes: reject"),
        ('reads: "3"', 'reads: "4"'),
        ("      - {old: price_minor, new: amount_minor}\n", ""),
        ("*payable, digits", "{unit: minor, tax: excluded}, digits"),
    ]:
        quote_project.edit("specs/quote/contract.yaml", old, new)
    quote_project.contract("versions: {'1': {schema: a.json}}", "other", a={"type": "text"})
    assert [(one["file"], one["line"], one["code"]) for one in quote_project.refusals()] == [
        ("specs/other/a.json", 2, "invalid_schema"),
        ("specs/quote/contract.yaml", 24, "unmapped_field"),
        ("specs/quote/contract.yaml", 24, "unmapped_field"),
        ("specs/quote/contract.yaml", 30, "meaning_mismatch"),
        ("specs/quote/contract.yaml", 33, "invalid_spec"),
        ("specs/quote/contract.yaml", 36, "unsupported_version"),
    ]


def test_two_equally_short_chains_are_ambiguous(project):
    text = """
        versions: {a: &any {schema: a.json}, b: *any, c: *any, d: *any}
        mappings: [{old: a, new: b}, {old: a, new: c}, {old: b, new: d}, {old: c, new: d}]
    """
    found = project.contract(text, a=TEXT).refusals()
    assert {one["code"] for one in found} == {"ambiguous_route"}
    assert any("a to b to d, and a to c to d" in one["message"] for one in found)


MONEY = {"$ref": "#/$defs/Money"}


@pytest.mark.parametrize(
    "hidden",
    [
        {"anyOf": [MONEY, {"type": "number", "maximum": 0}]},
        {"type": "array", "unevaluatedItems": MONEY},
        {"type": "integer", "if": {"minimum": 0}, "then": MONEY},
        obj(n="integer") | {"if": {"required": ["k"]}, "then": obj(n=MONEY)},
    ],
)
def test_definition_that_an_adapter_cannot_pick_out(project, hidden):
    schema = obj(price=MONEY, other=hidden) | {"$defs": {"Money": {"type": "integer"}}}
    rules = "[{field: '#/$defs/Money', convert: {scale: 100}}]"
    [found] = project.pair(schema, schema, rules).refusals()
    assert (
        found["message"] == "at other, an adapter cannot tell which values are of this definition"
    )


def test_tag_cannot_leave_a_union_whose_branches_change(project):
    old = obj(p={"oneOf": [obj(["k"], k={"const": tag}, x="integer") for tag in "ab"]})
    new = obj(k="string", p=obj(y="integer"))
    [found] = project.pair(old, new, "[{old: p.k, new: k}, {old: p.x, new: p.y}]").refusals()
    assert found["message"].startswith("p.k leaves its union in version 1")


@pytest.mark.parametrize("rule", ["{old: a.w, new: w}", "{old: a, new: plain}"])
def test_move_does_not_say_whether_a_definitions_value_is_converted(project, rule):
    new = obj(b=LEAF, **({"w": "integer"} if "a.w" in rule else {"plain": obj(w="integer")}))
    rules = f"[{{field: '#/$defs/Leaf.w', convert: {{scale: 10}}}}, {rule}]"
    [found] = project.pair(obj(a=LEAF, b=LEAF) | DEFINITIONS, new | DEFINITIONS, rules).refusals()
    assert found["mend"].startswith("Give the field there a converter of its own")


def test_converted_map_that_requires_another_key(project):
    old, new = (obj([key]) | {"additionalProperties": {"type": "integer"}} for key in "aA")
    found = project.pair(
        old, new, "[{field: '*', convert: {scale: 10}}, {old: a, new: A}]"
    ).refusals()
    assert [one["mend"] for one in found] == ["Convert the map with hooks."] * 2


def test_key_that_only_a_condition_admits_needs_a_rule(project):
    old = TEXT | {"if": obj(gift={"const": True}), "unevaluatedProperties": False}
    [found] = project.pair(old, obj(closed=True, a="string")).refusals()
    assert found["mend"].endswith("- {old: gift}")


def test_note_that_could_not_be_enforced(project):
    text = "versions: {'1': {schema: a.json, fields: {a.*: {means: {unit: kg}}}}}"
    [found] = project.contract(text, a=obj(a="array")).refusals()
    assert found["message"].startswith("a.* has no subschema of its own")


LEAF = {"$ref": "#/$defs/Leaf"}
DEFINITIONS = {"$defs": {"Leaf": obj(w="integer")}}


@pytest.mark.parametrize(
    ("other", "rule", "words"),
    [
        ({"type": "array", "items": LEAF}, ", {field: b, convert: wrap}", "converts whole"),
        (obj(w="integer"), "", "only one of the two versions"),
    ],
)
def test_rule_of_a_definition_is_not_skipped_anywhere(project, other, rule, words):
    old, new = (obj(a=LEAF, b=b) | DEFINITIONS for b in (LEAF, other))
    rules = f"[{{field: '#/$defs/Leaf.w', convert: {{scale: 10}}}}{rule}]"
    [found] = project.pair(old, new, rules).refusals()
    assert (found["code"], words in found["message"]) == ("invalid_spec", True)


def test_copied_values_must_mean_the_same(project):
    text = """
        versions:
          "1": {schema: a.json, fields: &net {net: {means: {tax: excluded}}}}
          "2": {schema: b.json, fields: {<<: *net, total: {means: {tax: included}}, id: {same_as: net}}}
        mappings: [{old: "1", new: "2", rules: [{new: total, default: {from: net}}]}]
    """
    project.contract(text, a=obj(net="integer"), b=obj(net="integer", total="integer", id="string"))
    assert [one["code"] for one in project.refusals()] == ["type_mismatch", "meaning_mismatch"]


def test_rule_under_a_converter_is_not_skipped(project):
    project.write("specs/sample/hooks.py", "def same(value):\n    return value\n")
    rules = "[{field: a, convert: {up: same, down: same}}, {old: a.*.x, new: a.*.y}]"
    [found] = project.pair(LIST, LIST, rules).refusals()
    assert (found["code"], found["column"]) == ("invalid_spec", 58)


@pytest.mark.parametrize(
    ("hooks", "words"),
    [
        ("def up(a): ...\ndef dwon(a): ...", "Did you mean dwon?"),
        ("def up(a, b): ...\ndef down(a): ...", "cannot take 1 argument"),
        ("async def up(a): ...\ndef down(a): ...", "is async"),
        ("def up(a:\n", "not Python"),
        ("import schemashim", "cannot depend on schemashim"),
    ],
)
def test_hooks_are_checked(project, hooks, words):
    project.write("specs/sample/hooks.py", hooks)
    assert (
        words
        in project.pair(TEXT, TEXT, "[{field: a, convert: {up: up, down: down}}]")
        .run("generate")
        .stderr
    )


def test_generate_never_runs_the_users_code(project):
    project.write("specs/sample/hooks.py", "open('ran', 'w')\ndef same(value=None, *more): ...")
    project.pair(TEXT, TEXT, "[{field: a, convert: {up: same, down: same}}]",
                 top="consumers: {real: {reads: '1', run: [touch, ran]}}").generate()  # fmt: skip
    assert not list(project.root.rglob("ran"))


@pytest.mark.parametrize(
    ("old", "new", "code", "words"),
    [
        ("3.0.0", "2.1.0", "removed_too_soon", "name is stable and was deprecated in 1.1.0"),
        ("2.0.0", "1.2.0", "removed_too_soon", "changes from string to object"),
        ("removed_in: 3.0.0", "removed_in: 2.0.0", "invalid_spec", "yet version 2.0.0 has it"),
        ("removed_in: 3.0.0", "removed_in: 4.0.0", "removed_too_soon", "was to stay until 4.0.0"),
        (
            ", deprecated: {use: full_name, removed_in: 3.0.0}",
            "",
            "removed_too_soon",
            "never deprecated",
        ),
        ("1.0.0", "1.0", "invalid_spec", "semver"),
        (
            "status: {fact: status}",
            "status: {fact: status, stability: private}",
            "invalid_spec",
            "which is private",
        ),
        ("sunset: 2028-01-01", "sunset: soon", "invalid_spec", "a date"),
        ("default_version: 1.1.0", "default_version: 1.2.0", "unsupported_version", "1.2.0"),
    ],
)
def test_edit_of_the_user(project, old, new, code, words):
    project.copy_example("user").edit("specs/user/contract.yaml", old, new)
    project.edit("specs/user/contract.yaml", "billing: {", "billing: {needs: [status], ")
    if (schema := project.root / f"specs/user/v{old}.schema.json").exists():
        schema.rename(schema.with_name(f"v{new}.schema.json"))
    found = project.refusals()
    assert any(one["code"] == code and words in one["message"] for one in found), found


def test_needing_an_experimental_field_is_a_warning(project):
    text = """
        versions: {"1": {schema: a.json, fields: {a: {fact: a, stability: experimental}}}}
        consumers: {bold: {reads: "1"}}
    """
    done = project.contract(text, a=TEXT).run("generate")
    assert done.status == 0
    assert "contract.yaml:3:13: warning: bold needs a, which is experimental" in done.stderr
