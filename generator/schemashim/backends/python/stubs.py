"""Consumer stubs: what each consumer does with a payload, as code."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from schemashim.backends.python.annotations import annotation
from schemashim.backends.python.printer import subscripts
from schemashim.backends.python.syntax import call
from schemashim.ir.program import Consumer, Fact, Program, Version
from schemashim.runtime.paths import EACH, split
from schemashim.source.names import Namespace, pascal_case

_BUILTINS = ("bool", "dict", "float", "int", "list", "str", "ABSENT", "Any")
_IMPORTED = ("Payload", "dataclass", "annotations", "data", "payload")


@dataclass(frozen=True)
class StubFact:
    attribute: str
    hint: str
    expression: str


@dataclass(frozen=True)
class Stub:
    consumer: Consumer
    version: Version
    function: str
    own_result: str
    result: str
    """The class of its result, which stubs with the same facts share."""
    judge_name: str
    judge: str | None
    """Its own judge, where the version's will not do."""
    facts: dict[str, StubFact]


def stub_names(
    versions: Iterable[str], consumers: Iterable[str]
) -> tuple[dict[str, str], Namespace]:
    """The function of each consumer, given the versions' identifiers, and the names now in use."""
    names = Namespace([*_BUILTINS, *_IMPORTED, *map(str.upper, versions)])
    return names.claim_all(consumers), names


def stubs_of(program: Program) -> list[Stub]:
    identifiers = (version.identifier for version in program.versions.values())
    functions, names = stub_names(identifiers, (one.name for one in program.consumers))
    stubs = [
        _stub(program.versions[one.reads], one, functions[one.name], names)
        for one in program.consumers
    ]
    fields = [tuple((fact.attribute, fact.hint) for fact in one.facts.values()) for one in stubs]
    shared = {own: names.claim_numbered("Facts") for own, n in Counter(fields).items() if n > 1}
    return [
        replace(stub, result=shared.get(own, stub.result))
        for stub, own in zip(stubs, fields, strict=True)
    ]


def _stub(version: Version, consumer: Consumer, function: str, names: Namespace) -> Stub:
    judge, judge_name = None, version.identifier.upper()
    if consumer.reader_schema or version.retired or consumer.type:
        typed = call(f"{judge_name}.of_type", consumer.type).text if consumer.type else judge_name
        judge = call(f"{typed}.reader", *filter(None, [consumer.reader_schema])).text
        judge_name = names.claim(f"_{function.upper()}")
    attributes = Namespace(_BUILTINS).claim_all(consumer.needs)
    facts = {
        name: _fact(version, name, version.facts[name], own) for name, own in attributes.items()
    }
    result = names.claim(f"{pascal_case(function)}Facts")
    return Stub(consumer, version, function, result, result, judge_name, judge, facts)


def _fact(version: Version, name: str, fact: Fact, attribute: str) -> StubFact:
    steps = split(fact.path)
    hint = annotation(
        fact.outline,
        lambda _: "dict[str, Any]",
        digits="int" if fact.digits else "str",
        exact=False,
    )
    expression = f"{version.identifier.upper()}.facts[{name!r}].read(data)"
    if EACH in steps:
        hint = f"list[{hint}]"
    elif not fact.always:
        hint = (
            f"{hint.removesuffix('None')}ABSENT | None"
            if hint.endswith("None")
            else f"{hint} | ABSENT"
        )
    elif not fact.digits or hint == "int":
        expression = subscripts("data", tuple(map(str, steps)))
        expression = f"int({expression})" if fact.digits else expression
    return StubFact(attribute, hint, expression)
