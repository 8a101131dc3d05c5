"""The keywords of each OpenAPI object that are judged or are prose. Any other must not change."""

from collections.abc import Iterator
from collections.abc import Set as AbstractSet
from typing import Any, NamedTuple

from schemashim.commands.diff.verdicts import Subject, Verdict
from schemashim.schema.openapi import Api
from schemashim.schema.reading import references
from schemashim.schema.resources import Location
from schemashim.source.findings import Refused

PROSE = {"summary", "description", "externalDocs", "example", "examples", "deprecated"}
_METHODS = {"get", "put", "post", "delete", "options", "head", "patch", "trace", "query"}
_IN_BOTH = {
    "document": {"openapi", "swagger", "info", "tags", "paths", "webhooks", "security", "servers"},
    "components": {
        "schemas", "responses", "parameters", "requestBodies", "headers", "securitySchemes",
        "links", "callbacks", "pathItems", "mediaTypes",
    },
    "server": {"url", "name", "variables"},
    "variable": {"default", "enum"},
    "path": {"$ref", "parameters", "servers", "additionalOperations", *_METHODS},
    "operation": {"tags", "operationId", "parameters", "responses", "security", "servers"},
    "parameter": {"name", "in", "required", "schema", "allowEmptyValue"},
    "body": {"content", "required"},
    "response": {"headers", "links"},
    "media": {"schema", "itemSchema", "encoding"},
    "encoding": {"style", "explode", "allowReserved"},
}  # fmt: skip
_IN_OPENAPI = {
    "document": {"components"},
    "operation": {"requestBody"},
    "parameter": {"style", "explode", "allowReserved", "content"},
    "response": {"content"},
}
_IN_SWAGGER = {
    "document": {
        "host", "basePath", "schemes", "consumes", "produces", "definitions", "parameters",
        "responses", "securityDefinitions",
    },
    "operation": {"consumes", "produces", "schemes"},
    "parameter": {
        "type", "format", "items", "collectionFormat", "default", "maximum", "exclusiveMaximum",
        "minimum", "exclusiveMinimum", "maxLength", "minLength", "pattern", "maxItems", "minItems",
        "uniqueItems", "enum", "multipleOf",
    },
    "response": {"schema"},
}  # fmt: skip
_NAMED = {
    "properties", "patternProperties", "dependentSchemas", "$defs", "headers", "encoding",
    "content", "parameters", "variables", "mapping", "links", "callbacks",
}  # fmt: skip
"""The keys of these objects are names, so one that is called `description` is not prose."""
_DATA = {"const", "enum", "default"}


class Term(NamedTuple):
    """Something that a document says, and that is only compared for equality."""

    value: Any
    at: Location


Terms = dict[str, Term]


def unread(
    api: Api, kind: str, at: Location | None, also_read: AbstractSet[str] = frozenset()
) -> Terms:
    """The keywords of an object that nothing else judges."""
    if at is None or not isinstance(at.value, dict):
        return {}
    own = _IN_OPENAPI if "openapi" in api.root.value else _IN_SWAGGER
    read = _IN_BOTH[kind] | own.get(kind, set()) | also_read
    return {key: term(api, at / key) for key in at.value if key not in read and not is_prose(key)}


def is_prose(key: str) -> bool:
    return key in PROSE or key.startswith("x-")


def target(api: Api, at: Location) -> Location:
    return references(api.library, at)[-1]


def children(at: Location | None, key: str) -> dict[str, Location]:
    """Unlike `members`, it refuses nothing: `generate` takes a document with faults here."""
    if at is None or not isinstance(at.get(key), dict):
        return {}
    return {name: at / key / name for name in at.get(key)}


def term(api: Api, start: Location, without: AbstractSet[str] = frozenset()) -> Term:
    """A value with all that it refers to, less prose and the names of components."""
    reached = [start]
    numbers: dict[Location, int] = {}

    def reference(at: Location) -> Any:
        try:
            found = api.library.resolve(at)
        except Refused:
            return at.value
        if found not in numbers:
            numbers[found] = len(numbers)
            reached.append(found)
        return numbers[found]

    def bare(at: Location, has_names: bool) -> Any:
        value = at.value
        if isinstance(value, list):
            return [bare(at / index, False) for index in range(len(value))]
        if not isinstance(value, dict):
            return value
        kept = {}
        for key in sorted(value):
            if has_names:
                kept[key] = bare(at / key, False)
            elif key == "$ref":
                kept[key] = reference(at / key)
            elif key in _DATA:
                kept[key] = value[key]
            elif not is_prose(key) and not (at == start and key in without):
                kept[key] = bare(at / key, key in _NAMED)
        return kept

    # The list grows as references are met.
    has_names = bool(start.pointer) and start.pointer[-1] in _NAMED
    return Term([bare(at, has_names and at is start) for at in reached], start)


def differences(subject: Subject, owner: str, old: Terms, new: Terms) -> Iterator[Verdict]:
    for key in old | new:
        before, now = (terms[key].value if key in terms else None for terms in (old, new))
        if before != now:
            what = "is new" if key not in old else "is gone" if key not in new else "has changed"
            reason = f"{owner}: `{key}` {what}, and what that does to a client is not known."
            position = (new.get(key) or old[key]).at.position
            detail = [owner, key, before, now]
            yield subject.unsafe("unknown", "keyword", reason, detail, position=position)
