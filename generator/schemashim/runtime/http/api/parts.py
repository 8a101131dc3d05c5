"""The parts of a message that are names with texts: a path, a query, headers, cookies, a form.

Whatever keeps its value keeps its bytes.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import quote, unquote_to_bytes

from ...errors import ContractError, Unrepresentable
from ...paths import join
from ...values import Object, copied, same
from . import parameters
from .parameters import Nesting, Pair, is_nested, is_spread
from .table import Parameter

Declared = Mapping[str, Parameter]

_TEXT = Parameter()
_HEAD = re.compile(r"[^.\[]*")
_HEADER_VALUE = re.compile(r"[\t\x20-\x7e\x80-\xff]*")
_COOKIE_VALUE = re.compile(r"[\x20-\x3a\x3c-\x7e\x80-\xff]*")


class Part:
    def __init__(self, name: str, declared: Declared, pairs: list[Pair]) -> None:
        self.name = name
        self._declared = declared
        self._pairs = pairs
        spread = {
            key: own for own, one in declared.items() if is_spread(one) for key in one.members
        }
        self._owners = [self._owner(pair.name, spread) for pair in pairs]
        self._groups: dict[str, list[Pair]] = {}
        for owner, pair in zip(self._owners, pairs, strict=True):
            self._groups.setdefault(owner, []).append(pair)
        self.values: Object = {}
        """For an adapter to edit."""
        for owner, own in self._groups.items():
            try:
                self.values[owner] = parameters.read(owner, own, declared.get(owner, _TEXT))
            except ContractError as error:
                error.nest_under(join([name, owner]))
                raise
        self._sent = copied(self.values)

    def _owner(self, name: str, spread: Mapping[str, str]) -> str:
        """The parameter that a name belongs to."""
        if name in self._declared:
            return name
        head = _HEAD.findall(name)[0]
        return head if is_nested(self._declared.get(head, _TEXT)) else spread.get(name, name)

    def rewritten(self, values: Any, declared: Declared) -> list[Pair] | None:
        """The pairs for these values, in another version's styles. None if they are the same."""
        if not isinstance(values, dict):
            raise Unrepresentable("expected an object here", self.name)
        kept = {name for name, value in values.items() if self._stays(name, name, value, declared)}
        if len(kept) == len(values) == len(self._sent):
            return None
        gone = [name for name in self._sent if name not in kept]
        written: dict[str, list[Pair]] = {}
        new_names: dict[str, str] = {}
        for name, value in values.items():
            if name in kept:
                continue
            if (before := self._former_name(name, value, declared, gone)) is not None:
                new_names[before] = name
                gone.remove(before)
                continue
            try:
                written[name] = self._written(name, value, declared)
            except ContractError as error:
                error.nest_under(join([self.name, name]))
                raise
        return self._in_order(kept, new_names, written)

    def _in_order(
        self, kept: set[str], new_names: Mapping[str, str], written: dict[str, list[Pair]]
    ) -> list[Pair]:
        """Fields keep their places, since a streaming parser may need them before a file.

        A new field takes the place of the first that is gone, and else stands last.
        """
        added = [pair for name, own in written.items() if name not in self._sent for pair in own]
        pairs = []
        for pair, owner in zip(self._pairs, self._owners, strict=True):
            if owner in kept:
                pairs.append(pair)
                continue
            if owner in new_names:
                name = new_names[owner] + pair.name.removeprefix(owner)
                pairs.append(pair._replace(name=name, is_renamed=True))
            if owner in written:
                pairs += written[owner]
                written[owner] = []
            elif owner not in new_names:
                pairs += added
                added = []
        return pairs + added

    def _stays(self, before: str, name: str, value: Any, declared: Declared) -> bool:
        """Whether what was sent under one name spells this value of another."""
        return (
            before in self._sent
            and same(self._sent[before], value)
            and is_spelt_alike(self._declared.get(before), declared.get(name))
        )

    def _former_name(
        self, name: str, value: Any, declared: Declared, gone: list[str]
    ) -> str | None:
        """That of a field which only needs this name to spell the value."""
        if is_spread(declared.get(name, _TEXT)):
            return None
        return next((one for one in gone if self._stays(one, name, value, declared)), None)

    def _written(self, name: str, value: Any, declared: Declared) -> list[Pair]:
        parameter = declared.get(name, _TEXT)
        is_restyled = not is_spelt_alike(self._declared.get(name), parameter)
        # Where the document says how to spell it, only the caller's own spelling of it goes first.
        sources = [name] if name in self._groups else [] if parameter.style else [*self._groups]
        return parameters.write(
            name, value, parameter, None if is_restyled else self._nesting(sources)
        )

    def _nesting(self, names: list[str]) -> Nesting | None:
        suffixes = []
        for name in names:
            own, parameter = self._groups[name], self._declared.get(name, _TEXT)
            texts = [pair.text for pair in own]
            if parameters.is_json_elements(texts, parameter):
                return Nesting(is_json=True, repeats_json=True)
            if parameters.is_json(texts, parameter):
                return Nesting(is_json=True)
            if not is_spread(parameter):
                suffixes += [pair.name.removeprefix(name) for pair in own if pair.name != name]
        return Nesting.of(suffixes) if suffixes else None


def is_spelt_alike(one: Parameter | None, other: Parameter | None) -> bool:
    if one is None or other is None:
        return True
    return (one.style, one.explode) == (other.style, other.explode)


def urlencoded_pairs(text: str) -> list[Pair]:
    """`text` has one character for each byte."""
    halves = (piece.partition("=") for piece in text.split("&") if piece)
    return [
        Pair(_unquoted(name), _unquoted(value), (name, equals + value))
        for name, equals, value in halves
    ]


def urlencoded_text(pairs: Iterable[Pair]) -> str:
    def piece(pair: Pair) -> str:
        name = pair.raw[0] if pair.raw and not pair.is_renamed else quote(pair.name, safe="")
        return str(name + (pair.raw[1] if pair.raw else f"={quote(pair.text, safe='')}"))

    return "&".join(map(piece, pairs))


def _unquoted(text: str) -> str:
    text = text.replace("+", " ")
    if text.isascii() and "%" not in text:
        return text
    return unquote_to_bytes(text.encode("latin-1")).decode(errors="replace")


def cookie_pairs(lines: Iterable[str]) -> list[Pair]:
    halves = (piece.strip().partition("=") for line in lines for piece in line.split(";"))
    return [
        Pair(name, _without_quotes(value), equals + value) for name, equals, value in halves if name
    ]


def _without_quotes(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text


def cookie_text(pairs: list[Pair]) -> str:
    _require_fit(pairs, _COOKIE_VALUE, "cookie")
    return "; ".join(
        pair.name + (f"={pair.text}" if pair.raw is None else pair.raw) for pair in pairs
    )


def header_lines(pairs: list[Pair]) -> list[tuple[str, str]]:
    _require_fit(pairs, _HEADER_VALUE, "header")
    return [(pair.name, pair.text) for pair in pairs]


def _require_fit(pairs: list[Pair], allowed: re.Pattern[str], part: str) -> None:
    for pair in pairs:
        if pair.raw is None and not allowed.fullmatch(pair.text):
            raise Unrepresentable(f"a {part} cannot hold this text", join([part, pair.name]))
