"""The declarations by which the runtime knows a contract's versions."""

from schemashim.backends.python.syntax import Code, call, literal
from schemashim.contract.model import Contract, Note, Version
from schemashim.core.paths import EACH, Steps
from schemashim.core.values import ABSENT
from schemashim.schema.places import fields
from schemashim.schema.shape import Shape


def version_package(version: Version) -> Code:
    return Code(f'f"{{__spec__.parent}}.{version.identifier}"')


def version_declaration(contract: Contract, version: Version) -> Code:
    facts = {}
    for name, note in version.facts.items():
        shape = version.schema.root.at(note.path.steps)
        facts[name] = call("Fact", str(note.path), digits=bool(shape and shape.digits))
    return call(
        "Version",
        contract.name,
        version.name,
        version_package(version),
        contract.model_name(version),
        marker=None if version.marker is ABSENT else Code(literal(version.marker)),
        marker_path=contract.version_field and str(contract.version_field),
        facts=facts,
        copies=copies_of(version),
        deprecated_fields=tuple(
            _deprecated_field(contract, version, note)
            for note in version.notes.values()
            if note.deprecated
        ),
        deprecated=version.deprecated,
        sunset=version.sunset,
        retired=version.retired,
    )


def copies_of(version: Version) -> tuple[Code, ...]:
    copies = version.runtime_copies
    return tuple(call("Copy", copy.field, copy.original, scope=copy.scope) for copy in copies)


def _deprecated_field(contract: Contract, version: Version, note: Note) -> Code:
    use = note.deprecated and (note.deprecated.use or note.same_as)
    removed_in = contract.removal(version, note)
    return call(
        "DeprecatedField",
        str(note.path),
        use=use and str(use),
        removed_in=removed_in,
        varies=_varies(version.schema.root, note.path.steps),
    )


def _varies(root: Shape, steps: Steps) -> bool:
    """Whether a value at the path may be of another field, or the field may lie deeper too."""
    shapes = [shape for n in range(len(steps) + 1) if (shape := root.at(steps[:n]))]
    return any(
        len(shape.not_null) > 1
        or (step is EACH and shape.of_kind("object"))
        or any(inner.variants == shape.variants for _, inner in fields(shape))
        for shape, step in zip(shapes, (*steps, None), strict=False)
    )
