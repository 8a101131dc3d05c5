"""The generated tests can fail: each kind of damage to an adapter or a parser is caught."""

import pytest

from tests.support.project import obj

QUOTE_DAMAGE = [
    (
        "adapters/v2_to_v1.py",
        '"price_minor": old["amount_minor"]',
        '"price_minor": old["amount_minor"] - 250',
    ),
    ("adapters/v1_to_v2.py", '"currency": old["currency"],', ""),
    ("schemas.py", "'pattern'", "'x-pattern'"),
    ("consumers.py", 'int(data["amount_minor"])', 'data["amount_minor"]'),
]


def failures(project):
    done = project.python("-m", "pytest", "-q", "--tb=no", "generated")
    assert done.status == 1, done.said
    return {
        line.split("::")[1].partition("[")[0]
        for line in done.stdout.splitlines()
        if line.startswith("FAILED")
    }


@pytest.mark.parametrize(("file", "old", "new"), QUOTE_DAMAGE)
def test_damaged_quote(quote_project, file, old, new):
    quote_project.generate().edit(f"generated/quote/{file}", old, new)
    assert failures(quote_project)


def tree(*keys):
    texts = dict.fromkeys(keys, "string")
    return obj(**texts, size="integer", parts={"type": "array", "items": {"$ref": "#"}})


@pytest.mark.parametrize(
    "damage",
    [
        'new["x"], new["y"] = new.get("y", ""), new.get("x", "")',
        'new.pop("y", None)',
        'new.update({"size": new["size"] + 1} if "size" in new else {})',
        'raise __import__("generated").Unrepresentable("never")',
    ],
)
def test_damage_is_caught_with_no_case_in_a_recursive_schema(project, damage):
    project.pair(tree("a", "y"), tree("x", "y"), "[{old: '#.a', new: '#.x'}]").generate()
    project.edit(
        "generated/sample/adapters/v1_to_v2.py",
        "    if undeclared:",
        f"    {damage}\n    if undeclared:",
    )
    assert "test_adapter_gives_valid_output_or_a_declared_rejection" in failures(project)


def test_hook_that_crashes_is_not_taken_for_a_rejection(project):
    project.write(
        "specs/sample/hooks.py",
        "def up(n):\n    return n if n % 2 else n.half\ndef down(n):\n    return n",
    )
    project.pair(
        obj(n="integer"), obj(n="integer"), "[{field: n, convert: {up: up, down: down}}]"
    ).generate()
    assert "test_adapter_gives_valid_output_or_a_declared_rejection" in failures(project)


def test_changed_meaning_is_checked_against_its_case(project):
    text = """
        versions:
          "1": {schema: a.json, fields: {total: {means: {unit: major}}}}
          "2": {schema: a.json, fields: {total: {means: {unit: minor}}}}
        mappings: [{old: "1", new: "2", rules: [{field: total, convert: {scale: 10}, changes: [unit]}]}]
        cases:
          one:
            outputs:
              dollars: {version: "1", payload: {total: 15}}
              cents: {version: "2", payload: {total: 1500}}
    """
    project.contract(text, a=obj(total="integer")).generate()
    assert failures(project) == {"test_changed_meaning_matches_the_case"}


@pytest.mark.parametrize(
    ("time", "status"),
    [
        ("2023-11-14T22:13:20.000Z", 0),
        ("2023-11-14T23:13:20+01:00", 0),
        ("2023-11-14T23:13:20Z", 1),
    ],
)
def test_other_spellings_and_params_pass_and_another_instant_fails(project, time, status):
    text = """
        versions:
          "1": {schema: a.json, fields: {at: {fact: at}, zip: &zip {digits: {leading_zeros: true}}}}
          "2": {schema: b.json, fields: {at: {fact: at}, zip: *zip}}
        mappings:
          - old: "1"
            new: "2"
            rules:
              - {field: at, convert: {epoch: seconds}}
              - {field: title, convert: {wrap: {key: text, with: {tongue: {param: tongue}}}}}
        cases:
          one:
            facts: {at: 1700000000}
            outputs:
              old: {version: "1", payload: {at: 1700000000, title: A}}
              new: {version: "2", payload: {at: TIME}, facts: {at: TIME}}
              german: {version: "2", payload: {at: TIME, title: [{text: A, tongue: de}]}}
              english: {version: "2", adapt: old, params: {tongue: en}}
    """
    code = {"type": "string", "pattern": "^0[0-9]{4}$"}
    titles = {"type": "array", "items": obj(["text", "tongue"], text="string", tongue="string")}
    project.contract(
        text.replace("TIME", f'"{time}"'),
        a=obj(at="integer", zip=code, title="string"),
        b=obj(at={"type": "string", "format": "date-time"}, zip=code, title=titles),
    ).generate()
    done = project.python("-m", "pytest", "-q", "generated")
    assert done.status == status, done.said
