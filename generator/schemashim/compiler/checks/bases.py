"""A field that several types inherit through `allOf` needs one rule, on their base."""

from dataclasses import replace

from schemashim.compiler.checks.moves import likely_moves, parent_of
from schemashim.compiler.linking.faults import Unmapped
from schemashim.contract.model import Mapping
from schemashim.schema.paths import FieldPath
from schemashim.schema.places import definition_pointers, shape_at, written_path
from schemashim.schema.shape import Schema, Variant


def on_bases(
    gone: list[Unmapped], added: list[Unmapped], mapping: Mapping
) -> tuple[list[Unmapped], list[Unmapped]]:
    """The same fields, with each one that several types inherit named by its base."""
    old, new = mapping.old.schema, mapping.new.schema
    before = _inherited(gone, old, new, {path for rule in mapping.rules for path in rule.old})
    after = _inherited(added, new, old, {path for rule in mapping.rules for path in rule.new})
    if not (before or after):
        return gone, added
    # A field that leaves the base, or enters it, needs a rule for each type.
    apart = set()
    for source, target in likely_moves(gone, added)[0]:
        ours, theirs = before.get(source.top), after.get(target.top)
        if (ours and ours.definition) != (theirs and theirs.definition):
            apart |= {ours, theirs}

    def lifted(field: Unmapped, path: FieldPath | None) -> Unmapped:
        if path is None or path in apart:
            return field
        return replace(field, path=path, counterpart=path, tags=())

    return [lifted(f, before.get(f)) for f in gone], [lifted(f, after.get(f)) for f in added]


def _inherited(
    fields: list[Unmapped], own: Schema, other: Schema, ruled: set[FieldPath]
) -> dict[Unmapped, FieldPath]:
    heirs: dict[FieldPath, list[Unmapped]] = {}
    for field in fields:
        if (path := _path_in_base(field, own, other)) and path not in ruled:
            heirs.setdefault(path, []).append(field)
    return {
        field: path
        for path, group in heirs.items()
        if len({one.path for one in group}) > 1 and not _any_heir_has(other, path)
        for field in group
    }


def _path_in_base(field: Unmapped, own: Schema, other: Schema) -> FieldPath | None:
    """By the definition that declares it, if its object extends that in both versions."""
    key = field.path.steps[-1]
    declaring = {
        at.partition("/allOf/")[0]
        for variant in _objects(own, parent_of(field.path))
        for at in variant.applied
        if key in own.node(at).get("properties", ())
        and at.partition("/allOf/")[0] in variant.definitions
    }
    base = written_path(own, declaring.pop()) if len(declaring) == 1 else None
    if base is None:
        return None
    pointers = set(definition_pointers(other, base))
    objects = _objects(other, parent_of(field.counterpart))
    is_extended = any(pointers.intersection(one.visited) for one in objects)
    return FieldPath((key,), base) if is_extended else None


def _any_heir_has(schema: Schema, path: FieldPath) -> bool:
    """Then a rule on the base would also take the field from a type that keeps it."""
    pointers = set(definition_pointers(schema, path.definition or ""))
    starts = ("" if name is None else f"/$defs/{name}" for name in schema.origins)
    return any(
        pointers.intersection(variant.visited) and path.steps[0] in variant.properties
        for start in starts
        for variant in schema.shape((start,)).of_kind("object")
    )


def _objects(schema: Schema, path: FieldPath) -> list[Variant]:
    shape = shape_at(schema, path)
    return shape.of_kind("object") if shape else []
