"""Consumer stubs: what each consumer does with a payload, as code."""

from dataclasses import dataclass

from schemashim.backends.python.syntax import Code, call
from schemashim.backends.python.versions import copies_of, version_package
from schemashim.contract.model import Consumer, Contract, Version
from schemashim.core.paths import EACH
from schemashim.schema.kinds import ALL_KINDS, type_names
from schemashim.schema.readers import reader_schema
from schemashim.schema.shape import Shape
from schemashim.source.names import Namespace, pascal_case

_PYTHON_TYPES = {
    "string": "str", "integer": "int", "number": "int | float", "boolean": "bool",
    "object": "dict[str, Any]", "array": "list[Any]", "null": "None",
}  # fmt: skip
_BUILTINS = ("bool", "dict", "float", "int", "list", "str")
_IMPORTED = (
    "ABSENT",
    "Any",
    "Copy",
    "Judge",
    "Payload",
    "dataclass",
    "annotations",
    "data",
    "payload",
)
READER_SCHEMAS = {"reject": "EXACT_SCHEMA", "ignore": "TOLERANT_SCHEMA"}


@dataclass(frozen=True)
class StubFact:
    attribute: str
    hint: str
    expression: str


@dataclass(frozen=True)
class Stub:
    consumer: Consumer
    function: str
    result: str
    judge_name: str
    judge: Code | None
    """Its own judge, where the version's will not do."""
    facts: dict[str, StubFact]


def reader_schemas(contract: Contract, version: Version) -> dict[str, object]:
    """The schemas that the version's stubs need besides its own, by the name of their constant."""
    policies = {c.extra_keys for c in contract.consumers if c.reads is version and c.extra_keys}
    schemas = {READER_SCHEMAS[p]: reader_schema(version.schema, p) for p in sorted(policies)}
    return {name: one for name, one in schemas.items() if one is not version.schema.document}


def stubs_of(contract: Contract) -> list[Stub]:
    versions = [version.identifier.upper() for version in contract.versions.values()]
    names = Namespace([*_BUILTINS, *_IMPORTED, *versions])
    functions = names.claim_all(consumer.name for consumer in contract.consumers)
    return [_stub(contract, one, functions[one.name], names) for one in contract.consumers]


def _stub(contract: Contract, consumer: Consumer, function: str, names: Namespace) -> Stub:
    version = consumer.reads
    constant = READER_SCHEMAS.get(consumer.extra_keys or "", "SCHEMA")
    constant = constant if constant in reader_schemas(contract, version) else "SCHEMA"
    judge, judge_name = None, version.identifier.upper()
    # A deployed consumer goes on reading its version after the producer has retired it.
    if constant != "SCHEMA" or version.retired:
        title = f"{contract.name} version {version.name}"
        judge = call("Judge", title, version_package(version), constant, copies=copies_of(version))
        judge_name = names.claim(f"_{function.upper()}")
    attributes = Namespace([*_BUILTINS, "ABSENT", "Any"]).claim_all(consumer.needs)
    facts = {fact: _fact(version, fact, attribute) for fact, attribute in attributes.items()}
    return Stub(
        consumer, function, names.claim(f"{pascal_case(function)}Facts"), judge_name, judge, facts
    )


def _fact(version: Version, fact: str, attribute: str) -> StubFact:
    steps, root = version.facts[fact].path.steps, version.schema.root
    shape = root.at(steps)
    hint = _hint(shape)
    expression = f"{version.identifier.upper()}.facts[{fact!r}].read(data)"
    if EACH in steps:
        hint = f"list[{hint}]"
    elif not root.guarantees(steps):
        hint = " | ".join(sorted([*hint.split(" | "), "ABSENT"], key=lambda name: name == "None"))
    elif shape and (not shape.digits or shape.kinds == {"string"}):
        expression = "data" + "".join(f"[{key!r}]" for key in steps)
        expression = f"int({expression})" if shape.digits else expression
    return StubFact(attribute, hint, expression)


def _hint(shape: Shape | None) -> str:
    if shape is None or shape.kinds == ALL_KINDS:
        return "Any"
    types = _PYTHON_TYPES | ({"string": "int"} if shape.digits else {})
    return " | ".join(types[name] for name in type_names(shape.kinds))
