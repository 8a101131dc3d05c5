"""Each row of docs/rules.md, on a contract that has that row's rule alone."""

import json
import re

import pytest

from tests.support.project import REPOSITORY, Project, exactly, obj, outcome_of


def listed(items):
    return {"type": "array", "items": {"type": items} if isinstance(items, str) else items}


def mapped(values):
    return {"type": "object", "additionalProperties": values}


def tagged(*tags):
    return {"oneOf": [obj(["type"], type={"const": tag}) for tag in tags]}


def retyped(name, old, new):
    return obj(**{name: old}), obj(**{name: new})


COLOURS = {"enum": ["red", "other"]}, {"enum": ["red", "other", "teal"]}
COLOUR = retyped("colour", *COLOURS)
PENS = retyped("pens", *(listed(obj(["colour"], colour=one)) for one in COLOURS))
NOTE = obj(), obj(note="string")
LANG = obj(), obj(["lang"], lang="string")
RETRIES = retyped("retries", *({"type": "integer", "default": one} for one in (3, 5)))
CENTS = retyped("price", "number", "integer")
TIME = retyped("at", "integer", {"type": "string", "format": "date-time"})
WAIT = retyped("wait", "integer", "string")
STATE = retyped("state", "string", "string")
TAG = retyped("tag", "string", listed("string"))
COUNTS = mapped({"type": "integer"})
SHEETS = obj(sheets=listed(obj(cells=listed("integer")))), obj(cells=listed("integer"))
KIND = {"enum": ["card", "bank"]}
SCHEMAS = {
    "{old: zip, new: postcode}": (obj(zip="string"), obj(postcode="string")),
    "{old: zip, new: ship.zip}": (obj(zip="string"), obj(ship=obj(zip="string") | {"type": ["object", "null"]})),
    "{old: lines.*.qty, new: items.*.count}": (obj(lines=listed(obj(qty="integer"))), obj(items=listed(obj(count="integer")))),
    "{new: note}": NOTE,
    "{old: fax}": (obj(fax="string"), obj()),
    "{field: note}": NOTE,
    "{new: note, drop: false}": NOTE,
    "{old: x_note, new: note, undeclared: true}": NOTE,
    "{new: lang, default: en}": LANG,
    "{new: lang, default: {param: lang}}": LANG,
    "{new: payer, default: {from: buyer}}": (obj(["buyer"], buyer="string"), obj(["buyer", "payer"], buyer="string", payer="string")),
    "{field: lang, missing: reject}": (obj(lang="string"), LANG[1]),
    "{field: retries, defaults: write}": RETRIES,
    "{field: retries, defaults: ignore}": RETRIES,
    "{field: colour, unfit: reject}": COLOUR,
    "{field: colour, unfit: omit}": COLOUR,
    "{field: colour, unfit: {use: other}}": COLOUR,
    "{field: pens.*, unfit: omit}": PENS,
    "unfit: omit": PENS,
    "unknown_keys: reject": NOTE,
    "unknown_keys: drop": NOTE,
    "unknown_keys: adopt": NOTE,
    "{old: number, new: pan, when: {kind: card}}": (obj(kind=KIND, number="string"), obj(kind=KIND, pan="string")),
    "{field: id, convert: digits}": retyped("id", "integer", "string"),
    "{field: price, convert: {decimal: 2}}": retyped("price", "integer", "string"),
    "{field: price, convert: {scale: 100}}": CENTS,
    "{field: price, convert: {scale: 100}, lossy: true}": CENTS,
    "{old: seconds, new: minutes, convert: {scale: 1/60}}": (obj(seconds="integer"), obj(minutes="integer")),
    "{field: at, convert: {epoch: seconds}}": TIME,
    "{field: at, convert: {epoch: milliseconds}}": TIME,
    "{field: wait, convert: {duration: {unit: seconds, text: go}}}": WAIT,
    "{field: wait, convert: {duration: {unit: seconds, text: iso}}}": WAIT,
    '{field: crs, convert: {text: "EPSG:{}"}}': retyped("crs", "integer", "string"),
    '{field: tags, convert: {join: ","}}': retyped("tags", listed("string"), "string"),
    "{field: on, convert: {values: [[0, false], [1, true]]}}": retyped("on", {"enum": [0, 1]}, "boolean"),
    "{field: state, convert: {values: [[done, closed]]}}": STATE,
    "{field: state, convert: {values: [[done, closed], [lost, closed]]}, lossy: true}": STATE,
    "{field: tag, convert: wrap}": TAG,
    "{field: tag, convert: wrap, lossy: true}": TAG,
    "{field: name, convert: {wrap: {key: text, with: {lang: en}}}}": retyped("name", "string", listed(obj(text="string", lang="string"))),
    "{field: stock, convert: {entries: {key: id, value: count}}}": retyped("stock", COUNTS, listed(obj(id="string", count="integer"))),
    "{field: stock, convert: {entries: {key: ids.*, value: count}}}": retyped("stock", COUNTS, listed(obj(ids=listed("string"), count="integer"))),
    "{field: hosts, convert: {entries: {key: name}}}": retyped("hosts", mapped(obj(port="integer")), listed(obj(name="string", port="integer"))),
    "{old: sheets.*.cells, new: cells, convert: flatten}": SHEETS,
    "{old: sheets.*.cells, new: cells, convert: flatten, lossy: true}": SHEETS,
    '{union: "#", old: Cancelled, new: Closed}': (tagged("Paid", "Cancelled"), tagged("Paid", "Closed")),
    '{union: "#", old: Pinged}': (tagged("Paid", "Sent", "Pinged"), tagged("Paid", "Sent")),
    "{union: events.*, new: Pinged, unfit: omit}": retyped("events", listed(tagged("Paid", "Sent")), listed(tagged("Paid", "Sent", "Pinged"))),
}  # fmt: skip
NAMES = {rule: f"rule_{number}" for number, rule in enumerate(SCHEMAS)}
ROW = re.compile(r"^\| (?:`(.*?)` )?\| `(.*)` \| ([→←↔]) \| `(.*)` \|$")


def rows():
    """A row without a rule is about the rule above it."""
    rule = None
    for line in (REPOSITORY / "docs/rules.md").read_text("utf-8").splitlines():
        if re.search(r"\| [→←↔] \|", line):
            stated, *example = ROW.match(line).groups()
            rule = stated or rule
            yield rule, *example


def mapping_with(rule):
    if rule.startswith("{"):
        return f"rules: [{rule}]"
    return f"{rule}, rules: [{{new: note}}]" if rule.startswith("unknown_keys") else rule


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("rules"))
    versions = "versions: {'1': {schema: a.json}, '2': {schema: b.json}}"
    for rule, (old, new) in SCHEMAS.items():
        contract = f"{versions}\nmappings: [{{old: '1', new: '2', {mapping_with(rule)}}}]"
        project.contract(contract, NAMES[rule], a=old, b=new)
    return project.generate().package()


def test_each_rule_has_a_row():
    assert {rule for rule, *_ in rows()} == set(SCHEMAS)


@pytest.mark.parametrize(("rule", "old", "arrow", "new"), [*rows()])
def test_row(package, rule, old, arrow, new):
    up, down = (old, new, "2", "1"), (new, old, "1", "2")
    params = {"lang": "sv"} if "param" in rule else {}
    for given, expected, to, source in {"→": [up], "←": [down], "↔": [up, down]}[arrow]:
        result = outcome_of(getattr(package, NAMES[rule]).adapt, given, to, source, **params)
        if expected.startswith("{"):
            assert exactly(result) == exactly(json.loads(expected))
        else:
            assert str(result).startswith(f"{expected} at ")
