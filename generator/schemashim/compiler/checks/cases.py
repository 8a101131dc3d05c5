"""Cases must be able to show something."""

from schemashim.contract.model import Case, Contract, Mapping, Rule, Version
from schemashim.contract.spec import OutputSpec
from schemashim.ir.adapters import Adapter, route
from schemashim.runtime.paths import Steps, find
from schemashim.runtime.routes import shortest_routes
from schemashim.runtime.values import ABSENT
from schemashim.schema.paths import FieldPath
from schemashim.schema.places import uses_within
from schemashim.schema.shape import Shape
from schemashim.source.findings import Findings


def check_cases(contract: Contract, adapters: list[Adapter], findings: Findings) -> None:
    for case in contract.cases:
        for name in case.spec.outputs:
            _check_route(contract, adapters, case, name, findings)
            _check_stated_facts(contract, case, name, findings)
    for mapping in contract.mappings:
        for rule in mapping.rules:
            if rule.changes and not any(
                shows_change(case, mapping, rule) for case in contract.cases
            ):
                findings.add(
                    rule.position,
                    "untested_change",
                    f"this rule changes {', '.join(rule.changes)}, and no case holds its fields "
                    f"in both version {mapping.old.name} and version {mapping.new.name}",
                    "Add a case with the same answer written out in each version.",
                )


def is_control(output: OutputSpec, case: Case) -> bool:
    """Whether the output, or the one that it is adapted from, is wrong on purpose."""
    adapted = output.adapt is not None and is_control(case.spec.outputs[output.adapt], case)
    return adapted or not {"S", "E"}.isdisjoint(output.expect.values())


def witnesses(case: Case, version: Version, paths: tuple[FieldPath, ...]) -> list[str]:
    """The outputs that show these fields of a version without an adapter's help."""
    return [
        name
        for name, output in case.spec.outputs.items()
        if output.version == version.name and not output.adapt and not is_control(output, case)
        if output.payload is ABSENT
        or (
            _root_of(output, version).accepts(output.payload)
            and any(
                next(find(output.payload, at), None) for at in places_in(output, version, paths)
            )
        )
    ]


def _root_of(output: OutputSpec, version: Version) -> Shape:
    return version.schema.root.at((output.type,) if output.type else ()) or version.schema.root


def places_in(output: OutputSpec, version: Version, paths: tuple[FieldPath, ...]) -> list[Steps]:
    """Where the paths apply in payloads of the output's type."""
    root = _root_of(output, version)
    return [place.steps for path in paths for place in uses_within(root, path)]


def shows_change(case: Case, mapping: Mapping, rule: Rule) -> bool:
    return bool(witnesses(case, mapping.old, rule.old) and witnesses(case, mapping.new, rule.new))


def _check_route(
    contract: Contract, adapters: list[Adapter], case: Case, name: str, findings: Findings
) -> None:
    output, position = case.spec.outputs[name], case.output_positions[name]
    if output.adapt is None:
        return
    source = case.spec.outputs[output.adapt].version
    if output.version not in shortest_routes(contract.edges, source):
        message = f"no declared mappings lead from version {source} to {output.version}"
        findings.add(position, "unsupported_version", message, "Declare a mapping between them.")
        return
    for param in {
        one for adapter in route(adapters, source, output.version) or () for one in adapter.params
    } - output.params.keys():
        message = f"the adapter for this output needs the parameter {param}"
        findings.add(position, "invalid_spec", message, f"Add `params: {{{param}: ...}}`.")


def _check_stated_facts(contract: Contract, case: Case, name: str, findings: Findings) -> None:
    version = case.spec.outputs[name].version
    outputs = case.spec.outputs.values()
    stated = {*case.spec.facts, *(fact for output in outputs for fact in output.facts)}
    for consumer in contract.consumers:
        reads = consumer.reads
        is_its_own = (reads.name, consumer.type) == (version, case.spec.outputs[name].type)
        for fact in consumer.needs if is_its_own else ():
            steps = reads.facts[fact].path.steps
            if consumer.type:  # In an API, a path starts with its type.
                steps = steps[1:]
            if fact not in stated and _root_of(case.spec.outputs[name], reads).guarantees(steps):
                message = f"{consumer.name} needs the fact {fact}, and this case does not state it"
                mend = "Add it to the case's `facts`, or leave it out of the consumer's `needs`."
                findings.add(case.position, "invalid_spec", message, mend)
