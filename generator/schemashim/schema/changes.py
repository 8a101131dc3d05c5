"""The record of one change between two versions, and what each kind of change breaks.

`diff` finds changes by comparing schemas, and the changelog by reading links. Both decide here
whom a change breaks, and put it into words afterwards.
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from schemashim.schema.paths import FieldPath
from schemashim.source.findings import Position


class Kind(Enum):
    """What happens from the old version to the new."""

    FIELD_ADDED = auto()
    REQUIRED_FIELD_ADDED = auto()
    FIELD_REMOVED = auto()
    REQUIRED_FIELD_REMOVED = auto()
    FIELD_FORBIDDEN = auto()
    """An optional field is removed from an object that allows no undeclared keys."""
    FIELD_RENAMED = auto()
    FIELD_COPIED = auto()
    """The field is new, and an old one stays as its copy."""
    MADE_REQUIRED = auto()
    MADE_OPTIONAL = auto()
    OBJECT_OPENED = auto()
    OBJECT_CLOSED = auto()
    MAP_OPENED = auto()
    """A closed object becomes one whose sender writes keys that it does not list."""
    TYPE_WIDENED = auto()
    TYPE_NARROWED = auto()
    TYPE_REPLACED = auto()
    VALUES_WIDENED = auto()
    VALUES_NARROWED = auto()
    VALUES_REPLACED = auto()
    VALUES_RESTATED = auto()
    """Other keywords allow the same values."""
    VALUE_CONVERTED = auto()
    BRANCH_ADDED = auto()
    BRANCH_REMOVED = auto()
    MEANING_CHANGED = auto()
    DEFAULT_CHANGED = auto()
    DEFAULT_ADDED = auto()
    DEFAULT_REMOVED = auto()
    STABILITY_CHANGED = auto()
    DEPRECATED = auto()
    OPERATION_ADDED = auto()
    OPERATION_REMOVED = auto()
    OPERATION_RENAMED = auto()
    STATUS_CHANGED = auto()
    SUCCESS_ADDED = auto()
    SUCCESS_REMOVED = auto()
    FAILURE_ADDED = auto()
    FAILURE_REMOVED = auto()


class Direction(Enum):
    REQUEST = auto()
    """An old client sends, and the new version reads."""
    RESPONSE = auto()
    """The new version sends, and an old client reads."""


class Effect(Enum):
    NONE = auto()
    REJECTED_IF_EXACT = auto()
    """Only a reader that rejects undeclared keys fails."""
    REJECTED = auto()
    MISREAD = auto()
    """The payload is accepted, but a value is lost or means something else."""

    def breaks(self, *, is_exact: bool = False) -> bool:
        return is_exact if self is Effect.REJECTED_IF_EXACT else self is not Effect.NONE


_EFFECTS = {  # On a request, and on a response.
    Kind.FIELD_ADDED: (Effect.NONE, Effect.REJECTED_IF_EXACT),
    Kind.REQUIRED_FIELD_ADDED: (Effect.REJECTED, Effect.REJECTED_IF_EXACT),
    Kind.FIELD_REMOVED: (Effect.MISREAD, Effect.MISREAD),
    Kind.REQUIRED_FIELD_REMOVED: (Effect.MISREAD, Effect.REJECTED),
    Kind.FIELD_FORBIDDEN: (Effect.REJECTED, Effect.MISREAD),
    Kind.FIELD_RENAMED: (Effect.MISREAD, Effect.MISREAD),
    Kind.FIELD_COPIED: (Effect.NONE, Effect.REJECTED_IF_EXACT),
    Kind.MADE_REQUIRED: (Effect.REJECTED, Effect.NONE),
    Kind.MADE_OPTIONAL: (Effect.NONE, Effect.REJECTED),
    # A sender is taken to write only the keys that its schema declares.
    Kind.OBJECT_OPENED: (Effect.NONE, Effect.NONE),
    Kind.OBJECT_CLOSED: (Effect.REJECTED, Effect.NONE),
    Kind.MAP_OPENED: (Effect.NONE, Effect.REJECTED_IF_EXACT),
    Kind.TYPE_WIDENED: (Effect.NONE, Effect.REJECTED),
    Kind.TYPE_NARROWED: (Effect.REJECTED, Effect.NONE),
    Kind.TYPE_REPLACED: (Effect.REJECTED, Effect.REJECTED),
    Kind.VALUES_WIDENED: (Effect.NONE, Effect.REJECTED),
    Kind.VALUES_NARROWED: (Effect.REJECTED, Effect.NONE),
    Kind.VALUES_REPLACED: (Effect.REJECTED, Effect.REJECTED),
    Kind.VALUES_RESTATED: (Effect.NONE, Effect.NONE),
    Kind.VALUE_CONVERTED: (Effect.MISREAD, Effect.MISREAD),
    Kind.BRANCH_ADDED: (Effect.NONE, Effect.REJECTED),
    Kind.BRANCH_REMOVED: (Effect.REJECTED, Effect.NONE),
    Kind.MEANING_CHANGED: (Effect.MISREAD, Effect.MISREAD),
    Kind.DEFAULT_CHANGED: (Effect.MISREAD, Effect.MISREAD),
    Kind.DEFAULT_ADDED: (Effect.NONE, Effect.NONE),
    Kind.DEFAULT_REMOVED: (Effect.NONE, Effect.NONE),
    Kind.STABILITY_CHANGED: (Effect.NONE, Effect.NONE),
    Kind.DEPRECATED: (Effect.NONE, Effect.NONE),
    Kind.OPERATION_ADDED: (Effect.NONE, Effect.NONE),
    Kind.OPERATION_REMOVED: (Effect.REJECTED, Effect.REJECTED),
    Kind.OPERATION_RENAMED: (Effect.REJECTED, Effect.REJECTED),
    Kind.STATUS_CHANGED: (Effect.REJECTED, Effect.REJECTED),
    # A client is taken to cope with a failure that it does not know, but not with a success.
    # The status in a request is the client's answer to a webhook.
    Kind.SUCCESS_ADDED: (Effect.NONE, Effect.REJECTED),
    Kind.SUCCESS_REMOVED: (Effect.REJECTED, Effect.NONE),
    Kind.FAILURE_ADDED: (Effect.NONE, Effect.NONE),
    Kind.FAILURE_REMOVED: (Effect.NONE, Effect.NONE),
}


def effect_of(kind: Kind, direction: Direction, *, is_relied_on: bool = True) -> Effect:
    on_request, on_response = _EFFECTS[kind]
    effect = on_request if direction is Direction.REQUEST else on_response
    return Effect.NONE if effect is Effect.MISREAD and not is_relied_on else effect


@dataclass(frozen=True)
class Change:
    place: FieldPath
    kind: Kind
    direction: Direction
    before: Any = None
    after: Any = None
    """What the place had and has, for the words: its types, constraints, default or new name."""
    when: dict[str, list[Any]] | None = None
    """The values that other fields have where the change applies."""
    is_relied_on: bool = True
    """False for a field that is not stable, and for the default of one that is always sent."""
    position: Position | None = None

    @property
    def effect(self) -> Effect:
        return effect_of(self.kind, self.direction, is_relied_on=self.is_relied_on)
