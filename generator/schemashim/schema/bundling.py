"""Bundles an OpenAPI document into one file. What it takes from other files becomes components."""

import os
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

from schemashim.runtime.values import Object
from schemashim.schema.dialects import URI, Dialect
from schemashim.schema.discriminators import Discriminators
from schemashim.schema.library import Library
from schemashim.schema.openapi_kinds import Kind, MapOf, Place, component_sections, place_of
from schemashim.schema.resources import Location, absolute
from schemashim.schema.walk import pointer_to
from schemashim.source.documents import Pointer
from schemashim.source.findings import Findings, Refused, refusal

_DYNAMIC_REFERENCES = ("$dynamicRef", "$recursiveRef")
_IDENTIFIERS = ("$id", "$anchor", "$dynamicAnchor", "$recursiveAnchor")
_METASCHEMA = re.compile(r"https?://json-schema\.org/")
"""Validators come with these, so a reference to one needs no file."""
_DRAFTS = {
    Dialect.DRAFT_4: "http://json-schema.org/draft-04/schema#",
    Dialect.DRAFT_6: "http://json-schema.org/draft-06/schema#",
    Dialect.DRAFT_7: "http://json-schema.org/draft-07/schema#",
    Dialect.DRAFT_2019: "https://json-schema.org/draft/2019-09/schema",
    Dialect.DRAFT_2020: URI,
}

_MAY_DANGLE = (Kind.EXTENSION, Kind.OTHER, Kind.SCHEMA_NAME, Kind.EXAMPLE, Kind.LINK, Kind.CALLBACK)
"""A reference in these places may be broken, since no adapter depends on it."""


def bundled(library: Library, root: Location) -> Object:
    """The document at `root`, which is the same object if it needs no other file.

    Raises `Refused` for a reference that names nothing, in a place that the adapters depend on.
    """
    document: Object = root.value
    bundler = _Bundler(library, root)
    return bundler.bundle() if bundler.is_needed() else document


@dataclass(eq=False)
class _Component:
    """An object from another file. It is named last, so that the document's order is irrelevant."""

    kind: Kind
    source: Location
    file: PurePosixPath
    """The file's path, relative to the document's folder."""
    name: str = ""
    value: Any = None
    uses: list[tuple[Object, str]] = field(default_factory=list)
    """Each object and key of the bundle that must refer to it."""

    @property
    def own_name(self) -> str:
        return str(self.source.pointer[-1]) if self.source.pointer else self.file.stem

    def possible_names(self) -> Iterator[str]:
        """For `Pet` in common.yaml: `Pet`, `common_Pet`, `common_Pet_2` and so on."""
        parts = [*self.file.parent.parts, self.file.stem, *map(str, self.source.pointer[-1:])]
        long = _legal("_".join(parts))
        return chain([_legal(self.own_name), long], (f"{long}_{n}" for n in count(2)))


class _Bundler:
    def __init__(self, library: Library, root: Location) -> None:
        self._library = library
        self._root = root
        self._discriminators = Discriminators(library, Findings())
        self._sections = component_sections(root.value) | {Kind.EXTENSION: ("x-bundled",)}
        self._files: dict[Path, PurePosixPath] = {}
        self._components: dict[tuple[Kind, PurePosixPath, Pointer], _Component] = {}
        self._waiting: deque[_Component] = deque()
        self._inlining: list[Location] = []
        self._unions: list[tuple[Location, Object]] = []
        """Each union that has a discriminator, with its copy."""
        self._dynamic_references: list[tuple[Location, Location]] = []
        self._dynamic_anchors: dict[str, set[tuple[PurePosixPath, Pointer]]] = {}

    def is_needed(self) -> bool:
        # In a document that is part of a larger file, `#/` starts from the top of that file.
        found = _references(self._root.value, Kind.DOCUMENT, (), local=bool(self._root.pointer))
        for pointer, place in found:
            at = Location(self._root.source, self._root.pointer + pointer)
            if self._target(at, place) and (self._root.pointer or not self._is_named_by_id(at)):
                return True
        return False

    def _is_named_by_id(self, reference: Location) -> bool:
        """Whether a reference names its target by `$id`, which needs no file to resolve."""
        uri = absolute(reference.resource.uri, reference.value.partition("#")[0])
        resource = self._root.source.by_uri.get(uri)
        return resource is not None and bool(resource.pointer)

    def bundle(self) -> Object:
        document: Object = self._copy(self._root.value, self._root, Kind.DOCUMENT)
        # A queue rather than recursion, since files can refer to each other by the hundred.
        while self._waiting:
            component = self._waiting.popleft()
            component.value = self._copy(component.source.value, component.source, component.kind)
            self._keep_draft(component.value, component.source, component.kind)
        self._refuse_overridden_anchors()
        for kind in self._sections:
            if components := [one for one in self._components.values() if one.kind is kind]:
                self._place(components, self._section(document, kind))
        for union, copy in self._unions:
            self._keep_tags(union, copy)
        return document

    def _copy(self, node: Any, at: Location, place: Place) -> Any:
        if place is Kind.DATA:
            return node
        if isinstance(node, list):
            return [self._copy(element, at / index, place) for index, element in enumerate(node)]
        if not isinstance(node, dict):
            return node
        kept = self._without_identifiers(node, at) if place is Kind.SCHEMA else node
        copy = {}
        for key, member in kept.items():
            inner = place_of(place, key)
            copy[key] = self._copy(member, at / key, inner)
            if inner is Kind.SCHEMA_NAME and (target := self._target(at / key, inner)):
                self._refer(copy, key, target, Kind.SCHEMA)
        if place is Kind.SCHEMA:
            self._make_static(copy, at)
            self._note_discriminator(copy, at)
        if "$ref" in node and (target := self._target(at / "$ref", place)):
            if isinstance(place, Kind) and place in self._sections:
                self._refer(copy, "$ref", target, place)
            elif place is Kind.SCHEMA_NAME or self._is_inside(target):
                self._refer(copy, "$ref", target, Kind.SCHEMA)
            else:
                return self._inlined(copy, at, target, place)
        return copy

    def _target(self, reference: Location, place: Place) -> Location | None:
        """What a reference names, or None if it stays as it is written."""
        text = reference.value
        if not isinstance(text, str) or _METASCHEMA.match(text):
            return None
        is_from_top = reference.resource is self._root.resource and not self._root.pointer
        if is_from_top and text.startswith("#/"):
            return None
        if place is Kind.SCHEMA_NAME:
            schemas = Location(reference.source, ()).follow("/components/schemas")
            if schemas and schemas.get(text) is not None:
                return None if self._is_inside(schemas) else schemas / text
        try:
            return self._library.resolve(reference)
        except Refused:
            if place in _MAY_DANGLE:
                return None
            raise

    def _refer(self, holder: Object, key: str, target: Location, kind: Kind) -> None:
        if self._is_inside(target):
            holder[key] = _reference_to(target.pointer[len(self._root.pointer) :])
        else:
            self._component(target, kind).uses.append((holder, key))

    def _component(self, target: Location, kind: Kind) -> _Component:
        file = self._file_of(target)
        key = (kind, file, target.pointer)
        if key not in self._components:
            self._components[key] = _Component(kind, target, file)
            self._waiting.append(self._components[key])
        return self._components[key]

    def _inlined(self, copy: Object, at: Location, target: Location, place: Place) -> Any:
        """Return the target to put in place of a reference, for kinds that cannot be components."""
        if target in self._inlining:
            message = "this $ref leads back to itself, and what it names cannot be a component"
            mend = "Correct it, or let the circle go through a component, such as a callback."
            raise refusal((at / "$ref").position, "invalid_schema", message, mend)
        self._inlining.append(target)
        value = self._copy(target.value, target, place)
        self._inlining.pop()
        if isinstance(value, dict):
            del copy["$ref"]
            inherited, own = value.get("parameters"), copy.get("parameters")
            if isinstance(inherited, list) and isinstance(own, list):
                copy["parameters"] = inherited + own
            value.update(copy)
        return value

    def _without_identifiers(self, schema: Object, at: Location) -> Object:
        """Remove `$id` and the anchors, which would change what the bundle's pointers refer to."""
        dropped = list(_IDENTIFIERS)
        if at.resource.dialect is Dialect.DRAFT_4:
            dropped.append("id")
        if not self._is_inside(at):  # The definitions that are used become components.
            dropped += ["$defs", "definitions"]
        for anchor, pointer in at.resource.dynamic_anchors.items():
            self._dynamic_anchors.setdefault(anchor, set()).add((self._file_of(at), pointer))
        return {key: value for key, value in schema.items() if key not in dropped}

    def _make_static(self, copy: Object, at: Location) -> None:
        for key in _DYNAMIC_REFERENCES:
            if key in copy and (target := self._target(at / key, Kind.SCHEMA)):
                self._dynamic_references.append((at / key, target))
                del copy[key]
                holder = copy
                if "$ref" in copy:
                    holder = {}
                    copy["allOf"] = [*copy.get("allOf", []), holder]
                self._refer(holder, "$ref", target, Kind.SCHEMA)

    def _refuse_overridden_anchors(self) -> None:
        """Refuse a dynamic reference whose anchor several schemas have, as its target varies."""
        for reference, target in self._dynamic_references:
            anchor = reference.value.partition("#")[2]
            if anchor in target.resource.dynamic_anchors and len(self._dynamic_anchors[anchor]) > 1:
                message = (
                    f"several schemas have the anchor of {reference.value}, "
                    "so the document's files cannot be joined into one"
                )
                mend = "Use a $ref here, or keep the whole document in one file."
                raise refusal(reference.position, "invalid_schema", message, mend)

    def _keep_draft(self, copy: Any, source: Location, kind: Kind) -> None:
        """Give a bundled schema the `$schema` of the file that it came from."""
        draft = _DRAFTS.get(source.resource.dialect)
        if kind is Kind.SCHEMA and draft and isinstance(copy, dict):
            copy.setdefault("$schema", draft)

    def _note_discriminator(self, copy: Object, at: Location) -> None:
        if copy.get("discriminator") is None:
            return
        if "oneOf" in copy or "anyOf" in copy:
            self._unions.append((at, copy))
            return
        # Bundle the subtypes too: they refer to their base, but nothing has to refer to them.
        for subtype in self._discriminators.subtypes(at):
            if not self._is_inside(subtype.location):
                self._component(subtype.location, Kind.SCHEMA)

    def _keep_tags(self, union: Location, copy: Object) -> None:
        """Add a `mapping` for each renamed branch, since a branch's default tag is its name."""
        keyword = "oneOf" if "oneOf" in copy else "anyOf"
        if not isinstance(copy["discriminator"], dict) or not isinstance(copy[keyword], list):
            return
        mapping = copy["discriminator"].get("mapping")
        mapping = mapping if isinstance(mapping, dict) else {}
        tags = self._discriminators.of_union(union, keyword)
        for branch, tag in zip(copy[keyword], tags, strict=True):
            reference = branch.get("$ref") if isinstance(branch, dict) else None
            for value in map(str, tag.values):
                if reference and reference.rpartition("/")[2] != value:
                    mapping.setdefault(value, reference)
        if mapping:
            copy["discriminator"]["mapping"] = mapping

    def _section(self, document: Object, kind: Kind) -> Object:
        section, at = document, self._root
        for key in self._sections[kind]:
            if section.get(key) is None:
                section[key] = {}
            section, at = section[key], at / key
            if not isinstance(section, dict):
                message = f"`{key}` must be an object"
                raise refusal(at.position, "invalid_schema", message, "Correct the document.")
        return section

    def _place(self, components: list[_Component], section: Object) -> None:
        """Name the components of one kind, add them to their section, and refer to them."""
        components.sort(key=lambda one: (str(one.file), pointer_to("", *one.source.pointer)))
        # `Pet: {$ref: pet.yaml}` gives the target its name, and is replaced by it.
        aliases = {
            id(value): name
            for name, value in section.items()
            if isinstance(value, dict) and value.keys() == {"$ref"}
        }
        for one in components:
            names = sorted(aliases[id(holder)] for holder, _ in one.uses if id(holder) in aliases)
            if names:
                one.name = one.own_name if one.own_name in names else names[0]
            else:
                one.name = next(name for name in one.possible_names() if name not in section)
                self._keep_subtype_tag(one)
            section[one.name] = one.value
            for holder, key in one.uses:
                holder[key] = _reference_to((*self._sections[one.kind], one.name))

    def _keep_subtype_tag(self, component: _Component) -> None:
        """Store a renamed subtype's tag on the subtype, since Swagger 2 has no `mapping`."""
        is_renamed = component.kind is Kind.SCHEMA and component.name != component.own_name
        if is_renamed and (tag := self._discriminators.implicit_tag(component.source)):
            component.value["x-discriminator-value"] = tag

    def _is_inside(self, at: Location) -> bool:
        # By path, since the library reads a file once for each dialect that refers to it.
        top = self._root.pointer
        return self._file_of(at) == self._file_of(self._root) and at.pointer[: len(top)] == top

    def _file_of(self, at: Location) -> PurePosixPath:
        path = at.source.document.path
        if path not in self._files:
            relative = os.path.relpath(path, self._root.source.document.path.parent)
            self._files[path] = PurePosixPath(Path(relative).as_posix())
        return self._files[path]


def _references(
    node: Any, place: Place, pointer: Pointer, *, local: bool
) -> Iterator[tuple[Pointer, Place]]:
    """Yield the location of each reference. Those that start with `#` count only with `local`."""
    if isinstance(node, list):
        for index, element in enumerate(node):
            if isinstance(element, dict | list):
                yield from _references(element, place, (*pointer, index), local=local)
        return
    has_names = place is Kind.DISCRIMINATOR or (
        isinstance(place, MapOf) and place.member is Kind.SCHEMA_NAME
    )
    for key, member in node.items():
        if isinstance(member, str):
            is_reference = key == "$ref" or key in _DYNAMIC_REFERENCES
            is_name = has_names and place_of(place, key) is Kind.SCHEMA_NAME
            if (is_reference or is_name) and (local or not member.startswith("#")):
                yield (*pointer, key), Kind.SCHEMA_NAME if is_name else place
        elif isinstance(member, dict | list) and (inner := place_of(place, key)) is not Kind.DATA:
            yield from _references(member, inner, (*pointer, key), local=local)


def _reference_to(pointer: Pointer) -> str:
    return "#" + quote(pointer_to("", *pointer), safe="/$")


def _legal(name: str) -> str:
    """OpenAPI allows only these characters in a component's name."""
    return re.sub(r"[^\w.-]+", "_", name, flags=re.ASCII).strip("_.") or "component"
