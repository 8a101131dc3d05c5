"""Turns a schema of any draft, across any files, into one draft 2020-12 document.

Every `$ref` of the result is `#/$defs/NAME`, so that later stages know one draft and no URIs.
"""

import re
from collections import deque
from dataclasses import dataclass
from functools import cache
from typing import Any

from schemashim.core.validation import NO_FRACTION
from schemashim.core.values import Object
from schemashim.schema import dialects
from schemashim.schema.dialects import Dialect
from schemashim.schema.library import Library
from schemashim.schema.resources import Location, Resource
from schemashim.source.findings import Findings, nearest
from schemashim.source.names import Namespace

Scope = tuple[tuple[str, Location], ...]
"""The outermost schema that has each dynamic anchor."""

_REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")
_ANNOTATION_TYPES: dict[str, type] = {"title": str, "description": str, "examples": list}
_ANNOTATION_TYPES |= dict.fromkeys(["deprecated", "readOnly", "writeOnly"], bool)


@dataclass(frozen=True)
class Flattened:
    document: Object
    origins: dict[str | None, Location]
    """Where each definition came from. The root is first, as None unless it is one too."""


class Flattener:
    def __init__(self, library: Library, findings: Findings, options: dialects.Options) -> None:
        self._library = library
        self._findings = findings
        self._options = options
        self._namespace = Namespace()
        self._names: dict[tuple[Location, Scope], str] = {}
        self._waiting: deque[tuple[Location, Scope]] = deque()

    def flatten(self, root: Location) -> Flattened:
        scope = _entered((), root.resource)
        body = self._schema(root.value, root, root.resource, scope)
        definitions = {}
        while self._waiting:
            location, inner = key = self._waiting.popleft()
            definitions[self._names[key]] = self._schema(
                location.value, location, location.resource, inner
            )
        if own_name := self._names.get((root, scope)):
            body = {"$ref": f"#/$defs/{own_name}"}
        origins = {own_name: root} | {name: key[0] for key, name in self._names.items()}
        if not isinstance(body, dict):
            body = {} if body is True else {"not": {}} if body is False else {"allOf": [body]}
        document = {"$schema": dialects.URI, **body}
        return Flattened(document | {"$defs": definitions} if definitions else document, origins)

    def _schema(self, node: Any, location: Location, resource: Resource, scope: Scope) -> Any:
        if not isinstance(node, dict):
            return node
        resource = location.source.resources.get(location.pointer, resource)
        scope = _entered(scope, resource)
        dialect = resource.dialect
        result: Object = {}
        references = []
        for keyword, value in node.items():
            if not self._counts(keyword, node, location, dialect):
                continue
            if keyword in _REFERENCES:
                references.append({"$ref": self._reference(location / keyword, scope)})
            else:
                result[keyword] = self._value(keyword, value, location / keyword, resource, scope)
        _upgrade(result, dialect, nullable=node.get("nullable") is True and "$ref" not in node)
        if len(references) > 1:
            result["allOf"] = [*result.get("allOf", []), *references[1:]]
        return references[0] | result if references else result

    def _value(
        self, keyword: str, value: Any, location: Location, resource: Resource, scope: Scope
    ) -> Any:
        def inner(node: Any, token: str | int) -> Any:
            return self._schema(node, location / token, resource, scope)

        if isinstance(value, list) and (keyword in dialects.SCHEMA_LISTS or keyword == "items"):
            return [inner(node, index) for index, node in enumerate(value)]
        if isinstance(value, dict) and (
            keyword in dialects.SCHEMA_MAPS or keyword == "dependencies"
        ):
            return {name: inner(node, name) for name, node in value.items()}
        if keyword in dialects.ONE_SCHEMA:
            return self._schema(value, location, resource, scope)
        return value

    def _counts(self, keyword: str, node: Object, location: Location, dialect: Dialect) -> bool:
        if keyword in dialects.ANNOTATIONS:
            return isinstance(node[keyword], _ANNOTATION_TYPES.get(keyword, object))
        if keyword in dialects.KEYWORDS[dialect]:
            hidden = "$ref" in node and keyword != "$ref" and dialect <= Dialect.DRAFT_7
            return not hidden and (
                keyword != "format"
                or self._options.ignored_formats.isdisjoint(("*", str(node[keyword])))
            )
        if keyword in dialects.ALL_KEYWORDS:
            message, mend = (
                "is not a keyword of this draft",
                "Remove it, or name a draft that has it.",
            )
        elif keyword not in dialects.INERT and (meant := _near_miss(keyword)):
            message, mend = "is not a keyword", f"Did you mean {meant}?"
        else:
            return False
        position = location.source.document.position((*location.pointer, keyword), of_key=True)
        self._findings.add(position, "warning", f"{keyword} {message}, so it has no effect", mend)
        return False

    def _reference(self, reference: Location, scope: Scope) -> str:
        target = self._library.resolve(reference)
        anchor = reference.value.partition("#")[2]
        if reference.pointer[-1] != "$ref" and anchor in target.resource.dynamic_anchors:
            target = dict(scope).get(anchor, target)
        key = target, _entered(scope, target.resource)
        if key not in self._names:
            stem = target.source.document.path.name.partition(".")[0]
            last, parent = (stem, stem, *target.pointer)[:-3:-1]
            names = (re.sub(r"\W", "_", str(n), flags=re.ASCII) for n in (last, f"{parent}_{last}"))
            self._names[key] = self._namespace.claim(*(name or "_" for name in names))
            self._waiting.append(key)
        return f"#/$defs/{self._names[key]}"


@cache
def _near_miss(keyword: str) -> str | None:
    lowered = {known.lower(): known for known in sorted(dialects.ALL_KEYWORDS)}
    match = nearest(keyword.lower(), lowered, cutoff=0.8 if len(keyword) > 4 else 0.74)
    return lowered[match] if match and not keyword.startswith("x-") else None


def _entered(scope: Scope, resource: Resource) -> Scope:
    if not resource.dynamic_anchors:
        return scope
    own = {name: Location(resource.source, at) for name, at in resource.dynamic_anchors.items()}
    return tuple(sorted((own | dict(scope)).items(), key=lambda anchor: anchor[0]))


def _upgrade(node: Object, dialect: Dialect, *, nullable: bool) -> None:
    """Respell an older draft's keywords, in place."""
    rest = node.pop("additionalItems", True)
    if dialect < Dialect.DRAFT_2020 and isinstance(node.get("items"), list):
        if prefix := node.pop("items"):
            node["prefixItems"] = prefix
        if rest is not True:
            node["items"] = rest
    if isinstance(node.get("dependencies"), dict):
        for name, needs in node.pop("dependencies").items():
            keyword = "dependentRequired" if isinstance(needs, list) else "dependentSchemas"
            node[keyword] = {**node.get(keyword, {}), name: needs}
    if dialect > Dialect.DRAFT_4:
        return
    for bound, exclusive in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
        if isinstance(node.get(exclusive), bool) and node.pop(exclusive) and bound in node:
            node[exclusive] = node.pop(bound)
    types = node["type"] if isinstance(node.get("type"), list) else [node.get("type")]
    if dialect == Dialect.DRAFT_4 and "integer" in types and "number" not in types:
        node[NO_FRACTION] = True
    if dialect == Dialect.OPENAPI_3_0 and nullable and isinstance(node.get("type"), str):
        node["type"] = [node["type"], "null"]
