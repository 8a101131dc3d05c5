"""What each place in an OpenAPI document holds, in Swagger 2 and OpenAPI 3.0 to 3.2.

Only the place tells a reference from data with a `$ref` key, or a keyword from a property's name.
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeAlias

from schemashim.runtime.values import Object
from schemashim.schema import dialects


class Kind(Enum):
    DOCUMENT = auto()
    COMPONENTS = auto()
    PATH_ITEM = auto()
    OPERATION = auto()
    CALLBACK = auto()
    PARAMETER = auto()
    HEADER = auto()
    REQUEST_BODY = auto()
    RESPONSE = auto()
    MEDIA_TYPE = auto()
    ENCODING = auto()
    EXAMPLE = auto()
    LINK = auto()
    SECURITY_SCHEME = auto()
    SCHEMA = auto()
    DISCRIMINATOR = auto()
    SCHEMA_NAME = auto()
    """A value of a discriminator's mapping: a reference, or the name of a component."""
    DATA = auto()
    """A user's value, in which `$ref` is a key like any other."""
    EXTENSION = auto()
    OTHER = auto()
    """A place such as `info`. OpenAPI allows no references there, but some tools follow them."""


@dataclass(frozen=True)
class MapOf:
    """An object whose keys are names."""

    member: Kind
    has_extensions: bool = False


Place: TypeAlias = Kind | MapOf
"""What a place holds. A list has the same `Place` as its elements."""

_SECTIONS = {
    Kind.SCHEMA: "schemas",
    Kind.RESPONSE: "responses",
    Kind.PARAMETER: "parameters",
    Kind.EXAMPLE: "examples",
    Kind.REQUEST_BODY: "requestBodies",
    Kind.HEADER: "headers",
    Kind.SECURITY_SCHEME: "securitySchemes",
    Kind.LINK: "links",
    Kind.CALLBACK: "callbacks",
    Kind.PATH_ITEM: "pathItems",
    Kind.MEDIA_TYPE: "mediaTypes",
}
_SWAGGER_SECTIONS = {
    Kind.SCHEMA: "definitions",
    Kind.PARAMETER: "parameters",
    Kind.RESPONSE: "responses",
}
_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
_DATA: dict[str, Place] = dict.fromkeys(
    ("example", "examples", "default", "enum", "const", "x-example", "x-examples"), Kind.DATA
)
_PARAMETER: dict[str, Place] = _DATA | {
    "schema": Kind.SCHEMA,
    "items": Kind.SCHEMA,
    "content": MapOf(Kind.MEDIA_TYPE),
    "examples": MapOf(Kind.EXAMPLE),
}
_ENCODINGS: dict[str, Place] = {
    "encoding": MapOf(Kind.ENCODING),
    "prefixEncoding": Kind.ENCODING,
    "itemEncoding": Kind.ENCODING,
}
_MEMBERS: dict[Kind, dict[str, Place]] = {
    Kind.DOCUMENT: {
        "paths": MapOf(Kind.PATH_ITEM, has_extensions=True),
        "webhooks": MapOf(Kind.PATH_ITEM),
        "x-webhooks": MapOf(Kind.PATH_ITEM),
        "components": Kind.COMPONENTS,
        **{section: MapOf(kind) for kind, section in _SWAGGER_SECTIONS.items()},
    },
    Kind.COMPONENTS: {section: MapOf(kind) for kind, section in _SECTIONS.items()},
    Kind.PATH_ITEM: {
        "parameters": Kind.PARAMETER,
        "additionalOperations": MapOf(Kind.OPERATION),
        **dict.fromkeys(_METHODS, Kind.OPERATION),
    },
    Kind.OPERATION: {
        "parameters": Kind.PARAMETER,
        "requestBody": Kind.REQUEST_BODY,
        "responses": MapOf(Kind.RESPONSE, has_extensions=True),
        "callbacks": MapOf(Kind.CALLBACK),
    },
    Kind.PARAMETER: _PARAMETER,
    Kind.HEADER: _PARAMETER,
    Kind.REQUEST_BODY: {"content": MapOf(Kind.MEDIA_TYPE)},
    Kind.RESPONSE: {
        "content": MapOf(Kind.MEDIA_TYPE),
        "headers": MapOf(Kind.HEADER),
        "links": MapOf(Kind.LINK),
        "schema": Kind.SCHEMA,
        **_DATA,
    },
    Kind.MEDIA_TYPE: {
        **_DATA,
        "schema": Kind.SCHEMA,
        "itemSchema": Kind.SCHEMA,
        "examples": MapOf(Kind.EXAMPLE),
        **_ENCODINGS,
    },
    Kind.ENCODING: {"headers": MapOf(Kind.HEADER), **_ENCODINGS},
    Kind.EXAMPLE: {"value": Kind.DATA, "dataValue": Kind.DATA},
    Kind.LINK: {"parameters": Kind.DATA, "requestBody": Kind.DATA},
    Kind.SCHEMA: {
        **dict.fromkeys(
            [*dialects.ONE_SCHEMA, *dialects.SCHEMA_LISTS, "contentSchema"], Kind.SCHEMA
        ),
        **dict.fromkeys(
            [*dialects.SCHEMA_MAPS, "$defs", "definitions", "dependencies"], MapOf(Kind.SCHEMA)
        ),
        "discriminator": Kind.DISCRIMINATOR,
        **_DATA,
    },
    Kind.DISCRIMINATOR: {"mapping": MapOf(Kind.SCHEMA_NAME), "defaultMapping": Kind.SCHEMA_NAME},
    # pydantic writes a nested union where a mapping should have a name.
    Kind.SCHEMA_NAME: {
        "oneOf": Kind.SCHEMA,
        "anyOf": Kind.SCHEMA,
        "discriminator": Kind.DISCRIMINATOR,
    },
    Kind.EXTENSION: {"properties": MapOf(Kind.EXTENSION), **_DATA},
}


def place_of(parent: Place, key: str) -> Place:
    """What a member of an object holds."""
    if isinstance(parent, MapOf):
        return Kind.EXTENSION if parent.has_extensions and key.startswith("x-") else parent.member
    if known := _MEMBERS.get(parent, {}).get(key):
        return known
    if parent is Kind.EXTENSION or key.startswith("x-"):
        return Kind.EXTENSION
    return Kind.PATH_ITEM if parent is Kind.CALLBACK else Kind.OTHER


def component_sections(document: Object) -> dict[Kind, tuple[str, ...]]:
    """Where the document's version of OpenAPI keeps the components of each kind that it has."""
    if "openapi" not in document:
        return {kind: (section,) for kind, section in _SWAGGER_SECTIONS.items()}
    sections: dict[Kind, tuple[str, ...]] = {
        kind: ("components", section) for kind, section in _SECTIONS.items()
    }
    is_3_0 = dialects.of_document(document) is dialects.Dialect.OPENAPI_3_0
    if is_3_0:
        del sections[Kind.PATH_ITEM]
    if is_3_0 or str(document["openapi"]).split(".")[:2] == ["3", "1"]:
        del sections[Kind.MEDIA_TYPE]
    return sections
