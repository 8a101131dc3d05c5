"""Turns a schema of any draft, across any files, into one draft 2020-12 document.

Every `$ref` of the result is `#/$defs/NAME`, so that later stages know one draft and no URIs.
"""

import re
from collections import deque
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from schemashim.runtime.media_types import Codec, codec_of
from schemashim.runtime.values import Object
from schemashim.schema import dialects
from schemashim.schema.dialects import Dialect
from schemashim.schema.discriminators import Discriminators
from schemashim.schema.kinds import UNREAD
from schemashim.schema.library import Library
from schemashim.schema.patterns import BadPattern, from_pydantic, portable
from schemashim.schema.resources import Location, Resource
from schemashim.schema.respelling import respelt, with_null
from schemashim.schema.unread import unread_keywords
from schemashim.source.findings import Findings, nearest, refusal
from schemashim.source.names import Namespace

Scope = tuple[tuple[str, Location], ...]
"""The outermost schema that has each dynamic anchor."""

_REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")
_REWRITTEN = dialects.ONE_SCHEMA | dialects.SCHEMA_LISTS | dialects.SCHEMA_MAPS
_REWRITTEN |= {"dependencies", "pattern"}
_ANNOTATION_TYPES: dict[str, type] = {"title": str, "description": str, "examples": list}
_ANNOTATION_TYPES |= dict.fromkeys(["deprecated", "readOnly", "writeOnly"], bool)


@dataclass(frozen=True)
class Flattened:
    document: Object
    origins: dict[str | None, Location]
    """Where each definition came from. The root is first, under None unless it is a definition."""


class _Target(NamedTuple):
    """What one definition is made from."""

    location: Location
    scope: Scope
    is_base: bool = False
    """Whether this is a discriminator's base without its choice of subtypes, as they inherit it."""


class Flattener:
    def __init__(
        self,
        library: Library,
        findings: Findings,
        options: dialects.SchemaOptions,
        *,
        reads_content: bool = False,
    ) -> None:
        """With `reads_content`, the `contentSchema` of JSON in a string is kept."""
        self._reads_content = reads_content
        self._library = library
        self._findings = findings
        self._options = options
        self._discriminators = Discriminators(library, findings)
        self.namespace = Namespace()
        self._names: dict[_Target, str] = {}
        self._waiting: deque[_Target] = deque()

    def flatten(self, root: Location) -> Flattened:
        body = self.schema(root)
        definitions = self.definitions()
        if own_name := self._names.get(_Target(root, _entered((), root.resource))):
            body = {"$ref": f"#/$defs/{own_name}"}
        if not isinstance(body, dict):
            body = {} if body is True else {"not": {}} if body is False else {"allOf": [body]}
        document = {"$schema": dialects.URI, **body}
        return Flattened(
            document | {"$defs": definitions} if definitions else document,
            {own_name: root} | self.origins,
        )

    def schema(self, location: Location, node: Object | None = None) -> Any:
        """Flatten the schema at a location for inline use. `node` overrides what is there."""
        return self._schema(
            location.value if node is None else node, location, location.resource, ()
        )

    def define(self, location: Location, name: str) -> None:
        """Add a definition even if nothing refers to it. The caller has claimed the name."""
        target = _Target(location, _entered((), location.resource))
        self._names[target] = name
        self._waiting.append(target)

    def definitions(self) -> Object:
        """Flatten every definition that was added or referred to."""
        # A queue rather than recursion, since definitions can refer to each other by the hundred.
        definitions = {}
        while self._waiting:
            location, scope, is_base = target = self._waiting.popleft()
            node = location.value
            if is_base:
                node = {
                    k: v for k, v in node.items() if k not in ("discriminator", "oneOf", "anyOf")
                }
            definitions[self._names[target]] = self._schema(
                node, location, location.resource, scope
            )
        return definitions

    @property
    def origins(self) -> dict[str, Location]:
        return {name: target.location for target, name in self._names.items()}

    def _schema(self, node: Any, location: Location, resource: Resource, scope: Scope) -> Any:
        if not isinstance(node, dict):
            return node
        resource = location.source.resources.get(location.pointer, resource)
        scope = _entered(scope, resource)
        dialect = resource.dialect
        result: Object = {}
        references = []
        read = {k: value for k, value in node.items() if self._counts(k, node, location, dialect)}
        for keyword, value in read.items():
            if keyword in _REFERENCES:
                references.append({"$ref": self._reference(location / keyword, scope)})
            elif keyword in _REWRITTEN:
                result[keyword] = self._value(keyword, value, location / keyword, resource, scope)
            else:
                result[keyword] = value
        if len(references) > 1:
            result["allOf"] = [*result.get("allOf", []), *references[1:]]
        result = references[0] | result if references else result
        if dialect.is_openapi:
            result = self._discriminated(result, node, location, scope)
        result = respelt(result, node, dialect, is_pydantic=self._is_pydantic(location))
        is_nullable = node.get("nullable") is True or node.get("x-nullable") is True
        if is_nullable and dialect.is_openapi:
            result = with_null(result)
        if self._options.keeps_unread and (unread := self._unread(node, read, location, dialect)):
            result = result | {UNREAD: unread}
        return result

    def _unread(self, node: Object, read: Object, location: Location, dialect: Dialect) -> Object:
        unread = unread_keywords(node, read, dialect)
        if not self._options.ignored_formats.isdisjoint(("*", str(node.get("format")))):
            unread.pop("format", None)
        if dialect.is_openapi:
            if node.get("discriminator") is not None:
                unread["discriminator"] = self._discriminators.beyond_tags(location)
            if tags := self._discriminators.inherited_tags(location):
                unread["discriminator value"] = tags
        return unread

    def _discriminated(self, result: Object, node: Object, at: Location, scope: Scope) -> Object:
        """The schema with its discriminator spelt as a required constant in each branch."""
        if keyword := next(
            (k for k in ("oneOf", "anyOf") if isinstance(result.get(k), list)), None
        ):
            tags = self._discriminators.of_union(at, keyword)
            branches = zip(result[keyword], tags, strict=True)
            return result | {keyword: [tag.added_to(branch) for branch, tag in branches]}
        if "discriminator" not in node or not (subtypes := self._discriminators.subtypes(at)):
            return result
        union = [
            tag.added_to({"$ref": self._named(subtype, scope, is_base=is_base)})
            for subtype, is_base, tag in subtypes
        ]
        return {k: v for k, v in result.items() if k in dialects.ANNOTATIONS} | {"oneOf": union}

    def _value(
        self, keyword: str, value: Any, location: Location, resource: Resource, scope: Scope
    ) -> Any:
        def inner(node: Any, token: str | int) -> Any:
            return self._schema(node, location / token, resource, scope)

        if keyword == "pattern" and isinstance(value, str):
            return self._pattern(value, location, resource.dialect)
        if keyword == "patternProperties" and isinstance(value, dict):
            members: Object = {}
            for written, node in value.items():
                key = self._pattern(written, location / written, resource.dialect)
                member = inner(node, written)
                members[key] = {"allOf": [members[key], member]} if key in members else member
            return members
        if isinstance(value, list) and (keyword in dialects.SCHEMA_LISTS or keyword == "items"):
            return [inner(node, index) for index, node in enumerate(value)]
        if isinstance(value, dict) and (
            keyword in dialects.SCHEMA_MAPS or keyword == "dependencies"
        ):
            return {name: inner(node, name) for name, node in value.items()}
        if keyword in dialects.ONE_SCHEMA:
            return self._schema(value, location, resource, scope)
        return value

    def _pattern(self, pattern: str, location: Location, dialect: Dialect) -> str:
        try:
            if self._is_pydantic(location):
                return from_pydantic(pattern)
            return portable(pattern, re2=dialect == Dialect.KUBERNETES)
        except BadPattern as error:
            message, mend = f"pattern cannot be used: {error}", "Write it as JavaScript would."
            raise refusal(location.position, "invalid_schema", message, mend) from None

    def _is_pydantic(self, location: Location) -> bool:
        return self._options.pydantic or location.source.is_fastapi

    def _counts(self, keyword: str, node: Object, location: Location, dialect: Dialect) -> bool:
        if keyword in dialects.ANNOTATIONS:
            return isinstance(node[keyword], _ANNOTATION_TYPES.get(keyword, object))
        if keyword == "contentSchema" and self._options.keeps_unread:
            return isinstance(node[keyword], dict | bool)
        if keyword == "contentSchema" and self._reads_content:
            return codec_of(str(node.get("contentMediaType", "application/json"))) is Codec.JSON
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
        is_base = self._discriminators.is_inherited(reference, target)
        return self._named(target, scope, is_base=is_base)

    def _named(self, location: Location, scope: Scope, *, is_base: bool) -> str:
        target = _Target(location, _entered(scope, location.resource), is_base)
        if target not in self._names:
            stem = location.source.document.path.name.partition(".")[0]
            parent, last = (stem, stem, *location.pointer)[-2:]
            own = f"{last}_base" if is_base else str(last)
            self._names[target] = self.namespace.claim(word(own), word(f"{parent}_{own}"))
            self._waiting.append(target)
        return f"#/$defs/{self._names[target]}"


def word(text: str) -> str:
    """Replace the characters that a definition's name cannot have."""
    return re.sub(r"\W", "_", text, flags=re.ASCII) or "_"


@cache
def _near_miss(keyword: str) -> str | None:
    if keyword.startswith("x-"):
        return None
    lowered = {known.lower(): known for known in sorted(dialects.ALL_KEYWORDS)}
    match = nearest(keyword.lower(), lowered, cutoff=0.8 if len(keyword) > 4 else 0.74)
    return lowered[match] if match else None


def _entered(scope: Scope, resource: Resource) -> Scope:
    if not resource.dynamic_anchors:
        return scope
    own = {name: Location(resource.source, at) for name, at in resource.dynamic_anchors.items()}
    return tuple(sorted((own | dict(scope)).items(), key=lambda anchor: anchor[0]))
