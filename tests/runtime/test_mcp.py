"""Each valid result passes the listed schema in the official Python and TypeScript clients."""

import json
import sys

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from schemashim.runtime.integrations.mcp_schema import listed_schema
from schemashim.runtime.validation import compile_schema
from tests.support.node import FOLDER, needs_node
from tests.support.project import Project, obj
from tests.support.servers import over_mcp

TEXT, WHOLE = {"type": "string"}, {"type": "integer"}
FIELDS = {
    "cents": ({"type": "number", "multipleOf": 0.01}, 19.99),
    "either": ({"oneOf": [{"multipleOf": 0.5}, {"multipleOf": 0.3}]}, 2.5),
    "negated": ({"not": {"type": "string", "pattern": r"^\p{Lu}"}}, "lower"),
    "chosen": ({"if": {"pattern": r"^\p{Lu}"}, "then": {"maxLength": 1}}, "lower"),
    "fixed": ({"const": {"multipleOf": 0.5}}, {"multipleOf": 0.5}),
    "letters": ({"patternProperties": {r"^\p{L}+$": WHOLE}, "additionalProperties": False}, {"é": 1}),
    "escaped": (TEXT | {"pattern": r"^[a-z\_]+$"}, "a_b"),
    "no_digit": (TEXT | {"pattern": r"^[^\d]$"}, "٣"),
    "anything": (True, [1]),
    "pair": ({"type": "array", "prefixItems": [TEXT, WHOLE], "items": False}, ["a", 1]),
    "row": ({"type": "array", "prefixItems": [TEXT], "items": WHOLE}, ["a", 1]),
    "rest": ({"prefixItems": [{"pattern": r"\p{L}"}], "unevaluatedItems": False}, ["a"]),
    "none_of": ({"type": "array", "contains": TEXT, "minContains": 0}, [1]),
    "email": (TEXT | {"format": "email"}, "root@localhost"),
    "above": (WHOLE | {"exclusiveMinimum": 2**53 - 1, "multipleOf": 3}, 2**53 + 1),
    "distinct": ({"type": "array", "uniqueItems": True}, [2**53, 2**53 + 1]),
    "team": (obj(constructor="string"), {}),
}  # fmt: skip
TREE = obj(kids={"type": "array", "items": {"$ref": "#"}})
CONTRACTS = {
    "fields": obj() | {"properties": {name: schema for name, (schema, _) in FIELDS.items()}},
    "tree": TREE,
    "word": TEXT,
    "words": {"type": "array", "items": TEXT},
    "maybe": {"type": ["object", "null"]},
    "small": obj(n={"type": "integer", "maximum": 9}, fullName="string"),
}
SERVER = """
    import importlib, json
    from decimal import Decimal
    from typing import Annotated
    from mcp.server.mcpserver import Context, MCPServer
    from pydantic import BaseModel, Field

    def tools(contract, function, **options):
        return importlib.import_module(f"generated.{contract}.mcp").tools(function, "1.0.0", **options)

    def echo(text: str):
        return json.loads(text)

    class Person(BaseModel):
        name: str = Field(serialization_alias="fullName")

    def model() -> Person:
        return Person(name="Ada")

    def aliased(start: Annotated[int, Field(alias="from")]):
        return {"n": start}

    class Counter:
        async def __call__(self, n: int, context: Context):
            return {"n": n}

    def text() -> str:
        return '{"rate": 99999999999999.99}'

    def decimal():
        return {"cents": Decimal("19.99")}

    echoes = ["fields", "tree", "word", "words", "maybe", "small", "enveloped"]
    listed = [tool for name in echoes for tool in tools(name, echo, name=name)]
    listed += [tool for one in (model, aliased, Counter(), text) for tool in tools("small", one)]
    MCPServer("sample", tools=listed + tools("fields", decimal)).run("stdio")
"""


def echo(tool, value):
    return tool, {"text": json.dumps(value)}


KIDS = {"kids": [{"kids": []}]}
CALLS = {
    **{name: (echo("fields", {name: value}), {name: value}) for name, (_, value) in FIELDS.items()},
    "recursive root": (echo("tree", KIDS), KIDS),
    "recursive root in an envelope": (
        echo("enveloped", KIDS),
        {"ok": True, "meta": {"schema_version": "1.0.0"}, "data": KIDS, "warnings": []},
    ),
    "string": (echo("word", "hello"), {"result": "hello"}),
    "string that is JSON": (echo("word", '"12"'), {"result": '"12"'}),
    "array": (echo("words", ["a"]), {"result": ["a"]}),
    "null": (echo("maybe", None), {"result": None}),
    "object where null is allowed": (echo("maybe", {"a": 1}), {"a": 1}),
    "model": (("model", {}), {"fullName": "Ada"}),
    "aliased parameter": (("aliased", {"from": 3}), {"n": 3}),
    "async callable object": (("Counter", {"n": 4}), {"n": 4}),
    "JSON text": (("text", {}), {"rate": 99999999999999.98}),
    "decimal": (("decimal", {}), {"cents": 19.99}),
    "invalid": (echo("small", {"n": 10}), None),
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("mcp"))
    text = "integrations: mcp\nversions: {1.0.0: {schema: a.json}}"
    for name, schema in CONTRACTS.items():
        project.contract(text, name, a=schema)
    project.contract(f"envelope: true\n{text}", "enveloped", a=TREE)
    project.generate().write("server.py", SERVER)
    return project


def in_python(server, calls):
    _, results = over_mcp(["server.py"], server.root, calls)
    return [result.model_dump(by_alias=True) for result in results]


def in_typescript(server, calls):
    client = FOLDER / "mcp_client.js"
    done = server.spawn("node", client, sys.executable, "server.py", stdin=json.dumps(calls))
    assert done.status == 0, done.said
    return done.json


@pytest.fixture(scope="module", params=[in_python, pytest.param(in_typescript, marks=needs_node)])
def results(request, server):
    return dict(
        zip(CALLS, request.param(server, [call for call, _ in CALLS.values()]), strict=True)
    )


def as_doubles(value):
    return json.loads(json.dumps(value), parse_int=float)


@pytest.mark.parametrize("name", CALLS)
def test_result_reaches_the_caller(results, name):
    assert "rejected" not in results[name]
    assert as_doubles(results[name].get("structuredContent")) == as_doubles(CALLS[name][1])


def test_text_has_the_exact_number_or_the_error(results):
    assert results["JSON text"]["content"][0]["text"] == '{"rate":99999999999999.99}'
    assert results["invalid"]["isError"]
    assert '"code":"contract_mismatch"' in results["invalid"]["content"][0]["text"]


def test_listed_schema_keeps_what_both_clients_read_alike():
    code = TEXT | {"pattern": r"^[A-Z]{2}-\d+(\.[a-z_-]+)?$", "description": "A code."}
    schema = obj(["code"], closed=True, code=code, size={"enum": ["S", 2], "minimum": 1})
    assert listed_schema(schema) == schema


VALUES = st.recursive(
    st.sampled_from([None, True, 0, 1, 0.3, 2.5, "", "a", "É", "a\n"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("aÉ"), inner),
    max_leaves=4,
)
SCHEMAS = st.recursive(
    st.sampled_from([True, False, TEXT, WHOLE, {"multipleOf": 0.1}, {"pattern": r"^\p{L}$"}, {"pattern": "^a$"}]),
    lambda inner: st.fixed_dictionaries(
        {},
        optional=dict.fromkeys(["not", "if", "then", "else", "items", "contains", "additionalProperties", "unevaluatedProperties"], inner)
        | dict.fromkeys(["oneOf", "anyOf", "allOf", "prefixItems"], st.lists(inner, min_size=1, max_size=2))
        | dict.fromkeys(["properties", "patternProperties"], st.dictionaries(st.sampled_from(["a", r"^\p{Lu}"]), inner)),
    ),
    max_leaves=5,
)  # fmt: skip


@settings(max_examples=150)
@given(SCHEMAS, st.lists(VALUES, min_size=6, max_size=6))
def test_listed_schema_is_never_narrower(inner, values):
    schema = obj() | {"properties": {"x": inner}}
    real, listed = compile_schema(schema), listed_schema(schema)
    for data in filter(real.is_valid, ({"x": value} for value in values)):
        jsonschema.Draft202012Validator(listed).validate(data)
        jsonschema.Draft7Validator(listed).validate(data)
