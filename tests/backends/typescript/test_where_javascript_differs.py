"""Numbers, text, times, keys and converters, each beside what Python gives."""

import json
import random

import pytest

from tests.support.node import needs_node
from tests.support.project import Project, obj
from tests.support.typescript import Bilingual, Call

pytestmark = needs_node

UP, DOWN = {"source": "1", "to": "2"}, {"source": "2", "to": "1"}
INTEGER, NUMBER, TEXT = ({"type": name} for name in ("integer", "number", "string"))
TIME = TEXT | {"format": "date-time"}
ENTRIES = {"type": "array", "items": obj(["k", "v"], closed=True, k="string", v="integer")}
CONVERTED = {
    "digits": (INTEGER, TEXT, "digits"),
    "decimal": (INTEGER, TEXT, "{decimal: 2}"),
    "cents": (NUMBER, INTEGER, "{scale: 100}"),
    "thirds": (NUMBER, NUMBER, "{scale: 3}, lossy: true"),
    "seconds": (INTEGER, TIME, "{epoch: seconds}"),
    "instants": (NUMBER, TIME, "{epoch: seconds}"),
    "millis": (INTEGER, TIME, "{epoch: milliseconds}, lossy: true"),
    "go": (NUMBER, TEXT, "{duration: {unit: seconds, text: go}}"),
    "iso": (INTEGER, TEXT, "{duration: {unit: milliseconds, text: iso}}"),
    "epsg": (INTEGER, TEXT, "{text: 'EPSG:{}'}"),
    "joined": ({"type": "array", "items": TEXT}, TEXT, "{join: ','}"),
    "entries": ({"type": "object", "additionalProperties": INTEGER}, ENTRIES, "{entries: {key: k, value: v}}"),
}  # fmt: skip
FORMATS = ["hostname", "idn-hostname", "idn-email", "uri-template", "date-time", "no-such-format"]
CHECKED = obj(
    integer="integer", number="number", step=NUMBER | {"multipleOf": 0.01}, short=TEXT | {"maxLength": 1},
    third={"multipleOf": 3}, low=NUMBER | {"maximum": 0.25}, one=TEXT | {"pattern": "^.$"},
    keys={"patternProperties": {"^[^a]$": False}}, unique={"uniqueItems": True},
    constructor="string", long=INTEGER | {"maximum": 2**63 - 1}, count="string", total="string",
    **{name: TEXT | {"format": name} for name in FORMATS},
)  # fmt: skip
HOSTILE = "*/ ` ${process.exit(7)} \\ \" ' \n \u2028 </script> @ts-nocheck"
NODE = {"$ref": "#/$defs/node"}
BRANCHES = [obj(["kind"], next=NODE, kind={"const": kind}) for kind in "abc"]
TREE = NODE | {"$defs": {"node": {"oneOf": BRANCHES}}}


def pair(project, name, old, new, rules):
    versions = "versions: {'1': {schema: a.json}, '2': {schema: b.json}}"
    project.contract(
        f"{versions}\nmappings: [{{old: '1', new: '2', rules: {rules}}}]", name, a=old, b=new
    )


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("values"))
    old, new = ({name: sides[side] for name, sides in CONVERTED.items()} for side in (0, 1))
    rules = ", ".join(f"{{field: {name}, convert: {one[2]}}}" for name, one in CONVERTED.items())
    pair(project, "converted", obj(**old), obj(**new), f"[{rules}]")
    digits = "{count: {digits: {max: 999}}, total: {digits: {min: -5}}}"
    project.contract(
        f"versions: {{'1': {{schema: a.json, fields: {digits}}}}}", "checked", a=CHECKED
    )
    draft4 = obj(whole={"type": ["integer", "null"]}, ratio=NUMBER | {"minimum": 0, "maximum": 1})
    project.contract("dialect: draft-04\nversions: {'1': {schema: a.json}}", "draft4", a=draft4)
    project.contract("versions: {'1': {schema: a.json}}", "tree", a=TREE)
    told = {"description": HOSTILE, "enum": [HOSTILE]}
    moves = [
        ("__proto__", "a"),
        ("b", "toString"),
        ("constructor", "c.__proto__"),
        ("d", "__proto__"),
    ]
    rules = [{"old": old, "new": new} for old, new in moves] + [{"new": HOSTILE.replace("*", "\\*").replace(".", "\\.").replace("\\ ", "\\\\ "), "default": HOSTILE}]  # fmt: skip
    old = obj(**{name: {} for name, _ in moves})
    new = obj(a={}, toString={}, c=obj(__proto__={}), **{"__proto__": {}, HOSTILE: told})
    new["required"] = [HOSTILE]
    pair(project, "keys", old, new, json.dumps(rules))
    return Bilingual(project)


def checks(*texts, contract="checked"):
    return [Call(contract, "check", text, {"source": "1"}) for text in texts]


def test_converters_on_seeded_values(both):
    rng = random.Random(1)

    def number():
        digits = str(rng.randrange(10 ** rng.randrange(1, 14)))
        fraction = f".{rng.randrange(10**3):0{rng.randrange(3, 6)}}" * (rng.random() < 0.4)
        return "-" * (rng.random() < 0.3) + digits + fraction

    def time():
        day = f"{rng.choice([0, 1, 99, 1969, 2024, 9999]):04}-{rng.randrange(1, 13):02}-{rng.randrange(27, 32)}"
        clock = rng.choice(
            ["00:00:00", "23:59:60", "12:34:56.789", "01:02:03.0000005", "23:59:59.5"]
        )
        return json.dumps(
            f"{day}{rng.choice('Tt')}{clock}{rng.choice(['Z', 'z', '+05:30', '-23:59'])}"
        )

    def duration():
        parts = [
            "1h",
            "90m",
            "1.5s",
            ".5ms",
            "3µs",
            "7ns",
            "0",
            "P",
            "T",
            "1W",
            "2D",
            "3H",
            "4M",
            "0,5S",
        ]
        return json.dumps(
            rng.choice(["", "", "-", "P", "PT"]) + "".join(rng.sample(parts, rng.randrange(1, 3)))
        )

    calls = []
    for name in [*CONVERTED][:-2] * 150:
        text = {"seconds": time, "instants": time, "millis": time, "go": duration, "iso": duration}
        quoted = json.dumps("EPSG:" * (name == "epsg") + number())
        back = text[name]() if name in text else quoted if CONVERTED[name][1] == TEXT else number()
        calls += [Call("converted", "adapt", f'{{"{name}":{value}}}', way) for value, way in [(number(), UP), (back, DOWN)]]  # fmt: skip
    lists = [[], [""], ["a", ""], ["a,b"], ["😀", "b"]]
    both.assert_same(calls + [Call("converted", "adapt", {"joined": one}, UP) for one in lists])


def test_same_verdicts(both):
    values = {
        "integer": ["1.0", "1e2", "-0", "9007199254740991", "1.5", "true"],
        "number": ["6.02e23", "1e400", "59.912730000000003", "0.1234567890123456789", "5e-324"],
        "step": ["19.99", "0.07", "1.005", "0.30000000000000004", "1e-12", "19.9900000000000001", "1e21"],
        "third": ["9007199254740990", "3.0000000001", "1e22", '"x"'],
        "short": ['"😀"', '"e\\u0301"', '"\\ud83d\\ude00"', '"\\ud83d"'],
        "one": ['"😀"', '"ab"', '"a\\n"'],
        "keys": ['{"😀":1}', '{"a":1}'],
        "unique": ["[1,1.0]", "[0,-0]", '[{"a":1,"b":2},{"b":2,"a":1}]', '[1,"1",true]'],
        "constructor": ["1", '"x"'],
        "hostname": ['"a-b.example"', '"ab--c.example"', '"xn--bcher-kva.example"', '"xn--a.example"'],
        "idn-hostname": ['"bücher.example"', '"büche,.example"', '"a.b."'],
        "idn-email": ['"é@exämple.com"', '"a>@example.com"', '"é@e@x"'],
        "uri-template": ['"/{a,b}{?c}"', '"/<{a}"'],
        "date-time": ['"2023-02-29T00:00:00Z"', '"1990-12-31T15:59:60-08:00"', '"2024-01-01 00:00:00Z"'],
        "no-such-format": ['"x"'],
        "other": ['{"a":1,"a":1}', '{"a" :1,"\\u0061":2}', '{"a\\":":1,"b":"\\":"}', "[1,]", "NaN", "01"]
        + ["[" * depth + "]" * depth for depth in (150, 199, 200, 201, 50_000)],
    }  # fmt: skip
    texts = [f'{{"{key}":{value}}}' for key, own in values.items() for value in own]
    whole = ['{"whole":1,"ratio":1.0}', '{"whole":1.0,"ratio":1}', '{"whole":1e0}', '{"ratio":0.0}']
    calls = checks(*texts, "{}", "\ufeff{}", "", "{} {}") + checks(*whole, contract="draft4")
    calls += checks(json.dumps({"7": "a\n" * 6_000_000}))
    calls.append(Call("converted", "adapt", '{"cents":19.990000000000000001}', UP))
    calls.append(Call("converted", "adapt", '{"instants":1700000000.123456789}', UP))
    calls.append(Call("converted", "adapt", '{"entries":{"80":1,"443":2,"a":3}}', UP))
    assert both.differences(calls) == []


def test_what_a_double_or_an_object_cannot_hold_is_rejected(both):
    rejected = {
        '{"integer":9007199254740993}': "invalid_json at integer",
        '{"other":[1,-9007199254740992]}': "invalid_json at other.1",
        '{"long":1e17}': "invalid_json at long",
        '{"integer":1.0000000000000000001}': "invalid_json at integer",
        '{"number":1e-400}': "invalid_json at number",
        '{"low":0.25000000000000000001}': "invalid_json at the top",
        '{"unique":[0.1,0.10000000000000000001]}': "invalid_json at unique.1",
    }
    assert both.outcomes(checks(*rejected)) == [*rejected.values()]
    converted = [
        ({"digits": "9007199254740993"}, DOWN),
        ({"decimal": "90071992547409.93"}, DOWN),
        ({"cents": 100000000000000}, UP),
        ({"entries": {"443": 1, "80": 2}}, UP),
        ({"entries": [{"k": "a", "v": 1}, {"k": "80", "v": 2}]}, DOWN),
    ]
    outcomes = both.outcomes([Call("converted", "adapt", *one) for one in converted])
    assert outcomes == [f"unrepresentable at {next(iter(data))}" for data, _ in converted]


def test_digits_are_a_number_or_a_bigint(both):
    script = """
    import { parseV1 } from "./web/checked/index.js";
    console.log(parseV1({ count: "999", total: "9007199254740993" }));
    """
    assert both.script(script) == "{ count: 999, total: 9007199254740993n }\n"


def test_values_that_are_not_json(both):
    script = """
    import { checkV1 } from "./web/checked/index.js";
    const cycle: any = {};
    cycle.a = cycle;
    const bytes = (...codes: number[]) => Uint8Array.from(codes);
    const members = [[undefined], NaN, 1n, new Date(), new Map(), () => 1, [, 1], "\\ud800", Object.create(null)];
    for (const payload of [...members.map((a) => ({ a })), { integer: 2 ** 53 }, bytes(123, 125), bytes(34, 255, 34), cycle]) {
      try { checkV1(payload); console.log("ok"); } catch (e) { console.log(e.code, e.path.slice(0, 7)); }
    }
    """
    paths = ["a.0", *"aaaaa", "a.0", "a", None, "integer", None, "", "a.a.a.a"]
    assert both.script(script).splitlines() == [
        "ok" if at is None else f"invalid_json {at}" for at in paths
    ]


def test_undefined_property_is_absent(both):
    script = """
    import { checkV1, parseV1 } from "./web/checked/index.js";
    import { adapt } from "./web/keys/index.js";
    import { checkV1 as checkTree } from "./web/tree/index.js";
    const inner = Object.freeze({ x: undefined, y: null });
    const given = Object.freeze({ count: undefined, total: "7", more: [inner] });
    const show = (value: unknown) => console.dir(value, { depth: 9, compact: true });
    show(checkV1(given));
    show(parseV1(given));
    show(Object.entries(adapt({ b: undefined, constructor: inner }, { source: "1", to: "2" }).c!));
    const whole = { total: "7" };
    show(checkV1(whole) === whole);
    try { checkTree({ kind: undefined }); } catch (e) { show(e.code); }
    """
    assert both.script(script).splitlines() == [
        "{ total: '7', more: [ { y: null } ] }",
        "{ total: 7n, more: [ { y: null } ] }",
        "[ [ '__proto__', { y: null } ] ]",
        "true",
        "'contract_mismatch'",
    ]


def test_inherited_names_and_text_in_a_schema_are_data(both):
    given = {"__proto__": {"x": 1}, "b": 2, "constructor": {"y": 3}, "d": {"z": 4}}
    adapted = {"a": {"x": 1}, "toString": 2, "c": {"__proto__": {"y": 3}}, "__proto__": {"z": 4}}
    calls = [Call("keys", "adapt", data, UP) for data in (given, {})]
    calls.append(Call("keys", "adapt", adapted | {HOSTILE: HOSTILE}, DOWN))
    assert both.outcomes(calls) == [adapted | {HOSTILE: HOSTILE}, {HOSTILE: HOSTILE}, given]
    done = both.tool("tsc", "-p", "web")
    assert done.status == 0, done.said


def test_fault_deep_in_a_recursive_union_is_found(both):
    """A validator that listed the faults of every branch would take 3^60 steps."""
    text = '{"kind":"b","next":' * 60 + '{"kind":"x"}' + "}" * 60
    assert both.outcomes(checks(text, contract="tree")) == [
        f"contract_mismatch at {'.'.join(['next'] * 60)}"
    ]
