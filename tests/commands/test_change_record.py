"""`diff` and `changelog` agree on whom each edit breaks."""

import random

import pytest

from schemashim.schema.changes import Direction, Effect, Kind, effect_of
from tests.support.project import obj

ALL, READERS = {"exact", "tolerant", "requests"}, {"exact", "tolerant"}
CARD, BANK = (obj(["kind"], kind={"const": tag}) for tag in ("card", "bank"))
TRIAL = {"type": "string", "x-stability": "experimental"}


def number(**keywords):
    return {"type": "integer", **keywords}


EDITS = {
    "added": (obj(a="string"), obj(a="string", b="string"), {"exact"}),
    "added and required": (obj(a="string"), obj(["b"], a="string", b="string"), {"exact", "requests"}),
    "removed": (obj(a="string", b="string"), obj(a="string"), ALL),
    "required and removed": (obj(["b"], a="string", b="string"), obj(a="string"), ALL),
    "experimental and removed": (obj(a="string", b=TRIAL), obj(a="string"), set()),
    "experimental, required and removed": (obj(["b"], a="string", b=TRIAL), obj(a="string"), READERS),
    "experimental and forbidden": (obj([], True, a="string", b=TRIAL), obj([], True, a="string"), {"requests"}),
    "now required": (obj(a="string"), obj(["a"], a="string"), {"requests"}),
    "now optional": (obj(["a"], a="string"), obj(a="string"), READERS),
    "closed": (obj(a="string"), obj([], True, a="string"), {"requests"}),
    "opened": (obj([], True, a="string"), obj(a="string"), set()),
    "now a map": (obj([], True, a="string"), obj(a="string") | {"additionalProperties": number()}, {"exact"}),
    "wider type": (obj(a="integer"), obj(a="number"), READERS),
    "narrower type": (obj(a="number"), obj(a="integer"), {"requests"}),
    "other type": (obj(a="integer"), obj(a="string"), ALL),
    "now nullable": (obj(a="string"), obj(a={"type": ["string", "null"]}), READERS),
    "more values": (obj(a={"enum": [1]}), obj(a={"enum": [1, 2]}), READERS),
    "fewer values": (obj(a={"enum": [1, 2]}), obj(a={"enum": [1]}), {"requests"}),
    "other values": (obj(a={"enum": [1, 2]}), obj(a={"enum": [2, 3]}), ALL),
    "reordered values": (obj(a={"enum": [1, 2]}), obj(a={"enum": [2, 1]}), set()),
    "higher maximum": (obj(a=number(maximum=5)), obj(a=number(maximum=9)), READERS),
    "new minimum": (obj(a=number()), obj(a=number(minimum=0)), {"requests"}),
    "restated bound": (obj(a=number(minimum=1)), obj(a=number(exclusiveMinimum=0)), set()),
    "fewer items": (obj(a="array"), obj(a={"type": "array", "maxItems": 2}), {"requests"}),
    "new branch": (obj(a=CARD), obj(a={"oneOf": [CARD, BANK]}), READERS),
    "lost branch": (obj(a={"oneOf": [CARD, BANK]}), obj(a=CARD), {"requests"}),
    "other default": (obj(a=number(default=1)), obj(a=number(default=2)), ALL),
    "unused default": (obj(["a"], a=number(default=1)), obj(["a"], a=number(default=2)), set()),
    "deprecated": (obj(a=number()), obj(a=number(deprecated=True)), set()),
}  # fmt: skip
CONTRACTS = {
    "edited_response": """
        versions: {"1": {schema: a.json}}
        consumers:
          exact: {reads: "1", extra_keys: reject}
          tolerant: {reads: "1", extra_keys: ignore}
    """,
    "edited_request": '{role: request, versions: {"1": {schema: a.json}}}',
    "next_response": 'versions: {"1": {schema: a.json}, "2": {schema: b.json}}',
    "next_request": '{role: request, versions: {"1": {schema: a.json}, "2": {schema: b.json}}}',
}


def broken(project, old, new):
    """Whom `diff` names for an edit in place, and whom `changelog` names for a new version."""
    for name in ("edited_response", "edited_request"):
        project.contract(CONTRACTS[name], name, a=old)
    project.commit()
    for name in ("edited_response", "edited_request"):
        project.write(f"specs/{name}/a.json", new)
    by_diff = {
        "requests" if one["contract"] == "edited_request" else one["consumer"]
        for one in project.run("diff", "--base", "HEAD", "--output", "json").json["verdicts"]
        if one["verdict"] != "safe"
    }
    by_changelog = set()
    for name, parties in (("next_response", READERS), ("next_request", {"requests"})):
        project.contract(CONTRACTS[name], name, a=old, b=new)
        [log] = project.run("changelog", name, "--output", "json").json["contracts"]
        changes = log["versions"][1]["changes"]
        by_changelog |= {who for who in parties if any(one[f"breaks_{who}"] for one in changes)}
    return by_diff, by_changelog


@pytest.mark.parametrize("name", EDITS)
def test_one_edit(project, name):
    old, new, expected = EDITS[name]
    assert broken(project, old, new) == (expected, expected)


@pytest.mark.parametrize("seed", range(10))
def test_two_edits_at_any_depth(project, seed):
    rng = random.Random(seed)
    old, new, expected = {}, {}, set()
    for key, name in zip("xy", rng.sample(sorted(EDITS), 2), strict=True):
        before, after, parties = EDITS[name]
        for _ in range(rng.randrange(3)):
            if rng.random() < 0.5:
                before, after = obj(inner=before), obj(inner=after)
            else:
                before, after = ({"type": "array", "items": one} for one in (before, after))
        old[key], new[key] = before, after
        expected |= parties
    assert broken(project, obj(**old), obj(**new)) == (expected, expected)


@pytest.mark.parametrize(
    ("before", "after", "breaks"),
    [
        (["200"], ["200", "202"], True),
        (["200"], ["200", "404"], False),
        (["200", "202"], ["200"], False),
        (["200", "404"], ["200"], False),
    ],
)
def test_statuses(project, before, after, breaks):
    def document(statuses):
        item = {"post": {"responses": {status: {"description": ""} for status in statuses}}}
        info = {"title": "Shop", "version": "1"}
        return {"openapi": "3.1.0", "info": info, "paths": {"/orders": item}}

    text = 'versions: {"1": {openapi: a.json}, "2": {openapi: b.json}}'
    project.contract(text, a=document(before), b=document(after))
    [log] = project.run("changelog", "--output", "json").json["contracts"]
    [change] = log["versions"][1]["changes"]
    assert change["breaks_tolerant"] is breaks
    assert project.run("diff", "specs/sample/a.json", "specs/sample/b.json").status == breaks


def test_every_kind_has_an_effect_in_both_directions():
    assert {effect_of(kind, way) for kind in Kind for way in Direction} == set(Effect)
