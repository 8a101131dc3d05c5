"""Users' text and values as TypeScript source. Everything that is written into code passes here."""

import json
import re
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from schemashim.source.names import Namespace, printable

RUNTIME = "_runtime"
MAX_SAFE_INTEGER = 2**53 - 1
WIDTH = 100

_NAME = re.compile(r"[A-Za-z_$][A-Za-z0-9_$]*")
_RESERVED = (
    "arguments await break case catch class const continue debugger default delete do else enum "
    "eval export extends false finally for function if implements import in instanceof interface "
    "let new null package private protected public return static super switch this throw true try "
    "typeof undefined var void while with yield require exports module"
)
_INHERITED = re.compile(
    r"constructor|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|to(Locale)?String|valueOf|__\w+__"
)


@dataclass(frozen=True)
class Code:
    """Source text among values."""

    text: str


def namespace(*taken: str) -> Namespace:
    return Namespace([*_RESERVED.split(), *taken])


def camel_case(text: str) -> str:
    """`old_exact` is `oldExact`, and `v1_0_to_v2` is `v1_0ToV2`."""
    words = "_".join(re.findall("[A-Za-z0-9]+", text)) or "value"
    name = re.sub("_([A-Za-z])", lambda found: found[1].upper(), words)
    return name[0].lower() + name[1:] if name[0].isalpha() else f"value{name}"


def string(text: str) -> str:
    spelt = json.dumps(text, ensure_ascii=False)
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in spelt)


def is_inherited(key: str) -> bool:
    """Whether every object seems to have the key."""
    return _INHERITED.fullmatch(key) is not None


def property_name(key: str) -> str:
    return key if _NAME.fullmatch(key) else string(key)


def member(owner: str, *keys: str) -> str:
    return owner + "".join(f".{k}" if _NAME.fullmatch(k) else f"[{string(k)}]" for k in keys)


def entry(key: str, code: str) -> str:
    if key == "__proto__":  # In any other spelling it would set the object's prototype.
        return f'["__proto__"]: {code}'
    return key if key == code and code.isidentifier() else f"{property_name(key)}: {code}"


def literal(value: Any, special: Callable[[Any], str] | None = None) -> str:
    """Source for a JSON value, a tuple or `Code`. `special` spells anything else."""
    if isinstance(value, dict):
        return listed("{", (_entry(key, one, special) for key, one in value.items()), "}")
    if isinstance(value, list | tuple):
        return listed("[", (literal(one, special) for one in value), "]")
    if isinstance(value, str):
        return string(value)
    if value is None or isinstance(value, int | float):
        return f"{value}n" if is_large(value) else json.dumps(value)
    if isinstance(value, Code):
        return value.text
    if special is None:
        raise TypeError(f"no literal for {type(value).__name__}")
    return special(value)


def _entry(key: str, value: Any, special: Callable[[Any], str] | None) -> str:
    code = literal(value, special)
    # A name may stand for itself, but `true` may not.
    return entry(key, code) if key not in ("true", "false", "null") else f"{key}: {code}"


def is_large(value: object) -> bool:
    return type(value) is int and abs(value) > MAX_SAFE_INTEGER


def listed(start: str, items: Iterable[str], end: str) -> str:
    """On one line if that is short, and else with a line for each item."""
    items = list(items)
    line = ", ".join(items)
    if len(line) + len(start) <= WIDTH - 22 and "\n" not in line:
        return f"{start} {line} {end}" if start == "{" and items else f"{start}{line}{end}"
    return "\n".join([start, *indented(f"{item}," for item in items), end])


def options(**values: Any) -> dict[str, Any]:
    """Without those that are None, False or empty."""
    return {
        camel_case(name): value
        for name, value in values.items()
        if value is not False and value not in (None, "", (), [], {})
    }


def call(function: str, *arguments: Any, **named: Any) -> Code:
    """A call with literal arguments. The named ones become one object, after the others."""
    spelt = [*map(literal, [*arguments, *filter(None, [options(**named)])])]
    if spelt and "\n" in spelt[-1] and not any("\n" in one for one in spelt[:-1]):
        return Code(f"{function}({', '.join(spelt)})")
    return Code(listed(f"{function}(", spelt, ")"))


def comment(*paragraphs: str) -> str:
    # An `@` would start a tag, and `@ts-nocheck` would be obeyed.
    safe = (printable(" ".join(text.split())).replace("*/", "*\\/") for text in paragraphs)
    lines = [
        line
        for text in safe
        for line in textwrap.wrap(
            re.sub(r"(?<![^ ])@", r"\\@", text),
            WIDTH - 8,
            subsequent_indent="  " * text.startswith("- "),
            break_long_words=False,
            break_on_hyphens=False,
        )
        or [""]
    ]
    if len(lines) == 1:
        return f"/** {lines[0]} */"
    return "\n".join(["/**", *(f" * {line}".rstrip() for line in lines), " */"])


def indented(lines: Iterable[str]) -> list[str]:
    return [textwrap.indent(line, "  ") for line in lines]


def block(head: str, body: Iterable[str]) -> str:
    return "\n".join([f"{head} {{", *indented(body), "}"])


def under(test: str, body: list[str]) -> str:
    """An `if` statement."""
    line = f"if ({test}) {' '.join(body)}"
    is_short = len(body) == 1 and "\n" not in line and len(line) < WIDTH - 4
    return line if is_short and not body[0].startswith("if ") else block(f"if ({test})", body)


class Imports:
    """The imports of one generated module, at `depth` folders below the package."""

    def __init__(self, names: Namespace, depth: int) -> None:
        self._namespace = names
        self._runtime = "../" * depth + RUNTIME
        self._names: dict[str, dict[str, str]] = {}
        self._types: dict[str, str] = {}

    def name(self, module: str, name: str) -> str:
        """The local name. A module that does not start with a dot is the runtime's."""
        path = module if module.startswith(".") else f"{self._runtime}/{module}"
        names = self._names.setdefault(path, {})
        if name not in names:
            names[name] = self._namespace.claim(name)
        return names[name]

    def types(self, folder: str, identifier: str) -> str:
        """The local name of a version's module of types."""
        path = f"{folder}/{identifier}"
        if path not in self._types:
            self._types[path] = self._namespace.claim(identifier)
        return self._types[path]

    @property
    def lines(self) -> list[str]:
        values = (
            f"import {listed('{', map(_imported, sorted(names.items())), '}')} "
            f"from {string(f'{path}.js')};"
            for path, names in sorted(
                self._names.items(), key=lambda one: (RUNTIME not in one[0], one[0])
            )
        )
        types = (
            f"import type * as {name} from {string(f'{path}.js')};"
            for path, name in sorted(self._types.items())
        )
        return [*values, *types]


def _imported(names: tuple[str, str]) -> str:
    return " as ".join(dict.fromkeys(names))
