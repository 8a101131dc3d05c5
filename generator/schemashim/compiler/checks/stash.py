"""A stash needs a place in every version, and a way back along every mapping."""

from schemashim.contract.model import Contract
from schemashim.runtime.paths import EACH
from schemashim.schema.paths import starts_with
from schemashim.source.findings import Findings


def check_stash(contract: Contract, findings: Findings) -> None:
    if (path := contract.stash) is None:
        return
    if EACH in path.steps or path.definition or not path.steps:
        mend = "Name one field by its path from the root, such as `metadata.annotations.stash`."
        findings.add(contract.position, "invalid_spec", f"{path} cannot be a stash", mend)
        return
    for version in contract.versions.values():
        shape = version.schema.root.allowed_at(path.steps)
        if not (shape and "string" in shape.kinds) or version.schema.root.guarantees(path.steps):
            message = f"version {version.name} has no optional text at {path} for the stash"
            mend = "Name a field that every version allows, and that holds nothing else."
            findings.add(version.position, "invalid_spec", message, mend)
    for mapping in contract.mappings:
        if mapping.direction != "both":
            message = "a stash needs the way back, and this mapping has one direction"
            findings.add(mapping.position, "invalid_spec", message, "Remove `direction`.")
        for split in (one for one in mapping.branch_rules if one.splits):
            message = "a stash belongs to one payload, and this rule makes several"
            findings.add(split.position, "invalid_spec", message, "Remove `stash`, or the rule.")
        for rule in mapping.rules:
            paths = (one.steps for one in rule.old + rule.new if one.steps and not one.definition)
            is_changing = rule.old != rule.new or rule.converter
            if is_changing and any(starts_with(path.steps, steps) for steps in paths):
                message = f"this rule changes the place of the stash, {path}"
                mend = "Put the stash where no rule moves or converts it."
                findings.add(rule.position, "invalid_spec", message, mend)
