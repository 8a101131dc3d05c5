"""The rules about the branches of a union."""

from schemashim.contract.api_paths import read_path
from schemashim.contract.constants import read_unfit
from schemashim.contract.cursor import Cursor
from schemashim.contract.lookup import require_field
from schemashim.contract.model import BranchRule
from schemashim.contract.spec import RuleSpec
from schemashim.schema.shape import Schema
from schemashim.source.findings import Refused

_OPTIONS = {"union", "old", "new", "unfit"}


def read_branch_rule(place: Cursor, spec: RuleSpec, old: Schema, version: str) -> BranchRule | None:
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
            return BranchRule(place.position, path, tuple(spec.old), tuple(spec.new), unfit)
    return None
