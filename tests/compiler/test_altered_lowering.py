"""The generated tests take nothing from lowering, so they catch each fault that is put into it."""

import importlib
from dataclasses import replace

import pytest

from schemashim.compiler import mappings
from schemashim.ir import operations as ir
from tests.support.project import obj

SMALL = {"type": "integer", "minimum": 0, "maximum": 5000}
RULES = """[
      {old: nick, new: alias}, {old: first, new: given}, {old: last, new: family},
      {old: city, new: home.city}, {old: lines.*.sku, new: lines.*.code},
      {field: wait, convert: {scale: 10}}, {field: tags, convert: {join: ","}},
      {new: locale, default: en}, {old: secret}, {old: pin, drop: false},
      {field: rig, unfit: {use: other}}, {field: size, unfit: omit},
      {field: limit, defaults: write}, {old: "#/$defs/Card.pan", new: "#/$defs/Card.number"},
      {old: "#/$defs/Bank.iban", new: "#/$defs/Bank.account"},
      {old: ref, new: receipt, when: {kind: shop}}, {field: ref, when: {kind: web}}]"""


def schema(card, bank, line, **own):
    def branch(tag, key):
        return obj(["type"], type={"const": tag}, **{key: "string"})

    shared = {
        "kind": {"enum": ["shop", "web"]},
        "ref": "string",
        "lines": {"type": "array", "items": obj(**{line: "string"})},
        "pay": {"oneOf": [{"$ref": "#/$defs/Card"}, {"$ref": "#/$defs/Bank"}]},
    }
    definitions = {"Card": branch("card", card), "Bank": branch("bank", bank)}
    return obj(["kind"], **shared, **own) | {"$defs": definitions}


OLD = schema(
    "pan", "iban", "sku",
    **dict.fromkeys(["nick", "first", "last", "city", "secret", "pin"], "string"),
    wait=SMALL, size=SMALL, limit={"type": "integer", "default": 71},
    tags={"type": "array", "items": {"type": "string"}, "minItems": 2},
    rig={"enum": ["sloop", "ketch", "other"]},
)  # fmt: skip
NEW = schema(
    "number", "account", "code",
    **dict.fromkeys(["alias", "given", "family", "tags", "locale", "receipt"], "string"),
    wait="integer", size=SMALL | {"maximum": 1000}, limit={"type": "integer", "default": 2},
    home=obj(city="string"), rig={"enum": ["sloop", "other"]},
)  # fmt: skip


def where(kind, change, **fields):
    """Changes each operation of the kind that has these fields. None takes it out."""

    def alter(one):
        matches = isinstance(one, kind) and all(getattr(one, k) == v for k, v in fields.items())
        if not matches:
            return one
        return replace(one, **change) if isinstance(change, dict) else change and change(one)

    return alter


def swap_names(move):
    other = {("given",): ("family",), ("family",): ("given",)}
    return replace(move, target=other.get(move.target, move.target))


def without_branch(index):
    def change(match):
        cases = list(match.cases)
        if isinstance(cases[0].conditions[0], ir.HasTag):
            cases[index] = replace(cases[index], operations=())
        return replace(match, cases=tuple(cases))

    return change


ALTERATIONS = {
    "move left out": where(ir.Move, None, source=("nick",)),
    "drop for a move": where(ir.Move, lambda one: ir.Drop(one.source), source=("nick",)),
    "move to a wrong key": where(ir.Move, {"target": ("other",)}, source=("nick",)),
    "move from a wrong key": where(ir.Move, {"source": ("other",)}, source=("nick",)),
    "swapped fields": where(ir.Move, swap_names),
    "parent not made": where(ir.Move, {"target": ("town",)}, source=("city",)),
    "elements not adapted": where(ir.Move, None, source=("lines",)),
    "move in an element left out": where(ir.Move, None, source=("sku",)),
    "skipped converter": where(ir.Move, None, source=("wait",)),
    "converter run twice": where(
        ir.Move, lambda one: replace(one, operations=one.operations * 2), source=("wait",)
    ),
    "wrong option": where(
        ir.Convert,
        lambda one: replace(
            one, options={key: ";" if was == "," else was for key, was in one.options.items()}
        ),
    ),
    "wrong default": where(ir.Fill, {"value": "de"}, path=("locale",)),
    "default left out": where(ir.Fill, None, path=("locale",)),
    "schema's default not written": where(ir.Fill, None, path=("limit",)),
    "schema's default overwrites": where(ir.Fill, {"where": "always"}, path=("limit",)),
    "drop left out": where(ir.Drop, None, path=("secret",)),
    "forbidden field passes": where(ir.Forbid, None, path="pin"),
    "forbidden field dropped": where(ir.Forbid, lambda _: ir.Drop(("pin",)), path="pin"),
    "rejection for a drop": where(ir.Drop, lambda _: ir.Forbid("secret"), path=("secret",)),
    "wrong stand-in": where(ir.Attempt, {"value": "sloop"}, action="use"),
    "rejection for a stand-in": where(ir.Attempt, lambda one: one.operation, action="use"),
    "misfit not omitted": where(ir.Move, None, source=("size",)),
    "first branch missed": where(ir.Match, without_branch(0)),
    "last branch missed": where(ir.Match, without_branch(-1)),
    "wrong condition": where(ir.Equals, {"value": "neither"}, value="shop"),
}


def altered(part, alter):
    if isinstance(part, tuple):
        return tuple(filter(None, (altered(one, alter) for one in part)))
    for name in ("operations", "cases", "conditions"):
        if hasattr(part, name):
            part = replace(part, **{name: altered(getattr(part, name), alter)})
    return alter(part)


def failed_rule_tests(project):
    package = project.pair(OLD, NEW, RULES, mapping="direction: up").generate().package()
    module = importlib.import_module(f"{package.__name__}.sample.test_rules")
    failed = []
    for name in (name for name in vars(module) if name.startswith("test_")):
        try:
            getattr(module, name)()
        except (AssertionError, package.ContractError):
            failed.append(name)
    return failed


def test_unaltered_lowering_passes(project):
    assert failed_rule_tests(project) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", ALTERATIONS)
def test_alteration_is_caught(project, monkeypatch, name):
    lower = mappings.lower

    def faulty(*arguments):
        adapter = lower(*arguments)
        functions = {key: altered(one, ALTERATIONS[name]) for key, one in adapter.functions.items()}
        assert functions != adapter.functions
        return replace(adapter, functions=functions)

    monkeypatch.setattr(mappings, "lower", faulty)
    assert failed_rule_tests(project)


def test_hook_that_loses_the_sign_fails(project):
    project.write("specs/sample/hooks.py", "def size(number):\n    return abs(number)")
    rules = "[{field: n, convert: {up: size, down: size}}]"
    project.pair(obj(n="integer"), obj(n="integer"), rules).generate()
    done = project.python("-m", "pytest", "-q", "generated", "-k", "round_trip")
    assert done.status == 1
    assert "comes back as" in done.said


def test_new_optional_field_leaves_the_examples_as_they_are(project):
    def examples(**more):
        old, new = (obj(["id"], **more, id="integer", **{key: "string"}) for key in "ab")
        project.pair(old, new, "[{old: a, new: b}]").generate()
        return project.read("generated/sample/test_rules.py")

    before = examples()
    assert "def test_a_becomes_b_from_v1_to_v2(" in before
    assert examples(note="string") == before
