"""What a `$ref` can name in one file: its resources and their anchors."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urldefrag, urljoin

from schemashim.runtime.validation import pointer_keys
from schemashim.schema import dialects
from schemashim.schema.dialects import Dialect
from schemashim.source.documents import Pointer, SourceDocument
from schemashim.source.findings import Position, refusal

_DATA_KEYWORDS = {"const", "enum", "default", "examples", "example"}
_NAMED_MEMBERS = dialects.SCHEMA_MAPS | {"$defs", "definitions", "dependencies", "schemas"}
_MCP_SCHEMAS = {"inputSchema", "outputSchema"}


@dataclass(eq=False)
class Resource:
    """A schema with its own base URI. It covers its subschemas, except those with another."""

    source: "SchemaFile"
    pointer: Pointer
    uri: str
    dialect: Dialect
    anchors: dict[str, Pointer] = field(default_factory=dict)
    dynamic_anchors: dict[str, Pointer] = field(default_factory=dict)


class Location(NamedTuple):
    source: "SchemaFile"
    pointer: Pointer

    def __truediv__(self, token: str | int) -> "Location":
        return Location(self.source, (*self.pointer, token))

    @property
    def value(self) -> Any:
        node = self.source.data
        for token in self.pointer:
            node = node[token]
        return node

    def get(self, key: str) -> Any:
        """A member of the value, or None where it has none or is no object."""
        node = self.value
        return node.get(key) if isinstance(node, dict) else None

    @property
    def resource(self) -> Resource:
        resources = self.source.resources
        prefixes = (self.pointer[:length] for length in range(len(self.pointer), -1, -1))
        return next(resources[prefix] for prefix in prefixes if prefix in resources)

    @property
    def position(self) -> Position:
        return self.source.document.position(self.pointer)

    def follow(self, json_pointer: str) -> "Location | None":
        location, node = self, self.value
        for token in pointer_keys(json_pointer):
            key: str | int = token
            if isinstance(node, list) and token.isdecimal() and int(token) < len(node):
                key = int(token)
            elif not isinstance(node, dict) or key not in node:
                return None
            location, node = location / key, node[key]
        return location


class SchemaFile:
    """A file of schemas. `fallback` is the dialect of the parts that have no `$schema`."""

    def __init__(
        self, document: SourceDocument, data: Any, uri: str, fallback: Dialect, stated: bool
    ) -> None:
        self.document = document
        self.data = data
        self.is_fastapi = dialects.is_fastapi(data)
        self._stated = stated
        top = Resource(self, (), uri, dialects.of_document(data) or fallback)
        self.resources: dict[Pointer, Resource] = {(): top}
        self._index(data, (), top)
        self.by_uri = {found.uri: found for found in reversed(self.resources.values())}

    def __repr__(self) -> str:
        """The same in every run, since a `Memo` tells operations apart by their `repr`."""
        return f"SchemaFile({self.document.path.as_posix()!r})"

    def _index(self, node: Any, pointer: Pointer, resource: Resource) -> None:
        if isinstance(node, dict):
            resource = self._enter(node, pointer, resource)
        for tokens, child in _subschemas(node):
            self._index(child, (*pointer, *tokens), resource)

    def _enter(self, node: dict[str, Any], pointer: Pointer, outer: Resource) -> Resource:
        dialect = self._dialect(node, pointer, outer.dialect)
        name = node.get("id" if dialect == Dialect.DRAFT_4 else "$id")
        if not isinstance(name, str) or ("$ref" in node and dialect <= Dialect.DRAFT_7 and pointer):
            name = ""
        address, _, anchor = name.partition("#")
        resource = outer
        if address or dialect != outer.dialect or (pointer and pointer[-1] in _MCP_SCHEMAS):
            resource = Resource(self, pointer, absolute(outer.uri, address), dialect)
            self.resources[pointer] = resource
        for label in (anchor, node.get("$anchor"), node.get("$dynamicAnchor")):
            if label and isinstance(label, str):
                resource.anchors.setdefault(label, pointer)
        if isinstance(node.get("$dynamicAnchor"), str):
            resource.dynamic_anchors[node["$dynamicAnchor"]] = pointer
        if node.get("$recursiveAnchor") is True and pointer == resource.pointer:
            resource.dynamic_anchors[""] = pointer
        return resource

    def _dialect(self, node: dict[str, Any], pointer: Pointer, outer: Dialect) -> Dialect:
        if not isinstance(node.get("$schema"), str):
            return outer
        dialect = dialects.named_by(node["$schema"])
        if dialect is None and not self._stated:
            raise refusal(
                self.document.position((*pointer, "$schema")),
                "invalid_schema",
                f"{node['$schema']} is not a known draft",
                f"Give the contract a `dialect`: {', '.join(dialects.BY_NAME)}.",
            )
        if dialect == Dialect.DRAFT_2020 and outer == Dialect.OPENAPI_3_1:
            return outer
        return dialect or outer


def _subschemas(node: Any) -> Iterator[tuple[Pointer, Any]]:
    if isinstance(node, list):
        yield from (((index,), child) for index, child in enumerate(node))
    elif isinstance(node, dict):
        for key, child in node.items():
            if key in _NAMED_MEMBERS and isinstance(child, dict):
                yield from (((key, name), member) for name, member in child.items())
            elif key not in _DATA_KEYWORDS and isinstance(child, dict | list):
                yield (key,), child


def absolute(base: str, address: str) -> str:
    try:
        return urldefrag(urljoin(base, address)).url if address else base
    except ValueError:
        return address
