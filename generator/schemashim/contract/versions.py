"""The versions of a contract: their schemas, markers and notes."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from schemashim.contract.api_paths import schema_of_types
from schemashim.contract.converters.digits import Digits
from schemashim.contract.cursor import Cursor
from schemashim.contract.markers import marker_keywords, read_markers
from schemashim.contract.model import Note, Rule, Version
from schemashim.contract.notes import NoteReader
from schemashim.contract.spec import VersionSpec
from schemashim.runtime.values import ABSENT, identity, same
from schemashim.schema.annotate import annotated
from schemashim.schema.dialects import SchemaOptions
from schemashim.schema.digits import digits_keywords
from schemashim.schema.library import Library
from schemashim.schema.loading import load_schema
from schemashim.schema.openapi import Api, Operation, load_api
from schemashim.schema.paths import FieldPath
from schemashim.schema.places import shape_at
from schemashim.schema.shape import Schema
from schemashim.source.findings import Refused
from schemashim.source.names import version_identifier


@dataclass
class VersionReader:
    """A version that is still being loaded. The mappings can add to its schema."""

    place: Cursor
    name: str
    spec: VersionSpec
    schema: Schema
    markers: dict[FieldPath, Any]
    notes: NoteReader
    api: Api | None
    served: dict[str, Operation]

    def inherit_deprecations(self, earlier: "VersionReader") -> None:
        """Inherit the previous version's announced removals, unless this one has its own."""
        notes = self.notes.notes
        for path, note in earlier.notes.notes.items():
            is_announced = note.deprecated and note.deprecated.removed_in
            own = notes.get(path, Note(path, note.locate))
            if is_announced and not own.deprecated and shape_at(self.schema, path):
                notes[path] = replace(own, deprecated=note.deprecated)
                self.schema = annotated(self.schema, [(path, {"deprecated": True})])

    def finish(self, markers: dict[FieldPath, list[Any]]) -> Version:
        """Build the version. `markers` has every version's value for each version field."""
        additions = [
            marker_keywords(field, self.markers.get(field, ABSENT), values)
            for field, values in markers.items()
            if values and not self._tells_version_itself(field)
        ]
        schema = annotated(self.schema, additions)
        spec = self.spec
        return Version(
            self.name,
            self.place.at_key.position,
            schema,
            self.markers,
            self.notes.notes,
            spec.deprecated or bool(spec.sunset),
            spec.sunset,
            spec.retired,
            self.api,
            spec.code,
            self.served,
        )

    def _tells_version_itself(self, field: FieldPath) -> bool:
        shape = self.schema.root.at(field.steps)
        if shape is None:
            return all(
                v.closed and field.steps[0] not in v.properties
                for v in self.schema.root.of_kind("object")
            )
        return shape.constants is not None and all(
            same(v, self.markers.get(field)) for v in shape.constants
        )


def read_version(
    place: Cursor,
    name: str,
    written: Any,
    folder: Path,
    library: Library,
    fields: tuple[FieldPath, ...],
    options: SchemaOptions,
) -> VersionReader | None:
    spec = place.read(VersionSpec, written)
    if spec is None:
        return None
    if bool(spec.file) == bool(spec.openapi):
        place.refuse(
            "a version has one schema or one OpenAPI document", "Give it `schema:` or `openapi:`."
        )
        return None
    try:
        named_at = (place / ("schema" if spec.file else "openapi")).position
        root = library.entry(folder, spec.file or spec.openapi or "", named_at)
        api = load_api(library, root, place.findings, options) if spec.openapi else None
        schema = (
            schema_of_types(api) if api else load_schema(library, root, place.findings, options)
        )
    except Refused as refused:
        place.absorb(refused)
        return None
    if spec.sunset and not isinstance(spec.deprecated, bool) and spec.sunset < spec.deprecated:
        (place / "sunset").refuse("the sunset comes before the deprecation", "Correct the dates.")
    notes = NoteReader(place / "fields", name, schema)
    notes.read(spec.fields)
    markers = read_markers(place, name, spec.marker, schema, fields)
    served = dict(api.operations) if api else {}
    return VersionReader(place, name, spec, notes.annotate(), markers, notes, api, served)


def require_distinct(versions: list[VersionReader]) -> None:
    names: dict[str, str] = {}
    markers: dict[object, str] = {}
    for version in versions:
        name, identifier = version.name, version_identifier(version.name)
        # Each version is also a folder, and some file systems ignore case.
        if (earlier := names.setdefault(identifier.lower(), name)) != name:
            message = f"versions {earlier} and {name} are both {identifier} in Python"
            version.place.at_key.refuse(message, "Rename one.")
        marker = tuple((field, identity(value)) for field, value in version.markers.items())
        if marker and (earlier := markers.setdefault(marker, name)) != name:
            shown = ", ".join(map(json.dumps, version.markers.values()))
            message = f"versions {earlier} and {name} have the same marker, {shown}"
            version.place.at_key.refuse(message, "Give each its own, or remove version_field.")


def with_implied_digits(schema: Schema, rules: list[Rule], side: str) -> Schema:
    """Give the string side of each `digits` converter the default policy, unless it has one."""
    for rule in rules:
        if isinstance(rule.converter, Digits) and rule.old and rule.new:
            shape = shape_at(schema, path := getattr(rule, side)[0])
            if shape and shape.kinds - {"null"} == {"string"} and not shape.digits:
                schema = annotated(schema, [(path, digits_keywords())])
    return schema
