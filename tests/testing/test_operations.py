"""What the generated operation tests share, so that they scale to an API of many operations."""

from collections import Counter
from importlib import import_module
from unittest import mock

from tests.support.api import body, openapi, ref, two_versions
from tests.support.project import obj

CIRCLE = 80


def work_of_the_tests(folder, operations):
    """The definitions compiled and the messages drawn for operations on types in a circle."""

    def document(pick):
        schemas = {f"Pet{n}": obj(age="integer", friend=ref(f"Pet{n + 1}")) for n in range(CIRCLE)}
        schemas[f"Pet{CIRCLE}"] = obj(owner=ref("Owner"))
        schemas["Owner"] = obj(**{pick("name", "title"): "string"}, pet=ref("Pet0"))
        read = {"get": {"responses": {"200": body(ref("Owner"))}}}
        return openapi({f"/pets{number}": read for number in range(operations)}, schemas)

    sample = two_versions(folder, document, "\n  rules: [{old: Owner.name, new: Owner.title}]")
    tests = import_module(f"{sample.__name__}.test_operations").OPERATIONS
    testing = f"{sample.__package__.partition('.')[0]}._testing"
    validators, sampler = (import_module(f"{testing}.{name}") for name in ("validators", "sampler"))
    work, compile_schema, draw = Counter(), validators.compile_schema, sampler.Sampler.sample

    def counted_compile(schema):
        work["definitions"] += len(schema["$defs"])
        return compile_schema(schema)

    def counted_draw(*arguments):
        work["draws"] += 1
        return draw(*arguments)

    with (
        mock.patch.object(validators, "compile_schema", counted_compile),
        mock.patch.object(sampler.Sampler, "sample", counted_draw),
    ):
        assert [tests.faults(*name) for name in tests.names()] == [[]] * 2 * operations
    return work


def test_operations_with_the_same_messages_share_their_validators_and_draws(tmp_path):
    few, many = (work_of_the_tests(tmp_path / str(count), count) for count in (2, 12))
    # A validator for each of the 20 further messages would hold the whole circle again.
    assert 0 < few["definitions"] <= many["definitions"] < few["definitions"] + 6 * CIRCLE
    assert many["draws"] == few["draws"] > 0
