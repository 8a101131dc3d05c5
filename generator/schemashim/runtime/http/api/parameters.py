"""One parameter or one field of a form, between its texts and its value, in OpenAPI's styles."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from ...coercion import BLANK, coerced, from_text
from ...decoding import decode_lenient, encode_lenient
from ...errors import ContractMismatch, InvalidJson, Unrepresentable
from ...paths import members
from ...values import ABSENT, Object
from .table import Parameter

_SEPARATORS = {"spaceDelimited": " ", "pipeDelimited": "|", "tabDelimited": "\t"}
_KEY = re.compile(r"\[([^\[\]]*)\]|\.?([^.\[\]]+)")
_MAX_DEPTH = 32


class Pair(NamedTuple):
    name: str
    text: str
    raw: Any = None
    """How it was sent, in the terms of the codec that read it."""
    is_renamed: bool = False


class Repeated(list[Any]):
    """The values of a name that was sent several times, and is not declared to be a list."""


class Nesting(NamedTuple):
    """How a caller spells the keys inside a field. No document says, and frameworks differ."""

    key: str = "[{}]"
    key_after_index: str = "[{}]"
    has_indices: bool = True
    """Else a list of scalars repeats `name[]`."""
    is_json: bool = False
    repeats_json: bool = False
    """A list repeats its name, with the JSON of one element each time."""

    @classmethod
    def of(cls, suffixes: Iterable[str]) -> "Nesting":
        """From what follows the fields' own names, such as `[zip]`, `.zip` or `[0]zip`."""
        text = "\n".join(suffixes)
        outline = re.sub(r"\[[^\[\]]*\]", "#", text)
        if not outline.strip("#\n"):
            return cls(has_indices="[]" not in text)
        return cls(".{}", ".{}" if "#." in outline else "{}", "[]" not in text)


def is_nested(parameter: Parameter) -> bool:
    return "array" in parameter.types or "object" in parameter.types


def is_spread(parameter: Parameter) -> bool:
    """Whether each of its keys is a parameter of its own."""
    return "object" in parameter.types and parameter.style == "form" and parameter.explode


def read(name: str, pairs: list[Pair], parameter: Parameter) -> Any:
    """Text that is no value of its type stays text."""
    if any(pair.name != name for pair in pairs):
        return _read_tree(name, pairs, parameter)
    texts = [pair.text for pair in pairs]
    if texts == [""]:
        return BLANK
    if is_json_elements(texts, parameter):
        return [*map(_decoded, texts)]
    if is_json(texts, parameter) and (value := _decoded(texts[0])) is not texts[0]:
        return value
    is_joined = parameter.style == "simple" or (parameter.style and not parameter.explode)
    if is_nested(parameter) and is_joined and parameter.style != "json":
        parts = [part for text in texts for part in _split(text, parameter)]
        if "array" in parameter.types:
            return [_typed(part, parameter.members.get("*", ())) for part in parts]
        if parameter.explode:
            parts = [half for part in parts for half in part.split("=", 1)]
        if len(parts) % 2 == 0:
            return _with_types(dict(zip(parts[::2], parts[1::2], strict=True)), parameter)
    if "array" in parameter.types:
        return [_typed(text, parameter.members.get("*", ())) for text in texts]
    values = [_typed(text, parameter.types) for text in texts]
    return values[0] if len(values) == 1 else Repeated(values)


def is_json(texts: list[str], parameter: Parameter) -> bool:
    """A form's document often leaves out that a nested field is JSON."""
    may_be = is_nested(parameter) and not parameter.style and _starts(texts[0], "{", "[")
    return len(texts) == 1 and (may_be or parameter.style == "json")


def is_json_elements(texts: list[str], parameter: Parameter) -> bool:
    """OpenAPI's default for a form's list of objects."""
    is_list = "array" in parameter.types and "object" in parameter.members.get("*", ())
    return is_list and not parameter.style and any(_starts(text, "{") for text in texts)


def _starts(text: str, *brackets: str) -> bool:
    return text.lstrip().startswith(brackets)


def _decoded(text: str) -> Any:
    """Text that is no JSON stays text, unless a laxer parser would find fields in it."""
    try:
        return decode_lenient(text.encode())
    except InvalidJson:
        try:
            json.loads(text)
        except (ValueError, RecursionError):
            return text
        raise


def _typed(text: Any, types: Collection[str]) -> Any:
    if text == "":
        return BLANK
    if type(text) is not str or "string" in types:
        return text
    value = from_text(text, types)
    return text if value is ABSENT else value


def _with_types(entries: Object, parameter: Parameter) -> Object:
    others = parameter.members.get("*", ())
    return {key: _typed(one, parameter.members.get(key, others)) for key, one in entries.items()}


def _split(text: str, parameter: Parameter) -> list[str]:
    parts = text.split(_SEPARATORS.get(parameter.style, ",")) if text else []
    return [part.strip() for part in parts] if parameter.style == "simple" else parts


def _read_tree(name: str, pairs: list[Pair], parameter: Parameter) -> Any:
    """`a[b][0]=1` is `{"b": {"0": "1"}}`, until a rule reads `b` as a list."""
    tree: Object = {}
    for pair in pairs:
        if pair.name in parameter.members and is_spread(parameter):
            keys = [pair.name]
        else:
            keys = [a or b for a, b in _KEY.findall(pair.name[len(name) :])] or [""]
        node: Any = tree
        for key in keys[:-1][:_MAX_DEPTH]:
            node = node.setdefault(key, {}) if isinstance(node, dict) else None
        if not isinstance(node, dict) or isinstance(node.get(keys[-1]), dict) or keys[_MAX_DEPTH:]:
            raise ContractMismatch("expected keys that make one object")
        _add(node, keys[-1], pair.text or BLANK)
    typed = _with_types(tree, parameter)
    return typed if "object" in parameter.types else coerced(typed, ("array",))


def _add(node: Object, key: str, text: str) -> None:
    if key not in node:
        node[key] = text
    elif isinstance(node[key], Repeated):
        node[key].append(text)
    else:
        node[key] = Repeated([node[key], text])


def write(name: str, value: Any, parameter: Parameter, nesting: Nesting | None) -> list[Pair]:
    """`nesting` is that of the caller, where it is to be followed."""
    is_container = isinstance(value, dict | list)
    if nesting and nesting.repeats_json and isinstance(value, list):
        return [Pair(name, one if isinstance(one, str) else _json(one)) for one in value]
    if parameter.style == "json" or (is_container and nesting and nesting.is_json):
        return [Pair(name, _json(value))]
    if not is_container:
        return [] if value is None else [Pair(name, _text(value))]
    if nesting or parameter.style == "deepObject":
        return [*_write_tree(name, value, nesting or Nesting(), is_element=False)]
    is_repeated = not parameter.style or (parameter.explode and parameter.style != "simple")
    if isinstance(value, list) and is_repeated:
        return [Pair(name, _text(element)) for element in value]
    if not parameter.style and value:
        raise Unrepresentable("the document does not say how a form spells this object")
    if is_repeated:
        lists = {key: one if isinstance(one, list) else [one] for key, one in value.items()}
        return [Pair(key, _text(one)) for key, own in lists.items() for one in own]
    return [Pair(name, _joined(value, parameter))]


def _joined(value: Any, parameter: Parameter) -> str:
    if isinstance(value, dict):
        entries = ([key, _text(member)] for key, member in value.items())
        value = [*map("=".join, entries)] if parameter.explode else [*chain(*entries)]
    parts = [*map(_text, value)]
    text = _SEPARATORS.get(parameter.style, ",").join(parts)
    if _split(text, parameter) != parts:
        raise Unrepresentable("these elements cannot be told apart once they are joined")
    return text


def _write_tree(name: str, value: Any, nesting: Nesting, *, is_element: bool) -> Iterator[Pair]:
    if isinstance(value, Repeated):
        yield from (Pair(name, _text(one)) for one in value)
        return
    if value is not None and not isinstance(value, dict | list):
        yield Pair(name, _text(value))
    for key, member in members(value):
        is_index = isinstance(key, int) or not key or key.isdecimal()
        if is_index:
            is_bare = isinstance(key, int) and not (nesting.has_indices or members(member))
            suffix = "[]" if is_bare else f"[{key}]"
        else:
            suffix = (nesting.key_after_index if is_element else nesting.key).format(key)
        yield from _write_tree(name + suffix, member, nesting, is_element=is_index)


def _text(value: Any) -> str:
    if value is None or isinstance(value, dict | list):
        raise Unrepresentable("this style of parameter cannot hold a null or a nested value")
    return value if isinstance(value, str) else _json(value)


def _json(value: Any) -> str:
    return encode_lenient(value).decode()
