"""What an OpenAPI 3 or Swagger 2 document says of each operation, with its `$ref`s followed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from schemashim.runtime.values import Object
from schemashim.schema.dialects import Role
from schemashim.schema.library import Library
from schemashim.schema.resources import Location
from schemashim.source.findings import Refused, refusal

_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
_PLACES = ("path", "query", "header", "cookie")
_SWAGGER_PLACES = ("path", "query", "header", "body", "formData")
_IGNORED_HEADERS = {"accept", "content-type", "authorization"}
"""OpenAPI 3 describes these elsewhere, and says to ignore them as parameters."""
_SWAGGER_STYLES = {"ssv": "spaceDelimited", "tsv": "tabDelimited", "pipes": "pipeDelimited"}
_NOT_KEYWORDS = {"name", "in", "required", "collectionFormat", "allowEmptyValue"}
_KINDS: dict[type, str] = {dict: "an object", list: "a list", str: "text", bool: "true or false"}


class Written(NamedTuple):
    """A schema in the document."""

    location: Location
    node: Object | None = None
    """Its keywords, where Swagger 2 mixes them with those of a parameter."""


@dataclass(frozen=True)
class Field:
    """A parameter, or a header of a response."""

    place: str
    name: str
    schema: Written | None
    required: bool
    style: str
    explode: bool
    remarks: Object


@dataclass
class Content:
    """What one request or response holds."""

    name: str
    location: Location
    role: Role
    body_key: str
    fields: list[Field]
    needs_body: bool = True
    json: dict[str, Written | None] = field(default_factory=dict)
    others: dict[str, Written | None] = field(default_factory=dict)

    def add_body(self, media_type: str, schema: Written | None) -> None:
        name = media_type.partition(";")[0].strip().lower()
        is_json = _is_json(name)
        if name in ("*/*", "application/*") and schema:  # Spring writes this for JSON.
            is_json = schema.location.get("type") not in ("string", "file")
        (self.json if is_json else self.others)[name] = schema

    def fields_in(self, place: str) -> list[Field]:
        return [one for one in self.fields if one.place == place]

    @property
    def schemas(self) -> Iterator[Written]:
        own = (one.schema for one in self.fields)
        return filter(None, (*self.json.values(), *self.others.values(), *own))


@dataclass(frozen=True)
class Endpoint:
    method: str
    path: str | None
    request: Content
    responses: dict[str, Content]

    @property
    def messages(self) -> list[Content]:
        return [self.request, *self.responses.values()]


class EndpointReader:
    def __init__(self, library: Library, root: Location) -> None:
        self._library = library
        self._root = root
        self._is_swagger = "openapi" not in root.value

    def components(self) -> dict[str, Location]:
        if self._is_swagger:
            return _members(self._root, "definitions")
        has_any = _read(self._root, "components", dict)
        return _members(self._root / "components", "schemas") if has_any else {}

    def base_paths(self) -> tuple[str, ...]:
        urls = [_read(self._root, "basePath", str) or ""] if self._is_swagger else []
        for server in _elements(self._root, "servers"):
            url = _needed(server, "url")
            for name, variable in _members(server, "variables").items():
                url = url.replace(f"{{{name}}}", str(variable.get("default")))
            urls.append(url)
        paths = (re.sub(r"^([^/]*:)?//[^/]*|^\.", "", url).strip("/") for url in urls)
        return tuple(dict.fromkeys(f"/{path}" if path else "" for path in paths)) or ("",)

    def endpoints(self) -> list[Endpoint]:
        found = []
        for path, item in _members(self._root, "paths").items():
            if path.startswith("x-"):
                continue
            if not path.startswith("/"):
                raise _fault(item, f"the path {path} does not start with /", "Add the slash.")
            for method, (operation, shared) in self._operations(item).items():
                name = f"{method} {path}"
                request = self._request(name, operation, shared, "request")
                found.append(Endpoint(method, path, request, self._responses(name, operation)))
        webhooks = _members(self._root, "x-webhooks") | _members(self._root, "webhooks")
        for key, item in webhooks.items():
            operations = self._operations(item)
            for method, (operation, shared) in operations.items():
                is_main = method == "POST" or len(operations) == 1
                name = f"webhook {key}" if is_main else f"webhook {key} {method}"
                request = self._request(name, operation, shared, "response")
                found.append(Endpoint(method, None, request, {}))
        return found

    def _operations(self, item: Location) -> dict[str, tuple[Location, list[Location]]]:
        """Each operation of a path item by its method, with the parameters that they share."""
        chain = self._chain(item)
        shared = [at for part in reversed(chain) for at in _elements(part, "parameters")]
        return {
            key.upper(): (self._chain(part / key)[-1], shared)
            for part in reversed(chain)
            for key in part.value
            if key in _METHODS
        }

    def _request(
        self, name: str, operation: Location, shared: list[Location], role: Role
    ) -> Content:
        places = _SWAGGER_PLACES if self._is_swagger else _PLACES
        fields = {}
        for written in (*shared, *_elements(operation, "parameters")):
            at = self._chain(written)[-1]
            if (place := _needed(at, "in")) not in places:
                raise _fault(
                    at / "in", f"no parameter is in {place}", f"Use one of: {', '.join(places)}."
                )
            one = self._field(at, place, _needed(at, "name"))
            if self._is_swagger or place != "header" or one.name not in _IGNORED_HEADERS:
                fields[place, one.name] = one
        request = Content(name, operation, role, "request", list(fields.values()), needs_body=False)
        if form := request.fields_in("formData"):
            request.needs_body = any(one.required for one in form)
            request.others = dict.fromkeys(self._media_types(operation, "consumes"))
        elif body := request.fields_in("body"):
            request.needs_body = body[-1].required
            for media_type in self._media_types(operation, "consumes"):
                request.add_body(media_type, body[-1].schema)
        elif operation.get("requestBody") is not None:
            at = self._chain(operation / "requestBody")[-1]
            request.needs_body = bool(_read(at, "required", bool))
            for media_type, schema in _content(at).items():
                request.add_body(media_type, schema)
        return request

    def _responses(self, name: str, operation: Location) -> dict[str, Content]:
        found = {}
        for key, written in _members(operation, "responses").items():
            if key.startswith("x-"):
                continue
            status = key if key == "default" else key.upper()
            if not re.fullmatch("[1-5]([0-9]{2}|XX)|default", status):
                raise _fault(written, f"{key} is not a status", "Write it as 200, 4XX or default.")
            at = self._chain(written)[-1]
            headers = [
                self._field(self._chain(header)[-1], "header", title)
                for title, header in _members(at, "headers").items()
                if title.lower() != "content-type"
            ]
            found[status] = Content(f"{name} {status}", written, "response", "body", headers)
            bodies = _content(at)
            if self._is_swagger and (schema := _schema(at)):
                bodies = dict.fromkeys(self._media_types(operation, "produces"), schema)
            for media_type, schema in bodies.items():
                found[status].add_body(media_type, schema)
        return found

    def _field(self, at: Location, place: str, name: str) -> Field:
        style = _read(at, "style", str) or ("form" if place in ("query", "cookie") else "simple")
        explode = _read(at, "explode", bool)
        schema = _schema(at)
        if self._is_swagger and place != "body":
            schema = Written(at, {k: v for k, v in at.value.items() if k not in _NOT_KEYWORDS})
            separator = _read(at, "collectionFormat", str)
            style = _SWAGGER_STYLES.get(separator, style)
            explode = separator == "multi" or (style == "form" and at.get("type") != "array")
        for media_type, inner in _content(at).items():
            schema, style = inner, "json" if _is_json(media_type) else style
        kinds = {"description": str, "deprecated": bool}
        return Field(
            place=place,
            name=name.lower() if place == "header" else name,
            schema=schema,
            required=bool(_read(at, "required", bool)),
            style=style,
            explode=style == "form" if explode is None else explode,
            remarks={
                key: at.get(key) for key, kind in kinds.items() if isinstance(at.get(key), kind)
            },
        )

    def _media_types(self, operation: Location, key: str) -> list[str]:
        """Swagger 2 lists them for an operation, or else for the whole document."""
        listed = _elements(operation, key) or _elements(self._root, key)
        return [str(at.value) for at in listed] or ["application/json"]

    def _chain(self, start: Location) -> list[Location]:
        """An object, and each that its `$ref` leads to."""
        chain = [start]
        while "$ref" in _checked(chain[-1], dict):
            target = self._library.resolve(chain[-1] / "$ref")
            if target in chain:
                raise _fault(chain[-1] / "$ref", "this $ref leads back to itself", "Correct it.")
            chain.append(target)
        return chain


def _is_json(media_type: str) -> bool:
    return re.fullmatch(r"[^/]+/(.+\+)?json\s*(;.*)?", media_type.lower()) is not None


def _content(owner: Location) -> dict[str, Written | None]:
    return {name: _schema(at) for name, at in _members(owner, "content").items()}


def _schema(owner: Location) -> Written | None:
    if owner.value is None or _checked(owner, dict).get("schema") is None:
        return None
    return Written(owner / "schema")


def _members(owner: Location, key: str) -> dict[str, Location]:
    return {name: owner / key / name for name in _read(owner, key, dict) or ()}


def _elements(owner: Location, key: str) -> list[Location]:
    return [owner / key / index for index in range(len(_read(owner, key, list) or ()))]


def _read(owner: Location, key: str, kind: type) -> Any:
    """An optional member. In YAML an empty one is null, and counts as absent."""
    return None if _checked(owner, dict).get(key) is None else _checked(owner / key, kind)


def _needed(owner: Location, key: str) -> str:
    if (text := _read(owner, key, str)) is None:
        raise _fault(owner, f"`{key}` is missing here", "Add it.")
    return str(text)


def _checked(at: Location, kind: type) -> Any:
    if not isinstance(value := at.value, kind):
        name = f"`{at.pointer[-1]}`" if at.pointer and isinstance(at.pointer[-1], str) else "this"
        raise _fault(at, f"{name} must be {_KINDS[kind]}", "Correct the document.")
    return value


def _fault(at: Location, message: str, mend: str) -> Refused:
    return refusal(at.position, "invalid_schema", message, mend)
