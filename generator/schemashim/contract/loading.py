"""From `specs/NAME/contract.yaml` to a `Contract`."""

from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

from schemashim.contract.consumers import CaseReader, read_consumer
from schemashim.contract.cursor import Cursor
from schemashim.contract.model import Contract, Mapping, Version
from schemashim.contract.rules import RuleReader
from schemashim.contract.spec import ContractSpec, MappingSpec
from schemashim.contract.versions import VersionReader, read_version, require_distinct
from schemashim.core.paths import EACH
from schemashim.core.values import ABSENT
from schemashim.schema.dialects import BY_NAME, Options
from schemashim.schema.library import Library
from schemashim.schema.paths import FieldPath
from schemashim.source.documents import read_document, read_text
from schemashim.source.files import Files
from schemashim.source.findings import Findings, Position, Refused, suggest
from schemashim.source.layout import CONTRACT_FILE

if TYPE_CHECKING:
    from schemashim.contract.hooks import Signature


def load_contract(files: Files, folder: Path, findings: Findings) -> Contract | None:
    """As much of the contract as can be used. What cannot is in the findings."""
    path = folder / CONTRACT_FILE
    try:
        document = read_document(files, path, "invalid_spec", Position(path.as_posix()))
    except Refused as refused:
        findings.extend(refused.findings)
        return None
    place = Cursor(document, findings)
    spec = place.read(ContractSpec, {} if document.data is None else document.data)
    return _ContractReader(files, folder, place, spec).read() if spec else None


class _ContractReader:
    def __init__(self, files: Files, folder: Path, place: Cursor, spec: ContractSpec) -> None:
        self._files = files
        self._folder = folder
        self._place = place
        self._spec = spec
        self._field = self._version_field()
        self._readers = self._read_versions()
        self._versions: dict[str, Version] = {}
        self._hooks, self._signatures = self._read_hooks()

    def read(self) -> Contract:
        place, spec = self._place, self._spec
        drafts = [
            self._read_mapping(place / "mappings" / i, m) for i, m in enumerate(spec.mappings)
        ]
        markers = [one.marker for one in self._readers.values() if one.marker is not ABSENT]
        versions = {name: one.finish(self._field, markers) for name, one in self._readers.items()}
        self._versions = versions
        mappings = [
            Mapping(
                at.position,
                versions[written.old],
                versions[written.new],
                written.direction,
                written.unknown_keys,
                tuple(rules.rules),
                frozenset(rules.refused_paths),
            )
            for at, written, rules in filter(None, drafts)
        ]
        consumers = [
            read_consumer(place / "consumers" / name, name, written, self._find)
            for name, written in spec.consumers.items()
        ]
        facts = list(dict.fromkeys(fact for version in versions.values() for fact in version.facts))
        reader = CaseReader(self._files, self._folder, self._find, list(spec.consumers), facts)
        cases = [
            reader.read(place / "cases" / name, name, case) for name, case in spec.cases.items()
        ]
        default = spec.default_version and self._find(
            place / "default_version", spec.default_version
        )
        if default and default.retired:
            message = f"the default version {default.name} is retired"
            (place / "default_version").refuse(message, "Name another.", "unsupported_version")
        window = 2 * spec.envelope if spec.deprecation_window is None else spec.deprecation_window
        return Contract(
            self._folder.name,
            self._folder,
            place.position,
            versions,
            self._field,
            tuple(mappings),
            tuple(filter(None, consumers)),
            tuple(filter(None, cases)),
            self._hooks,
            spec.envelope,
            spec.default_version,
            window,
            tuple(spec.integrations),
            spec.dialect,
            place.refused_under("versions"),
            place.refused_under("consumers"),
            role=spec.role,
            accepted={one.id: one.reason for one in spec.accepted},
        )

    def _version_field(self) -> FieldPath | None:
        if self._spec.version_field is None:
            return None
        field = FieldPath.parse(self._spec.version_field)
        if field.definition is None and EACH not in field.steps:
            return field
        (self._place / "version_field").refuse(
            f"{field} is not one place", "Use keys from the root."
        )
        return None

    def _read_versions(self) -> dict[str, VersionReader]:
        spec = self._spec
        library = Library(self._files, self._folder.parent, BY_NAME.get(spec.dialect or ""))
        found = [
            read_version(
                self._place / "versions" / name,
                name,
                written,
                self._folder,
                library,
                self._field,
                Options(frozenset(spec.formats.ignore), spec.role),
            )
            for name, written in spec.versions.items()
        ]
        readers = list(filter(None, found))
        require_distinct(readers)
        for earlier, later in pairwise(readers):
            later.inherit_deprecations(earlier)
        field = self._field
        if field and None not in found and not any(r.schema.root.at(field.steps) for r in readers):
            mend = "Correct it, or remove it if payloads carry no version."
            place = self._place / "version_field"
            place.refuse(f"no version has a field {field}", mend, "unknown_field")
        return {reader.name: reader for reader in readers}

    def _read_hooks(self) -> "tuple[str | None, dict[str, Signature] | None]":
        path = self._folder / "hooks.py"
        if not self._files.exists(path):
            return None, None
        from schemashim.contract.hooks import signatures  # libcst is slow to import.

        try:
            source = read_text(self._files, path, "invalid_spec", Position(path.as_posix()))
            return source, signatures(source, path)
        except Refused as refused:
            self._place.absorb(refused)
            return None, None

    def _is_declared(self, place: Cursor, name: str) -> bool:
        if name not in self._spec.versions:
            mend = f"Declare it under `versions`. {suggest(name, self._spec.versions)}"
            place.refuse(f"version {name} is not declared", mend, "unsupported_version")
        return name in self._readers

    def _find(self, place: Cursor, name: str) -> Version | None:
        return self._versions[name] if self._is_declared(place, name) else None

    def _read_mapping(
        self, place: Cursor, written: Any
    ) -> tuple[Cursor, MappingSpec, RuleReader] | None:
        spec = place.read(MappingSpec, written)
        if spec is None:
            return None
        if not self._is_declared(place / "old", spec.old) & self._is_declared(
            place / "new", spec.new
        ):
            return None
        order = list(self._spec.versions)
        if order.index(spec.old) >= order.index(spec.new):
            message = f"version {spec.old} is not older than version {spec.new}"
            place.refuse(message, "List the versions oldest first, and map from old to new.")
            return None
        old, new = self._readers[spec.old], self._readers[spec.new]
        reader = RuleReader(spec, old.schema, new.schema, self._signatures)
        for index, item in enumerate(spec.rules):
            reader.read(place / "rules" / index, item)
        for rule in reader.rules:
            if rule.old and rule.new:
                old.imply_digits(rule, rule.old[0])
                new.imply_digits(rule, rule.new[0])
        return place, spec, reader
