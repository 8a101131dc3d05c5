"""Files as people save and type them, and the limits on them."""

import codecs
import resource
from functools import reduce

import pytest

from tests.support.growing import defined, leaf, ref
from tests.support.project import COMMAND, obj

ONE_VERSION = "versions: {'1': {schema: a.json}}"


def test_files_saved_on_windows_give_the_same_package(quote_project):
    quote_project.write(
        "specs/quote/hooks.py", "def unused(value: int) -> int:\n    return value\n"
    )
    clean = quote_project.generate().snapshot("generated")
    for path in (quote_project.root / "specs/quote").glob("*.*"):
        path.write_bytes(codecs.BOM_UTF8 + path.read_bytes().replace(b"\n", b"\r\n"))
    assert quote_project.generate().snapshot("generated") == clean


def test_unquoted_versions_and_dates_stay_as_typed(project):
    text = """
        version_field: v
        versions:
          1.10: {schema: a.json}
          010: {schema: a.json}
          2024-03-01: {schema: b.json}
        mappings:
          - old: 1.10
            new: 2024-03-01
            rules:
              - {new: day, default: 2024-03-01}
              - {new: answer, default: no}
        consumers:
    """
    sample = project.contract(
        text, a=obj(v="string"), b=obj(v="string", day="string", answer="string")
    ).sample()
    assert sample.VERSIONS == ("1.10", "010", "2024-03-01")
    assert sample.v1_10_to_v2024_03_01({"v": "1.10"}) == {
        "v": "2024-03-01",
        "day": "2024-03-01",
        "answer": "no",
    }


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("contract.yaml", b"", "contract.yaml:1:1: invalid_spec: the key versions is missing"),
        ("contract.yaml", b"- 1", "expected keys and values"),
        (
            "contract.yaml",
            b"versions:\n\t1: 2",
            "contract.yaml:2:1: invalid_spec: this is not YAML",
        ),
        ("contract.yaml", b"versions: !!python/name:os.system ''", "has no tag"),
        ("contract.yaml", b"versions: &self [*self]", "no alias contain itself"),
        ("contract.yaml", b"a: 1\n---\nb: 2", "single document"),
        ("contract.yaml", ONE_VERSION.encode("utf-16"), "not UTF-8"),
        ("contract.yaml", b"versions: \0", "not YAML"),
        ("a.json", b'{\n "type": "object",\n}', "a.json:3:1: invalid_schema: this is not JSON"),
        ("a.json", b'{"type": "object", "type": "array"}', "duplicate"),
        ("a.json", b'{"maximum": 1e400}', "too large"),
        ("a.json", b"[]", "not a payload"),
        ("a.json", b'{"properties": []}', "properties cannot be used"),
        ("a.json", b'{\n"pattern": "("}', "a.json:2:12: invalid_schema: pattern"),
        ("a.json", b'{"$ref": "#"}', "without end"),
        ("a.json", b'{"$schema": "urn:private"}', "dialect"),
    ],
)
def test_bad_file_is_named_with_its_cause(project, name, content, words):
    project.contract(ONE_VERSION, a=obj()).write(f"specs/sample/{name}", content)
    done = project.run("generate")
    assert done.status == 1
    assert words in done.stderr


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def alias_bomb():
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 30)]
    return "\n".join(["a0: &a0 x", *levels])


def doubled_references(length):
    links = {f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2} for n in range(length)}
    return {"$ref": "#/$defs/d0", "$defs": links | {f"d{length}": {}}}


def reference_chain(length):
    links = {f"d{n}": {"$ref": f"#/$defs/d{n + 1}"} for n in range(length)}
    return {"$ref": "#/$defs/d0", "$defs": links | {f"d{length}": {}}}


@pytest.mark.parametrize(
    ("name", "make", "words"),
    [
        ("contract.yaml", alias_bomb, "1,000,000 values"),
        ("contract.yaml", lambda: "[" * 100_000, "128 levels"),
        ("contract.yaml", lambda: "#" * (5 << 20), "4 MiB"),
        ("a.json", lambda: '{"not":' * 150 + "{}" + "}" * 150, "128 levels"),
        ("a.json", lambda: "[" * 100_000, "invalid_schema"),
        ("a.json", lambda: b" " * (17 << 20), "16 MiB"),
        ("a.json", lambda: reference_chain(20_000), "chain too deep"),
        ("a.json", lambda: doubled_references(40), "same references over 10,000 times"),
    ],
)
def test_input_past_a_limit_is_refused_under_a_cap(project, name, make, words):
    project.contract(ONE_VERSION, a=obj()).write(f"specs/sample/{name}", make())
    done = project.spawn(*COMMAND, "generate", preexec_fn=cap)
    assert (done.status, "Traceback" in done.stderr) == (1, False)
    assert words in done.stderr


def test_shared_definitions_do_not_multiply(project):
    def doubling(leaf):
        levels = {
            f"d{n}": obj(left={"$ref": f"#/$defs/d{n + 1}"}, right={"$ref": f"#/$defs/d{n + 1}"})
            for n in range(30)
        }
        return {"$ref": "#/$defs/d0", "$defs": levels | {"d30": leaf}}

    rules = "[{old: '#/$defs/d30.a', new: '#/$defs/d30.b'}]"
    consumers = "consumers: {exact: {reads: '1', extra_keys: reject}}"
    project.pair(doubling(obj(a="string")), doubling(obj(b="string")), rules, top=consumers)
    done = project.spawn(*COMMAND, "generate", preexec_fn=cap)
    assert done.status == 0, done.said


@pytest.mark.slow
def test_maps_nested_past_an_annotations_limit_are_still_adapted(project):
    def maps(key):
        inner = [{"type": "object", "additionalProperties": ref(n + 1)} for n in range(300)]
        return defined(obj(top=ref(0), near=ref(280)), [*inner, leaf(key)])

    def nested(value):
        return {"near": reduce(lambda inner, _: {"k": inner}, range(20), value)}

    rules = "[{old: '#/$defs/Type300.a', new: '#/$defs/Type300.b'}]"
    sample = project.pair(maps("a"), maps("b"), rules).sample()
    assert sample.v1_to_v2(nested({"a": "x"})) == nested({"b": "x"})
    assert sample.parse_v2(nested({"b": "x"})).model_dump() == nested({"b": "x"})
    assert project.run("report").status == 0
    assert "more than 32 levels deep are not listed" in project.read("report.html")


@pytest.mark.slow
def test_hundreds_of_definitions_that_refer_to_each_other(project):
    def web(**more):
        types = {f"T{n}": obj(next={"$ref": f"#/$defs/T{(n + 1) % 250}"}) for n in range(250)}
        return {
            "$ref": "#/$defs/T0",
            "$defs": types | {"T1": obj(next={"$ref": "#/$defs/T2"}, **more)},
        }

    sample = project.pair(web(), web(note="string"), "[{new: '#/$defs/T1.note'}]").sample()
    assert sample.parse_v1(sample.v2_to_v1({"next": {"note": "x"}})).next.model_extra == {}


@pytest.mark.slow
def test_hostile_data_ends_as_a_contract_error_under_a_cap(project):
    project.contract(ONE_VERSION, a={"items": {"$ref": "#"}, "additionalProperties": {"$ref": "#"}})
    project.contract(ONE_VERSION, "flat", a=obj(a={"uniqueItems": True}))
    project.contract(ONE_VERSION, "open", a=obj()).generate()
    script = """
import generated
deep = []
for _ in range(300_000):
    deep = [deep]
cyclic = []
cyclic.append(cyclic)
values = [deep, [deep, deep], cyclic, {1, 2}, {None: 2}, "\\ud800", {"\\ud800": 1}, float("nan"), b"x", object()]
texts = ["[" * 300_000, '{"a": 1e400}', '"\\ud800"', b"\\xff", " " * (257 << 20), '{"a": %s}' % ("9" * 5000)]
for name in generated.CONTRACTS:
    for payload in [{"a": value} for value in values] + texts:
        for read in (getattr(generated, name).check_v1, getattr(generated, name).parse_v1):
            try:
                print("accepted", type(read(payload)))
            except generated.ContractError as error:
                print(error.code)
"""
    done = project.python("-c", script, preexec_fn=cap)
    assert done.stdout.split("\n") == ["invalid_json"] * 96 + [""], done.said
