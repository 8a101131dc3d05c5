"""Follows a deprecated field to the successor that it names."""

import re

from schemashim.compiler.checks.words import description, key_of
from schemashim.compiler.linking.faults import FieldShape, Unmapped
from schemashim.contract.model import Mapping
from schemashim.runtime.paths import Steps
from schemashim.schema.paths import FieldPath
from schemashim.schema.places import shape_at
from schemashim.schema.shape import Shape

_NAME = r"""\s+(?:(?:the|new|old|deprecated|field|property)\s+)*[`'"*\[]*([\w$@:.-]*\w)"""
_SUCCESSOR = re.compile(
    r"\b(?:use|see|prefer|(?:replaced|superseded) (?:by|with)|in favou?r of|(?:renamed|moved) to)"
    + _NAME,
    re.IGNORECASE,
)
_PREDECESSOR = re.compile(r"\b(?:replaces|supersedes|formerly|renamed from)" + _NAME, re.IGNORECASE)


def _named_successors(shape: Shape) -> list[Steps]:
    text = description(shape)
    if shape.annotation("deprecated") is True or re.search("(?i)deprecated|obsolete", text):
        return [tuple(name.split(".")) for name in _SUCCESSOR.findall(text)]
    return []


def succeeds(old: FieldShape, new: FieldShape) -> bool:
    """Whether either field's description says that the new one takes the old one's place."""
    names = _named_successors(old.shape)
    is_named = any(new.path.steps[-len(steps) :] == steps for steps in names)
    return is_named or key_of(old) in _PREDECESSOR.findall(description(new.shape))


def deprecated_for(
    added: Unmapped, mapping: Mapping
) -> tuple[FieldShape, FieldPath, FieldShape] | None:
    """The one sibling that is deprecated for the added field, its new path, and its successor."""
    found = []
    for key in sorted(added.siblings):
        old, kept = (
            FieldPath((*path.steps[:-1], key), path.definition)
            for path in (added.counterpart, added.path)
        )
        after = shape_at(mapping.new.schema, kept)
        if after is None:
            continue
        named = [
            FieldPath((*kept.steps[:-1], *s), kept.definition) for s in _named_successors(after)
        ]
        note = mapping.new.notes.get(kept)
        if note and note.deprecated and note.deprecated.use:
            named = [note.deprecated.use]
        depth = len(added.path.steps)
        for path in (one for one in named if one.steps[:depth] == added.path.steps):
            before, successor = (
                shape_at(mapping.old.schema, old),
                added.shape.at(path.steps[depth:]),
            )
            if before and successor:
                found.append((FieldShape(old, before), kept, FieldShape(path, successor)))
                break
    return found[0] if len(found) == 1 else None
