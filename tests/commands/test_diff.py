"""`diff`: each consumer as it was, against what the producer may now emit."""

import shutil

import pytest

from tests.support.project import Project, obj

V1 = "specs/quote/v1.schema.json"
CONTRACT = "specs/quote/contract.yaml"


def verdicts(project):
    done = project.run("diff", "--base", "HEAD", "--output", "json")
    found = {}
    for one in done.json["verdicts"]:  # Each consumer's worst comes first.
        found.setdefault(one["consumer"], one)
    assert done.status == any(one["verdict"] != "safe" for one in found.values())
    return found


def letters(project):
    return " ".join(one["verdict"] for one in verdicts(project).values())


def test_optional_field_breaks_the_exact_consumer_only(quote_project):
    quote_project.commit().edit(V1, '"sku": {', '"availability": {"enum": ["in_stock"]}, "sku": {')
    assert quote_project.run("generate").status == 1
    found = verdicts(quote_project)
    assert [one["verdict"] for one in found.values()] == ["breaks", "safe", "safe", "safe"]
    assert found["old_exact"]["counterexample"] == {
        "schema_version": 1, "sku": "SYN-1", "price_minor": 1500, "currency": "USD", "availability": "in_stock",
    }  # fmt: skip
    assert "availability" in found["old_exact"]["reason"]
    assert "v2_to_v1 already serves" in found["old_exact"]["mend"]
    assert (
        "| quote | old_exact | breaks |"
        in quote_project.run("diff", "--base", "HEAD", "--output", "markdown").stdout
    )
    assert "quote, old_tolerant: safe." in quote_project.run("diff", "--base", "HEAD").stdout


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        (V1, '"minimum": 0', '"exclusiveMinimum": -1', "safe safe safe safe"),
        (V1, '"minimum": 0', '"minimum": 1', "unknown unknown safe safe"),
        (V1, '"additionalProperties": false', '"title": "Open"', "safe safe safe safe"),
        (V1, '"EUR"', '"EUR", "NOK"', "breaks breaks safe safe"),
        (V1, ', "currency"]', "]", "breaks breaks safe safe"),
        (V1, '"type": "object"', '"type": "thing"', "unknown unknown safe safe"),
        (CONTRACT, "tax: included", "tax: excluded", "breaks breaks breaks breaks"),
        (CONTRACT, "999999999999", "9999999999999", "safe safe safe breaks"),
        (
            CONTRACT,
            "schema: v2.schema.json",
            "schema: v2.schema.json\n    retired: true",
            "safe safe breaks safe",
        ),
        (CONTRACT, '"3":\n', '"4":\n', "safe safe safe breaks"),
        (CONTRACT, '  old_exact: {reads: "1", extra_keys: reject}\n', "", "safe safe safe safe"),
        (CONTRACT, "versions:", "versions: [", "unknown unknown unknown unknown"),
    ],
)
def test_edit(quote_project, file, old, new, expected):
    quote_project.commit().edit(file, old, new)
    assert letters(quote_project) == expected


def test_fact_that_loses_an_optional_field_breaks_and_a_new_note_does_not(project):
    text = "versions: {'1': {schema: a.json, fields: {home: {fact: address}}}}"
    project.contract(text, a=obj(home=obj(zip="string"))).commit()
    project.edit("specs/sample/contract.yaml", "address", "address, means: {kind: postal}")
    assert letters(project) == "safe"
    project.write("specs/sample/a.json", obj(home=obj(postcode="string")))
    assert letters(project) == "breaks"


def test_longer_text_in_a_format_breaks(project):
    text = "versions: {'1': {schema: a.json}}"
    project.contract(
        text, a=obj(url={"type": "string", "format": "uri", "maxLength": 200})
    ).commit()
    project.edit("specs/sample/a.json", "200", "2048")
    assert len(verdicts(project)["reader of 1"]["counterexample"]["url"]) == 201


def test_losing_the_envelope_breaks_everyone(project):
    project.copy_example("user").commit().edit("specs/user/contract.yaml", "envelope: true", "")
    assert letters(project) == "breaks breaks"


@pytest.mark.parametrize(
    ("old", "new", "expected", "words"),
    [
        ("default_version: 1.0.0", "default_version: 2.0.0", "unknown safe", "gets version 2.0.0"),
        ("default_version: 1.0.0", "", "safe safe", "accepts"),
        ("  - old: 2.0.0\n    new: 3.0.0", "", "unknown safe", "3.0.0 to version 1.0.0 is gone"),
        ("    new: 1.1.0", "    new: 1.1.0\n    direction: up", "unknown safe", "is gone"),
        ("    new: 1.1.0", "    new: 1.1.0\n    direction: down", "safe safe", "accepts"),
        ("      - {new: score}\n", "", "unknown safe", "is refused"),
    ],
)
def test_edit_to_what_is_served(project, old, new, expected, words):
    file = "specs/user/contract.yaml"
    project.copy_example("user").edit(file, "default_version: 1.1.0", "default_version: 1.0.0")
    project.commit().edit(file, old, new)
    assert letters(project) == expected
    assert words in verdicts(project)["billing"]["reason"]


def test_exact_reader_of_an_object_in_a_tuple(project):
    text = "versions: {'1': {schema: a.json}}\nconsumers: {exact: {reads: '1', extra_keys: reject}}"
    project.contract(text, a={"prefixItems": [obj(x="integer")]}).commit()
    project.contract(text, a={"prefixItems": [obj(x="integer", y="integer")]})
    assert letters(project) == "breaks"


def test_removed_contract_breaks_everyone(quote_project):
    shutil.rmtree(quote_project.commit().root / "specs/quote")
    assert letters(quote_project) == "breaks breaks breaks breaks"


def test_needed_optional_fact_that_goes_breaks_silently(project):
    text = """
        versions: {"1": {schema: a.json, fields: {id: {fact: id}, tax: {fact: tax}}}}
        consumers: {careful: {reads: "1"}, careless: {reads: "1", needs: [id]}}
    """
    project.contract(text, a=obj(id="string", tax="integer")).commit()
    project.contract(text.replace(", tax: {fact: tax}", ""), a=obj(id="string"))
    found = verdicts(project)
    assert (found["careful"]["verdict"], found["careless"]["verdict"]) == ("breaks", "safe")
    assert found["careful"]["reason"] == "It needs the fact tax at tax, which may now be absent."


def test_schema_spelt_through_references_is_safe_for_an_exact_reader(project):
    text = "versions: {'1': {schema: a.json}}\nconsumers: {exact: {reads: '1', extra_keys: reject}}"
    project.contract(text, a=obj(["id"], id="string", owner=obj(name="string"))).commit()
    parts = [obj(["id"], id="string"), obj(owner={"$ref": "owner.json"})]
    project.contract(text, a={"allOf": parts}, owner=obj(name="string"))
    assert letters(project) == "safe"


def test_without_a_proof_or_a_payload_the_verdict_is_unknown(project):
    project.contract(
        "versions: {'1': {schema: a.json}}", a={"type": "string", "pattern": r"^(a+)b\1$"}
    ).commit()
    project.write("specs/sample/a.json", {"type": "string", "pattern": r"^(aa*)b\1$"})
    assert verdicts(project)["reader of 1"]["verdict"] == "unknown"


@pytest.mark.parametrize("base", ["nowhere", "--output=x"])
def test_unknown_base_is_a_wrong_call(quote_project, base):
    done = quote_project.commit().run("diff", f"--base={base}")
    assert (done.status, "is not a commit" in done.stderr) == (2, True)


EXACT = "versions: {'1': {schema: a.json}}\nconsumers: {exact: {reads: '1', extra_keys: reject}}"


@pytest.mark.parametrize(
    "demand",
    [
        {"dependentRequired": {"k": ["z"]}},
        {"if": {"required": ["k"]}, "then": {"required": ["z"]}},
        {"allOf": [obj(list={"contains": {"required": ["z"]}})]},
    ],
)
def test_key_that_the_producer_must_now_emit(project, demand):
    schema = obj(k="string", list={"type": "array", "items": obj(n="integer")})
    project.contract(EXACT, a=schema).commit().write("specs/sample/a.json", schema | demand)
    assert letters(project) == "breaks"


def test_needed_fact_that_leaves_one_branch(project):
    def schema(last):
        keys = {"x": "a", "y": last}
        return {
            "oneOf": [obj(["k"], k={"const": k}, **{key: "integer"}) for k, key in keys.items()]
        }

    text = "versions: {'1': {schema: a.json, fields: {a: {fact: amount}}}}"
    project.contract(text, a=schema("a")).commit().write("specs/sample/a.json", schema("b"))
    assert letters(project) == "breaks"


def test_contract_is_found_after_the_specs_have_moved(project):
    project.contract(EXACT, a=obj(n="integer")).commit().write(
        "specs/sample/a.json", obj(n="string")
    )
    (project.root / "specs").rename(project.root / "contracts")
    project.write("pyproject.toml", "[tool.schemashim]\nspecs = 'contracts'")
    assert letters(project) == "breaks"


def test_contract_is_found_behind_a_link(project):
    project.contract(EXACT, "service/api", a=obj(n="integer"))
    (project.root / "specs/sample").symlink_to("service/api")
    project.commit().write("specs/sample/a.json", obj(n="string"))
    assert letters(project) == "breaks"


ALONE = "versions: {'1': {schema: a.json}}"
SERVED = """
    versions:
      "1": {schema: a.json}
      "2": {schema: b.json}
    mappings:
      - {old: "1", new: "2", rules: [{old: price, new: cents, convert: {scale: 100}}]}
    consumers: {till: {reads: "1"}}
"""
PRICE, CENTS = obj(["price"], price="number"), obj(["cents"], cents="integer")


def every_verdict(project):
    return project.run("diff", "--base", "HEAD", "--output", "json").json["verdicts"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (obj(next="string"), obj(cursor="string")),
        (obj(n="integer") | {"additionalProperties": {"type": "integer"}}, obj(n="integer")),
        (obj(on={"default": True}), obj(on={"default": False})),
        (
            obj(n={"type": "integer", "format": "int32"}),
            obj(n={"type": "integer", "format": "int64"}),
        ),
        (obj(n="integer"), obj(n={"type": "integer", "nullable": True})),
    ],
)
def test_edit_that_breaks_a_reader_of_every_field(project, before, after):
    project.contract(f"dialect: openapi-3.0\n{ALONE}", a=before).commit()
    project.write("specs/sample/a.json", after)
    assert letters(project) == "breaks"


def test_only_stable_and_needed_fields_must_stay(project):
    text = """
        versions: {"1": {schema: a.json, fields: {id: {fact: id}}}}
        consumers: {all: {reads: "1"}, few: {reads: "1", needs: [id]}}
    """
    trial = {"x-stability": "experimental", **obj(inner="string")}
    project.contract(text, a=obj(id="string", note="string", trial=trial)).commit()
    project.write("specs/sample/a.json", obj(id="string", note="string", trial=obj(other="string")))
    assert letters(project) == "safe safe"
    project.write("specs/sample/a.json", obj(id="string"))
    assert letters(project) == "breaks safe"


def test_request_is_judged_the_other_way(project):
    project.contract(f"role: request\n{ALONE}", a=obj(["a"], a="string", b="string")).commit()
    project.write("specs/sample/a.json", obj(a="string", b="string", c="string"))
    assert letters(project) == "safe"
    project.write("specs/sample/a.json", obj(["b"], a="string", b="string"))
    assert list(verdicts(project)["reader of 1"]["counterexample"]) == ["a"]


def test_accepted_id_covers_that_break_alone(project):
    def edit(*values, **more):
        project.write("specs/sample/a.json", obj(state={"enum": [*values]}, **more))

    project.contract(ALONE, a=obj(state={"enum": ["a"]}, n="integer")).commit()
    edit("a", "b", n="integer")
    [found] = every_verdict(project)
    project.contract(f"{ALONE}\naccepted: [{{id: {found['id']}, reason: Announced.}}]")
    done = project.run("diff", "--base", "HEAD")
    assert (done.status, "Accepted: Announced." in done.stdout) == (0, True)
    edit("a", "b", n="number")
    assert [one["accepted"] for one in every_verdict(project)] == ["Announced.", None]
    edit("a", "b", "c", n="integer")
    assert project.run("diff", "--base", "HEAD").status == 1


@pytest.mark.parametrize(
    ("old", "new", "schema", "expected"),
    [
        ("scale: 100", "scale: 10", CENTS, "unknown"),
        ("", "", obj(["cents"], cents={"type": ["integer", "null"]}), "unknown"),
        ("", "", CENTS | {"description": "An item."}, "safe"),
        ("rules: [", "rules: [{new: tag}, ", obj(["cents"], cents="integer", tag="string"), "safe"),
    ],
)
def test_edit_on_the_route(project, old, new, schema, expected):
    project.contract(SERVED, a=PRICE, b=CENTS).commit()
    project.contract(SERVED.replace(old, new), b=schema)
    assert letters(project) == expected


def test_field_that_a_newer_version_stops_serving(project):
    project.pair(obj(id="string", note="string"), obj(id="string", note="string")).commit()
    project.pair(obj(id="string", note="string"), obj(id="string"), "[{old: note}]")
    reasons = [one["reason"] for one in every_verdict(project) if one["consumer"] == "reader of 1"]
    assert "The adapter from version 2 to version 1 no longer has note to pass on." in reasons


def test_edit_to_a_hook_on_the_route(project):
    text = SERVED.replace("convert: {scale: 100}", "convert: {up: up, down: down}")
    hooks = "def up(v):\n    return round(v * 100)\n\n\ndef down(v):\n    return v / 100\n"
    project.contract(text, a=PRICE, b=CENTS).write("specs/sample/hooks.py", hooks)
    assert letters(project.commit()) == "safe"
    project.edit("specs/sample/hooks.py", "v / 100", "v / 10")
    assert "has changed" in verdicts(project)["till"]["reason"]


@pytest.mark.parametrize(("states", "expected"), [(["a"], "safe"), (["a", "b"], "unknown")])
def test_new_version_is_safe_unless_it_can_reject(project, states, expected):
    project.contract(ALONE, a=obj(state={"enum": ["a"]})).commit()
    project.pair(
        obj(state={"enum": ["a"]}),
        obj(kind={"enum": states}, closed=True),
        "[{old: state, new: kind}]",
    )
    assert letters(project) == expected


@pytest.mark.parametrize("submodule", ["specs", "specs/sample"])
def test_specs_in_a_submodule(project, submodule):
    project.contract(ALONE, a=obj(n="integer"))
    inner = Project(project.root / submodule)

    def commit_inner():
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Edit"]):
            assert inner.spawn("git", *command).status == 0

    commit_inner()
    project.commit()
    assert letters(project) == "safe"
    project.write("specs/sample/a.json", obj(n="string"))
    commit_inner()
    assert letters(project) == "breaks"
    shutil.rmtree(inner.root / ".git")
    done = project.run("diff", "--base", "HEAD")
    assert (done.status, "lacks the commit" in done.stderr) == (2, True)
