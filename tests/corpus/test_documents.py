"""Real OpenAPI documents accept the examples that come with them."""

import pytest

from schemashim.runtime.validation import compile_schema
from schemashim.schema.dialects import SchemaOptions
from schemashim.schema.library import Library
from schemashim.schema.openapi import load_api
from schemashim.source.files import WorkingTree
from schemashim.source.findings import Findings, Position
from tests.corpus.data import DATA, read


def load(name):
    library = Library(WorkingTree(), DATA, None)
    return load_api(library, library.entry(DATA, name, Position(name)), Findings(), SchemaOptions())


def test_stripes_samples_pass():
    api = load("stripe/2021-06.json")
    samples = read("stripe/fixtures-2021-06.json")["resources"]
    fields = {name: {"$ref": f"#/$defs/{api.types[name]}"} for name in samples if name in api.types}
    validator = compile_schema(api.schema.document | {"properties": fields})
    assert len(fields) == 109
    assert [name for name in fields if not validator.is_valid({name: samples[name]})] == []


@pytest.mark.parametrize("name", sorted(path.name for path in (DATA / "adyen").glob("*.json")))
def test_each_adyen_component_and_operation_is_read(name):
    api, written = load(f"adyen/{name}"), read(f"adyen/{name}")
    items = [*written.get("paths", {}).values(), *written.get("webhooks", {}).values()]
    assert len(api.operations) == sum(map(len, items))
    assert written["components"]["schemas"].keys() < api.types.keys()
