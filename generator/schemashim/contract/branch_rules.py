"""The rules about the branches of a union."""

from collections.abc import Callable
from dataclasses import replace

from schemashim.contract.api_paths import read_path
from schemashim.contract.constants import read_unfit
from schemashim.contract.converters.hook import HookConverter
from schemashim.contract.cursor import Cursor
from schemashim.contract.lookup import require_field
from schemashim.contract.model import BranchRule
from schemashim.contract.spec import RuleSpec
from schemashim.schema.shape import Schema
from schemashim.source.findings import Refused

_OPTIONS = {"union", "old", "new", "unfit", "convert"}

_HookFault = Callable[[str, str, int], tuple[str, str] | None]
"""Gives the message and the remedy for a hook's name, direction and number of arguments."""


def read_branch_rule(
    place: Cursor, spec: RuleSpec, old: Schema, version: str, hook_fault: _HookFault
) -> BranchRule | None:
    """None after a refusal. Linking checks the names, since only it finds the new union."""
    assert spec.union is not None
    if others := sorted(spec.model_fields_set - _OPTIONS):
        mend = "Give the branch's fields rules of their own."
        (place / others[0]).refuse(f"`{others[0]}` is not for a branch of a union", mend)
    elif len(spec.old) > 1 or not (spec.old or spec.new):
        place.refuse("a union's rule names one branch", "Name it by `old`, by `new`, or by both.")
    elif spec.unfit and spec.old and spec.new:
        message = "`unfit` is for a branch that only one version has"
        (place / "unfit").refuse(message, "Put it on a rule for the union's own field.")
    else:
        path = read_path(spec.union, old)
        try:
            unfit = read_unfit(place / "unfit", spec.unfit, old)
        except Refused as refused:
            place.absorb(refused)
            return None
        if require_field(place / "union", path, old, version):
            rule = BranchRule(place.position, path, tuple(spec.old), tuple(spec.new), unfit)
            if spec.convert is None:
                return rule
            if old.is_api or path.steps or path.definition not in (None, "#"):
                message = "only a whole payload, outside an API, can become several"
                mend = 'Write `union: "#"`, or convert the list around the union with a hook.'
                (place / "convert").refuse(message, mend)
                return None
            return _with_hooks(place / "convert", rule, spec.convert, hook_fault)
    return None


def _with_hooks(
    place: Cursor, rule: BranchRule, written: object, hook_fault: _HookFault
) -> BranchRule | None:
    if not (rule.old and rule.new):
        message = "a hook needs the branches on both sides"
        place.refuse(message, "Name them by `old` and `new`. To leave one out, use `unfit: omit`.")
        return None
    if not (isinstance(written, dict) and any(map(written.get, ("up", "down")))):
        place.refuse("only a hook converts a branch", "Write `convert: {up: NAME}`.")
        return None
    if (hooks := HookConverter.read(place, written)) is None:
        return None
    for direction, name in (("up", hooks.up), ("down", hooks.down)):
        if name and (fault := hook_fault(name, direction, 1)):
            place.refuse(fault[0], "Write it in hooks.py as a plain function of one payload.")
            return None
    return replace(rule, up_hook=hooks.up, down_hook=hooks.down)
