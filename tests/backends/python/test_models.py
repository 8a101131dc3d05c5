"""Parsers and models: exactly as strict as the schema, however they are used."""

import importlib
import traceback
from decimal import Decimal

import pydantic
import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from generated import ABSENT, quote, user
from tests.support.project import exactly, obj, outcome_of

V3 = {"schema_version": 3, "sku": "SYN-1", "amount_minor": "1500", "currency": "USD"}
USER = {"id": 1, "full_name": "A", "email_address": "a@example.com", "status": {"value": "active"}}
ONE_VERSION = "versions: {'1': {schema: a.json}}"


def test_absent_is_not_null():
    parsed = user.parse_v3_0_0(USER)
    assert parsed.score is ABSENT
    assert parsed.model_dump(mode="json") == USER
    assert outcome_of(user.parse_v3_0_0, USER | {"score": None}) == "contract_mismatch at score"


@pytest.mark.parametrize(
    "fault", [{"amount_minor": 1500}, {"amount_minor": "01"}, {"sku": ""}, {"x": 1}]
)
def test_models_are_strict_when_used_directly(fault):
    for build in (quote.QuoteV3.model_validate, lambda data: quote.QuoteV3(**data)):
        assert build(V3) == quote.parse_v3(V3)
        with pytest.raises(pydantic.ValidationError, match="contract_mismatch"):
            build(V3 | fault)


def test_decimal_is_a_number():
    parsed = user.parse_v3_0_0(USER | {"score": Decimal("0.5")})
    assert parsed.model_dump(mode="json")["score"] == 0.5


def test_repeated_key_is_caught_when_used_directly():
    with pytest.raises(pydantic.ValidationError, match="invalid_json"):
        quote.QuoteV3.model_validate_json('{"sku": "A", "sku": "B"}')


def test_nested_models_are_strict_too():
    status = importlib.import_module("generated.user.v3_0_0.models").Status
    assert user.UserV3_0_0(**USER | {"status": status(value="active")}) == user.parse_v3_0_0(USER)
    with pytest.raises(pydantic.ValidationError):
        status(value="active", since="yesterday")


def test_fastapi_route():
    app = FastAPI()

    @app.post("/")
    def echo(body: quote.QuoteV3) -> quote.QuoteV3:
        assert body.amount_minor == 1500
        return body

    client = TestClient(app)
    assert client.post("/", json=V3).json() == V3
    assert client.post("/", json=V3 | {"amount_minor": 1500}).status_code == 422
    assert "amount_minor" in client.get("/openapi.json").text


def test_errors_name_the_place_and_never_the_value():
    with pytest.raises(ValueError, match="email_address") as caught:
        user.parse_v3_0_0(USER | {"email_address": "secret"})
    assert (
        str(caught.value) == "email_address: expected text in the format email; "
        "`formats: {ignore: [email]}` in the contract turns this check off (in user version 3.0.0)"
    )
    assert caught.value.__context__ is None


def test_no_traceback_quotes_the_payload(project):
    project.write(
        "specs/sample/hooks.py",
        "def up(text):\n    return int(text)\ndef down(n):\n    return str(n)",
    )
    rules = "[{field: n, convert: {up: up, down: down}}, {field: at, convert: {epoch: seconds}}]"
    sample = project.pair(
        obj(n="string", at="string"), obj(n="integer", at="integer"), rules
    ).sample()
    payloads = [{"n": "secret"}, {"at": "secret"}, {"n": ["secret"]}, '{"n": secret}']
    for payload in payloads:
        with pytest.raises(ValueError, match=r"expected|rejected|is not") as caught:
            sample.v1_to_v2(payload)
        assert "secret" not in "".join(traceback.format_exception(caught.value))


def test_names_are_meaningful(project):
    branches = [
        obj(["kind"], kind={"const": tag}, size="number") for tag in ("card", "bank_transfer")
    ]
    schema = obj(
        entries={"type": "array", "items": obj(owner=obj(name="string"))},
        payment={"oneOf": branches},
        home={"$ref": "#/$defs/postal-address"},
        meta=obj(owner=obj(id="integer")),
    ) | {"$defs": {"postal-address": obj(city="string")}}
    project.contract(ONE_VERSION, a=schema).generate()
    lines = project.read("generated/sample/v1/models.py").splitlines()
    assert {line[6:].partition("(")[0] for line in lines if line.startswith("class ")} == {
        "SampleV1", "Entry", "Owner", "Meta", "MetaOwner", "CardPayment", "BankTransferPayment", "PostalAddress",
    }  # fmt: skip


def test_union_gives_the_class_of_the_branch_that_the_schema_picks(project):
    small, large = (
        obj(["n"], n={"type": "integer", bound: 9}) for bound in ("maximum", "exclusiveMinimum")
    )
    schema = {
        "oneOf": [{"$ref": "#/$defs/Small"}, {"$ref": "#/$defs/Large"}],
        "$defs": {"Small": small, "Large": large},
    }
    parsed = (
        project.contract(ONE_VERSION, a=schema).sample().parse_v1('{"n": 10.0, "more": [null]}')
    )
    assert type(parsed.root).__name__ == "Large"
    assert exactly([parsed.n, parsed.model_dump(mode="json")]) == '[10, {"more": [null], "n": 10}]'


def test_deepest_allowed_payload_parses_and_adapts(project):
    def chain(key):
        return {"type": ["object", "null"], "properties": {key: {"$ref": "#"}}}

    sample = project.pair(chain("a"), chain("b"), "[{old: '#.a', new: '#.b'}]").sample()
    old, new = ('{"%s":' % key * 190 + "null" + "}" * 190 for key in "ab")  # noqa: UP031
    assert sample.parse_v2(sample.v1_to_v2(old)).model_dump_json() == new


def test_digits_with_signs_and_zeros(project):
    text = "versions: {'1': {schema: a.json, fields: {n.*: {digits: {min: -20, leading_zeros: true}}}}}"
    sample = project.contract(
        text, a=obj(n={"type": "array", "items": {"type": ["string", "null"]}})
    ).sample()
    parsed = sample.parse_v1({"n": ["007", "-020", None]})
    assert parsed.n == [7, -20, None]
    assert parsed.model_dump(mode="json") == {"n": ["7", "-20", None]}
    for text in ("-0", "-21", "9" * 1001):
        assert outcome_of(sample.parse_v1, {"n": [text]}) == "contract_mismatch at n.0"


def test_lone_copy_is_read_as_its_original_and_dumped_as_it_came(project):
    text = """
        versions:
          "1":
            schema: a.json
            fields:
              people.*.name: {same_as: people.*.full-name, fact: names}
              people.*.full-name: {fact: names}
    """
    person = obj(name="string", **{"full-name": "string"})
    sample = project.contract(text, a=obj(people={"type": "array", "items": person})).sample()
    data = {"people": [{"name": "A", "age": 1}, {"full-name": "B"}, {}]}
    for parsed in (sample.parse_v1(data), sample.SampleV1(**data)):
        assert [one.full_name for one in parsed.people] == ["A", "B", ABSENT]
        assert parsed.model_dump(mode="json") == data


@pytest.mark.parametrize("city", [None, "Oslo"])
def test_copy_beside_a_null_parent_parses(project, city):
    text = "versions: {'1': {schema: a.json, fields: {city: {same_as: address.city}}}}"
    address = obj(city="string") | {"type": ["object", "null"]}
    sample = project.contract(text, a=obj(city={}, address=address)).sample()
    data = {"city": city, "address": None}
    assert sample.parse_v1(data).model_dump(mode="json") == data


def test_callers_own_class_is_not_taken_for_a_forward_reference(project):
    customer, order = ({"$ref": f"#/$defs/{name}"} for name in ("Customer", "Order"))
    definitions = {"Customer": obj(name="string", last=order), "Order": obj(buyer=customer)}
    project.contract(ONE_VERSION, a=obj(customer=customer) | {"$defs": definitions}).generate()
    script = """
        import pydantic
        from generated import sample
        class Customer(pydantic.BaseModel): ...
        class Order(pydantic.BaseModel): ...
        print(sample.parse_v1({"customer": {"name": "A", "last": {"buyer": {}}}}).model_dump_json())
    """
    done = project.python(project.write("use.py", script))
    assert done.said == '{"customer":{"name":"A","last":{"buyer":{}}}}\n'
