"""Query parameters and headers as typed values, in OpenAPI's styles."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, TypeAlias
from urllib.parse import quote, unquote_to_bytes

from ...decoding import decode_exact, encode
from ...errors import ContractError, InvalidJson, Unrepresentable
from ...paths import join, members
from ...values import Object, same
from .declared import Declared

Pair: TypeAlias = tuple[str, str]

_NUMBER = re.compile(r"(?:\+|(-))?(?:0(?=[0-9]))*+([0-9][0-9.eE+-]*)")
# No standard spells them, and these are what clients send and frameworks accept.
_BOOLEANS = dict.fromkeys(["true", "1", "yes", "on"], True)
_BOOLEANS |= dict.fromkeys(["false", "0", "no", "off"], False)
_SEPARATORS = {"spaceDelimited": " ", "pipeDelimited": "|", "tabDelimited": "\t"}
_NESTED = re.compile(r"\[([^\[\]]*)\]")
_HEADER_VALUE = re.compile(r"[\t\x20-\x7e\x80-\xff]*")
_MAX_DEPTH = 32


@dataclass(frozen=True)
class Parameter:
    name: str
    style: str
    explode: bool
    schema: Declared

    @cached_property
    def spelling(self) -> tuple[str, bool]:
        """What decides how its value is written. Only a list or an object has a style."""
        is_plain = self.style != "json" and not self.schema.types & {"array", "object"}
        return ("", False) if is_plain else (self.style, self.explode)

    @property
    def is_spread(self) -> bool:
        """Each of its keys is a parameter of its own."""
        return self.spelling == ("form", True) and "object" in self.schema.types

    def read(self, pairs: list[Pair]) -> Any:
        texts = [text for _, text in pairs]
        if not self.spelling[0]:
            return _typed(texts, self.schema)
        if self.style == "json":
            return decode_exact(texts[0]) if len(texts) == 1 else texts
        if not self.spelling[0] and self.style != "deepObject":
            return _typed(texts, self.schema)
        if self.is_spread or (self.style == "deepObject" and pairs[0][0] != self.name):
            return _typed(self._tree(pairs), self.schema)
        if not self.explode or self.style == "simple":
            parts = [part for text in texts for part in self._split(text)]
            if "array" in self.schema.types or "object" not in self.schema.types:
                return _typed(parts, self.schema)
            if self.explode:
                parts = [half for part in parts for half in part.split("=", 1)]
            if len(parts) % 2 == 0:
                entries = zip(parts[::2], parts[1::2], strict=True)
                return _typed({key: [text] for key, text in entries}, self.schema)
        return _typed(texts, self.schema)

    def _split(self, text: str) -> list[str]:
        parts = text.split(_SEPARATORS.get(self.style, ",")) if text else []
        return [part.strip() for part in parts] if self.style == "simple" else parts

    def _tree(self, pairs: list[Pair]) -> Object:
        """`a[b][c]=1` is `{"b": {"c": ["1"]}}`."""
        tree: Object = {}
        for name, text in pairs:
            keys = [name] if self.is_spread else _NESTED.findall(name[len(self.name) :])
            *parents, last = [*filter(None, keys)] or [""]
            node: Any = tree
            for key in parents[:_MAX_DEPTH]:
                node = node.setdefault(key, {}) if isinstance(node, dict) else None
            texts = node.setdefault(last, []) if isinstance(node, dict) else None
            if not isinstance(texts, list) or len(parents) > _MAX_DEPTH:
                raise Unrepresentable("these keys do not make one object")
            texts.append(text)
        return tree

    def write(self, value: Any) -> list[Pair]:
        if self.style == "json":
            return [(self.name, encode(value).decode())]
        if not isinstance(value, dict | list):
            return [] if value is None else [(self.name, _text(value))]
        if self.style == "deepObject":
            return [*_nested(self.name, value)]
        if self.explode and self.style != "simple":
            if isinstance(value, list):
                return [(self.name, _text(element)) for element in value]
            return [p for k, v in value.items() for p in replace(self, name=k).write(_flat(v))]
        if isinstance(value, dict):
            entries = ([key, _text(member)] for key, member in value.items())
            value = [*map("=".join, entries)] if self.explode else [*chain(*entries)]
        parts = [*map(_text, value)]
        text = _SEPARATORS.get(self.style, ",").join(parts)
        if self._split(text) != parts:
            raise Unrepresentable("these elements cannot be told apart once they are joined")
        return [(self.name, text)]


class Parameters:
    """Those of one message in one place: `query` or `header`."""

    def __init__(self, place: str, declared: Mapping[str, Parameter]) -> None:
        self.place = place
        self.declared = declared
        spread = (one for one in declared.values() if one.is_spread)
        self._owners = {key: one.name for one in spread for key in one.schema.fields}

    def owner(self, name: str) -> str:
        """The parameter that a name in a URL belongs to."""
        if name in self.declared:
            return name
        outer = self.declared.get(name.partition("[")[0])
        return outer.name if outer and outer.style == "deepObject" else self._owners.get(name, name)

    def _parameter(self, name: str) -> Parameter:
        style = "form" if self.place == "query" else "simple"
        return self.declared.get(name) or Parameter(name, style, True, Declared({}, []))

    def read(self, pairs: list[Pair]) -> Object:
        """One that is not declared is text, or a list of texts if it is repeated."""
        groups: dict[str, list[Pair]] = {}
        for pair in pairs:
            groups.setdefault(self.owner(pair[0]), []).append(pair)
        values = {}
        for name, own in groups.items():
            try:
                values[name] = self._parameter(name).read(own)
            except ContractError as error:
                error.nest_under(join([self.place, name]))
                raise
        return values

    def write(self, name: str, value: Any) -> list[Pair]:
        try:
            pairs = self._parameter(name).write(value)
            if self.place == "header" and not all(_HEADER_VALUE.fullmatch(v) for _, v in pairs):
                raise Unrepresentable("a header cannot hold this text")
        except ContractError as error:
            error.nest_under(join([self.place, name]))
            raise
        return pairs

    def changes(self, source: "Parameters", before: Object, after: Object) -> dict[str, list[Pair]]:
        """What to write in place of each parameter that cannot stay as it was sent."""
        if not (before or after):
            return {}
        changed: dict[str, list[Pair]] = {name: [] for name in before if name not in after}
        for name, value in after.items():
            is_kept = name in before and same(before[name], value)
            if not is_kept or self.spells_otherwise(source, name):
                changed[name] = self.write(name, value)
        return changed

    def spells_otherwise(self, other: "Parameters", name: str) -> bool:
        ours, theirs = self.declared.get(name), other.declared.get(name)
        return bool(ours and theirs and ours.spelling != theirs.spelling)


def query_pairs(query: str) -> dict[int, Pair]:
    """By position among the parts of the query."""
    halves = enumerate(part.partition("=") for part in query.split("&"))
    return {at: (_unquoted(name), _unquoted(text)) for at, (name, _, text) in halves if name}


def query_text(pairs: list[Pair]) -> list[str]:
    return [f"{quote(name, safe='')}={quote(text, safe='')}" for name, text in pairs]


def _unquoted(text: str) -> str:
    if text.isascii() and "%" not in text:
        return text.replace("+", " ")
    return unquote_to_bytes(text.replace("+", " ").encode("latin-1")).decode(errors="replace")


def _typed(texts: list[str] | Object, schema: Declared) -> Any:
    """Text that is no value of its type stays text, for the schema to reject."""
    if isinstance(texts, dict):
        if "array" in schema.types and [*texts] == [*map(str, range(len(texts)))]:
            return [_typed(inner, schema.members) for inner in texts.values()]
        return {key: _typed(inner, schema.member(key)) for key, inner in texts.items()}
    if len(texts) != 1:
        return [_typed([text], schema.members) for text in texts]
    *others, last = _readings(texts[0], schema) or texts
    return next(filter(schema.accepts, others), last)


def _readings(text: str, schema: Declared) -> list[Any]:
    found: list[Any] = []
    if "number" in schema.types and text.isascii() and text.isdecimal() and len(text) < 100:
        found.append(int(text))
    elif "number" in schema.types and (number := _NUMBER.fullmatch(text)):
        with suppress(InvalidJson):
            found.append(decode_exact((number[1] or "") + number[2]))
    if "boolean" in schema.types and text.lower() in _BOOLEANS:
        found.append(_BOOLEANS[text.lower()])
    if "string" in schema.types:
        found.append(text)
    if "array" in schema.types:
        is_nested = "array" in schema.members.types  # No style writes that.
        found.append([text if is_nested else _typed([text], schema.members)])
    return found


def _text(value: Any) -> str:
    if value is None or isinstance(value, dict | list):
        raise Unrepresentable("this style of parameter cannot hold a null or a nested value")
    return value if isinstance(value, str) else encode(value).decode()


def _flat(value: Any) -> Any:
    return _text(value) if isinstance(value, dict) else value


def _nested(name: str, value: Any) -> Iterator[Pair]:
    if not isinstance(value, dict | list):
        yield name, _text(value)
    for key, member in members(value):
        yield from _nested(f"{name}[{key}]", member)
