"""A difference in words, from the old schema to the new."""

import json
from typing import Any

from schemashim.commands.diff.branches import name_of
from schemashim.commands.diff.pairs import Difference
from schemashim.runtime.values import identity
from schemashim.schema.kinds import describe
from schemashim.schema.shape import Shape
from schemashim.schema.wording import constraints, spell

_MAX_LISTED = 8
_FOR_KEYS = {  # In a response, and in a request.
    "required": ("may now be absent", "is now required"),
    "undeclared": ("is new, and the reader allows no such key", "is no longer accepted"),
    "removed": ("is gone", "is no longer read"),
}


def in_words(difference: Difference, is_request: bool) -> str:
    """What follows the name of the place in a sentence."""
    pair, kind = difference.pair, difference.kind
    if kind == "required" and not is_request and not pair.sent.child(difference.key or ""):
        return "is gone, though it was required"
    if kind == "value" and not pair.read.variants:
        kind = "undeclared"
    if kind in _FOR_KEYS:
        for_response, for_request = _FOR_KEYS[kind]
        return for_request if is_request else for_response
    if kind == "keyword":
        return difference.detail
    if kind == "default":
        return f"changes its default {difference.detail}"
    if kind == "condition":
        asked = ", ".join(spell(*item) for item in (difference.condition or {}).items())
        return f"must now meet {asked}" if is_request else f"may no longer meet {asked}"
    verb = "can no longer be" if is_request else "may now be"
    if difference.branch and pair.read.of_kind(difference.type or ""):
        return f"{verb} {name_of(difference.branch) or f'an {difference.type} of some form'}"
    if difference.branch:
        return f"{verb} an {difference.type}"
    if values := _unlisted(pair.sent, pair.read):
        more = f" and {len(values) - _MAX_LISTED} more" if len(values) > _MAX_LISTED else ""
        return f"{verb} {', '.join(map(json.dumps, values[:_MAX_LISTED]))}{more}"
    old, new = (pair.sent, pair.read) if is_request else (pair.read, pair.sent)
    before, now = _outline(old, new), _outline(new, old)
    return f"was {before}, and is {now}" if before != now else "allows other values"


def _unlisted(sent: Shape, read: Shape) -> list[Any]:
    if sent.constants is None or read.constants is None:
        return []
    listed = set(map(identity, read.constants))
    return [value for value in sent.constants if identity(value) not in listed]


def _outline(shape: Shape, other: Shape) -> str:
    """Its type, and the constraints that the other lacks."""
    theirs = constraints(other)
    own = [spell(k, v) for k, v in constraints(shape).items() if k not in theirs or theirs[k] != v]
    return describe(shape.kinds) + (f" with {', '.join(own)}" if own else "")
