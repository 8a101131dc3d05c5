"""Checks that a path which the contract writes is in its schema."""

from schemashim.findings import suggest
from schemashim.load.reader import Place
from schemashim.paths import FieldPath
from schemashim.schema.places import fields, shape_at
from schemashim.schema.shape import Schema, Shape


def require_field(place: Place, path: FieldPath, schema: Schema, version: str) -> Shape | None:
    """The shape at the path, or None after a refusal."""
    if shape := shape_at(schema, path):
        return shape
    start = FieldPath((), path.definition)
    if scope := shape_at(schema, start):
        mend = suggest(str(path), (str(start.child(*steps)) for steps, _ in fields(scope)))
    else:
        mend = f"Start the path at a definition that version {version} uses."
    place.refuse(f"version {version} has no field {path}", mend, "unknown_field")
    return None
