"""A whole OpenAPI document as one schema, with a definition for each component and message.

A request is the object `{request, path, query, header, cookie}`, and a response is
`{body, header}`. A message has a further definition for each media type whose schema differs.
"""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from schemashim.runtime.media_types import Codec
from schemashim.runtime.values import Object
from schemashim.schema.bodies import Style, Written, WrittenBody
from schemashim.schema.bundling import bundled
from schemashim.schema.dialects import ANNOTATIONS, URI, Dialect, Role, SchemaOptions, of_document
from schemashim.schema.endpoints import (
    Callback,
    Content,
    Endpoint,
    EndpointReader,
    WrittenParameter,
)
from schemashim.schema.flatten import Flattener, word
from schemashim.schema.library import Library
from schemashim.schema.loading import require_usable
from schemashim.schema.places import location_of
from schemashim.schema.resources import Location
from schemashim.schema.roles import Roles
from schemashim.schema.shape import Schema
from schemashim.schema.walk import definition_name, rewritten
from schemashim.source.findings import Findings, Position, refusal

PARAMETER_PARTS = ("path", "query", "header", "cookie")


@dataclass(frozen=True)
class Body:
    codec: Codec
    definition: str
    """The definition of the whole message when it has this body."""
    styles: dict[str, Style]
    """The style of each form field, where the document states one."""


@dataclass(frozen=True)
class Message:
    name: str
    """The message's key in `Api.types`."""
    location: Location
    definition: str
    """The definition of the message with its first body."""
    body_key: str
    bodies: dict[str, Body]
    """The bodies that the middleware can read, by media type. Plain JSON comes first."""
    opaque: dict[str, str]
    """A digest of each body that cannot be read, by media type."""
    styles: dict[str, dict[str, Style]]
    """The style of each parameter, by part (such as `query`) and name."""
    written: Content = field(compare=False, repr=False)


@dataclass(frozen=True)
class Operation:
    name: str
    method: str
    path: str | None
    """The path template, or None for a webhook or a callback."""
    base_paths: tuple[str, ...]
    location: Location
    deprecated: bool
    multi_segment: frozenset[str]
    """The path parameters that may hold slashes."""
    request: Message
    responses: dict[str, Message]
    """The responses by status: `201`, `4XX` or `default`."""
    path_item: Location
    callback: Callback | None

    @property
    def position(self) -> Position:
        return self.location.position


@dataclass(frozen=True)
class Api:
    schema: Schema
    types: dict[str, str]
    """The name of the main definition of each component and message."""
    operations: dict[str, Operation]
    base_paths: tuple[str, ...]
    """The prefixes that the servers put before each path, with no final slash: `/` is ""."""
    document: Object
    version: str | None
    root: Location
    library: Library = field(compare=False, repr=False)
    options: SchemaOptions


def load_api(library: Library, root: Location, findings: Findings, options: SchemaOptions) -> Api:
    if of_document(root.value) in (None, Dialect.KUBERNETES):
        message = "this is not an OpenAPI document"
        mend = "Name a file that has `openapi` or `swagger` at its top."
        raise refusal(root.position, "invalid_schema", message, mend)
    reader = EndpointReader(library, root, options.version_header)
    builder = _Builder(Flattener(library, findings, options, reads_content=True), root)
    schema, operations = builder.build(reader.components(), reader.endpoints())
    version = root.source.document.text_at((*root.pointer, "info", "version"))
    document = bundled(library, root)
    if version is not None:
        document = document | {"info": document["info"] | {"version": version}}
    bases = reader.base_paths
    return Api(schema, builder.types, operations, bases, document, version, root, library, options)


def load_outgoing(api: Api) -> Api:
    """The calls that the server makes: callbacks, and webhooks with their answers.

    No adapter is generated for callbacks or answers, so `load_api` leaves them out.
    """
    reader = EndpointReader(api.library, api.root, api.options.version_header)
    if not (endpoints := reader.outgoing()):
        return replace(api, operations={})
    flattener = Flattener(api.library, Findings(), api.options, reads_content=True)
    builder = _Builder(flattener, api.root)
    schema, operations = builder.build(reader.components(), endpoints)
    return replace(api, schema=schema, types=builder.types, operations=operations)


class _Builder:
    def __init__(self, flattener: Flattener, root: Location) -> None:
        self._flattener = flattener
        self._root = root
        self.types: dict[str, str] = {}
        self._flat: dict[Location, Any] = {}
        self._messages: Object = {}
        self._message_origins: dict[str, Location] = {}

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
        operations = {one.request.name: self._operation(one, neutral, roles) for one in endpoints}
        directed = roles.schema({})
        definitions = directed.definitions | self._messages
        origins = directed.origins | self._message_origins
        return Schema({"$schema": URI, "$defs": definitions}, origins), operations

    def _claim(self, components: Iterable[str], messages: Iterable[str]) -> None:
        """Name the definitions in sorted order, so that reordering the document renames nothing."""
        claim = self._flattener.namespace.claim
        for name in sorted(components, key=lambda name: (word(name) != name, name)):
            self.types[name] = claim(word(name))
        for name in sorted(messages):
            self.types[name] = claim(
                word(re.sub(r"[ /}]+", "_", name.replace("{", "by_")).rstrip("_"))
            )

    def _checked(self, definitions: Object) -> Schema:
        """Check the definitions and all inline schemas, and return a schema of the definitions."""
        origins = {None: self._root} | self._flattener.origins
        inline = {f"inline-{index}": location for index, location in enumerate(self._flat)}
        everything = definitions | {name: self._flat[at] for name, at in inline.items()}
        whole = Schema({"$schema": URI, "$defs": everything}, origins | inline)
        require_usable(whole, lambda pointer: location_of(whole, pointer) or self._root)
        return Schema({"$schema": URI, "$defs": definitions}, origins)

    def _operation(self, endpoint: Endpoint, neutral: Schema, roles: Roles) -> Operation:
        request = endpoint.request
        return Operation(
            name=request.name,
            method=endpoint.method,
            path=endpoint.path,
            base_paths=endpoint.base_paths,
            location=request.location,
            deprecated=request.location.get("deprecated") is True,
            multi_segment=frozenset(
                one.name for one in request.parameters_in("path") if one.is_multi_segment
            ),
            request=self._message(request, neutral, roles),
            responses={
                status: self._message(one, neutral, roles)
                for status, one in endpoint.responses.items()
            },
            path_item=endpoint.path_item,
            callback=endpoint.callback,
        )

    def _message(self, content: Content, neutral: Schema, roles: Roles) -> Message:
        """Build a message, with one definition for each distinct schema among its bodies."""
        main = self.types[content.name]
        bodies, opaque, defined = {}, {}, dict[str, Object]()
        for media_type, written in sorted(content.bodies.items(), key=_plain_json_first):
            schema = self._body(content, written)
            if written.codec is None:
                opaque[media_type] = _digest({"allOf": [schema]}, neutral, content.role)
                continue
            node = self._with_body(content, schema)
            name = next((name for name, other in defined.items() if other == node), None)
            if name is None:
                name = self._other_form(main, media_type) if defined else main
                defined[name] = node
            bodies[media_type] = Body(written.codec, name, written.styles)
        for name, node in (defined or {main: self._with_body(content, None)}).items():
            self._messages[name] = roles.applied(node, content.role)
            self._message_origins[name] = content.location
        styles = {
            part: {one.name: one.style for one in content.parameters_in(part)}
            for part in PARAMETER_PARTS
        }
        if query := content.whole_query:
            styles["query"] = query.styles
            if query.codec is not Codec.FORM:
                schema = {"allOf": [self._schema(query.schema)]}
                opaque["querystring"] = _digest(schema, neutral, content.role)
        return Message(
            content.name, content.location, main, content.body_key, bodies, opaque, styles, content
        )

    def _other_form(self, main: str, media_type: str) -> str:
        return self._flattener.namespace.claim(word(f"{main}_as_{media_type.partition('/')[2]}"))

    def _body(self, content: Content, body: WrittenBody) -> Any:
        form = content.parameters_in("formData")
        return self._object(form) if form else self._schema(body.schema)

    def _with_body(self, content: Content, body: Any) -> Object:
        properties = {} if body is None else {content.body_key: body}
        is_sure = content.needs_body and all(one.codec for one in content.bodies.values())
        required = [*properties] if is_sure else []
        for part in PARAMETER_PARTS if content.body_key == "request" else ("header",):
            properties[part] = self._object(content.parameters_in(part))
            if part in ("query", "header"):
                required.append(part)
        if "path" in properties:
            properties["path"]["additionalProperties"] = False
        if content.whole_query and content.whole_query.codec is Codec.FORM:
            properties["query"] = self._schema(content.whole_query.schema)
        closed = {"required": required, "additionalProperties": False}
        return {"type": "object", "properties": properties, **closed}

    def _object(self, parameters: list[WrittenParameter]) -> Object:
        properties = {}
        for one in parameters:
            schema = self._schema(one.schema)
            properties[one.name] = schema | one.remarks if isinstance(schema, dict) else schema
        required = [one.name for one in parameters if one.required]
        return {"type": "object", "properties": properties, "required": required}

    def _schema(self, written: Written | None) -> Any:
        return {} if written is None else self._flat[written.location]


def _plain_json_first(entry: tuple[str, WrittenBody]) -> tuple[bool, bool, bool]:
    media_type, body = entry
    is_json = bool(body.codec and body.codec.is_json)
    return media_type != "application/json", not is_json, body.codec is Codec.JSON_PATCH


def _digest(node: Object, schema: Schema, role: Role) -> str:
    """Hash a schema, ignoring annotations, the order of keys and the names of components."""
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
