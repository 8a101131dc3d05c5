"""The example in specs/quote, through the committed package."""

import ast
import dataclasses
import json
import pickle
import sys

import pytest

from generated import ContractMismatch, quote
from tests.support.project import REPOSITORY, Project, outcome_of

V1 = {"schema_version": 1, "sku": "SYN-1", "price_minor": 1500, "currency": "USD"}
V2 = {"schema_version": 2, "sku": "SYN-1", "amount_minor": 1500, "currency": "USD"}
V3 = {"schema_version": 3, "sku": "SYN-1", "amount_minor": "1500", "currency": "USD"}

repository = Project(REPOSITORY)


def test_matrix(quote_project):
    done = quote_project.generate().run("matrix", "--output", "json")
    rows = {}
    for cell in done.json["cells"]:
        rows[cell["output"]] = rows.get(cell["output"], "") + cell["result"]
    assert done.status == 0
    assert rows == {
        "v1_live": "CCRR",
        "v1_availability": "RCRR",
        "v2_rename": "RRCR",
        "v3_string": "RRRC",
        "v1_without_tax": "SSRR",
        "v2_adapted": "CCRR",
    }


@pytest.mark.parametrize(
    ("request_", "answer"),
    [
        ({"sku": "SYN-1", "quantity": 1}, V1),
        ({"sku": "SYN-1", "quantity": "1"}, {"error": "invalid_input"}),
        ({"sku": "SYN-9", "quantity": 1}, {"error": "invalid_input"}),
    ],
)
def test_producer(request_, answer):
    assert repository.python("specs/quote/producer.py", stdin=json.dumps(request_)).json == answer


@pytest.mark.parametrize(
    ("read", "payload", "path"),
    [
        (
            quote.consumers.old_tolerant,
            {k: v for k, v in V1.items() if k != "currency"},
            "currency",
        ),
        (quote.consumers.new_string, V3 | {"amount_minor": "15.00"}, "amount_minor"),
        (quote.consumers.new_integer, V2 | {"amount_minor": True}, "amount_minor"),
        (quote.v2_to_v1, V3, "schema_version"),
        (quote.v2_to_v1, V1, "schema_version"),
    ],
)
def test_controls_are_rejected(read, payload, path):
    assert outcome_of(read, payload) == f"contract_mismatch at {path}"


@pytest.mark.parametrize(("text", "amount"), [("0", 0), ("7", 7), ("999999999999", 999999999999)])
def test_policy_admits(text, amount):
    assert quote.parse_v3(V3 | {"amount_minor": text}).amount_minor == amount


@pytest.mark.parametrize(
    "text", ["", "-1", "+1", "-0", "00", "01", "1000000000000", "1\n", "1e3", "\u0661"]
)
def test_policy_rejects(text):
    assert (
        outcome_of(quote.parse_v3, V3 | {"amount_minor": text})
        == "contract_mismatch at amount_minor"
    )


def test_bounds_and_currencies():
    assert (
        outcome_of(quote.v2_to_v3, V2 | {"amount_minor": 10**12})
        == "unrepresentable at amount_minor"
    )
    assert (
        outcome_of(quote.v2_to_v3, V2 | {"amount_minor": -1}) == "contract_mismatch at amount_minor"
    )
    assert quote.v2_to_v1(V2 | {"currency": "EUR"}) == V1 | {"currency": "EUR"}
    assert outcome_of(quote.v2_to_v1, V2 | {"currency": "usd"}) == "contract_mismatch at currency"


def test_stub_gives_frozen_facts():
    facts = quote.consumers.new_string(V3)
    assert dataclasses.asdict(facts) == {
        "product": "SYN-1",
        "currency": "USD",
        "payable_total": 1500,
    }
    with pytest.raises(dataclasses.FrozenInstanceError):
        facts.product = "other"


def test_adapters_models_and_errors_pickle():
    adapter, model, error = pickle.loads(
        pickle.dumps((quote.v2_to_v1, quote.parse(V3), ContractMismatch("expected more", "a.b")))
    )
    assert adapter(V2) == V1
    assert model.amount_minor == 1500
    assert (type(error), error.path, str(error)) == (ContractMismatch, "a.b", "a.b: expected more")


def test_evaluator_imports_no_producer_adapter_or_consumer():
    runtime = REPOSITORY / "generated"
    imported = {
        node.module if isinstance(node, ast.ImportFrom) else node.names[0].name
        for file in ("_testing/evaluator.py", "_runtime/values.py")
        for node in ast.walk(ast.parse((runtime / file).read_bytes()))
        if isinstance(node, ast.Import | ast.ImportFrom)
    }
    assert {name.partition(".")[0] for name in imported} - sys.stdlib_module_names == {
        "_runtime",
        "pydantic_core",
    }


def test_mypy_catches_a_field_of_another_version(project):
    consumer = project.write(
        "consumer.py",
        """\
        from generated import quote

        fine: int = quote.parse_v2("").amount_minor + quote.adapt("", to="1")["price_minor"]
        quote.parse_v2("").price_minor
        quote.adapt("", to="2")["price_minor"]
        """,
    )
    done = repository.python("-m", "mypy", "--strict", consumer)
    assert [line.split(":")[1] for line in done.stdout.splitlines() if ": error:" in line] == [
        "4",
        "5",
    ]


def test_one_version_of_one_contract_loads_nothing_else():
    script = (
        "import sys; from generated import quote\n"
        f"quote.v2_to_v1({V2})\n"
        "print([m for m in sys.modules if m.endswith(('models', 'dicts')) and 'generated' in m])\n"
        "print({'generated.user', 'pydantic', 'schemashim'} & set(sys.modules))"
    )
    assert repository.python("-c", script).stdout == "[]\nset()\n"
