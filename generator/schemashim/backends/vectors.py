"""The data of a TypeScript package's tests: the rules' examples, and invalid payloads."""

import json
from collections.abc import Iterator
from typing import Any

from schemashim.backends.typescript.syntax import MAX_SAFE_INTEGER
from schemashim.ir.program import Program
from schemashim.runtime.values import ABSENT, Object, mapped
from schemashim.testing.expectations import Unknown

_WIDTH = 100


def vectors_text(program: Program) -> str:
    vectors = [_as_in_javascript(one) for one in _vectors(program) if _is_portable(one)]
    return "[\n" + ",\n".join(f"  {_printed(one, '  ')}" for one in vectors) + "\n]\n"


def _vectors(program: Program) -> Iterator[Object]:
    for one in program.tests.examples:
        answer = {"rejected": True} if one.expected is ABSENT else {"expected": one.expected}
        options = {
            key: value for key, value in (("type", one.type), ("params", one.params)) if value
        }
        name = f"{one.name}, from {one.source} to {one.target}"
        route = {"source": one.source, "to": one.target}
        yield {"name": name, **route, **options, "given": one.given, **answer}
    for name, version, payload in program.tests.invalid:
        yield {"name": name, "source": version, "given": payload, "invalid": True}


def _is_portable(vector: Object) -> bool:
    """JSON cannot say that a hook decides a value, and JavaScript has no large integers."""
    scalars: list[Any] = []
    mapped(vector, scalars.append)
    return not any(
        isinstance(one, Unknown) or (type(one) in (int, float) and abs(one) > MAX_SAFE_INTEGER)
        for one in scalars
    )


def _as_in_javascript(value: Any) -> Any:
    """JavaScript writes 1.0 as 1."""
    return mapped(value, lambda one: int(one) if type(one) is float and one.is_integer() else one)


def _printed(value: Any, indent: str) -> str:
    """On one line if it is short, and else with one entry a line."""
    text, inner = json.dumps(value), indent + "  "
    if len(indent + text) <= _WIDTH or not isinstance(value, dict | list):
        return text
    if isinstance(value, list):
        entries = [_printed(one, inner) for one in value]
    else:
        entries = [f"{json.dumps(key)}: {_printed(one, inner)}" for key, one in value.items()]
    return f"{text[0]}\n{inner}" + f",\n{inner}".join(entries) + f"\n{indent}{text[-1]}"
