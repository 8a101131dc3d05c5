"""What an OpenAPI 3 or Swagger 2 document says of each operation, with its `$ref`s followed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from schemashim.runtime.media_types import Codec, charset, codec_of, normalized
from schemashim.runtime.values import Object
from schemashim.schema.bodies import Style, Written, WrittenBody, body_of, content_of, schema_of
from schemashim.schema.dialects import Role
from schemashim.schema.library import Library
from schemashim.schema.reading import (
    elements,
    fault,
    members,
    optional,
    references,
    required_text,
)
from schemashim.schema.resources import Location
from schemashim.schema.servers import base_paths

_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
_PLACES = ("path", "query", "querystring", "header", "cookie")
_SWAGGER_PLACES = ("path", "query", "header", "body", "formData")
_IGNORED_HEADERS = {"accept", "content-type", "authorization"}
"""OpenAPI 3 describes these elsewhere, and says to ignore them as parameters."""
_SWAGGER_STYLES = {"ssv": "spaceDelimited", "tsv": "tabDelimited", "pipes": "pipeDelimited"}
_NOT_KEYWORDS = {"name", "in", "required", "collectionFormat", "allowEmptyValue"}


@dataclass(frozen=True)
class WrittenParameter:
    """A parameter, or a header of a response."""

    place: str
    name: str
    schema: Written | None
    required: bool
    style: Style
    remarks: Object
    is_multi_segment: bool = False
    location: Location | None = None
    """None for a variable of the path that no parameter describes."""


@dataclass
class Content:
    """The parameters and bodies of one request or response."""

    name: str
    location: Location
    role: Role
    body_key: str
    parameters: list[WrittenParameter]
    needs_body: bool = True
    bodies: dict[str, WrittenBody] = field(default_factory=dict)
    whole_query: WrittenBody | None = None
    """The schema of the whole query, if a `querystring` parameter gives one."""
    reserved_headers: dict[str, WrittenParameter] = field(default_factory=dict)
    """The parameters that OpenAPI 3 says to ignore, such as `Authorization`."""
    charsets: dict[str, set[str]] = field(default_factory=dict)
    """Of each media type in `bodies`, whose keys leave the charset out."""

    def add_bodies(self, bodies: dict[str, WrittenBody]) -> None:
        for media_type, body in bodies.items():
            self.bodies[normalized(media_type)] = body
            self.charsets.setdefault(normalized(media_type), set()).add(charset(media_type))

    def parameters_in(self, place: str) -> list[WrittenParameter]:
        return [one for one in self.parameters if one.place == place]

    @property
    def schemas(self) -> Iterator[Written]:
        bodies = (body.schema for body in self.bodies.values())
        return filter(None, (*bodies, *(one.schema for one in self.parameters)))


class Callback(NamedTuple):
    operation: str
    """The name of the operation that sets it off."""
    url: str
    """An expression, such as `{$request.body#/url}`."""


@dataclass(frozen=True)
class Endpoint:
    method: str
    path: str | None
    base_paths: tuple[str, ...]
    request: Content
    responses: dict[str, Content]
    path_item: Location
    callback: Callback | None = None

    @property
    def messages(self) -> list[Content]:
        return [self.request, *self.responses.values()]


class EndpointReader:
    def __init__(self, library: Library, root: Location, version_header: str) -> None:
        """The version header belongs to the middleware, so it is not read as a parameter."""
        self._library = library
        self._root = root
        self._version_header = version_header.lower()
        self._is_swagger = "openapi" not in root.value
        self.base_paths = base_paths(root) or ("",)

    def components(self) -> dict[str, Location]:
        if self._is_swagger:
            return members(self._root, "definitions")
        has_any = optional(self._root, "components", dict)
        return members(self._root / "components", "schemas") if has_any else {}

    def endpoints(self) -> list[Endpoint]:
        found = []
        for path, item in members(self._root, "paths").items():
            if path.startswith("x-"):
                continue
            if not path.startswith("/"):
                raise fault(item, f"the path {path} does not start with /", "Add the slash.")
            for method, operation in self._operations(item).items():
                name = f"{method} {path}"
                owners = [operation, *references(self._library, item)]
                bases = next(filter(None, map(base_paths, owners)), self.base_paths)
                request = self._request(name, operation, item, "request")
                _declare_path_parameters(request, path)
                responses = self._responses(name, operation)
                found.append(Endpoint(method, path, bases, request, responses, item))
        webhooks = members(self._root, "x-webhooks") | members(self._root, "webhooks")
        for key, item in webhooks.items():
            operations = self._operations(item)
            for method, operation in operations.items():
                is_main = method == "POST" or len(operations) == 1
                name = f"webhook {key}" if is_main else f"webhook {key} {method}"
                request = self._request(name, operation, item, "response")
                found.append(Endpoint(method, None, (), request, {}, item))
        return found

    def outgoing(self) -> list[Endpoint]:
        """The webhooks and callbacks, with the answers that a client gives to them."""
        found: list[Endpoint] = []
        for one in self.endpoints():
            found += [one] if one.path is None else self._callbacks(one.request)
        return [
            replace(
                one, responses=self._responses(one.request.name, one.request.location, "request")
            )
            for one in found
        ]

    def _callbacks(self, parent: Content) -> Iterator[Endpoint]:
        for key, written in members(parent.location, "callbacks").items():
            at = self._target(written)
            urls = [url for url in at.value if not url.startswith("x-")]
            for url in urls:
                for method, operation in self._operations(at / url).items():
                    name = f"{parent.name} callback {key} {method}"
                    if len(urls) > 1:
                        name += f" {url}"
                    request = self._request(name, operation, at / url, "response")
                    callback = Callback(parent.name, url)
                    yield Endpoint(method, None, (), request, {}, at / url, callback)

    def _operations(self, item: Location) -> dict[str, Location]:
        found: dict[str, Location] = {}
        for part in reversed(references(self._library, item)):
            found |= {key.upper(): part / key for key in part.value if key in _METHODS}
            found |= members(part, "additionalOperations")
        return {method: self._target(at) for method, at in found.items()}

    def _request(self, name: str, operation: Location, item: Location, role: Role) -> Content:
        places = _SWAGGER_PLACES if self._is_swagger else _PLACES
        owners = [*reversed(references(self._library, item)), operation]
        parameters, reserved, whole_query = {}, {}, None
        for written in (at for owner in owners for at in elements(owner, "parameters")):
            at = self._target(written)
            if (place := required_text(at, "in")) not in places:
                mend = f"Use one of: {', '.join(places)}."
                raise fault(at / "in", f"no parameter is in {place}", mend)
            one = self._parameter(at, place, required_text(at, "name"))
            if place == "header" and one.name == self._version_header:
                continue
            if place == "header" and one.name in _IGNORED_HEADERS and not self._is_swagger:
                reserved[one.name] = one
            else:
                parameters[place, one.name] = one
            if place == "querystring":
                whole_query = next(iter(content_of(self._library, at).values()), None)
        request = Content(name, operation, role, "request", [*parameters.values()], False)
        request.whole_query = whole_query
        request.reserved_headers = reserved
        self._add_request_body(request, operation)
        return request

    def _add_request_body(self, request: Content, operation: Location) -> None:
        if form := request.parameters_in("formData"):
            request.needs_body = any(one.required for one in form)
            styles = {one.name: one.style for one in form}
            listed = self._media_types(operation, "consumes")
            forms = [one for one in listed if (codec := codec_of(one)) and codec.is_form]
            for media_type in forms or ["application/x-www-form-urlencoded"]:
                request.add_bodies({media_type: WrittenBody(codec_of(media_type), None, styles)})
        elif body := request.parameters_in("body"):
            request.needs_body = body[-1].required
            request.add_bodies(self._swagger_bodies(operation, "consumes", body[-1].schema))
        elif operation.get("requestBody") is not None:
            at = self._target(operation / "requestBody")
            request.needs_body = bool(optional(at, "required", bool))
            request.add_bodies(content_of(self._library, at))

    def _responses(
        self, name: str, operation: Location, role: Role = "response"
    ) -> dict[str, Content]:
        found = {}
        for key, written in members(operation, "responses").items():
            if key.startswith("x-"):
                continue
            status = key if key == "default" else key.upper()
            if not re.fullmatch("[1-5]([0-9]{2}|XX)|default", status):
                raise fault(written, f"{key} is not a status", "Write it as 200, 4XX or default.")
            at = self._target(written)
            headers = [
                self._parameter(self._target(header), "header", title)
                for title, header in members(at, "headers").items()
                if title.lower() not in ("content-type", self._version_header)
            ]
            found[status] = Content(f"{name} {status}", written, role, "body", headers)
            found[status].add_bodies(content_of(self._library, at))
            if self._is_swagger and (schema := schema_of(at)):
                found[status].add_bodies(self._swagger_bodies(operation, "produces", schema))
        return found

    def _parameter(self, at: Location, place: str, name: str) -> WrittenParameter:
        style = optional(at, "style", str) or ("form" if place in ("query", "cookie") else "simple")
        explode = optional(at, "explode", bool)
        schema = schema_of(at)
        if self._is_swagger and place != "body":
            schema = Written(at, {k: v for k, v in at.value.items() if k not in _NOT_KEYWORDS})
            separator = optional(at, "collectionFormat", str)
            style = _SWAGGER_STYLES.get(separator, "form" if place == "formData" else style)
            explode = separator == "multi" or (style == "form" and at.get("type") != "array")
        for body in content_of(self._library, at).values():
            schema, style = body.schema, "json" if body.codec is Codec.JSON else style
        kinds = {"description": str, "deprecated": bool}
        return WrittenParameter(
            place=place,
            name=name.lower() if place == "header" else name,
            schema=schema,
            required=bool(optional(at, "required", bool)),
            style=Style(style, style in ("form", "cookie") if explode is None else explode),
            remarks={
                key: at.get(key) for key, kind in kinds.items() if isinstance(at.get(key), kind)
            },
            is_multi_segment=at.get("x-multi-segment") is True,
            location=at,
        )

    def _swagger_bodies(
        self, operation: Location, key: str, schema: Written | None
    ) -> dict[str, WrittenBody]:
        listed = self._media_types(operation, key)
        return {media_type: body_of(self._library, media_type, schema) for media_type in listed}

    def _media_types(self, operation: Location, key: str) -> list[str]:
        """Return the Swagger 2 media types of an operation, or else those of the document."""
        listed = elements(operation, key) or elements(self._root, key)
        return [str(at.value) for at in listed] or ["application/json"]

    def _target(self, start: Location) -> Location:
        return references(self._library, start)[-1]


def _declare_path_parameters(request: Content, path: str) -> None:
    """Make the path parameters match the path template, whatever the document lists."""
    listed = {one.name: one for one in request.parameters_in("path")}
    request.parameters = [one for one in request.parameters if one.place != "path"]
    for name in dict.fromkeys(re.findall(r"\{([^{}]*)\}", path)):
        unlisted = WrittenParameter("path", name, None, True, Style("simple", False), {})
        request.parameters.append(listed.get(name, unlisted))
