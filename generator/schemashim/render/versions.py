"""The declarations by which the runtime knows a contract's versions."""

from schemashim.contract import Contract, Note, Version
from schemashim.render.python import Code, call, literal
from schemashim.runtime.values import ABSENT
from schemashim.schema.kinds import DIGITS


def version_package(version: Version) -> Code:
    return Code(f'f"{{__spec__.parent}}.{version.identifier}"')


def version_declaration(contract: Contract, version: Version) -> Code:
    facts = {}
    for name, note in version.facts.items():
        shape = version.schema.root.at(note.path.steps)
        facts[name] = call("Fact", str(note.path), digits=bool(shape and shape.annotation(DIGITS)))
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
    return call("DeprecatedField", str(note.path), use=use and str(use), removed_in=removed_in)
