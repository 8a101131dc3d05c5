"""The document that a version's `code` describes: a FastAPI application's, or a pydantic model's.

The code is imported in a process of its own, which runs this file. So it imports nothing else
of the runtime.
"""

import hashlib
import json
import math
import os
import pkgutil
import re
import subprocess
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, NamedTuple, get_origin

_SECONDS = 120
_LOOKAROUND = re.compile(r"\(\?<?[=!][^()]*\)")
_ONE_CHARACTER = re.compile(r"\[\^?\]?(?:\\.|[^\]\\])*\]|\\(?:x..|u.{4}|0\d\d|.)|[./]")
"""The parts of a regular expression that might match a slash: a class, an escape, `.` or `/`."""


class SnapshotError(Exception):
    """The code gives no document, for the reason in the message."""


class Taken(NamedTuple):
    document: Any
    unversioned: list[str]
    """The application's routes that no document describes, as in `mount /static`."""


@dataclass(frozen=True)
class Snapshot:
    version: str
    code: str
    """`module:name`, or `module:name()` for a function that makes it."""
    kind: Literal["api", "request", "response"]

    def take(self, program: Sequence[str] = (__file__,)) -> Taken:
        """`program` are the arguments of a Python that ends in `main`."""
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join([os.getcwd(), *sys.path]),
            "PYTHONHASHSEED": "0",  # FastAPI lists a route's methods in the order of a set.
            # Bytecode would hide an edit of the same size that is made within the same second.
            "PYTHONDONTWRITEBYTECODE": "1",
        }
        with TemporaryDirectory() as folder:
            answer = Path(folder, "answer.json")
            command = [sys.executable, "-P", *program, self.version, self.code, self.kind, answer]
            try:
                done = subprocess.run(
                    [*map(str, command)],
                    input=b"",
                    capture_output=True,
                    env=environment,
                    timeout=_SECONDS,
                    check=False,
                )
            except subprocess.TimeoutExpired:
                raise SnapshotError(
                    f"it was still running after {_SECONDS} seconds. Does it start a server?"
                ) from None
            if not answer.exists():
                said = done.stderr.decode(errors="replace")[-2000:]
                raise SnapshotError(f"Python ended with status {done.returncode}.\n{said}".strip())
            outcome = json.loads(answer.read_bytes())
        if "error" in outcome:
            raise SnapshotError(outcome["error"])
        return Taken(**outcome)

    def take_here(self) -> Taken:
        """As `take`, but in this process."""
        found = pkgutil.resolve_name(self.code.removesuffix("()"))
        found = found() if self.code.endswith("()") else found
        if self.kind != "api":
            return Taken(_finite(_schema(found, self.kind)), [])
        application = _application(found)
        document = _finite(application.openapi())  # A copy, which is ours to edit.
        document["info"]["version"] = self.version
        routes = _routes(application)
        for route in routes:
            _mark_multi_segment(document, route)
        return Taken(document, _unversioned(routes))


def digest(document: Any) -> str:
    """It ignores the order of keys, and whether 1 is written as 1.0."""
    data = json.loads(json.dumps(document), parse_float=lambda text: _plain(float(text)))
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def _plain(number: float) -> float:
    return int(number) if number.is_integer() else number


def _application(found: Any) -> Any:
    """The application itself, inside any middleware that wraps it."""
    if not isinstance(found, type) and callable(getattr(found, "openapi", None)):
        return found
    if inner := getattr(found, "app", None) or getattr(found, "_app", None):
        return _application(inner)
    raise SnapshotError(
        f"it is a {type(found).__name__}, and an API needs a FastAPI application. "
        "For a function that makes one, write `module:function()`."
    )


def _routes(application: Any) -> list[Any]:
    """With those of included routers, each under its whole path."""
    routes = getattr(application, "routes", [])
    # A FastAPI without this function copies an included router's routes into the application.
    expand = getattr(sys.modules.get("fastapi.routing"), "iter_route_contexts", iter)
    return list(expand(routes))


def _mark_multi_segment(document: Any, route: Any) -> None:
    """FastAPI writes `{key:path}` as `{key}`, so its document does not tell the two apart."""
    if not getattr(route, "include_in_schema", False):
        return
    item = document.get("paths", {}).get(route.path_format, {})
    methods = [method.lower() for method in route.methods or ()]
    names = [name for name, one in route.param_convertors.items() if _admits_slash(one.regex)]
    for operation in (item[method] for method in methods if method in item):
        for name in names:
            _path_parameter(document, item, operation, name)["x-multi-segment"] = True


def _path_parameter(document: Any, item: Any, operation: Any, name: str) -> Any:
    """The operation's own object for a parameter. It is added where the operation has none."""

    def resolved(parameter: Any) -> Any:
        key = parameter.get("$ref", "").removeprefix("#/components/parameters/")
        return document.get("components", {}).get("parameters", {}).get(key, parameter)

    def is_it(parameter: Any) -> bool:
        return (parameter.get("in"), parameter.get("name")) == ("path", name)

    own = operation.setdefault("parameters", [])
    for index, parameter in enumerate(map(resolved, own)):
        if is_it(parameter):
            own[index] = dict(parameter)  # Other operations may share a component.
            return own[index]
    # FastAPI leaves out a parameter that the function reads from `request.path_params`.
    undeclared = {"name": name, "in": "path", "required": True, "schema": {}}
    shared = filter(is_it, map(resolved, item.get("parameters", [])))
    own.append(dict(next(shared, undeclared)))
    return own[-1]


def _admits_slash(regex: str) -> bool:
    """Whether some part of it consumes a slash. Trying samples would miss `[0-9]{4}/[0-9]{2}`."""
    for part in _ONE_CHARACTER.findall(_LOOKAROUND.sub("", regex)):
        with suppress(re.error):  # A backreference means nothing alone.
            if re.fullmatch(part, "/"):
                return True
    return False


def _unversioned(routes: list[Any]) -> list[str]:
    if not routes:
        return []
    from starlette.routing import Host, Mount, WebSocketRoute

    found = []
    for route in routes:
        original = getattr(route, "original_route", route)
        if isinstance(original, Mount):
            found.append(f"mount {route.path or '/'}")
        elif isinstance(original, Host):
            found.append(f"host {route.host}")
        elif isinstance(original, WebSocketRoute):
            found.append(f"websocket {route.path}")
    return found


def _schema(model: Any, role: str) -> Any:
    from pydantic import TypeAdapter

    if not (isinstance(model, type) or get_origin(model) or hasattr(model, "__value__")):
        raise SnapshotError(
            f"it is a {type(model).__name__}, and `schema:` needs a pydantic model. "
            "For an application, name the document with `openapi:`."
        )
    schema = TypeAdapter(model).json_schema(
        mode="validation" if role == "request" else "serialization"
    )
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema


def _finite(value: Any) -> Any:
    """Without the defaults and bounds that are infinite, for which JSON has no number."""
    if isinstance(value, dict):
        return {key: _finite(one) for key, one in value.items() if _is_json(one)}
    return [*map(_finite, filter(_is_json, value))] if isinstance(value, list) else value


def _is_json(value: Any) -> bool:
    return not isinstance(value, float) or math.isfinite(value)


def _explanation(error: BaseException) -> str:
    """The error, and the last places in the user's own files that led to it."""
    if isinstance(error, SnapshotError):
        return str(error)
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if Path(frame.filename).is_relative_to(Path.cwd())
        and "site-packages" not in frame.filename
        and frame.filename not in (__file__, sys.argv[0])
    ]
    places = [f"{os.path.relpath(one.filename)}:{one.lineno}: {one.line}" for one in frames[-3:]]
    return "\n".join([f"{type(error).__name__}: {error}", *places])


def main(arguments: list[Any], make: Callable[[Snapshot], Taken] = Snapshot.take_here) -> None:
    *fields, answer = arguments
    try:
        text = json.dumps(make(Snapshot(*fields))._asdict())
    except BaseException as error:  # noqa: BLE001 - The user's code may raise anything, or exit.
        text = json.dumps({"error": _explanation(error)})
    Path(answer).write_text(text, encoding="utf-8")
    os._exit(0)  # The code may have started threads that never end.


if __name__ == "__main__":
    main(sys.argv[1:])
