"""The document that a version's `code` describes: a FastAPI application's, or a pydantic model's.

The code is imported in a process of its own, which runs this file. So it imports nothing else
of the runtime.
"""

import hashlib
import json
import math
import os
import pkgutil
import subprocess
import sys
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, get_origin

_SECONDS = 120


class SnapshotError(Exception):
    """The code gives no document, for the reason in the message."""


@dataclass(frozen=True)
class Snapshot:
    version: str
    code: str
    """`module:name`, or `module:name()` for a function that makes it."""
    kind: Literal["api", "request", "response"]

    def take(self, program: Sequence[str] = (__file__,)) -> Any:
        """The document. `program` are the arguments of a Python that ends in `main`."""
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join([os.getcwd(), *sys.path]),
            "PYTHONHASHSEED": "0",  # FastAPI lists a route's methods in the order of a set.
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
        return outcome["document"]

    def document(self) -> Any:
        """As `take`, but in this process."""
        found = pkgutil.resolve_name(self.code.removesuffix("()"))
        found = found() if self.code.endswith("()") else found
        if self.kind != "api":
            return _finite(_schema(found, self.kind))
        document = _application(found).openapi()
        return _finite(document | {"info": document["info"] | {"version": self.version}})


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


def main(arguments: list[Any], make: Callable[[Snapshot], Any] = Snapshot.document) -> None:
    *fields, answer = arguments
    try:
        text = json.dumps({"document": make(Snapshot(*fields))})
    except BaseException as error:  # noqa: BLE001 - The user's code may raise anything, or exit.
        text = json.dumps({"error": _explanation(error)})
    Path(answer).write_text(text, encoding="utf-8")
    os._exit(0)  # The code may have started threads that never end.


if __name__ == "__main__":
    main(sys.argv[1:])
