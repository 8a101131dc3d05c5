"""Proofs about schemas. Only this module calls jsonschema-rs's experimental proof API."""

import json
from typing import Any

import jsonschema_rs
from jsonschema_rs import canonical

from schemashim.runtime.validation import NO_FRACTION, nodes
from schemashim.runtime.values import Object
from schemashim.schema.kinds import REMARKS
from schemashim.schema.walk import rewritten

_in_order = json.JSONEncoder(sort_keys=True, check_circular=False).encode


def essence(schema: Object, keep: frozenset[str] = frozenset()) -> str:
    """Return a key that is equal for schemas that differ only in remarks and keyword order."""

    dropped = REMARKS - keep

    def bare(copy: Object) -> Object:
        for keyword in dropped.intersection(copy):
            del copy[keyword]
        if "required" in copy:
            copy["required"] = sorted(copy["required"])
        return copy

    return _in_order(rewritten(schema, bare))


def covers(wide: Object, narrow: Object) -> bool:
    """True only with a proof that `wide` accepts every value that `narrow` does."""
    if essence(wide) == essence(narrow):
        return True
    if _wants_plain_integers(wide) and not _has_only_plain_integers(narrow):
        return False
    if _negates_plain_integers(narrow):
        return False
    try:
        return _canonical(wide).covers(_canonical(narrow)) == canonical.Containment.YES
    except (ValueError, canonical.CanonicalizationError):
        return False


def difference(left: Object, right: Object) -> Any:
    """A schema of what `left` accepts and `right` does not, or None where none can be written."""
    try:
        return _canonical(left).subtract(_canonical(right)).to_json_schema()
    except (ValueError, canonical.CanonicalizationError):
        return None


def _canonical(schema: Object) -> jsonschema_rs.CanonicalSchema:
    return jsonschema_rs.canonicalize(schema, validate_formats=True, offline=True)


def _wants_plain_integers(schema: Object) -> bool:
    return any(NO_FRACTION in node for node in nodes(schema))


def _negates_plain_integers(schema: Object) -> bool:
    """Whether draft 4's `integer` is negated. The prover would then wrongly exclude 1.0."""
    negated = (node.get(keyword) for node in nodes(schema) for keyword in ("not", "if"))
    rivals = (branch for node in nodes(schema) for branch in node.get("oneOf", ()))
    return any(_wants_plain_integers(node) for node in negated if node) or any(
        isinstance(branch, dict) and NO_FRACTION in branch for branch in rivals
    )


def _has_only_plain_integers(schema: Object) -> bool:
    """Whether no integer can be written as 1.0. The prover cannot tell 1.0 from 1 itself."""
    return not any(_may_hold_whole_float(node) for node in nodes(schema))


def _may_hold_whole_float(node: Object) -> bool:
    if NO_FRACTION in node:
        return False
    listed = [*node.get("enum", ()), node.get("const")]
    has_numbers = any(type(value) in (int, float) for value in listed)
    pinned = "multipleOf" in node or node.get("minimum", 0) == node.get("maximum")
    return has_numbers or pinned or "integer" in node.get("type", ())
