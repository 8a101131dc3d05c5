"""The cases and consumers of a contract, as the intermediate form has them."""

import json
from collections.abc import Iterator
from typing import Any

from schemashim.compiler.checks.cases import is_control, places_in, shows_change, witnesses
from schemashim.contract.model import Case, Consumer, Contract, Version, directions
from schemashim.contract.spec import OutputSpec
from schemashim.ir import program as ir
from schemashim.runtime.paths import join
from schemashim.testing import cases
from schemashim.testing.expectations import Witness


def lower_consumer(consumer: Consumer, version: ir.Version) -> ir.Consumer:
    return ir.Consumer(
        consumer.name,
        version.name,
        consumer.needs,
        consumer.extra_keys if consumer.extra_keys in version.reader_schemas else None,
        cases.Command(consumer.run, consumer.timeout) if consumer.run else None,
        consumer.type or "",
    )


def lower_case(contract: Contract, case: Case) -> cases.Case:
    spec = case.spec
    restated = {
        name: _restated(case, contract, version) for name, version in contract.versions.items()
    }
    return cases.Case(
        case.name,
        spec.facts,
        tuple(_output(case, name, output) for name, output in spec.outputs.items()),
        spec.request,
        {version: facts for version, facts in restated.items() if facts},
    )


def _output(case: Case, name: str, output: OutputSpec) -> cases.Output:
    return cases.Output(
        name,
        output.version,
        payload=output.payload,
        file=output.file,
        command=cases.Command(tuple(output.run), output.timeout) if output.run else None,
        adapt=output.adapt,
        params=output.params,
        facts=output.facts,
        expect=dict(output.expect),
        is_control=is_control(output, case),
        type=output.type or "",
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


def witnesses_of(contract: Contract) -> Iterator[Witness]:
    """One for each rule with `changes`, direction, and pair of outputs that show it."""
    for mapping in contract.mappings:
        for rule in (rule for rule in mapping.rules if rule.changes):
            sides = [(mapping.old, rule.old), (mapping.new, rule.new)]
            ways = [sides if way == "up" else sides[::-1] for way in directions(mapping.direction)]
            for case in (case for case in contract.cases if shows_change(case, mapping, rule)):
                for start, (version, paths) in ways:
                    for target in witnesses(case, version, paths):
                        places = [*map(join, places_in(case.spec.outputs[target], version, paths))]
                        yield from (
                            Witness(case.name, one, target, places)
                            for one in witnesses(case, *start)
                        )
