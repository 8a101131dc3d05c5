"""Where the value of each `{from: ...}` is found."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from schemashim.compiler.linking.model import Reading
from schemashim.compiler.linking.tasks import Tasks
from schemashim.contract.converters.base import FieldPair, Misfit
from schemashim.contract.model import ComputedDefault, Mapping, Rule
from schemashim.contract.variables import Sibling
from schemashim.schema.paths import FieldPath, starts_with
from schemashim.schema.places import shape_at
from schemashim.source.findings import Findings


def add_readings(
    tasks: Tasks, mapping: Mapping, up: bool, findings: Findings
) -> dict[Sibling, Any]:
    """Add a task for each value that is read from the source, and return those that are not."""
    unread = {}
    users = {v: rule for rule in tasks.rules for v in rule.constants if isinstance(v, Sibling)}
    for sibling, user in users.items():
        found = (
            (sibling.path, Reading(sibling)) if up else _going_down(sibling, tasks.rules, mapping)
        )
        if found is None:
            message = f"going down, the value that {sibling.path} gets cannot be told beforehand"
            findings.add(user.position, "invalid_spec", message, "Use {param: ...} or hooks.")
        elif found[0] is None:
            unread[sibling] = found[1].otherwise
        else:
            tasks.add(user, (found[0],), (), "reading", found[1])
    return unread


def _going_down(
    sibling: Sibling, rules: list[Rule], mapping: Mapping
) -> tuple[FieldPath | None, Reading] | None:
    """The field of the new version that the old one gets its value from."""
    path = mapping.old.copies.get(sibling.path, sibling.path)
    over = [
        (len(old.steps), rule)
        for rule in rules
        for old in rule.old
        if old.definition == path.definition and starts_with(path.steps, old.steps)
    ]
    if not over:
        return (path, Reading(sibling)) if shape_at(mapping.new.schema, path) else None
    depth, rule = max(over, key=lambda found: found[0])
    rest = path.steps[depth:]
    if (
        any(isinstance(value, Sibling | ComputedDefault) for value in rule.constants)
        or len(rule.old + rule.new) > 2
    ):
        return None
    if not rule.new:
        return None if rest else (None, Reading(sibling, otherwise=rule.default))
    if rest:
        return None if rule.converter else (rule.new[0].child(*rest), Reading(sibling))
    reading = Reading(sibling, otherwise=rule.default)
    source, target = shape_at(mapping.new.schema, rule.new[0]), shape_at(mapping.old.schema, path)
    if rule.converter and source and target:
        pair = FieldPair(source, target, False, rule.lossy, mapping.unknown_keys == "drop")
        with suppress(Misfit):  # The rule's own link reports it.
            reading = replace(reading, conversion=rule.converter.conversion(pair))
    return rule.new[0], reading
