"""The cases of a contract, as the data that `runtime.testing.matrix` runs."""

import json
from typing import Any

from schemashim.backends.python.runtime.testing.programs import Program
from schemashim.backends.python.stubs import Stub
from schemashim.backends.python.syntax import Code, call, literal
from schemashim.compiler.checks.cases import is_control, shows_change, witnesses
from schemashim.contract.model import Case, Contract, Version, directions
from schemashim.contract.spec import OutputSpec
from schemashim.core.values import ABSENT
from schemashim.schema.places import occurrences


def consumer_declaration(stub: Stub) -> Code:
    consumer = stub.consumer
    return call(
        "Consumer",
        consumer.name,
        consumer.reads.name,
        {fact: one.attribute for fact, one in stub.facts.items()},
        _program(consumer.run, consumer.timeout) or Code(f"consumers.{stub.function}"),
    )


def _program(argv: Any, timeout: float) -> Code | None:
    return (
        call("Program", list(argv), timeout=timeout != Program.timeout and timeout)
        if argv
        else None
    )


def case_declaration(contract: Contract, case: Case) -> Code:
    spec = case.spec
    restated = {
        name: _restated(case, contract, version) for name, version in contract.versions.items()
    }
    return call(
        "Case",
        case.name,
        spec.facts,
        [_output(case, name, output) for name, output in spec.outputs.items()],
        request=None if spec.request is ABSENT else Code(literal(spec.request)),
        restated={version: facts for version, facts in restated.items() if facts},
    )


def _output(case: Case, name: str, output: OutputSpec) -> Code:
    return call(
        "Output",
        name,
        output.version,
        payload=None if output.payload is ABSENT else Code(literal(output.payload)),
        file=output.file,
        producer=_program(output.run, output.timeout),
        adapt=output.adapt,
        params=output.params,
        facts=output.facts,
        expect=output.expect,
        is_control=is_control(output, case),
    )


def _restated(case: Case, contract: Contract, version: Version) -> dict[str, Any]:
    """A version's facts differ from the case's as those of an output that means the same do."""
    outputs = [output for output in case.spec.outputs.values() if not is_control(output, case)]
    outputs.sort(key=lambda output: (output.version != version.name, bool(output.adapt)))
    restated = {}
    for fact in version.facts:
        form = _form(version, fact)
        alike = (
            output
            for output in outputs
            if _form(contract.versions[output.version], fact) == form
            and (fact in output.facts or not output.adapt)
        )
        if (witness := next(alike, None)) and fact in witness.facts:
            restated[fact] = witness.facts[fact]
    return restated


def _form(version: Version, fact: str) -> object:
    note = version.facts.get(fact)
    shape = note and version.schema.root.at(note.path.steps)
    if not (note and shape):
        return None
    kinds = {"integer"} if shape.digits else shape.kinds - {"null", "fraction"}
    return json.dumps(note.means, sort_keys=True), kinds


def change_declarations(contract: Contract) -> list[Code]:
    """One check for each rule with `changes`, direction, and pair of outputs that show it."""
    found = []
    for mapping in contract.mappings:
        for rule in (rule for rule in mapping.rules if rule.changes):
            sides = [(mapping.old, rule.old), (mapping.new, rule.new)]
            ways = [sides if way == "up" else sides[::-1] for way in directions(mapping.direction)]
            for case in (case for case in contract.cases if shows_change(case, mapping, rule)):
                for start, (version, paths) in ways:
                    places = [
                        str(place) for path in paths for place in occurrences(version.schema, path)
                    ]
                    found += [
                        call("Change", case.name, source, target, places)
                        for source in witnesses(case, *start)
                        for target in witnesses(case, version, paths)
                    ]
    return found
