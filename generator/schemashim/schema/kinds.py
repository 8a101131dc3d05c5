"""The kinds of JSON value. A `number` is an `integer` or a `fraction`."""

from collections.abc import Iterable
from functools import cache
from typing import Any, TypeAlias

from schemashim.runtime.values import Object
from schemashim.schema.dialects import ANNOTATIONS

Kinds: TypeAlias = frozenset[str]

_IN_ORDER = ("string", "integer", "fraction", "boolean", "object", "array", "null")
ALL_KINDS = frozenset(_IN_ORDER)
NUMBERS = frozenset({"integer", "fraction"})
_BY_CLASS = {str: "string", int: "integer", bool: "boolean", dict: "object", list: "array"}

FACT, MEANS, DIGITS, STABILITY = "x-fact", "x-means", "x-digits", "x-stability"
KEY = "x-key"
UNREAD = "x-unread"
REMARKS = ANNOTATIONS | {FACT, MEANS, DIGITS, KEY, UNREAD}
"""Keywords that describe a value without constraining it."""


def says_something(node: Object, apart_from: Iterable[str] = ()) -> bool:
    return bool((node.keys() - REMARKS).difference(apart_from))


def kind_of(value: Any) -> str:
    if isinstance(value, float):
        return "integer" if value.is_integer() else "fraction"
    return _BY_CLASS.get(type(value), "null")


def kinds_allowed(*nodes: Object) -> Kinds:
    """The kinds that all of the subschemas allow by their own keywords."""
    kinds = ALL_KINDS
    for node in nodes:
        if "type" in node:
            names = node["type"]
            kinds = _narrowed(kinds, *([names] if isinstance(names, str) else names))
        if "enum" in node:
            kinds = _narrowed(kinds, *set(map(kind_of, node["enum"])))
        if "const" in node:
            kinds = _narrowed(kinds, kind_of(node["const"]))
        if "not" in node and node["not"] in ({}, True):
            return frozenset()
    return kinds


@cache  # So that the many fields of one type share one set.
def _narrowed(kinds: Kinds, *names: str) -> Kinds:
    return kinds & ({*names, *NUMBERS} if "number" in names else {*names})


def type_names(kinds: Kinds) -> list[str]:
    """The kinds as JSON Schema's `type` names them."""
    shown = kinds - {"integer"} if "fraction" in kinds else kinds
    return [kind.replace("fraction", "number") for kind in _IN_ORDER if kind in shown]


def describe(kinds: Kinds) -> str:
    return "any type" if kinds == ALL_KINDS else " or ".join(type_names(kinds)) or "nothing"


def overlap(left: Kinds, right: Kinds) -> bool:
    """Whether two sets share a kind. Null counts only if one of them holds nothing else."""
    shared = left & right
    return bool(shared - {"null"}) or (bool(shared) and {"null"} in (left, right))
