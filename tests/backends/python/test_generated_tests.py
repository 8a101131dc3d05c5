"""The generated tests can fail: each kind of damage to an adapter or a parser is caught."""

import random
import re
import shutil

import pytest

from tests.support.project import obj

QUOTE_DAMAGE = [
    (
        "adapters/v2_to_v1.py",
        '"price_minor": old["amount_minor"]',
        '"price_minor": old["amount_minor"] - 250',
    ),
    ("adapters/v1_to_v2.py", '"currency": old["currency"],', ""),
    ("adapters/v1_to_v2.py", "V1.check(payload)", "payload"),
    ("__init__.py", "return versions.V2.check(payload)", "return payload"),
    ("__init__.py", "versions.V3.parse(payload)", "payload"),
    (
        "__init__.py",
        "(CONTRACT, edited, original, source, to,",
        "(CONTRACT, original, original, to, to,",
    ),
    ("schemas.py", "'pattern'", "'x-pattern'"),
    ("consumers.py", 'int(data["amount_minor"])', 'data["amount_minor"]'),
]


def failures(project):
    return {test for _, test in project.failed_tests()}


@pytest.mark.slow
@pytest.mark.parametrize(("file", "old", "new"), QUOTE_DAMAGE)
def test_damaged_quote(quote_project, file, old, new):
    quote_project.generate().edit(f"generated/quote/{file}", old, new)
    assert failures(quote_project)


def tree(*keys):
    texts = dict.fromkeys(keys, "string")
    return obj(**texts, size="integer", parts={"type": "array", "items": {"$ref": "#"}})


@pytest.mark.slow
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


def array(items):
    return {"type": "array", "items": items}


def texts(**more):
    return {"type": "object", "additionalProperties": {"type": "string"}} | more


HOOKS = """
def same(value):
    return value
def blank(value):
    return ""
def label(owner, path):
    return "label"
"""
SMALL = {"type": "integer", "minimum": 0, "maximum": 5000}
KIND = {"enum": ["card", "bank"]}
# By name: the old schema, the new one, the rule, and damage to the code of one direction.
RULES = {
    "carried": (obj(), obj(title="string"), "{field: title}", "v1_to_v2", "return ", "return {} and "),
    "named": (obj(png="string"), obj(data=texts()), "{old: png, new: data.image/png}", "v1_to_v2", "image/png", "image/gif"),
    "stand_in": (obj(rig={"enum": ["sloop", "other"]}), obj(rig={"enum": ["sloop", "ketch", "other"]}), "{field: rig, unfit: {use: other}}", "v2_to_v1", '= "other"', '= "sloop"'),
    "omitted": (obj(n=SMALL | {"maximum": 2500}), obj(n=SMALL), "{field: n, unfit: omit}", "v2_to_v1", "not _", "_.__class__ and _"),
    "when": (obj(["kind"], kind=KIND, ref="string"), obj(["kind"], kind=KIND, ref="string", last="string"), "{old: ref, new: last, when: {kind: card}}, {field: ref, when: {kind: bank}}", "v1_to_v2", '"card"', '"bank"'),
    "computed": (obj(), obj(label="string"), "{new: label, default: {hook: label}}", "v1_to_v2", "fill_with(", "(lambda *_: 0)("),
    "constant": (obj(), obj(label="string"), "{new: label, default: none}", "v1_to_v2", '"none"', '"some"'),
    "dropped": (obj(), obj(secret="string"), "{new: secret}", "v2_to_v1", '"secret"', '"other"'),
    "written": (obj(n={"type": "integer", "default": 71}), obj(n={"type": "integer", "default": 2}), "{field: n, defaults: write}", "v1_to_v2", "71", "72"),
    "duration": (obj(wait=SMALL), obj(wait="string"), "{field: wait, convert: {duration: {unit: seconds, text: go}}}", "v1_to_v2", '"seconds"', '"minutes"'),
    "text": (obj(code=SMALL), obj(code="string"), "{field: code, convert: {text: 'EPSG:{}'}}", "v1_to_v2", '["code"] = ', '["code"] = "EPSG:1" or '),
    "join": (obj(tags=array({"type": "string"})), obj(tags="string"), "{field: tags, convert: {join: ','}}", "v1_to_v2", '","', '";"'),
    "entries": (obj(env=texts()), obj(env=array(obj(["k", "v"], k="string", v="string"))), "{field: env, convert: {entries: {key: k, value: v}}}", "v1_to_v2", 'key="k", value="v"', 'key="v", value="k"'),
    "flatten": (obj(sheets=array(obj(cells=array(SMALL)))), obj(cells=array(SMALL)), "{old: sheets.*.cells, new: cells, convert: flatten}", "v1_to_v2", 'key="cells"', 'key="other"'),
    "hook": (obj(name="string"), obj(name="string"), "{field: name, convert: {up: same, down: same}}", "v1_to_v2", "hooks.same", "hooks.blank"),
}  # fmt: skip
MARKERS = """
version_field: [major, minor]
versions:
  "1": {schema: a.json, marker: [1, 0]}
  "2": {schema: a.json, marker: [1, 7]}
mappings: [{old: "1", new: "2"}]
"""


def failing_contracts(project):
    return {contract for contract, _ in project.failed_tests()}


@pytest.mark.slow
@pytest.mark.parametrize("is_lossy", [False, True], ids=["alone", "beside a loss"])
def test_each_kind_of_rule_passes_and_fails_when_damaged(project, is_lossy):
    for name, (old, new, rule, *_) in RULES.items():
        rules = f"{rule}, {{old: x}}, {{new: y}}" if is_lossy else rule
        old, new = (
            one | {"properties": one["properties"] | ({key: SMALL} if is_lossy else {})}
            for one, key in ((old, "x"), (new, "y"))
        )
        text = "versions: {'1': {schema: a.json}, '2': {schema: b.json}}\n"
        project.contract(
            f"{text}mappings: [{{old: '1', new: '2', rules: [{rules}]}}]", name, a=old, b=new
        )
    for name in ("computed", "hook"):
        project.write(f"specs/{name}/hooks.py", HOOKS)
    project.contract(MARKERS, "markers", a=obj(["major"], major="integer", minor="integer"))
    assert failing_contracts(project.generate()) == set()
    for name, (*_, adapter, right, wrong) in RULES.items():
        project.edit(f"generated/{name}/adapters/{adapter}.py", right, wrong)
    project.edit("generated/markers/adapters/v1_to_v2.py", "7", "0")
    assert failing_contracts(project) == {*RULES, "markers"}


def mutants(text):
    """The module, each time with another of its writes to a field left out."""
    write = r'\bnew\["\w+"\] = '
    return [f"{text[: one.start()]}_ = {text[one.end() :]}" for one in re.finditer(write, text)]


@pytest.mark.slow
def test_random_damage_is_caught(project):
    def person(name, zip_code, age):
        home = obj(**{zip_code: "string"}, city="string")
        return obj(**{name: "string"}, age=age, homes=array(home), nick="string")

    rules = "[{old: name, new: title}, {old: homes.*.zip, new: homes.*.code}, {field: age, convert: digits}]"
    project.pair(person("name", "zip", SMALL), person("title", "code", "string"), rules).generate()
    folder = project.root / "generated"
    files = ["adapters/v1_to_v2.py", "adapters/v2_to_v1.py"]
    damaged = [
        (file, one) for file in files for one in mutants(project.read(f"generated/sample/{file}"))
    ]
    chosen = random.Random(1).sample(damaged, 6)
    for number, (file, text) in enumerate(chosen):
        shutil.copytree(folder / "sample", folder / f"mutant{number}")
        project.write(f"generated/mutant{number}/{file}", text)
    assert failing_contracts(project) == {f"mutant{number}" for number in range(6)}


SHOP = """
api: {}
versions:
  "1": {openapi: a.json, fields: {Money.amount: {fact: amount}, Place.zip: {fact: zip}}}
  "2": {openapi: b.json, fields: {Money.cents: {fact: amount}, Place.zip: {fact: zip}}}
mappings: [{old: "1", new: "2", rules: [{old: Money.amount, new: Money.cents}, {new: Place.floor}]}]
consumers:
  till: {reads: "1", type: Money, needs: [amount]}
  courier: {reads: "1", type: Place, needs: [zip]}
cases:
  one:
    facts: {amount: 5, zip: "0150"}
    outputs:
      new: {version: "2", type: Money, payload: {cents: 5}}
      adapted: {version: "1", type: Money, adapt: new}
      place: {version: "1", type: Place, payload: {zip: "0150"}}
"""


def shop(amount, **place):
    def named(name):
        return {"$ref": f"#/components/schemas/{name}"}

    body = {"description": "", "content": {"application/json": {"schema": named("Order")}}}
    schemas = {
        "Money": obj([amount], **{amount: "integer"}),
        "Place": obj(zip="string", **place),
        "Order": obj(total=named("Money"), to=named("Place")),
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Shop", "version": "1"},
        "paths": {"/order": {"put": {"requestBody": body, "responses": {"200": body}}}},
        "components": {"schemas": schemas},
    }


def test_types_of_an_api(project):
    project.contract(SHOP, a=shop("amount"), b=shop("cents", floor="integer")).generate()
    assert failing_contracts(project) == set()
    done = project.run("matrix")
    assert done.status == 0, done.said
    tables = [line.split() for line in done.stdout.splitlines() if len(line.split()) == 2]
    assert [row for row in tables if row[0] != "sample:"] == [
        ["output", "till"], ["new", "R"], ["adapted", "C"], ["output", "courier"], ["place", "C"],
    ]  # fmt: skip
    project.edit("generated/sample/adapters/v2_to_v1.py", '"floor"', '"other"')
    assert "test_place_floor_is_removed_from_v2_to_v1" in failures(project)
