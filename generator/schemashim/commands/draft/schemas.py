"""Takes schema files into a contract's folder, and names their versions."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from schemashim.core.paths import EACH
from schemashim.schema.dialects import BY_NAME, Options
from schemashim.schema.library import Library
from schemashim.schema.loading import load_schema
from schemashim.schema.paths import FieldPath
from schemashim.schema.places import fields
from schemashim.schema.shape import Schema
from schemashim.source.files import WorkingTree, normalized
from schemashim.source.findings import Findings, Position, WrongCall


@dataclass(frozen=True)
class Intake:
    versions: dict[str, str]
    """The `schema:` of each new version, by name."""
    version_field: FieldPath | None
    copies: dict[Path, bytes]


def take_in(
    references: list[str], folder: Path, dialect: str | None, field: FieldPath | None
) -> Intake:
    """Files outside the specs are copied, with those that they refer to, in their own layout."""
    paths = [normalized(Path(reference.partition("#")[0]).absolute()) for reference in references]
    if missing := [path for path in paths if not path.is_file()]:
        raise WrongCall(f"There is no file {os.path.relpath(missing[0])}.")
    library = Library(
        WorkingTree(), _common_folder(paths), BY_NAME.get(dialect or ""), confined=False
    )
    schemas = [
        load_schema(
            library,
            library.entry(Path(), reference, Position(reference)),
            Findings(),
            Options(),
        )
        for reference in references
    ]
    used = {at.source.document.path for schema in schemas for at in schema.origins.values()}
    files = sorted({normalized(path.absolute()) for path in used if path.is_file()})
    inside = all(path.is_relative_to(normalized(folder.parent.absolute())) for path in files)
    origin = normalized(folder.absolute()) if inside else _common_folder(files)
    places = {path: Path(os.path.relpath(path, origin)) for path in files}
    field = field or _version_field(schemas)
    markers = [_marker(schema, field) if field else None for schema in schemas]
    names = [marker or name for marker, name in zip(markers, _file_names(references), strict=True)]
    if len(set(names)) < len(names):
        raise WrongCall("Two of these schemas would give their versions the same name. Rename one.")
    entries = [
        places[path].as_posix() + "".join(r.partition("#")[1:])
        for path, r in zip(paths, references, strict=True)
    ]
    copies = {} if inside else {folder / place: path.read_bytes() for path, place in places.items()}
    return Intake(dict(zip(names, entries, strict=True)), field, copies)


def _common_folder(files: list[Path]) -> Path:
    return Path(os.path.commonpath([file.parent for file in files]))


def _marker(schema: Schema, field: FieldPath) -> str | None:
    shape = schema.root.at(field.steps)
    values = (
        {str(value) for value in shape.constants or () if type(value) in (str, int, float)}
        if shape
        else set()
    )
    return values.pop() if shape and len(values) == 1 else None


def _version_field(schemas: list[Schema]) -> FieldPath | None:
    """A constant that differs between the versions, and that is plainly about them."""
    for steps, _ in fields(schemas[-1].root):
        field = FieldPath(steps)
        if EACH in steps:
            continue
        markers = [_marker(schema, field) for schema in schemas if schema.root.at(steps)]
        if None in markers or len(set(markers)) < len(markers):
            continue
        is_named = re.search("version|^v$|^ver$|^[$_]?schema$", str(steps[-1]), re.IGNORECASE)
        are_numbered = all(re.fullmatch(r"v\d+|v?\d+(\.\d+){2}", str(marker)) for marker in markers)
        if is_named or (are_numbered and len(markers) > 1):
            return field
    return None


def _file_names(references: list[str]) -> list[str]:
    """By file, else by folder, else by pointer: the first that tells them apart."""
    files = [Path(reference.partition("#")[0]).absolute() for reference in references]
    choices = [
        [file.stem.removesuffix(".schema") for file in files],
        [file.parent.name for file in files],
        [reference.rpartition("/")[2] for reference in references],
    ]
    names = next((names for names in choices if len(set(names)) == len(names)), choices[0])
    return [re.sub(r"^v(?=\d)", "", name) for name in names]
