"""The value by which a payload tells its version."""

import json
import re
from typing import Any

from schemashim.contract.cursor import Cursor
from schemashim.core.values import ABSENT, Object
from schemashim.schema.paths import FieldPath
from schemashim.schema.shape import Schema
from schemashim.source.yaml_values import Typed


def read_marker(
    place: Cursor, name: str, written: Any, schema: Schema, field: FieldPath | None
) -> Any:
    """The marker, or `ABSENT` where this version's schema has no version field."""
    shape = schema.root.at(field.steps) if field else None
    if shape is None:
        if written is not ABSENT:
            reason = (
                f"version {name} has no field {field}" if field else "there is no version_field"
            )
            (place / "marker").refuse(f"a marker is given, but {reason}", "Remove the marker.")
        return ABSENT
    if written is ABSENT and len({json.dumps(value) for value in shape.constants or ()}) == 1:
        return (shape.constants or [])[0]
    if isinstance(written, Typed):
        candidates = [*_as_number(written.text), written.text]
    else:
        candidates = [name, *_as_number(name)] if written is ABSENT else [written]
    for candidate in candidates:
        if isinstance(candidate, str | int | float) and shape.accepts(candidate):
            return candidate
    shown = written.text if isinstance(written, Typed) else name if written is ABSENT else written
    message = f"the schema of version {name} does not allow {shown} at {field}"
    (place / "marker").refuse(message, "Give the version a `marker:` that it allows.")
    return ABSENT


def _as_number(text: str) -> list[int | float]:
    is_number = re.fullmatch(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]{1,9})?", text)
    return [json.loads(text)] if is_number else []


def marker_keywords(field: FieldPath, own: Any, others: list[Any]) -> tuple[FieldPath, Object]:
    """What makes a schema reject the payloads of the other versions."""
    if own is not ABSENT:
        return field, {"const": own}
    foreign: Object = {"enum": others}
    for key in reversed(field.steps):
        foreign = {"type": "object", "required": [key], "properties": {key: foreign}}
    return FieldPath(), {"not": foreign}
