"""The drafts of JSON Schema, the dialects of OpenAPI, and their keywords."""

import re
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Literal, TypeAlias

URI = "https://json-schema.org/draft/2020-12/schema"


class Dialect(IntEnum):
    """The dialects, ordered by the draft that each builds on."""

    KUBERNETES = 2
    OPENAPI_3_0 = 3
    """Swagger 2 is read the same way."""
    DRAFT_4 = 4
    DRAFT_6 = 6
    DRAFT_7 = 7
    DRAFT_2019 = 2019
    DRAFT_2020 = 2020
    OPENAPI_3_1 = 2021

    @property
    def is_openapi(self) -> bool:
        return not Dialect.DRAFT_4 <= self <= Dialect.DRAFT_2020


DialectName: TypeAlias = Literal[
    "draft-04", "draft-06", "draft-07", "2019-09", "2020-12", "openapi-3.0", "openapi-3.1"
]
Role: TypeAlias = Literal["response", "request"]


@dataclass(frozen=True)
class SchemaOptions:
    """What a contract says about how its schemas are read."""

    ignored_formats: frozenset[str] = frozenset()
    """The formats that are not checked. `*` stands for all."""
    role: Role = "response"
    pydantic: bool = False
    """Whether pydantic wrote the schemas, so that a format also admits what pydantic emits."""
    version_header: str = ""
    """The header by which the callers of an API name their version."""
    keeps_unread: bool = False
    """Whether the keywords that have no effect are kept as a remark, for `diff` to compare."""


BY_NAME = {
    "draft-04": Dialect.DRAFT_4,
    "draft-06": Dialect.DRAFT_6,
    "draft-07": Dialect.DRAFT_7,
    "2019-09": Dialect.DRAFT_2019,
    "2020-12": Dialect.DRAFT_2020,
    "openapi-3.0": Dialect.OPENAPI_3_0,
    "openapi-3.1": Dialect.OPENAPI_3_1,
}

ONE_SCHEMA = {
    "items", "additionalItems", "unevaluatedItems", "contains", "additionalProperties",
    "unevaluatedProperties", "propertyNames", "not", "if", "then", "else", "contentSchema",
}  # fmt: skip
SCHEMA_LISTS = {"allOf", "anyOf", "oneOf", "prefixItems"}
SCHEMA_MAPS = {"properties", "patternProperties", "dependentSchemas"}
SAME_VALUE = {"allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas"}
"""Keywords whose subschemas apply to the value itself, and not to its members."""

PRESERVES = "x-kubernetes-preserve-unknown-fields"
ANNOTATIONS = {
    "title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly",
    "x-stability", PRESERVES,
}  # fmt: skip
_IN_EVERY_DRAFT = ANNOTATIONS | {
    "type", "enum", "format", "multipleOf", "minimum", "maximum", "exclusiveMinimum",
    "exclusiveMaximum", "minLength", "maxLength", "pattern", "items", "minItems", "maxItems",
    "uniqueItems", "properties", "patternProperties", "additionalProperties", "required",
    "minProperties", "maxProperties", "dependencies", "allOf", "anyOf", "oneOf", "not", "$ref",
}  # fmt: skip
_SINCE = {
    Dialect.DRAFT_6: {"const", "contains", "propertyNames"},
    Dialect.DRAFT_7: {"if", "then", "else"},
    Dialect.DRAFT_2019: {
        "dependentRequired", "dependentSchemas", "minContains", "maxContains",
        "unevaluatedItems", "unevaluatedProperties",
    },
    Dialect.DRAFT_2020: {"prefixItems", "$dynamicRef"},
}  # fmt: skip
KEYWORDS = {
    dialect: _IN_EVERY_DRAFT.union(*(added for since, added in _SINCE.items() if since <= dialect))
    | ({"additionalItems"} if dialect < Dialect.DRAFT_2020 else set())
    | ({"$recursiveRef"} if dialect == Dialect.DRAFT_2019 else set())
    for dialect in Dialect
}
ALL_KEYWORDS = set().union(*KEYWORDS.values())
INERT = {
    "$schema", "$id", "id", "$anchor", "$dynamicAnchor", "$recursiveAnchor", "$vocabulary",
    "$defs", "definitions", "$comment", "contentMediaType", "contentEncoding", "contentSchema",
    "nullable", "example", "discriminator", "externalDocs", "xml",
}  # fmt: skip
"""Known keywords that do not constrain a value."""


def named_by(uri: Any) -> Dialect | None:
    """The draft that a `$schema` names, however it is spelt."""
    if not isinstance(uri, str):
        return None
    if re.fullmatch(r"https://spec\.openapis\.org/oas/3\.[12]/dialect/.*", uri):
        return Dialect.OPENAPI_3_1
    match = re.fullmatch(r"https?://json-schema\.org/(?:draft/)?([^/]+)/schema/?#?", uri)
    return BY_NAME.get(match[1]) if match else None


def of_document(document: Any) -> Dialect | None:
    """The dialect of the schemas in an OpenAPI document or a custom resource definition."""
    if not isinstance(document, dict):
        return None
    if document.get("kind") == "CustomResourceDefinition":
        return Dialect.KUBERNETES
    version = document.get("openapi", document.get("swagger"))
    if not isinstance(version, str | float | int):
        return None
    is_older = re.match(r"2|3\.0|3$", str(version))
    return Dialect.OPENAPI_3_0 if is_older else Dialect.OPENAPI_3_1


def is_fastapi(document: Any) -> bool:
    """FastAPI describes its own 422 response in each document that has an input."""
    match document:
        case {"components": {"schemas": {"HTTPValidationError": {"title": "HTTPValidationError"}}}}:
            return True
    return False
