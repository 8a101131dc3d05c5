"""Checks that need only one rule. Each fault is a message and a suggested fix."""

from schemashim.contract.converters.flatten import Flatten
from schemashim.contract.converters.hook import HookConverter
from schemashim.contract.model import Rule
from schemashim.runtime.paths import EACH
from schemashim.runtime.values import ABSENT, identity
from schemashim.schema.paths import through_last_star


def path_fault(rule: Rule, is_flattened: bool) -> tuple[str, str] | None:
    paths = rule.old + rule.new
    if max(len(rule.old), len(rule.new)) > 1 and not isinstance(rule.converter, HookConverter):
        return "only hooks can join several paths", "Write one rule for each field."
    for side in (rule.old, rule.new):
        if len({(path.definition, through_last_star(path.steps)) for path in side}) > 1:
            return "these paths do not share their `*` prefix", "Take them from the same element."
    if len({path.steps.count(EACH) for path in paths}) > 1 and not is_flattened:
        return (
            "the two paths differ in their number of `*`",
            "Use `flatten`, `wrap`, `entries` or hooks.",
        )
    if len({path.definition is None for path in paths}) > 1:
        return "only one of the paths starts at a definition", "Start both at one, or neither."
    if len(paths) == 1 and paths[0].steps[-1:] in ((), (EACH,)):
        return "a one-sided rule must end in a key", "Name the list or map itself."
    if rule.when and any(path.steps[-1:] in ((), (EACH,)) for path in paths):
        return "`when` is about the siblings of a field", "Name a field of an object."
    if isinstance(rule.converter, Flatten) and rule.converter.is_old_nested is None:
        return (
            "flatten joins a list of lists and a list",
            "Write it as in {old: sheets.*.cells, new: cells}.",
        )
    return None


def option_fault(rule: Rule) -> tuple[str, str] | None:
    two_sided, has_default = bool(rule.old and rule.new), rule.default is not ABSENT
    if rule.converter and not two_sided:
        return "a converter needs a field in both versions", "Use `field`, or both `old` and `new`."
    if has_default and rule.reject_missing:
        return "`missing: reject` takes the place of a default", "Keep one of the two."
    if has_default and max(len(rule.old), len(rule.new)) > 1:
        return "a default cannot fill several fields", "Let the hook return the values."
    if not rule.drop and two_sided:
        return "`drop` is for a field that only one version has", "Remove it."
    if (rule.unfit or rule.defaults) and (rule.is_hook or not two_sided):
        option = "unfit" if rule.unfit else "defaults"
        return (
            f"`{option}` is for a field that both versions have, and no hook converts",
            "Remove it.",
        )
    if rule.after and not two_sided:
        return "`after` needs an object in both versions", "Put it on the object around the field."
    if rule.after and rule.converter:
        return "`after` finishes what rules make, and `convert` takes their place", "Keep one."
    if rule.lossy and not (rule.converter or rule.after):
        return "`lossy` is for a converter", "Remove it."
    if rule.changes and not (rule.converter and rule.converter.can_change_meaning):
        subject = f"the {rule.converter.name} converter" if rule.converter else "a plain move"
        return f"{subject} cannot change a meaning", "Use scale, decimal, epoch, values or hooks."
    return None


def are_exclusive(one: Rule, other: Rule) -> bool:
    return any(
        set(map(identity, values)).isdisjoint(map(identity, other.when[sibling]))
        for sibling, values in one.when.items()
        if sibling in other.when
    )
