"""A change as the changelog tells it."""

import json
from typing import Any

from schemashim.ir.effects import condition_text
from schemashim.runtime.values import ABSENT, Object, identity
from schemashim.schema.changes import Change, Kind
from schemashim.schema.kinds import describe
from schemashim.schema.wording import spell

_CATEGORIES = {
    "added": (
        Kind.FIELD_ADDED,
        Kind.REQUIRED_FIELD_ADDED,
        Kind.FIELD_COPIED,
        Kind.OPERATION_ADDED,
        Kind.SUCCESS_ADDED,
        Kind.FAILURE_ADDED,
    ),
    "removed": (
        Kind.FIELD_REMOVED,
        Kind.REQUIRED_FIELD_REMOVED,
        Kind.FIELD_FORBIDDEN,
        Kind.OPERATION_REMOVED,
        Kind.SUCCESS_REMOVED,
        Kind.FAILURE_REMOVED,
    ),
    "renamed": (Kind.FIELD_RENAMED, Kind.OPERATION_RENAMED, Kind.STATUS_CHANGED),
    "retyped": (Kind.TYPE_WIDENED, Kind.TYPE_NARROWED, Kind.TYPE_REPLACED, Kind.VALUE_CONVERTED),
    "meaning": (
        Kind.MEANING_CHANGED,
        Kind.DEFAULT_CHANGED,
        Kind.DEFAULT_ADDED,
        Kind.DEFAULT_REMOVED,
    ),
    "deprecated": (Kind.DEPRECATED,),
}
_PHRASES = {
    Kind.MADE_REQUIRED: "is now required",
    Kind.MADE_OPTIONAL: "is now optional",
    Kind.OBJECT_OPENED: "now allows undeclared keys",
    Kind.MAP_OPENED: "now allows undeclared keys",
    Kind.OBJECT_CLOSED: "now forbids undeclared keys",
    Kind.BRANCH_ADDED: "gains a branch of its union",
    Kind.BRANCH_REMOVED: "loses a branch of its union",
}


def told(change: Change) -> dict[str, str]:
    """The part of a changelog entry that is the same in both directions."""
    category = next((k for k, kinds in _CATEGORIES.items() if change.kind in kinds), "constraint")
    detail = _detail(change, category) + condition_text(change.when or {})
    return {"kind": category, "field": str(change.place), "detail": detail}


def _detail(change: Change, category: str) -> str:
    before, after = change.before, change.after
    match change.kind:
        case kind if kind in _PHRASES:
            return _PHRASES[kind]
        case Kind.FIELD_COPIED:
            return f"is new, and {before} is now its copy"
        case Kind.VALUE_CONVERTED:
            return f"is converted {after.sentence}"
        case Kind.MEANING_CHANGED:
            keys = (key for key in before | after if before.get(key) != after.get(key))
            return ", ".join(f"{k} was {before.get(k)}, is now {after.get(k)}" for k in keys)
        case Kind.DEFAULT_CHANGED | Kind.DEFAULT_ADDED | Kind.DEFAULT_REMOVED:
            had = "had no default" if before is ABSENT else f"had the default {json.dumps(before)}"
            return f"{had}, and now has {'none' if after is ABSENT else json.dumps(after)}"
        case Kind.STABILITY_CHANGED:
            return f"was {before}, is now {after}"
        case Kind.DEPRECATED:
            return _deprecation(**after or {})
    match category:
        case "added":
            return "is new"
        case "removed":
            return "is gone"
        case "renamed":
            return f"is now {' and '.join(map(str, after))}"
        case "retyped":
            return f"was {describe(before)}, is now {describe(after)}"
    return _constraints(dict(before), dict(after))


def _deprecation(use: object = None, removal: str | None = None) -> str:
    parts = ["is deprecated"]
    if use:
        parts.append(f"use {use}")
    if removal:
        parts.append(f"it goes in {removal}")
    return "; ".join(parts)


def _constraints(lost: Object, gained: Object) -> str:
    parts = []
    if "enum" in lost and "enum" in gained:
        was, now = lost.pop("enum"), gained.pop("enum")
        parts += [*_values("gains", now, was), *_values("loses", was, now)]
    parts += [
        f"{verb} {', '.join(spell(*item) for item in keywords.items())}"
        for verb, keywords in (("had", lost), ("now has", gained))
        if keywords
    ]
    return "; ".join(parts)


def _values(verb: str, listed: list[Any], others: list[Any]) -> list[str]:
    known = set(map(identity, others))
    own = [json.dumps(one, ensure_ascii=False) for one in listed if identity(one) not in known]
    noun = "values" if len(own) > 1 else "value"
    return [f"{verb} the {noun} {', '.join(own)}"] if own else []
