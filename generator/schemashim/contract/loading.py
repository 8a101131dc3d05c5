"""From `specs/NAME/contract.yaml` to a `Contract`."""

import re
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

from schemashim.contract.api_paths import is_skipped
from schemashim.contract.consumers import CaseReader, read_consumer
from schemashim.contract.cursor import Cursor
from schemashim.contract.model import Contract, Mapping, Version
from schemashim.contract.rules import RuleReader
from schemashim.contract.served import MappedVersions, lend_messages
from schemashim.contract.spec import ApiSpec, ContractSpec, MappingSpec
from schemashim.contract.versions import (
    VersionReader,
    read_version,
    require_distinct,
    with_implied_digits,
)
from schemashim.runtime.paths import EACH
from schemashim.schema.dialects import BY_NAME, SchemaOptions
from schemashim.schema.library import Library
from schemashim.schema.paths import FieldPath
from schemashim.source.documents import read_document, read_text
from schemashim.source.files import Files
from schemashim.source.findings import Findings, Position, Refused, suggest
from schemashim.source.layout import CONTRACT_FILE

if TYPE_CHECKING:
    from schemashim.contract.hooks import Signature


def load_contract(
    files: Files, folder: Path, findings: Findings, *, keeps_unread: bool = False
) -> Contract | None:
    """Load the usable parts of a contract. Report the other parts in `findings`.

    With `keeps_unread`, its schemas keep the keywords that only `diff` compares.
    """
    path = folder / CONTRACT_FILE
    try:
        document = read_document(files, path, "invalid_spec", Position(path.as_posix()))
    except Refused as refused:
        findings.extend(refused.findings)
        return None
    place = Cursor(document, findings)
    spec = place.read(ContractSpec, {} if document.data is None else document.data)
    return _ContractReader(files, folder, place, spec, keeps_unread).read() if spec else None


class _ContractReader:
    def __init__(
        self, files: Files, folder: Path, place: Cursor, spec: ContractSpec, keeps_unread: bool
    ) -> None:
        self._keeps_unread = keeps_unread
        self._files = files
        self._folder = folder
        self._place = place
        self._spec = spec
        self._header = (spec.api or ApiSpec()).header
        self._fields = self._version_fields()
        self._readers = self._read_versions()
        self._versions: dict[str, Version] = {}
        self._hooks, self._signatures = self._read_hooks()

    def read(self) -> Contract:
        place, spec = self._place, self._spec
        drafts = [
            self._read_mapping(place / "mappings" / i, m) for i, m in enumerate(spec.mappings)
        ]
        readers = self._readers.values()
        if all(one.api for one in readers):
            order = list(self._readers)
            hops = [
                MappedVersions(
                    self._readers[written.old], self._readers[written.new], rules.type_rules
                )
                for _, written, rules in filter(None, drafts)
            ]
            lend_messages(sorted(hops, key=lambda hop: order.index(hop.new.name)))
        markers = {
            field: [one.markers[field] for one in readers if field in one.markers]
            for field in self._fields
        }
        versions = {one.name: one.finish(markers) for one in readers}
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
                written.unfit,
                tuple(rules.type_rules),
                tuple(rules.branch_rules),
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
        window = spec.deprecation_window
        if window is None:
            window = 2 if spec.envelope else 0
        return Contract(
            self._folder.name,
            self._folder,
            place.position,
            versions,
            self._fields,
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
            api=self._api(),
            stash=FieldPath.parse(spec.stash) if spec.stash else None,
        )

    def _api(self) -> ApiSpec | None:
        place, spec = self._place, self._spec
        if not spec.api and not any(one.api for one in self._readers.values()):
            return None
        for one in self._readers.values():
            if not one.api:
                one.place.refuse(
                    "a version of an API is a whole document", "Name it with `openapi:`."
                )
            if any(note.same_as for note in one.notes.notes.values()):
                (one.place / "fields").refuse("`same_as` is for a payload contract", "Remove it.")
        for key in ("version_field", "envelope", "integrations", "stash"):
            if getattr(spec, key):
                (place / key).at_key.refuse(f"an API contract has no {key}", "Remove it.")
        api = spec.api or ApiSpec()
        if not re.fullmatch(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+", api.header):
            (place / "api" / "header").refuse(
                "this is no header's name", "Write it as in Shop-Version."
            )
        if api.prefix and not re.fullmatch(r"/[^{}]*\{version\}[^{}]*(?<!/)", api.prefix):
            (place / "api" / "prefix").refuse(
                "a prefix holds {version} once", "Write it as in /v{version}."
            )
        operations = [
            name for one in self._readers.values() if one.api for name in one.api.operations
        ]
        for index, pattern in enumerate(api.skip):
            if not any(is_skipped(name, [pattern]) for name in operations):
                message = f"no version has an operation that matches {pattern}"
                (place / "api" / "skip" / index).refuse(
                    message, suggest(pattern, operations), "warning"
                )
        return api

    def _version_fields(self) -> tuple[FieldPath, ...]:
        fields = tuple(map(FieldPath.parse, self._spec.version_field))
        for field in fields:
            if field.definition is not None or EACH in field.steps:
                message = f"{field} is not one place"
                (self._place / "version_field").refuse(message, "Use keys from the root.")
                return ()
        return fields

    def _read_versions(self) -> dict[str, VersionReader]:
        spec = self._spec
        library = Library(self._files, self._folder.parent, BY_NAME.get(spec.dialect or ""))
        is_snapshot = any(
            isinstance(one, dict) and one.get("code") for one in spec.versions.values()
        )
        options = SchemaOptions(
            frozenset(spec.formats.ignore),
            spec.role,
            is_snapshot,
            self._header,
            keeps_unread=self._keeps_unread,
        )
        found = [
            read_version(
                self._place / "versions" / name,
                name,
                written,
                self._folder,
                library,
                self._fields,
                options,
            )
            for name, written in spec.versions.items()
        ]
        readers = list(filter(None, found))
        require_distinct(readers)
        for earlier, later in pairwise(readers):
            later.inherit_deprecations(earlier)
        for field in self._fields if None not in found else ():
            if not any(reader.schema.root.at(field.steps) for reader in readers):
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
        has_old = self._is_declared(place / "old", spec.old)
        has_new = self._is_declared(place / "new", spec.new)
        if not (has_old and has_new):
            return None
        order = list(self._spec.versions)
        if order.index(spec.old) >= order.index(spec.new):
            message = f"version {spec.old} is not older than version {spec.new}"
            place.refuse(message, "List the versions oldest first, and map from old to new.")
            return None
        old, new = self._readers[spec.old], self._readers[spec.new]
        reader = RuleReader(spec, old.schema, new.schema, self._signatures, self._header)
        reader.read(place / "rules", spec.rules)
        old.schema = with_implied_digits(old.schema, reader.rules, "old")
        new.schema = with_implied_digits(new.schema, reader.rules, "new")
        return place, spec, reader
