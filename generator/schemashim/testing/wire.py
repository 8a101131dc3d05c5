"""Messages as a client and an application write and read them, and one call through WSGI."""

from collections.abc import Callable
from functools import cached_property
from io import BytesIO
from typing import Any, NamedTuple
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from schemashim.runtime.decoding import decode_exact, encode
from schemashim.runtime.errors import ContractMismatch, Unrepresentable
from schemashim.runtime.faults import fault_finder
from schemashim.runtime.http.api import parameters, parts
from schemashim.runtime.http.api.parameters import Pair
from schemashim.runtime.http.api.routing import Router, filled, parameter_names
from schemashim.runtime.http.api.table import Message, Operation
from schemashim.runtime.http.wsgi import WsgiRequest, variable
from schemashim.runtime.validation import all_of
from schemashim.runtime.values import Object, mapped
from schemashim.runtime.version import Version


class Wire(NamedTuple):
    headers: dict[str, str]
    body: bytes = b""
    query: str = ""
    method: str = ""
    path: str = ""
    status: int = 0


class MessageType:
    """One message of one version, with its first body if that is JSON."""

    def __init__(self, version: Version[Any], operation: Operation, status: str = "") -> None:
        self.version = version
        self.operation = operation
        self.title = f"{operation.name} {status}".strip()
        self.body_key = "body" if status else "request"
        self.message: Message = operation.responses[status] if status else operation.request
        self.schema: Object = version.schema["$defs"][self.message.definition]
        listed = version.schema["properties"].get(self.title, {})
        self.is_listed = listed.get("$ref") == f"#/$defs/{self.message.definition}"
        """Whether the strict adapters have it as a type."""

    @cached_property
    def is_json(self) -> bool:
        """Or without a body."""
        bodies = self.message.bodies
        return bodies[self.message.first_type].codec.is_json if bodies else True

    def fault(self, message: Object) -> str:
        """Why an invalid message is so. This is slow, since it compiles the schema."""
        fault = fault_finder(all_of(self.version.schema, [self.schema]))(message)
        return str(ContractMismatch(f"{fault.expected} (in {self.title})", fault.path))

    def written(self, message: Object) -> Wire:
        """Raises `ContractError` for a value that its style cannot spell."""
        pairs = {
            part: [
                pair
                for name, value in message.get(part, {}).items()
                if name in declared
                for pair in parameters.write(name, value, declared[name], None)
            ]
            for part, declared in self.message.parameters.items()
        }
        headers = dict(parts.header_lines(pairs.get("header", [])))
        if pairs.get("cookie"):
            headers["cookie"] = parts.cookie_text(pairs["cookie"])
        body = encode(message[self.body_key]) if self.body_key in message else b""
        if body:
            kind = self.message.first_type
            headers["content-type"] = "application/json" if "*" in kind else kind
        query = parts.urlencoded_text(pairs.get("query", []))
        return Wire(headers, body, query, self.operation.method, self._path(pairs.get("path", [])))

    def _path(self, pairs: list[Pair]) -> str:
        texts = {pair.name: pair.text for pair in pairs}
        if any(text in ("", ".", "..") or "/" in text for text in texts.values()):
            raise Unrepresentable("a path cannot hold this value")
        template = self.operation.path
        return filled(template, dict.fromkeys(parameter_names(template), "1") | texts)

    def read(self, wire: Wire) -> Object:
        declared = self.message.parameters
        headers = (name for name in declared.get("header", {}) if name in wire.headers)
        pairs = {"header": [Pair(name, wire.headers[name]) for name in headers]}
        if self.body_key == "request":
            pairs["query"] = parts.urlencoded_pairs(wire.query)
            if "cookie" in declared:
                pairs["cookie"] = parts.cookie_pairs([wire.headers.get("cookie", "")])
            if match := "path" in declared and Router([self.operation], ()).find_any(wire.path):
                pairs["path"] = [Pair(*item) for item in match.values.items()]
        message = {
            part: parts.Part(part, declared.get(part, {}), own).values
            for part, own in pairs.items()
        }
        plain: Object = mapped(message, lambda one: str(one) if isinstance(one, str) else one)
        if wire.body:
            plain[self.body_key] = decode_exact(wire.body)
        return plain


def exchange(
    wrap: Callable[[WSGIApplication], WSGIApplication], request: Wire, response: Wire
) -> tuple[Wire | None, Wire]:
    """What the application sees, if it runs, and what the caller gets."""
    seen: list[Wire] = []
    heads: list[Wire] = []

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
        own = WsgiRequest(environ)
        keys = (key.removeprefix("HTTP_").lower() for key in environ if key.startswith("HTTP_"))
        names = [name for key in keys for name in (key, key.replace("_", "-"))]
        headers = {name: own.header(name) for name in names}
        body = environ["wsgi.input"].read()
        seen.append(Wire(headers, body, own.query, own.method, own.path))
        start_response(f"{response.status} Status", [*response.headers.items()])
        return [response.body]

    def start(status: str, headers: list[tuple[str, str]], *_: Any) -> Any:
        heads.append(Wire(dict(headers), status=int(status[:3])))
        return len

    environ: dict[str, Any] = {variable(name): value for name, value in request.headers.items()}
    environ |= {
        "REQUEST_METHOD": request.method,
        "PATH_INFO": request.path.encode().decode("latin-1"),
        "QUERY_STRING": request.query,
        "CONTENT_LENGTH": str(len(request.body)),
        "wsgi.input": BytesIO(request.body),
    }
    body = b"".join(wrap(application)(environ, start))
    return next(iter(seen), None), heads[0]._replace(body=body)
