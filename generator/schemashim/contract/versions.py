"""The versions of a contract: their schemas, markers and notes."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from schemashim.contract.converters.digits import Digits
from schemashim.contract.cursor import Cursor
from schemashim.contract.markers import marker_keywords, read_marker
from schemashim.contract.model import Note, Rule, Version
from schemashim.contract.notes import NoteReader
from schemashim.contract.spec import VersionSpec
from schemashim.core.values import ABSENT, same
from schemashim.schema.annotate import annotated
from schemashim.schema.dialects import Options
from schemashim.schema.digits import digits_keywords
from schemashim.schema.library import Library
from schemashim.schema.loading import load_schema
from schemashim.schema.paths import FieldPath
from schemashim.schema.places import shape_at
from schemashim.schema.shape import Schema
from schemashim.source.findings import Refused
from schemashim.source.names import version_identifier


@dataclass
class VersionReader:
    """A version whose schema the mappings can still add to."""

    place: Cursor
    name: str
    spec: VersionSpec
    schema: Schema
    marker: Any
    notes: NoteReader

    def imply_digits(self, rule: Rule, path: FieldPath) -> None:
        """The string side of a `digits` converter has the default policy unless it states one."""
        shape = shape_at(self.schema, path)
        is_bare_text = shape and shape.kinds - {"null"} == {"string"} and not shape.digits
        if is_bare_text and isinstance(rule.converter, Digits):
            self.schema = annotated(self.schema, [(path, digits_keywords())])

    def inherit_deprecations(self, earlier: "VersionReader") -> None:
        """A removal that is announced holds until it comes, whether or not it is repeated."""
        notes = self.notes.notes
        for path, note in earlier.notes.notes.items():
            is_announced = note.deprecated and note.deprecated.removed_in
            own = notes.get(path, Note(path, note.position))
            if is_announced and not own.deprecated and shape_at(self.schema, path):
                notes[path] = replace(own, deprecated=note.deprecated)
                self.schema = annotated(self.schema, [(path, {"deprecated": True})])

    def finish(self, field: FieldPath | None, markers: list[Any]) -> Version:
        schema = self.schema
        if field and markers and not self._tells_version_itself(field):
            schema = annotated(schema, [marker_keywords(field, self.marker, markers)])
        spec = self.spec
        return Version(
            self.name,
            self.place.at_key.position,
            schema,
            self.marker,
            self.notes.notes,
            spec.deprecated or bool(spec.sunset),
            spec.sunset,
            spec.retired,
        )

    def _tells_version_itself(self, field: FieldPath) -> bool:
        shape = self.schema.root.at(field.steps)
        if shape is None:
            return all(
                v.closed and field.steps[0] not in v.properties
                for v in self.schema.root.of_kind("object")
            )
        return shape.constants is not None and all(same(v, self.marker) for v in shape.constants)


def read_version(
    place: Cursor,
    name: str,
    written: Any,
    folder: Path,
    library: Library,
    field: FieldPath | None,
    options: Options,
) -> VersionReader | None:
    spec = place.read(VersionSpec, written)
    if spec is None:
        return None
    try:
        root = library.entry(folder, spec.file, (place / "schema").position)
        schema = load_schema(library, root, place.findings, options)
    except Refused as refused:
        place.absorb(refused)
        return None
    if spec.sunset and not isinstance(spec.deprecated, bool) and spec.sunset < spec.deprecated:
        (place / "sunset").refuse("the sunset comes before the deprecation", "Correct the dates.")
    notes = NoteReader(place / "fields", name, schema)
    notes.read(spec.fields)
    marker = read_marker(place, name, spec.marker, schema, field)
    return VersionReader(place, name, spec, notes.annotate(), marker, notes)


def require_distinct(versions: list[VersionReader]) -> None:
    for index, version in enumerate(versions):
        for earlier in versions[:index]:
            both = f"versions {earlier.name} and {version.name}"
            identifier = version_identifier(version.name)
            # Each version is also a folder, and some file systems ignore case.
            if identifier.lower() == version_identifier(earlier.name).lower():
                version.place.at_key.refuse(
                    f"{both} are both {identifier} in Python", "Rename one."
                )
            if version.marker is not ABSENT and same(version.marker, earlier.marker):
                message = f"{both} have the same marker, {json.dumps(version.marker)}"
                version.place.at_key.refuse(message, "Give each its own, or remove version_field.")
