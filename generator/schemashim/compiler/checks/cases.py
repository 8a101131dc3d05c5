"""Cases must be able to show something."""

from schemashim.compiler.linking.model import Plan, plans_between
from schemashim.contract.model import Case, Contract, Mapping, Rule, Version
from schemashim.contract.spec import OutputSpec
from schemashim.core.paths import find
from schemashim.core.values import ABSENT
from schemashim.schema.paths import FieldPath
from schemashim.schema.places import occurrences
from schemashim.source.findings import Findings


def check_cases(contract: Contract, plans: list[Plan], findings: Findings) -> None:
    for case in contract.cases:
        for name in case.spec.outputs:
            _check_route(plans, case, name, findings)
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
    places = [place for path in paths for place in occurrences(version.schema, path)]
    return [
        name
        for name, output in case.spec.outputs.items()
        if output.version == version.name and not output.adapt and not is_control(output, case)
        if output.payload is ABSENT
        or (
            version.schema.root.accepts(output.payload)
            and any(next(find(output.payload, place.steps), None) for place in places)
        )
    ]


def shows_change(case: Case, mapping: Mapping, rule: Rule) -> bool:
    return bool(witnesses(case, mapping.old, rule.old) and witnesses(case, mapping.new, rule.new))


def _check_route(plans: list[Plan], case: Case, name: str, findings: Findings) -> None:
    output, position = case.spec.outputs[name], case.output_positions[name]
    if output.adapt is None:
        return
    source = case.spec.outputs[output.adapt].version
    route = plans_between(plans, source, output.version)
    if route is None:
        message = f"no declared mappings lead from version {source} to {output.version}"
        findings.add(position, "unsupported_version", message, "Declare a mapping between them.")
        return
    for param in {one for plan in route for one in plan.params} - output.params.keys():
        message = f"the adapter for this output needs the parameter {param}"
        findings.add(position, "invalid_spec", message, f"Add `params: {{{param}: ...}}`.")


def _check_stated_facts(contract: Contract, case: Case, name: str, findings: Findings) -> None:
    version = case.spec.outputs[name].version
    outputs = case.spec.outputs.values()
    stated = {*case.spec.facts, *(fact for output in outputs for fact in output.facts)}
    for consumer in contract.consumers:
        reads = consumer.reads
        for fact in consumer.needs if reads.name == version else ():
            if fact not in stated and reads.schema.root.guarantees(reads.facts[fact].path.steps):
                message = f"{consumer.name} needs the fact {fact}, and this case does not state it"
                mend = "Add it to the case's `facts`, or leave it out of the consumer's `needs`."
                findings.add(case.position, "invalid_spec", message, mend)
