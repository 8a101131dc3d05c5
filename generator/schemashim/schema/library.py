"""Finds the schemas that a contract and its references name. Nothing is ever fetched."""

import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import quote, unquote

import jsonschema_rs

from schemashim.schema import dialects
from schemashim.schema.dialects import Dialect
from schemashim.schema.resources import Location, Resource, SchemaFile, absolute
from schemashim.source.documents import SourceDocument, read_document
from schemashim.source.files import Files, normalized
from schemashim.source.findings import Position, Refused, refusal
from schemashim.source.progress import announce
from schemashim.source.yaml_values import plain_schemas

_SUFFIXES = (".json", ".yaml", ".yml")


class Library:
    def __init__(
        self, files: Files, specs: Path, dialect: Dialect | None, *, confined: bool = True
    ) -> None:
        self._confined = confined
        self._files = files
        self._specs = specs
        self._dialect = dialect
        self._sources: dict[tuple[Path, Dialect], SchemaFile] = {}
        self._by_uri: dict[Dialect, dict[str, list[Resource]]] = {}

    def entry(self, folder: Path, reference: str, named_at: Position) -> Location:
        """The schema that a version names, as `file` or `file#/pointer`."""
        file, _, fragment = reference.partition("#")
        path = normalized(folder / file.replace("\\", "/"))
        source = self._source(path, Dialect.DRAFT_2020, named_at)
        location = _within(source.resources[()], unquote(fragment))
        if location is None:
            message = f"{path} has nothing at #{fragment}"
            raise refusal(named_at, "invalid_schema", message, "Correct the part after #.")
        return location

    def resolve(self, reference: Location) -> Location:
        """The target of the `$ref` value at a location."""
        text, here = reference.value, reference.resource
        if not isinstance(text, str):
            raise refusal(reference.position, "invalid_schema", "a $ref must be text", "Quote it.")
        address, _, fragment = text.partition("#")
        resource = self._resource(address, reference) if address else here
        target = resource and _within(resource, unquote(fragment))
        # A nested schema's pointer may start at the top of its file.
        if not target and not address:
            target = _within(here.source.resources[()], unquote(fragment))
        if not target:
            mend = f"Correct it, or save the schema that it names under {self._specs}."
            message = f"{text} names nothing under {self._specs}, and references are never fetched"
            raise refusal(reference.position, "invalid_schema", message, mend)
        return target

    def _resource(self, address: str, reference: Location) -> Resource | None:
        here = reference.resource
        uri = absolute(here.uri, address)
        if embedded := here.source.by_uri.get(uri):
            return embedded
        path = normalized(here.source.document.path.parent / unquote(address))
        neighbour = None
        if (not self._confined or self._is_under_specs(path)) and self._files.exists(path):
            neighbour = self._source(path, here.dialect, reference.position).resources[()]
            if uri.startswith("file:") or neighbour.uri == uri:
                return neighbour
        return _metaschema(uri) or self._by_id(uri, reference) or neighbour

    def _by_id(self, uri: str, reference: Location) -> Resource | None:
        """Find a resource by `$id`. Of several files, take the one nearest to the reference."""
        folder = reference.source.document.path.parent.absolute()
        found: dict[int, list[Resource]] = {}
        for resource in self._identified(reference.resource.dialect).get(uri, ()):
            path = resource.source.document.path.absolute()
            found.setdefault(len(os.path.commonpath([folder, path])), []).append(resource)
        if not found:
            return None
        first, *others = found[max(found)]
        for other in others:
            if other.source.data != first.source.data:
                paths = f"{first.source.document.path} and {other.source.document.path}"
                message = f"both {paths} have the $id {uri}"
                raise refusal(
                    reference.position, "invalid_schema", message, "Refer to one by path."
                )
        return first

    def _identified(self, dialect: Dialect) -> dict[str, list[Resource]]:
        """Every resource under the specs folder, by its URI."""
        if dialect not in self._by_uri:
            found = self._by_uri[dialect] = {}
            for path in filter(self._may_be_schema, self._files.under(self._specs)):
                with suppress(Refused):  # Not every file here is a schema.
                    for uri, resource in self._source(path, dialect, Position("")).by_uri.items():
                        found.setdefault(uri, []).append(resource)
        return self._by_uri[dialect]

    def _may_be_schema(self, path: Path) -> bool:
        return path.suffix in _SUFFIXES and path.stem != "contract" and self._is_under_specs(path)

    def _is_under_specs(self, path: Path) -> bool:
        with suppress(OSError, ValueError):
            return path.resolve().is_relative_to(self._specs.resolve())
        return False

    def _source(self, path: Path, inherited: Dialect, named_at: Position) -> SchemaFile:
        dialect = self._dialect or inherited
        if (path, dialect) not in self._sources:
            announce(f"Reading {path}")
            document = read_document(self._files, path, "invalid_schema", named_at)
            data = plain_schemas(document.data) if document.composed else document.data
            uri = f"file:///{quote(path.absolute().as_posix().lstrip('/'))}"
            self._sources[path, dialect] = SchemaFile(
                document, data, uri, dialect, bool(self._dialect)
            )
        return self._sources[path, dialect]


def _within(resource: Resource, fragment: str) -> Location | None:
    if fragment and not fragment.startswith("/"):
        pointer = resource.anchors.get(fragment)
        return None if pointer is None else Location(resource.source, pointer)
    return Location(resource.source, resource.pointer).follow(fragment)


@cache
def _metaschema(uri: str) -> Resource | None:
    """Load a draft's metaschema from the copy that comes with the validator."""
    draft = dialects.named_by(re.sub(r"/meta/[\w-]+$", "/schema", uri))
    if draft is None:
        return None
    scheme = "https" if draft >= Dialect.DRAFT_2019 else "http"
    known = re.sub(r"^https?", scheme, uri)
    root = {"$schema": re.sub(r"/meta/[\w-]+$", "/schema", known), "$ref": known}
    try:
        data = (
            jsonschema_rs.Registry([("urn:root", root)]).resolver("urn:root").lookup(known).contents
        )
    except (ValueError, jsonschema_rs.ReferencingError):
        return None
    return SchemaFile(
        SourceDocument(Path(known), b"", data), data, known, draft, stated=True
    ).resources[()]
