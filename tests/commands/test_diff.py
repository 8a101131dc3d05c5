"""`diff`: each consumer as it was, against what the producer may now emit."""

import shutil

import pytest

from tests.support.project import obj

V1 = "specs/quote/v1.schema.json"
CONTRACT = "specs/quote/contract.yaml"


def verdicts(project):
    done = project.run("diff", "--base", "HEAD", "--output", "json")
    found = {one["consumer"]: one for one in done.json["verdicts"]}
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
        (V1, '"minimum": 0', '"minimum": 1', "safe safe safe safe"),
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
        ("  - old: 2.0.0\n    new: 3.0.0", "", "unknown safe", "writes version 3.0.0"),
        ("    new: 1.1.0", "    new: 1.1.0\n    direction: up", "unknown safe", "no longer serve"),
        ("    new: 1.1.0", "    new: 1.1.0\n    direction: down", "safe safe", "accepts"),
        ("      - {new: score}\n", "", "safe safe", "accepts"),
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
