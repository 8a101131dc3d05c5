"""The ways in which code names one field: `.key`, `["key"]`, `.get("key")` and `"key" in`."""

from typing import Literal, NamedTuple

import libcst as cst


class Access(NamedTuple):
    node: cst.BaseExpression
    owner: cst.BaseExpression
    style: Literal["attribute", "subscript", "get", "in"]
    label: cst.Name | cst.SimpleString

    @property
    def name(self) -> str:
        return self.label.value if isinstance(self.label, cst.Name) else str(text_of(self.label))


def text_of(node: cst.CSTNode | None) -> str | None:
    value = node.evaluated_value if isinstance(node, cst.SimpleString) else None
    return value if isinstance(value, str) else None


def index_of(node: cst.Subscript) -> cst.BaseExpression | None:
    """Return the index of a subscript, or None for a slice."""
    first = node.slice[0].slice
    return first.value if len(node.slice) == 1 and isinstance(first, cst.Index) else None


def last_name(node: cst.CSTNode) -> str:
    """The `c` of `a.b.c`, `c(...)` or `c[...]`."""
    if isinstance(node, cst.Call | cst.Subscript):
        return last_name(node.func if isinstance(node, cst.Call) else node.value)
    label = node.attr if isinstance(node, cst.Attribute) else node
    return label.value if isinstance(label, cst.Name) else ""


def access_of(node: cst.CSTNode) -> Access | None:
    match node:
        case cst.Attribute(owner, name):
            return Access(node, owner, "attribute", name)
        case cst.Subscript(owner) if isinstance(key := index_of(node), cst.SimpleString):
            return Access(node, owner, "subscript", key)
        case cst.Call(cst.Attribute(owner, cst.Name("get")), [cst.Arg(key), *_]):
            return Access(node, owner, "get", key) if isinstance(key, cst.SimpleString) else None
        case cst.Comparison(key, [cst.ComparisonTarget(cst.In() | cst.NotIn(), owner)]):
            return Access(node, owner, "in", key) if isinstance(key, cst.SimpleString) else None
    return None


def respelt(label: cst.Name | cst.SimpleString, text: str) -> cst.BaseExpression:
    """Replace a name, or the text of a string while keeping its quotes."""
    if isinstance(label, cst.SimpleString):
        is_plain = text.isprintable() and not set(text) & set("\\'\"")
        text = f"{label.prefix}{label.quote}{text}{label.quote}" if is_plain else repr(text)
    return label.with_changes(value=text)
