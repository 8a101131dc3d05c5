"""Users' text and values as Python source. Everything that is written into code passes here."""

import re
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any

from schemashim.source.names import Namespace, printable

RUNTIME = "_runtime"
_TOOLKIT_RUNTIME = "schemashim.runtime"


@dataclass(frozen=True)
class Code:
    """Source text among values."""

    text: str


def literal(value: Any, special: Callable[[Any], str] | None = None) -> str:
    """Source for a JSON value, a tuple, a date or `Code`. `special` spells anything else."""
    if isinstance(value, dict):
        members = (f"{literal(k, special)}: {literal(v, special)}" for k, v in value.items())
        return f"{{{', '.join(members)}}}"
    if isinstance(value, list | tuple):
        members_text = ", ".join(literal(member, special) for member in value)
        if isinstance(value, list):
            return f"[{members_text}]"
        return f"({members_text},)" if len(value) == 1 else f"({members_text})"
    if value is None or isinstance(value, str | int | float):
        return repr(value)
    if isinstance(value, date):
        return f"date({value.year}, {value.month}, {value.day})"
    if isinstance(value, Code):
        return value.text
    if special is None:
        raise TypeError(f"no literal for {type(value).__name__}")
    return special(value)


def call(function: str, /, *arguments: Any, **options: Any) -> Code:
    """A call with literal arguments. Options that are None, False or empty are left out."""
    spelt = [*map(literal, arguments)]
    spelt += [f"{key}={literal(value)}" for key, value in options.items() if _is_given(value)]
    return Code(f"{function}({', '.join(spelt)})")


def _is_given(option: Any) -> bool:
    return option is not False and option not in (None, "", (), [], {})


def docstring(*paragraphs: str, width: int | None = 90) -> str:
    escaped = (printable(" ".join(text.split()).replace("\\", "\\\\")) for text in paragraphs)
    safe = (re.sub(r'"(?=""|$)|^"', r'\\"', text) for text in escaped)
    wrapped = (
        textwrap.fill(
            text,
            width or len(text) + 1,
            subsequent_indent="  " if text.startswith("- ") else "",
            break_long_words=False,
            break_on_hyphens=False,
        )
        for text in safe
    )
    body = "\n".join(wrapped)
    return f'"""{body}\n"""' if "\n" in body else f'"""{body}"""'


def indented(lines: Iterable[str]) -> list[str]:
    return [textwrap.indent(line, "    ") for line in lines]


def block(head: str, body: Iterable[str]) -> str:
    return "\n".join([f"{head}:", *indented(body)])


class Imports:
    """The imports of one generated module, at `depth` packages below the root."""

    def __init__(self, namespace: Namespace, depth: int) -> None:
        self._namespace = namespace
        self._runtime = "." * (depth + 1) + RUNTIME
        self._names: dict[tuple[str, str], str] = {}

    def name(self, module: str, name: str) -> str:
        """The local name, which differs only where a user's name has taken it."""
        module = module.replace(_TOOLKIT_RUNTIME, self._runtime)
        if (module, name) not in self._names:
            self._names[module, name] = self._namespace.claim(name)
        return self._names[module, name]

    def of(self, thing: Any) -> str:
        return self.name(thing.__module__, thing.__name__)

    @property
    def lines(self) -> list[str]:
        return [
            f"from {module} import {name}" + ("" if local == name else f" as {local}")
            for (module, name), local in self._names.items()
        ]
