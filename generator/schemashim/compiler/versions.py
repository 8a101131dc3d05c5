"""Each version as the intermediate form has it."""

from schemashim.compiler.outline import Outline
from schemashim.contract.model import Contract, Note, Version
from schemashim.ir import program as ir
from schemashim.ir.types import Reference
from schemashim.runtime.descriptions import DeprecatedField
from schemashim.runtime.paths import EACH, Steps, join
from schemashim.schema.readers import reader_schema
from schemashim.schema.shape import Shape


def lower_version(
    contract: Contract, version: Version, outline: Outline, types: dict[str, Reference]
) -> ir.Version:
    root = version.schema.root
    policies = {c.extra_keys for c in contract.consumers if c.reads is version and c.extra_keys}
    readers = {policy: reader_schema(version.schema, policy) for policy in sorted(policies)}
    deprecated = (note for note in version.notes.values() if note.deprecated and contract.envelope)
    return ir.Version(
        version.name,
        version.identifier,
        version.schema.document,
        types,
        outline.roots,
        reader_schemas={
            name: one for name, one in readers.items() if one is not version.schema.document
        },
        markers={str(field): value for field, value in version.markers.items()},
        optional_markers=tuple(
            str(field)
            for field in version.markers
            if len(contract.version_fields) > 1 and not root.guarantees(field.steps)
        ),
        facts={
            name: _fact(version, note.path.steps, outline) for name, note in version.facts.items()
        },
        copies=tuple(ir.Copy(*paths) for paths in version.scoped_copies),
        deprecated_fields=tuple(_deprecated_field(contract, version, note) for note in deprecated),
        deprecated=version.deprecated,
        sunset=version.sunset,
        retired=version.retired,
        openapi=version.api.document if version.api else None,
        code=version.code,
        snapshot=version.schema.origins[None].source.document.data if version.code else None,
    )


def _fact(version: Version, steps: Steps, outline: Outline) -> ir.Fact:
    start, steps = (steps[:1], steps[1:]) if version.api else ((), steps)
    root = version.schema.root.at(start) or version.schema.root
    shape = root.at(steps) or root
    return ir.Fact(
        join(steps),
        outline.of(shape),
        digits=bool(shape.digits),
        always=EACH not in steps and root.guarantees(steps),
        type="".join(map(str, start)),
    )


def _deprecated_field(contract: Contract, version: Version, note: Note) -> DeprecatedField:
    use = note.deprecated and (note.deprecated.use or note.same_as)
    varies = _varies(version.schema.root, note.path.steps)
    return DeprecatedField(
        str(note.path), str(use) if use else None, contract.removal(version, note), varies
    )


def _varies(root: Shape, steps: Steps) -> bool:
    """Whether a value at the path may be of another field, or the field may lie deeper too."""
    shapes = [shape for n in range(len(steps) + 1) if (shape := root.at(steps[:n]))]
    return any(
        len(shape.not_null) > 1 or (step is EACH and shape.of_kind("object")) or shape.is_recursive
        for shape, step in zip(shapes, (*steps, None), strict=False)
    )
