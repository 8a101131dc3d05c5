"""Messages as a client and an application write and read them, and one call through WSGI."""

from collections.abc import Callable
from io import BytesIO
from typing import Any, NamedTuple
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from schemashim.runtime.decoding import decode_exact, encode
from schemashim.runtime.http.api.parameters import query_pairs, query_text
from schemashim.runtime.http.api.plans import Form
from schemashim.runtime.http.wsgi import WsgiRequest, variable
from schemashim.runtime.values import Object


class Wire(NamedTuple):
    headers: dict[str, str]
    body: bytes = b""
    query: str = ""
    target: str = ""
    """A request's method and path."""
    status: int = 0


def written(form: Form, message: Object) -> Wire:
    query, header = (
        [pair for item in message.get(one.place, {}).items() for pair in one.write(*item)]
        for one in (form.query, form.header)
    )
    body = encode(message[form.body_key]) if form.body_key in message else b""
    kinds = (kind for kind in form.http.media_types if "*" not in kind)
    header += [("content-type", next(kinds, "application/json"))] * bool(body)
    return Wire(dict(header), body, "&".join(query_text(query)))


def read(form: Form, wire: Wire) -> Object:
    sent = [(name, wire.headers[name]) for name in form.header.declared if wire.headers.get(name)]
    message = {"header": form.header.read(sent)}
    if form.body_key == "request":
        message["query"] = form.query.read([*query_pairs(wire.query).values()])
    return message | ({form.body_key: decode_exact(wire.body)} if wire.body else {})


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
        seen.append(Wire(headers, body, own.query, f"{own.method} {own.path}"))
        start_response(f"{response.status} Status", [*response.headers.items()])
        return [response.body]

    def start(status: str, headers: list[tuple[str, str]], *_: Any) -> Any:
        heads.append(Wire(dict(headers), status=int(status[:3])))
        return len

    method, _, path = request.target.partition(" ")
    environ: dict[str, Any] = {variable(name): value for name, value in request.headers.items()}
    environ |= {"REQUEST_METHOD": method, "PATH_INFO": path.encode().decode("latin-1")}
    environ |= {"QUERY_STRING": request.query, "CONTENT_LENGTH": str(len(request.body))}
    body = b"".join(wrap(application)(environ | {"wsgi.input": BytesIO(request.body)}, start))
    return next(iter(seen), None), heads[0]._replace(body=body)
