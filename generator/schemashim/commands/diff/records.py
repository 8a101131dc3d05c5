"""A difference, which is between a sender and a reader, as a change from old to new."""

from schemashim.commands.diff.pairs import SILENT, Difference
from schemashim.commands.diff.positions import position_of
from schemashim.schema.changes import Change, Direction, Kind
from schemashim.schema.paths import FieldPath


def recorded(difference: Difference, is_request: bool) -> Change:
    return Change(
        FieldPath(difference.place.steps, difference.place.start or None),
        _kind(difference, is_request),
        Direction.REQUEST if is_request else Direction.RESPONSE,
        position=position_of(difference, is_request),
    )


def _kind(difference: Difference, is_request: bool) -> Kind:
    """In a request the sender is the old version, and in a response the new one."""
    pair = difference.pair
    match difference.kind:
        case "removed":
            return Kind.FIELD_REMOVED
        case "default":
            return Kind.DEFAULT_CHANGED
        case kind if kind in SILENT:
            return Kind.MEANING_CHANGED
        case "required" if pair.sent.child(difference.key or ""):
            return Kind.MADE_REQUIRED if is_request else Kind.MADE_OPTIONAL
        case "required":
            return Kind.REQUIRED_FIELD_ADDED if is_request else Kind.REQUIRED_FIELD_REMOVED
        case "undeclared":
            return Kind.FIELD_FORBIDDEN if is_request else Kind.FIELD_ADDED
        case "value" if not pair.read.variants:
            return Kind.OBJECT_CLOSED if is_request else Kind.MAP_OPENED
        case _ if pair.sent.kinds - pair.read.kinds:
            return Kind.TYPE_NARROWED if is_request else Kind.TYPE_WIDENED
        case "branch":
            return Kind.BRANCH_REMOVED if is_request else Kind.BRANCH_ADDED
    return Kind.VALUES_NARROWED if is_request else Kind.VALUES_WIDENED
