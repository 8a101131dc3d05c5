"""Reads version markers: the values by which a payload tells its version."""

import json
import re
from typing import Any

from schemashim.contract.cursor import Cursor
from schemashim.runtime.values import ABSENT, Object
from schemashim.schema.paths import FieldPath
from schemashim.schema.shape import Schema, Shape
from schemashim.source.yaml_values import Typed


def read_markers(
    place: Cursor, name: str, written: Any, schema: Schema, fields: tuple[FieldPath, ...]
) -> dict[FieldPath, Any]:
    """The value of each part of the marker that this version's schema has."""
    if written is ABSENT:
        values = [ABSENT] * len(fields)
    else:
        values = written if isinstance(written, list) else [written]
    if written is not ABSENT and not any(schema.root.at(field.steps) for field in fields):
        reason = (
            f"version {name} has no field {fields[0]}" if fields else "there is no version_field"
        )
        (place / "marker").refuse(f"a marker is given, but {reason}", "Remove the marker.")
        return {}
    if len(values) != len(fields):
        message = f"expected one value for each of {', '.join(map(str, fields))}"
        (place / "marker").refuse(message, "Write them as a list, in that order.")
        return {}
    found = {
        field: _read_part(place, name, value, shape, field)
        for field, value in zip(fields, values, strict=True)
        if (shape := schema.root.at(field.steps))
    }
    return {field: value for field, value in found.items() if value is not ABSENT}


def _read_part(place: Cursor, name: str, written: Any, shape: Shape, field: FieldPath) -> Any:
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
    """Return the keywords, and their path, that make a schema reject other versions' markers."""
    if own is not ABSENT:
        return field, {"const": own}
    foreign: Object = {"enum": others}
    for key in reversed(field.steps):
        foreign = {"type": "object", "required": [key], "properties": {key: foreign}}
    return FieldPath(), {"not": foreign}
