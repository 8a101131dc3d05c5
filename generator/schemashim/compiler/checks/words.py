"""The words by which a schema tells what a field is."""

import re

from schemashim.compiler.linking.faults import FieldShape
from schemashim.schema.shape import Shape


def words(text: object) -> list[str]:
    """The words of a name or a sentence, in lower case."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", str(text))
    return re.findall(r"[^\W_]+", spaced.lower())


def key_of(field: FieldShape) -> str:
    """The field's key. An element goes by that of its list."""
    return next((step for step in reversed(field.path.steps) if isinstance(step, str)), "")


def description(shape: Shape) -> str:
    return str(shape.annotation("description") or "")
