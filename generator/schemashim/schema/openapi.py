"""A whole OpenAPI document as one schema, with a definition for each component and message.

A request is the object `{request, query, header}`, and a response is `{body, header}`.
"""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from schemashim.runtime.values import Object
from schemashim.schema.dialects import ANNOTATIONS, URI, Dialect, Options, Role, of_document
from schemashim.schema.endpoints import Content, Endpoint, EndpointReader, Field, Written
from schemashim.schema.flatten import Flattener, word
from schemashim.schema.library import Library
from schemashim.schema.loading import require_usable
from schemashim.schema.places import location_of
from schemashim.schema.resources import Location
from schemashim.schema.roles import Roles
from schemashim.schema.shape import Schema
from schemashim.schema.walk import definition_name, rewritten
from schemashim.source.findings import Findings, Position, refusal


@dataclass(frozen=True)
class Parameter:
    """How a value is written in a URL or a header."""

    style: str
    """One of OpenAPI's, or `json` for a parameter whose `content` is JSON."""
    explode: bool


@dataclass(frozen=True)
class Message:
    name: str
    """Its key in `Api.types`."""
    location: Location
    media_types: tuple[str, ...]
    """Those of its JSON body, in lower case and without parameters."""
    other_body: str | None
    """A digest of the body in its other media types, if it has any."""
    query: dict[str, Parameter]
    header: dict[str, Parameter]


@dataclass(frozen=True)
class Operation:
    name: str
    method: str
    path: str | None
    """The template. A webhook has none."""
    location: Location
    deprecated: bool
    path_parameters: dict[str, Any]
    """Their schemas, which may refer to the definitions of `Api.schema`."""
    cookies: str | None
    """A digest of the cookie parameters, if it has any."""
    request: Message
    responses: dict[str, Message]
    """By status: `201`, `4XX` or `default`."""

    @property
    def position(self) -> Position:
        return self.location.position


@dataclass(frozen=True)
class Api:
    schema: Schema
    types: dict[str, str]
    """The definition of each component and message. Its other forms have the same origin."""
    operations: dict[str, Operation]
    base_paths: tuple[str, ...]
    """What the servers put before each path, without a final slash. The root is empty text."""
    document: Object
    version: str | None


def load_api(library: Library, root: Location, findings: Findings, options: Options) -> Api:
    if of_document(root.value) in (None, Dialect.KUBERNETES):
        message = "this is not an OpenAPI document"
        mend = "Name a file that has `openapi` or `swagger` at its top."
        raise refusal(root.position, "invalid_schema", message, mend)
    reader = EndpointReader(library, root)
    builder = _Builder(Flattener(library, findings, options), root)
    schema, operations = builder.build(reader.components(), reader.endpoints())
    version = root.source.document.text_at((*root.pointer, "info", "version"))
    document = root.value
    if version is not None:
        document = document | {"info": document["info"] | {"version": version}}
    return Api(schema, builder.types, operations, reader.base_paths(), document, version)


class _Builder:
    def __init__(self, flattener: Flattener, root: Location) -> None:
        self._flattener = flattener
        self._root = root
        self.types: dict[str, str] = {}
        self._flat: dict[Location, Any] = {}

    def build(
        self, components: dict[str, Location], endpoints: list[Endpoint]
    ) -> tuple[Schema, dict[str, Operation]]:
        messages = [message for endpoint in endpoints for message in endpoint.messages]
        self._claim(components, (message.name for message in messages))
        for name, location in components.items():
            self._flattener.define(location, self.types[name])
        for written in (schema for message in messages for schema in message.schemas):
            if written.location not in self._flat:
                self._flat[written.location] = self._flattener.schema(*written)
        neutral = self._checked(self._flattener.definitions())
        roles = Roles(neutral, "response", reserved=self.types.values())
        bodies = {self.types[m.name]: roles.applied(self._message(m), m.role) for m in messages}
        operations = {one.request.name: self._operation(one, neutral, roles) for one in endpoints}
        directed = roles.schema({})
        origins = directed.origins | {self.types[m.name]: m.location for m in messages}
        return Schema({"$schema": URI, "$defs": directed.definitions | bodies}, origins), operations

    def _claim(self, components: Iterable[str], messages: Iterable[str]) -> None:
        """Names depend on no order in the document, so that they stay the same in the next."""
        claim = self._flattener.namespace.claim
        for name in sorted(components, key=lambda name: (word(name) != name, name)):
            self.types[name] = claim(word(name))
        for name in sorted(messages):
            self.types[name] = claim(
                word(re.sub(r"[ /}]+", "_", name.replace("{", "by_")).rstrip("_"))
            )

    def _checked(self, definitions: Object) -> Schema:
        """The definitions, once they and all inline schemas are known to be usable."""
        origins = {None: self._root} | self._flattener.origins
        inline = {f"inline-{index}": location for index, location in enumerate(self._flat)}
        everything = definitions | {name: self._flat[at] for name, at in inline.items()}
        whole = Schema({"$schema": URI, "$defs": everything}, origins | inline)
        require_usable(whole, lambda pointer: location_of(whole, pointer) or self._root)
        return Schema({"$schema": URI, "$defs": definitions}, origins)

    def _message(self, message: Content) -> Object:
        properties = {}
        if bodies := [self._schema(schema) for schema in message.json.values()]:
            distinct = [body for index, body in enumerate(bodies) if body not in bodies[:index]]
            properties[message.body_key] = (
                distinct[0] if len(distinct) == 1 else {"anyOf": distinct}
            )
        required = list(properties) if message.needs_body and not message.others else []
        for place in ("query", "header") if message.body_key == "request" else ("header",):
            properties[place] = self._object(message.fields_in(place))
            required.append(place)
        closed = {"required": required, "additionalProperties": False}
        return {"type": "object", "properties": properties, **closed}

    def _object(self, fields: list[Field]) -> Object:
        properties = {}
        for field in fields:
            schema = self._schema(field.schema)
            properties[field.name] = schema | field.remarks if isinstance(schema, dict) else schema
        required = [field.name for field in fields if field.required]
        return {"type": "object", "properties": properties, "required": required}

    def _schema(self, written: Written | None) -> Any:
        return {} if written is None else self._flat[written.location]

    def _operation(self, endpoint: Endpoint, neutral: Schema, roles: Roles) -> Operation:
        request = endpoint.request
        cookies = request.fields_in("cookie")
        return Operation(
            name=request.name,
            method=endpoint.method,
            path=endpoint.path,
            location=request.location,
            deprecated=request.location.get("deprecated") is True,
            path_parameters={
                field.name: roles.applied(self._schema(field.schema), "request")
                for field in request.fields_in("path")
            },
            cookies=_digest(self._object(cookies), neutral, "request") if cookies else None,
            request=self._described(request, neutral),
            responses={s: self._described(one, neutral) for s, one in endpoint.responses.items()},
        )

    def _described(self, message: Content, neutral: Schema) -> Message:
        def parameters(place: str) -> dict[str, Parameter]:
            return {f.name: Parameter(f.style, f.explode) for f in message.fields_in(place)}

        form = message.fields_in("formData")
        others = {
            media_type: self._object(form) if form else self._schema(schema)
            for media_type, schema in message.others.items()
        }
        whole = {"properties": others, "required": ["body"] if message.needs_body else []}
        digest = _digest(whole, neutral, message.role) if others else None
        return Message(
            message.name,
            message.location,
            tuple(message.json),
            digest,
            parameters("query"),
            parameters("header"),
        )


def _digest(node: Object, schema: Schema, role: Role) -> str:
    """Text that stays the same when only annotations, orders or the names of components change."""
    numbers: dict[str, int] = {}
    waiting = [node]
    ignored = ANNOTATIONS - {"readOnly" if role == "request" else "writeOnly"}

    def bare(inner: Object) -> Object:
        kept = {key: value for key, value in inner.items() if key not in ignored}
        if "$ref" in kept:
            if (name := definition_name(kept)) not in numbers:
                numbers[name] = len(numbers)
                waiting.append(schema.definitions[name])
            kept["$ref"] = numbers[name]
        return kept | {
            key: sorted(kept[key], key=repr) for key in ("required", "enum") if key in kept
        }

    # Keys are sorted first, so that references are numbered in one order.
    parts = [rewritten(json.loads(json.dumps(part, sort_keys=True)), bare) for part in waiting]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
