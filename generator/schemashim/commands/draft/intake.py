"""Takes schemas, OpenAPI documents and custom resource definitions in as named versions."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from schemashim.commands.draft.markers import marker_value, name_of, version_fields, written_marker
from schemashim.commands.draft.staging import Staged, common_folder, files_needed
from schemashim.contract.model import Contract
from schemashim.schema.dialects import BY_NAME, Dialect, SchemaOptions, of_document
from schemashim.schema.library import Library
from schemashim.schema.loading import load_schema
from schemashim.schema.paths import FieldPath
from schemashim.schema.resources import Location
from schemashim.schema.shape import Schema
from schemashim.source.files import WorkingTree, normalized
from schemashim.source.findings import Findings, Position, WrongCall, refusal

_API_VERSION = FieldPath(("apiVersion",))


@dataclass(frozen=True)
class NewVersion:
    reference: str
    """From the contract's folder."""
    marker: Any = None
    """Only where neither the schema nor the version's name gives it."""


@dataclass(frozen=True)
class Intake:
    versions: dict[str, NewVersion]
    """Those that the contract lacks, by name."""
    version_fields: tuple[FieldPath, ...] = ()
    is_api: bool = False
    is_custom_resource: bool = False


@dataclass(frozen=True)
class _Source:
    root: Location
    reference: str
    """The part from `#` on, and before it the file's place, once that is known."""

    @property
    def file(self) -> Path:
        return normalized(self.root.source.document.path.absolute())

    @property
    def info_version(self) -> str | None:
        """Of an OpenAPI document."""
        return self.root.source.document.text_at(("info", "version"))

    @property
    def api_version(self) -> str | None:
        """Of a custom resource, such as `example.com/v1beta1`."""
        data, pointer = self.root.source.data, self.root.pointer
        if of_document(data) != Dialect.KUBERNETES or pointer[:2] + pointer[3:] != _in_crd():
            return None
        return f"{data['spec'].get('group')}/{data['spec']['versions'][pointer[2]].get('name')}"


def take_in(
    references: list[str],
    files: Staged,
    folder: Path,
    dialect: str | None,
    contract: Contract | None,
) -> Intake:
    paths = [Path(reference.partition("#")[0]) for reference in references]
    if missing := [path for path in paths if not path.is_file()]:
        raise WrongCall(f"There is no file {os.path.relpath(missing[0])}.")
    stated = BY_NAME.get((contract.dialect if contract else dialect) or "")
    library = Library(WorkingTree(), common_folder(paths), stated, confined=False)
    sources = [one for reference in references for one in _sources(library, reference)]
    are_apis = {of_document(one.root.value) is not None for one in sources}
    if len(are_apis | ({bool(contract.api)} if contract else set())) > 1:
        raise WrongCall("A contract's versions are all whole OpenAPI documents, or all schemas.")
    label = re.sub(r"[^\w.-]|^\.", "_", sources[0].info_version or "")
    places = files.copy_in(files_needed(library, [one.root for one in sources]), folder, label)
    sources = [
        replace(one, reference=places[one.file].as_posix() + one.reference) for one in sources
    ]
    if are_apis == {True}:
        intake = _documents(sources, contract)
    else:
        staged = Library(files, folder.parent, stated)
        roots = [staged.entry(folder, one.reference, one.root.position) for one in sources]
        schemas = [load_schema(staged, root, Findings(), SchemaOptions()) for root in roots]
        intake = _schemas(sources, schemas, contract)
    for name in contract.versions if contract else ():
        if name in intake.versions and _differs(
            contract, name, intake.versions.pop(name).reference
        ):
            raise WrongCall(f"Version {name} has another schema already. Edit that.")
    return intake


def _documents(sources: list[_Source], contract: Contract | None) -> Intake:
    own = [
        None if _differs(contract, one.info_version, one.reference) else one.info_version
        for one in sources
    ]
    versions = [NewVersion(one.reference) for one in sources]
    return Intake(dict(zip(_names(own, sources), versions, strict=True)), is_api=True)


def _schemas(sources: list[_Source], schemas: list[Schema], contract: Contract | None) -> Intake:
    fields = contract.version_fields if contract else _version_fields(sources, schemas)
    markers = [_markers(*pair, fields) for pair in zip(sources, schemas, strict=True)]
    own = [
        one.api_version.rpartition("/")[2] if one.api_version else name_of(values)
        for one, values in zip(sources, markers, strict=True)
    ]
    parts = zip(_names(own, sources), sources, schemas, markers, strict=True)
    versions = {
        name: NewVersion(source.reference, written_marker(values, name, schema, fields))
        for name, source, schema, values in parts
    }
    return Intake(versions, fields, is_custom_resource=all(one.api_version for one in sources))


def _differs(contract: Contract | None, name: str | None, reference: str) -> bool:
    """Whether the contract has a version of that name, whose schema is in another file."""
    if not (contract and name and name in contract.versions):
        return False
    declared = next(iter(contract.versions[name].schema.origins.values())).source.document.path
    return normalized(declared) != normalized(contract.folder / reference.partition("#")[0])


def _in_crd(*index: int) -> tuple[str | int, ...]:
    return "spec", "versions", *index, "schema", "openAPIV3Schema"


def _sources(library: Library, reference: str) -> list[_Source]:
    """One, or each version of a custom resource definition, oldest first."""
    root = library.entry(Path(), reference, Position(reference.partition("#")[0]))
    if of_document(root.value) != Dialect.KUBERNETES:
        return [_Source(root, "".join(reference.partition("#")[1:]))]
    listed = root.follow("/spec/versions")
    count = len(listed.value) if listed and isinstance(listed.value, list) else 0
    pointers = ["/" + "/".join(map(str, _in_crd(index))) for index in range(count)]
    found = [_Source(at, f"#{one}") for one in pointers if (at := root.follow(one))]
    if not found or len(found) < count:
        message = "each of spec.versions needs its own schema.openAPIV3Schema"
        raise refusal(root.position, "invalid_schema", message, "Use apiextensions.k8s.io/v1.")
    return sorted(found, key=lambda one: _age(str(one.api_version)))


def _age(api_version: str) -> tuple[int, str, int]:
    """v1alpha1, v1beta1, v1 and v2alpha1 follow each other, in whatever order they are listed."""
    match = re.search(r"/v(\d+)(?:(alpha|beta)(\d+))?$", api_version)
    return (int(match[1]), match[2] or "stable", int(match[3] or 0)) if match else (0, "", 0)


def _version_fields(sources: list[_Source], schemas: list[Schema]) -> tuple[FieldPath, ...]:
    if all(one.api_version for one in sources):
        is_declared = any(schema.root.at(_API_VERSION.steps) for schema in schemas)
        return (_API_VERSION,) if is_declared else ()
    return version_fields(schemas)


def _markers(source: _Source, schema: Schema, fields: tuple[FieldPath, ...]) -> list[Any]:
    if source.api_version and fields == (_API_VERSION,) and schema.root.at(_API_VERSION.steps):
        return [source.api_version]
    return [marker_value(schema, field) for field in fields]


def _names(own: list[str | None], sources: list[_Source]) -> list[str]:
    """What each version calls itself, else the part of the paths that tells them apart."""
    files = [
        [one.file.stem.removesuffix(".schema"), *one.file.parent.parts[::-1]] for one in sources
    ]
    pointers = [[*map(str, one.root.pointer[::-1])] for one in sources]
    choices = [
        [re.sub(r"^v(?=\d)", "", name) for name in names]
        for names in (*zip(*files, strict=False), *zip(*pointers, strict=False))
    ]
    distinct = next((names for names in choices if len(set(names)) == len(names)), choices[0])
    for names in ([name or other for name, other in zip(own, distinct, strict=True)], distinct):
        if len(set(names)) == len(names):
            return names
    raise WrongCall("Two of these schemas would give their versions the same name. Rename one.")
