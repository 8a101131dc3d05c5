"""`diff --base` and the generated tests tell a good release from an outage."""

import random

import pytest

from schemashim.commands.diff.compare import verdicts_since
from tests.commands.test_diff import ALONE, every_verdict
from tests.support.project import obj

NAME, TITLE = obj(["name"], name="string"), obj(["title"], title="string")
RENAME = "{old: name, new: title}"
GONE = "{old: name, missing: reject}"
STATES = {"enum": ["in", "out"]}
MORE_STATES = {"enum": ["in", "out", "lost"]}
TEXTS = {"additionalProperties": {"type": "string"}}
PLACE = obj(["city"], city="string")
PLACE_WITH_ZIP = obj(["city"], city="string", zip="string")
SMALL = {"type": "integer", "minimum": 0, "maximum": 10**9}
SCALE = "{old: n, new: n, convert: {scale: 100}}"


def branch(kind, **fields):
    return obj(["kind"], kind={"const": kind}, **fields)


def release(project, old, new, rules, mapping="", top=""):
    project.contract(f"{top}\n{ALONE}", a=old).commit()
    project.pair(old, new, f"[{rules}]", mapping, top).generate()
    return every_verdict(project)


@pytest.mark.parametrize("top", ["", "role: request"])
@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        (NAME, TITLE, RENAME),
        (NAME | {"additionalProperties": True}, TITLE | {"additionalProperties": True}, RENAME),
        (NAME, obj(["title"], closed=True, title="string"), RENAME),
        (obj(["name"], closed=True, name="string"), TITLE, RENAME),
        (NAME, obj(["name", "n"], name="string", n="integer"), "{new: n, default: 1}"),
        (obj(name="string", n="integer"), obj(name="string"), "{old: n}"),
        (NAME, obj(["about"], about=NAME), "{old: name, new: about.name}"),
        (
            obj(["at"], at=PLACE, zip="string"),
            obj(["at"], at=PLACE_WITH_ZIP),
            "{old: zip, new: at.zip}",
        ),
        (
            obj(["at"], at=PLACE_WITH_ZIP),
            obj(["at"], at=PLACE, zip="string"),
            "{old: at.zip, new: zip}",
        ),
        (obj(s=STATES), obj(s=MORE_STATES), "{old: s, new: s, unfit: omit}"),
        (
            obj(s=STATES),
            obj(s="boolean"),
            "{old: s, new: s, convert: {values: [[in, true], [out, false]]}}",
        ),
        (
            obj(n="integer"),
            obj(n="integer"),
            "{old: n, new: n, convert: {scale: 100}, lossy: true}",
        ),
        (
            {"oneOf": [branch("a", x="string"), branch("b")]},
            {"oneOf": [branch("a", y="string"), branch("b")]},
            "{old: x, new: y}",
        ),
    ],
)
def test_rules_cover_the_release(project, old, new, rules, top):
    found = release(project, old, new, rules, top=top)
    assert [one["reason"] for one in found if one["verdict"] != "safe"] == []


@pytest.mark.parametrize(
    ("old", "new", "rules", "expected"),
    [
        (NAME | TEXTS, TITLE | TEXTS, RENAME, "unknown"),
        (obj(s=STATES), obj(s=MORE_STATES), "", "unknown"),
        (NAME, obj(name="string"), "{old: name, new: name, missing: reject}", "unknown"),
        (obj(at=PLACE_WITH_ZIP), obj(at=PLACE, zip="string"), "{old: at.zip, new: zip}", "unknown"),
        (obj(n="number"), obj(n="integer"), SCALE, "unknown"),
        (obj(n="number"), obj(n=SMALL), SCALE, "safe"),
        (NAME, obj(), GONE, "breaks"),
        (
            obj(["b"], b=NAME),
            obj(["b"], b=obj(n="string")),
            "{old: b.name, missing: reject}, {new: b.n}",
            "breaks",
        ),
        (
            obj(b=NAME),
            obj(b=obj(n="string")),
            "{old: b.name, missing: reject}, {new: b.n}",
            "unknown",
        ),
        (
            obj(n="string"),
            obj(["name"], n="string", name="string"),
            "{new: name, default: x, drop: false}",
            "breaks",
        ),
        (obj(["s"], s=STATES), obj(["s"], s={"enum": ["lost"]}), "", "breaks"),
    ],
)
def test_what_declared_data_can_meet(project, old, new, rules, expected):
    assert release(project, old, new, rules)[0]["verdict"] == expected


def test_outage_at_any_depth_breaks_if_every_parent_is_required(project):
    draw = random.Random(23)
    for _ in range(8):
        old, new, path, is_always = (
            obj(["name"], name="string", n="string"),
            obj(n="string"),
            "name",
            True,
        )
        for key in "abc"[: draw.randint(1, 3)]:
            required = [key] if draw.random() < 0.7 else []
            old, new = (obj(required, **{key: one}) for one in (old, new))
            path, is_always = f"{key}.{path}", is_always and bool(required)
        project.write("specs/round", str(draw.random()))
        found = release(project, old, new, f"{{old: {path}, missing: reject}}")
        assert found[0]["verdict"] == ("breaks" if is_always else "unknown")


def test_verdict_stands_at_its_rule(project, monkeypatch):
    release(project, NAME, obj(), GONE)
    monkeypatch.chdir(project.root)
    found = verdicts_since("HEAD", project.root / "specs")
    assert [(one.verdict, one.position.line) for one in found] == [("breaks", 8), ("unknown", 8)]


def test_new_field_of_a_released_version_passes_with_its_rule(project):
    project.pair(NAME, TITLE, f"[{RENAME}]", "unknown_keys: drop", "role: request").commit()
    wider = obj(["title"], title="string", n="integer")
    rules = f"[{RENAME}, {{new: n, default: 1}}]"
    project.pair(NAME, wider, rules, "unknown_keys: drop", "role: request")
    assert {one["verdict"] for one in every_verdict(project)} == {"safe"}


def api(book, *paths, methods=("get",)):
    body = {
        "description": "A book.",
        "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Book"}}},
    }
    operations = {
        "get": {"responses": {"200": body}},
        "put": {"requestBody": body, "responses": {"200": body}},
    }
    return {
        "openapi": "3.1.0",
        "paths": {
            path: {name: operations[name] for name in methods} for path in paths or ["/book"]
        },
        "components": {"schemas": {"Book": book}},
    }


def api_release(project, old, new, rules):
    project.contract("api: {}\nversions: {'1': {openapi: a.json}}", a=old).commit()
    versions = "versions: {'1': {openapi: a.json}, '2': {openapi: b.json}}"
    mappings = f"mappings: [{{old: '1', new: '2', rules: [{rules}]}}]"
    project.contract(f"api: {{}}\n{versions}\n{mappings}", b=new).generate()
    return every_verdict(project)


@pytest.mark.parametrize(
    ("old", "new", "rules", "expected"),
    [
        (
            api(NAME, methods=("get", "put")),
            api(TITLE, methods=("get", "put")),
            "{old: Book.name, new: Book.title}",
            "safe",
        ),
        # No request holds a Book, so nothing has to fill the new field.
        (api(NAME), api(obj(["name", "n"], name="string", n="integer")), "{new: Book.n}", "safe"),
        (api(NAME), api(NAME, "/volume"), "{old: GET /book, new: GET /volume}", "safe"),
        (api(NAME), api(NAME, "/book", "/volume"), "{new: GET /volume}", "safe"),
        (api(NAME, "/book", "/volume"), api(NAME), "{old: GET /volume}", "breaks"),
        (api(NAME), api(obj()), "{old: Book.name, missing: reject}", "breaks"),
    ],
)
def test_release_of_an_api(project, old, new, rules, expected):
    assert api_release(project, old, new, rules)[0]["verdict"] == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "rules", "fails"),
    [
        (NAME, obj(), "{old: Book.name, missing: reject}", True),
        (NAME, obj(["name", "n"], name="string", n="integer"), "{new: Book.n, drop: false}", True),
        # Hardly any drawn text fits, but a real response may.
        (
            obj(["name"], name={"const": "Emma"}),
            TITLE,
            "{old: Book.name, new: Book.title, unfit: reject}",
            False,
        ),
    ],
)
def test_generated_tests_fail_if_no_response_gets_through(project, old, new, rules, fails):
    api_release(project, api(old), api(new), rules)
    done = project.python("-m", "pytest", "-q", "generated")
    assert done.status == fails, done.said
    assert ("every GET /book 200 is rejected" in done.said) == fails


@pytest.mark.parametrize(
    ("required", "rules", "mapping", "expected"),
    [
        ([], "{union: pet, new: fish, unfit: omit}", "", "safe"),
        ([], "{union: pet, new: fish}", "unfit: omit", "safe"),
        (["pet"], "{union: pet, new: fish, unfit: {use: {kind: cat}}}", "", "safe"),
        (["pet"], "{union: pet, new: fish, unfit: reject}", "", "unknown"),
    ],
)
def test_new_branch_of_a_union(project, required, rules, mapping, expected):
    pets = [branch("cat"), branch("dog")]
    old = obj(required, pet={"oneOf": pets})
    new = obj(required, pet={"oneOf": [*pets, branch("fish")]})
    assert release(project, old, new, rules, mapping)[0]["verdict"] == expected


def test_removal_of_a_later_operation_spares_an_earlier_client(project):
    text = """
        api: {}
        versions: {'1': {openapi: a.json}, '2': {openapi: b.json}%s}
        mappings: [{old: '1', new: '2', rules: [{new: GET /volume}]}%s]
    """
    project.contract(text % ("", ""), a=api(NAME), b=api(NAME, "/book", "/volume")).commit()
    third = ", '3': {openapi: a.json}", ", {old: '2', new: '3', rules: [{old: GET /volume}]}"
    project.contract(text % third)
    found = {one["consumer"]: one["verdict"] for one in every_verdict(project)}
    assert found == {"client of 1": "safe", "client of 2": "breaks"}
