"""`restore`: an edit is stored, hidden data stays with its owner, and doubt is refused."""

import copy
import json
import os
import random
from collections import Counter
from decimal import Decimal

import jsonschema
import pytest

from schemashim.testing.sampler import Sampler
from tests.compiler.test_random_contracts import SEED, write_contracts
from tests.support.evolving import Evolution
from tests.support.evolving_further import FurtherEvolution
from tests.support.project import Project, exactly, obj, outcome_of

TEXT, WHOLE = {"type": "string"}, {"type": "integer"}
TIME = {"type": "string", "format": "date-time"}


def array(items):
    return {"type": "array", "items": items}


def nullable(schema):
    return schema | {"type": [schema["type"], "null"]}


def branch(tag, **fields):
    return obj(["type"], type={"const": tag}, **fields)


def tree(**fields):
    return obj(id=WHOLE, text=TEXT, kids=array({"$ref": "#"}), **fields)


HOOKS = """
def label(owner, path):
    return f"{owner.get('text')}@{path[-1] if path else ''}"
def backwards(values):
    return [{"id": one["id"]} for one in values[::-1]]
"""
# By name: the old schema, the new one, the rules, and each version's field notes.
CONTRACTS = {
    "boat": (
        obj(name=TEXT, seen=WHOLE, rig={"enum": ["sloop", "other"]}, fax=TEXT, size={"type": "number"}, home=nullable(obj(port=TEXT))),
        obj(title=TEXT, seen=TIME, rig={"enum": ["sloop", "ketch", "other"]}, flag=TEXT, size={"type": "number"}, home=nullable(obj(port=TEXT, berth=WHOLE))),
        "{old: name, new: title}, {field: seen, convert: {epoch: seconds}}, {field: rig, unfit: {use: other}}, {new: flag}, {old: fax}, {new: home.berth}",
    ),
    "stops": (
        obj(stops=array(obj(port=TEXT)), past=array(obj(port=TEXT))),
        obj(stops=array(obj(port=TEXT, berth=WHOLE)), past=array(obj(port=TEXT, berth=WHOLE))),
        "{new: stops.*.berth}, {new: past.*.berth}",
    ),
    "crew": (
        obj(crew=array(obj(no=WHOLE, age=WHOLE))),
        obj(hands=array(obj(id=TEXT, age=WHOLE, rank=TEXT))),
        "{old: crew, new: hands}, {old: crew.*.no, new: hands.*.id, convert: digits}, {new: hands.*.rank}",
        "crew: {key: 'no'}",
    ),
    "parts": (
        obj(parts=array({"oneOf": [branch("text", text=TEXT)]}), tags=array({"enum": ["a", "b"]})),
        obj(parts=array({"oneOf": [branch("text", text=TEXT), branch("video", text=TEXT)]}), tags=array({"enum": ["a", "b", "x"]})),
        "{field: parts.*, unfit: omit}, {field: tags.*, unfit: omit}",
    ),
    "pay": (
        obj(pay={"oneOf": [branch("card", last=TEXT), branch("bank", iban=TEXT)]}),
        obj(pay={"oneOf": [branch("card", last=TEXT, brand=TEXT, token=TEXT), branch("bank", iban=TEXT, token=TEXT)]}),
        "{new: pay.brand}, {new: pay.token}",
    ),
    "moved": (
        obj(zip=TEXT, name=TEXT),
        obj(address=obj(zip=TEXT, country=TEXT), name=TEXT),
        "{old: zip, new: address.zip}, {new: address.country}",
    ),
    "needs": (
        obj(name=TEXT, rows=array(obj(id=WHOLE))),
        obj(["owner"], name=TEXT, owner=TEXT, rows=array(obj(["by"], id=WHOLE, by=TEXT))),
        "{new: owner, default: nobody}, {new: rows.*.by, default: nobody}",
    ),
    "tree": (tree(), tree(label=TEXT), "{new: '#.label', default: {hook: label}}", "", "'#.kids': {key: id}"),
    "maps": (
        obj(ports={"type": "object", "additionalProperties": obj(depth=WHOLE)}),
        obj(ports={"type": "object", "additionalProperties": obj(depth=WHOLE, fee=WHOLE)}),
        "{new: ports.*.fee}",
    ),
    "sheets": (
        obj(cells=array(obj(text=TEXT))),
        obj(sheets=array(obj(cells=array(obj(text=TEXT, id=WHOLE))))),
        "{old: cells, new: sheets.*.cells, convert: flatten, lossy: true}, {new: sheets.*.cells.*.id}",
    ),
    "wrapped": (
        obj(title=TEXT),
        obj(title=array(obj(["text", "tongue"], text=TEXT, tongue=TEXT))),
        "{field: title, convert: {wrap: {key: text, with: {tongue: en}}}, lossy: true}",
    ),
    "listed": (
        obj(env=array(obj(["name", "value"], closed=True, name=TEXT, value=TEXT)), n=WHOLE),
        obj(env={"type": "object", "additionalProperties": TEXT}, n=WHOLE, note=TEXT),
        "{field: env, convert: {entries: {key: name, value: value}}}, {new: note}",
    ),
    "mapped": (
        obj(env={"type": "object", "additionalProperties": TEXT}),
        obj(env=array(obj(["name", "value"], name=TEXT, value=TEXT))),
        "{field: env, convert: {entries: {key: name, value: value}}, lossy: true}",
    ),
    "hooked": (
        obj(rows=array(obj(["id"], id=WHOLE))),
        obj(rows=array(obj(["id"], id=WHOLE, by=TEXT))),
        "{field: rows, convert: {up: backwards, down: backwards}, lossy: true}",
    ),
    "money": (obj(cents=WHOLE), obj(price={"type": "number"}, rate={"type": "number"}), "{old: cents, new: price, convert: {scale: 0.01}}, {new: rate}"),
    "boards": (
        obj(boards=array(obj(id=WHOLE, cards=array(obj(text=TEXT))))),
        obj(boards=array(obj(id=WHOLE, cards=array(obj(text=TEXT, by=TEXT))))),
        "{new: boards.*.cards.*.by}",
        "boards: {key: id}",
    ),
    "queues": (
        obj(open=array(obj(id=WHOLE, text=TEXT)), shut=array(obj(id=WHOLE, text=TEXT))),
        obj(open=array(obj(id=WHOLE, text=TEXT, by=TEXT)), shut=array(obj(ref=WHOLE, text=TEXT))),
        "{new: open.*.by}, {old: shut.*.id, new: shut.*.ref}",
        "open: {key: id}, shut: {key: id}",
    ),
    "plain": (obj(a={"enum": [1, 2]}), obj(b={"enum": [1, 2]}), "{old: a, new: b}"),
}  # fmt: skip
CHAIN = """
versions:
  "1": {schema: a.json, fields: {rows: {key: id}}}
  "2": {schema: b.json}
  "3": {schema: c.json}
mappings:
  - {old: "1", new: "2", rules: [{old: rows, new: lines}, {new: lines.*.x}]}
  - {old: "2", new: "3", rules: [{old: lines.*.id, new: lines.*.ref}, {new: lines.*.y}]}
"""


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("restoring"))
    for name, (old, new, rules, *notes) in CONTRACTS.items():
        first, second, *_ = *notes, "", ""
        text = (
            f"versions: {{'1': {{schema: a.json, fields: {{{first}}}}},"
            f" '2': {{schema: b.json, fields: {{{second}}}}}}}\n"
            f"mappings: [{{old: '1', new: '2', rules: [{rules}]}}]"
        )
        project.contract(text, name, a=old, b=new)
    for name in ("tree", "hooked"):
        project.write(f"specs/{name}/hooks.py", HOOKS)
    project.contract(
        CHAIN,
        "chain",
        a=obj(rows=array(obj(id=WHOLE, n=WHOLE))),
        b=obj(lines=array(obj(id=WHOLE, n=WHOLE, x=WHOLE))),
        c=obj(lines=array(obj(ref=WHOLE, n=WHOLE, x=WHOLE, y=WHOLE))),
    )
    return project.generate().package()


def stops(*ports):
    return {
        "stops": [{"port": one[0]} | ({"berth": int(one[1])} if one[1:] else {}) for one in ports]
    }


def text(words):
    return {"type": "text", "text": words}


BOAT = {"title": "Tern", "seen": "2023-11-15T00:13:20+02:00", "rig": "ketch", "flag": "red", "size": 9.0}  # fmt: skip
VIEW = {"name": "Tern", "seen": 1700000000, "rig": "other", "size": 9}
HOME = {"home": {"port": "A", "berth": 1}}
HANDS = {"hands": [{"id": "1", "rank": "mate"}, {"id": "2", "rank": "cook"}]}
VIDEO = {"type": "video", "text": "b"}
CARD = {"type": "card", "last": "42"}
PORTS = {"ports": {"A": {"depth": 1, "fee": 5}, "B": {"depth": 2, "fee": 6}}}
SHEETS = {"sheets": [{"cells": [{"text": "a", "id": 1}]}, {"cells": [{"text": "b", "id": 2}]}]}
TITLES = [{"text": "Boot", "tongue": "de"}, {"text": "Boat", "tongue": "en"}]
CARDS = {"id": 1, "cards": [{"text": "a", "by": "me"}]}
# The contract, what is stored, the edited view, and what is stored then.
EDITS = {
    "unedited": ("boat", BOAT, VIEW, BOAT),
    "spellings and stand-ins stay": ("boat", BOAT, VIEW | {"name": "Gull"}, BOAT | {"title": "Gull"}),
    "a stand-in is replaced": ("boat", BOAT, VIEW | {"rig": "sloop"}, BOAT | {"rig": "sloop"}),
    "fields are removed": ("boat", BOAT, {}, {"flag": "red"}),
    "a field that only the client has": ("boat", BOAT, VIEW | {"fax": "1"}, "unrepresentable at fax"),
    "a parent is edited": ("boat", HOME, {"home": {"port": "B"}}, {"home": {"port": "B", "berth": 1}}),
    "a parent is removed": ("boat", HOME, {}, {}),
    "a parent becomes null": ("boat", HOME, {"home": None}, {"home": None}),
    "a parent that looked empty": ("boat", {"home": {"berth": 1}}, {}, "unrepresentable at home"),
    "an invalid edit": ("boat", BOAT, {"name": 1}, "contract_mismatch at name"),
    "an invalid original": ("boat", {"flag": 1}, {}, "contract_mismatch at flag"),
    "reordered": ("stops", stops("A1", "B2"), stops("C", "B", "A"), stops("C", "B2", "A1")),
    "an element is removed": ("stops", stops("A1", "B2"), stops("B"), stops("B2")),
    "edited with no key": ("stops", stops("A1", "B2"), stops("C", "B"), "unrepresentable at stops"),
    "edited with nothing hidden": ("stops", stops("A", "B2"), stops("C", "B"), stops("C", "B2")),
    "equal elements stay": ("stops", stops("A1", "A2"), stops("A", "A", "B"), stops("A1", "A2", "B")),
    "one of two equal ones goes": ("stops", stops("A1", "A2"), stops("A"), "unrepresentable at stops"),
    "one of two alike goes": ("stops", stops("A1", "A1"), stops("A"), stops("A1")),
    "an element is doubled": ("stops", stops("A1"), stops("A", "A"), "unrepresentable at stops"),
    "moved to another list": ("stops", stops("A1"), {"stops": [], "past": [{"port": "A"}]}, "unrepresentable at stops"),
    "moved into a new element": ("boards", {"boards": [CARDS]}, {"boards": [{"id": 1, "cards": []}, {"id": 2, "cards": [{"text": "a"}]}]}, "unrepresentable at boards.0.cards"),
    "moved out of a removed element": ("boards", {"boards": [CARDS, {"id": 2, "cards": []}]}, {"boards": [{"id": 2, "cards": [{"text": "a"}]}]}, "unrepresentable at boards"),
    "moved and edited, with a renamed key": ("queues", {"open": [{"id": 1, "by": "me"}]}, {"open": [], "shut": [{"id": 1, "text": "b"}]}, "unrepresentable at open"),
    "the client's key": ("crew", HANDS, {"crew": [{"no": 3}, {"no": 2, "age": 40}]}, {"hands": [{"id": "3"}, {"id": "2", "age": 40, "rank": "cook"}]}),
    "a key is repeated": ("crew", HANDS, {"crew": [{"no": 1, "age": 1}, {"no": 1, "age": 2}]}, "unrepresentable at hands"),
    "a key is taken off": ("crew", HANDS, {"crew": [{"no": 1}, {"age": 2}]}, "unrepresentable at hands"),
    "omitted elements stay": ("parts", {"parts": [text("a"), VIDEO, text("b")]}, {"parts": [text("A"), text("B"), text("c")]}, {"parts": [text("A"), VIDEO, text("B"), text("c")]}),
    "their neighbours go": ("parts", {"parts": [text("a"), VIDEO, text("b")]}, {"parts": []}, {"parts": [VIDEO]}),
    "omitted values stay": ("parts", {"tags": ["x", "a", "x", "b"]}, {"tags": ["b", "a"]}, {"tags": ["x", "b", "a", "x"]}),
    "a list that looked empty": ("parts", {"tags": ["x"]}, {}, "unrepresentable at tags"),
    "within a branch": ("pay", {"pay": CARD | {"brand": "v"}}, {"pay": CARD | {"last": "1"}}, {"pay": CARD | {"last": "1", "brand": "v"}}),
    "a branch goes with its fields": ("pay", {"pay": CARD | {"brand": "v"}}, {"pay": {"type": "bank"}}, {"pay": {"type": "bank"}}),
    "both branches have the field": ("pay", {"pay": CARD | {"token": "t"}}, {"pay": {"type": "bank"}}, "unrepresentable at pay.token"),
    "a parent that was never seen": ("moved", {"address": {"zip": "1", "country": "NO"}}, {}, {"address": {"country": "NO"}}),
    "a field enters it": ("moved", {"address": {"country": "NO"}}, {"zip": "1"}, {"address": {"country": "NO", "zip": "1"}}),
    "it is emptied": ("moved", {"address": {"zip": "1"}}, {}, {}),
    "defaults are for new elements": ("needs", {"owner": "me", "rows": [{"id": 1, "by": "me"}]}, {"rows": [{"id": 2}, {"id": 1}]}, {"owner": "me", "rows": [{"id": 2, "by": "nobody"}, {"id": 1, "by": "me"}]}),
    "computed defaults too": ("tree", {"text": "a", "label": "own", "kids": [{"id": 1, "kids": [{"id": 2, "label": "deep"}]}]}, {"text": "b", "kids": [{"id": 1, "kids": [{"id": 3, "text": "c"}, {"id": 2, "text": "d"}]}]}, {"text": "b", "label": "own", "kids": [{"id": 1, "kids": [{"id": 3, "text": "c", "label": "c@0"}, {"id": 2, "text": "d", "label": "deep"}]}]}),
    "entries of a map": ("maps", PORTS, {"ports": {"B": {"depth": 3}, "C": {}}}, {"ports": {"B": {"depth": 3, "fee": 6}, "C": {}}}),
    "an entry is renamed": ("maps", PORTS, {"ports": {"Z": {"depth": 1}, "B": {"depth": 2}}}, "unrepresentable at ports.A"),
    "a flat list keeps its groups": ("sheets", SHEETS, {"cells": [{"text": "a"}, {"text": "n"}, {"text": "b"}]}, {"sheets": [{"cells": [{"text": "a", "id": 1}, {"text": "n"}]}, {"cells": [{"text": "b", "id": 2}]}]}),
    "an element leaves its group": ("sheets", SHEETS, {"cells": [{"text": "b"}, {"text": "a"}]}, "unrepresentable at cells.0.text"),
    "one of several is wrapped": ("wrapped", {"title": TITLES}, {"title": "Ship"}, {"title": [TITLES[0], {"text": "Ship", "tongue": "en"}]}),
    "it is removed": ("wrapped", {"title": TITLES}, {}, "unrepresentable at title"),
    "a map seen as a list": ("listed", {"env": {"a": "1", "b": "2"}, "note": "n"}, {"env": [{"name": "b", "value": "2"}, {"name": "a", "value": "1"}]}, {"env": {"b": "2", "a": "1"}, "note": "n"}),
    "a list seen as a map": ("mapped", {"env": [{"name": "a", "value": "1", "by": "me"}]}, {"env": {"b": "2", "a": "3"}}, {"env": [{"name": "b", "value": "2"}, {"name": "a", "value": "3", "by": "me"}]}),
    "a hook reorders": ("hooked", {"rows": [{"id": 1, "by": "a"}, {"id": 2, "by": "b"}]}, {"rows": [{"id": 2}]}, {"rows": [{"id": 2, "by": "b"}]}),
    "nothing is hidden": ("plain", {"b": 1}, {"a": 2}, {"b": 2}),
}  # fmt: skip


@pytest.mark.parametrize(("name", "original", "edited", "expected"), EDITS.values(), ids=EDITS)
def test_edit(package, name, original, edited, expected):
    restore, given = getattr(package, name).restore, copy.deepcopy([edited, original])
    assert exactly(outcome_of(restore, *given, "1", "2")) == exactly(expected)
    assert exactly(given) == exactly([edited, original])
    assert outcome_of(restore, json.dumps(edited), json.dumps(original), "1", "2") == expected


def test_result_shares_nothing_with_the_inputs(package):
    original = copy.deepcopy(HOME)
    package.boat.restore({"home": {"port": "A"}}, original, "1", "2")["home"].clear()
    assert original == HOME


def test_client_that_is_newer_than_the_store(package):
    def restored(edited):
        return outcome_of(package.boat.restore, edited, {"name": "Tern", "fax": "1"}, "2", "1")

    assert restored({"seen": "2023-11-15T00:13:20+02:00"}) == {"seen": 1700000000, "fax": "1"}
    assert restored({"flag": "red"}) == "unrepresentable at flag"
    assert restored({"rig": "ketch"}) == "unrepresentable at rig"


def test_client_of_the_stored_version(package):
    assert package.boat.restore({"flag": "blue"}, BOAT, "2", "2") == {"flag": "blue"}


def test_several_hops_with_the_key_in_the_oldest(package):
    stored = {"lines": [{"ref": 1, "x": 1, "y": 1}, {"ref": 2, "x": 2, "y": 2}]}
    assert package.chain.restore({"rows": [{"id": 2, "n": 5}, {"id": 1}]}, stored, "1", "3") == {
        "lines": [{"ref": 2, "n": 5, "x": 2, "y": 2}, {"ref": 1, "x": 1, "y": 1}]
    }


def test_no_stored_number_is_rounded(package):
    stored = '{"price": 1.5, "rate": 0.12345678901234567891}'
    assert package.money.restore('{"cents": 9999999999999999}', stored, "1", "2") == {
        "price": Decimal("99999999999999.99"),
        "rate": Decimal("0.12345678901234567891"),
    }
    assert exactly(package.money.restore({"cents": 1999}, {}, "1", "2")) == '{"price": 19.99}'


@pytest.mark.parametrize("is_keyed", [True, False])
def test_each_hidden_value_stays_with_its_element(package, is_keyed):
    rng, count = random.Random(SEED), 2000
    order = rng.sample(range(count + 50), count)
    if is_keyed:
        stored = [{"id": str(n), "rank": f"r{n}"} for n in range(count)]
        edited = {"crew": [{"no": n, "age": 1} for n in order]}
        restored = package.crew.restore(edited, {"hands": stored}, "1", "2")["hands"]
        assert [one.get("rank") for one in restored] == [
            f"r{n}" if n < count else None for n in order
        ]
    else:
        order = [n for n in order if n < count]
        stored = [{"port": str(n), "berth": n} for n in range(count)]
        edited = {"stops": [{"port": str(n)} for n in order]}
        restored = package.stops.restore(edited, {"stops": stored}, "1", "2")["stops"]
        assert [one["berth"] for one in restored] == order


def edited_at_random(rng, view, other):
    """The view with a few of its parts taken from another, removed or reordered."""
    if isinstance(view, dict) and isinstance(other, dict) and (view or other):
        key = rng.choice([*view, *other])
        if key not in other or rng.random() < 0.15:
            return {name: value for name, value in view.items() if name != key}
        return view | {key: edited_at_random(rng, view.get(key), other[key])}
    if isinstance(view, list) and isinstance(other, list) and rng.random() < 0.8:
        return rng.choice([view[::-1], view[1:], view + other[:1]])
    return other


def without_empty_objects(value):
    if isinstance(value, dict):
        members = {key: without_empty_objects(one) for key, one in value.items()}
        return {key: one for key, one in members.items() if one != {}}
    return [*map(without_empty_objects, value)] if isinstance(value, list) else value


@pytest.mark.slow
@pytest.mark.parametrize("evolution", [Evolution, FurtherEvolution])
def test_laws_hold_on_random_contracts(project, evolution):
    rng, counts = random.Random(SEED), Counter()
    schemas = write_contracts(project, rng, 30, evolution)
    package = project.generate().package()
    for name, own in schemas.items():
        contract = getattr(package, name)
        for client, store in ("12", "21"):
            valid = {key: jsonschema.Draft202012Validator(own[key]).is_valid for key in own}
            drawn = Sampler(own[store]).samples(16)
            views = [(one, outcome_of(contract.adapt, one, client, store)) for one in drawn]
            views = [pair for pair in views if not isinstance(pair[1], str)]
            for original, view in views:
                assert exactly(contract.restore(view, original, client, store)) == exactly(original)
                edit = edited_at_random(rng, view, rng.choice(views)[1])
                if edit == view or not valid[client](edit):
                    continue
                result = outcome_of(contract.restore, edit, original, client, store)
                where = name, client, original, edit, result
                counts["refused" if isinstance(result, str) else "stored"] += 1
                if isinstance(result, str):
                    # An edit may contradict itself, which `adapt` then says too.
                    is_own = result == outcome_of(contract.adapt, edit, store, client)
                    assert is_own or result.startswith("unrepresentable"), where
                    continue
                assert valid[store](result), where
                shown = contract.adapt(result, client, store)
                if "default" not in project.read(f"specs/{name}/contract.yaml"):
                    assert without_empty_objects(shown) == without_empty_objects(edit), where
                if (
                    store == "2"
                    and "c" in own["2"]["properties"]
                    and isinstance(original, dict)
                    and result is not None
                ):
                    assert result.get("c") == original.get("c"), where
                    counts["hidden"] += "c" in original
    assert counts["stored"] > 5 * counts["refused"], counts
    assert counts["stored"] > 200, counts
    # Few drawn contracts hide a field, so another seed may draw none.
    assert counts["hidden"] > 5 or "SCHEMASHIM_TEST_SEED" in os.environ, counts
