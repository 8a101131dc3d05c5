"""Checks that a path which the contract writes is in its schema."""

from schemashim.contract.cursor import Cursor
from schemashim.runtime.values import same
from schemashim.schema.kinds import MEANS, overlap
from schemashim.schema.paths import FieldPath
from schemashim.schema.places import fields, shape_at
from schemashim.schema.shape import Schema, Shape
from schemashim.source.findings import suggest


def require_field(place: Cursor, path: FieldPath, schema: Schema, version: str) -> Shape | None:
    """The shape at the path, or None after a refusal."""
    if shape := shape_at(schema, path):
        return shape
    start = FieldPath((), path.definition)
    if scope := shape_at(schema, start):
        mend = suggest(str(path), (str(start.child(*steps)) for steps, _ in fields(scope)))
        if shape_at(schema, path, or_undeclared=True) and place.pointer[:1] == ("mappings",):
            mend += " For a key that is not declared, add `undeclared: true` to the rule."
    else:
        mend = f"Start the path at a definition that version {version} uses."
        mend = suggest(str(path.definition), schema.api_definitions) if schema.is_api else mend
    place.refuse(f"version {version} has no field {path}", mend, "unknown_field")
    return None


def require_alike(
    place: Cursor, one: tuple[FieldPath, Shape], other: tuple[FieldPath, Shape]
) -> bool:
    """Check that two fields share a type and a meaning, and refuse them if not."""
    both = f"{one[0]} and {other[0]}"
    ours, theirs = one[1].annotation(MEANS), other[1].annotation(MEANS)
    if not overlap(one[1].kinds, other[1].kinds):
        place.refuse(f"{both} share no type", "Convert the value with hooks.", "type_mismatch")
    elif ours and theirs and not same(ours, theirs):
        mend = "State the same `means`, or convert the value with hooks."
        place.refuse(f"{both} differ in their `means`", mend, "meaning_mismatch")
    else:
        return True
    return False
