"""The ways in which code reads one field: `.key`, `["key"]` and `.get("key")`."""

from dataclasses import dataclass
from typing import Literal

import libcst as cst


@dataclass(frozen=True)
class Access:
    node: cst.BaseExpression
    owner: cst.BaseExpression
    style: Literal["attribute", "subscript", "get"]
    name: str
    string: cst.SimpleString | None = None
    default: cst.BaseExpression | None = None


def text_of(node: cst.CSTNode | None) -> str | None:
    value = node.evaluated_value if isinstance(node, cst.SimpleString) else None
    return value if isinstance(value, str) else None


def index_of(node: cst.Subscript) -> cst.BaseExpression | None:
    """None for a slice."""
    first = node.slice[0].slice
    return first.value if len(node.slice) == 1 and isinstance(first, cst.Index) else None


def access_of(node: cst.CSTNode) -> Access | None:
    match node:
        case cst.Attribute(value=owner, attr=name):
            return Access(node, owner, "attribute", name.value)
        case cst.Subscript(value=owner) if isinstance(string := index_of(node), cst.SimpleString):
            return Access(node, owner, "subscript", str(text_of(string)), string)
        case cst.Call(
            func=cst.Attribute(value=owner, attr=cst.Name("get")),
            args=[cst.Arg(value=cst.SimpleString() as key), *rest],
        ):
            return Access(
                node, owner, "get", str(text_of(key)), key, rest[0].value if rest else None
            )
    return None


def respelt(string: cst.SimpleString, text: str) -> cst.SimpleString:
    """Another text in the same quotes."""
    if text.isprintable() and not set(text) & set("\\'\""):
        return string.with_changes(value=f"{string.prefix}{string.quote}{text}{string.quote}")
    return string.with_changes(value=repr(text))


def rebuilt(
    access: Access, node: cst.BaseExpression, owner: cst.BaseExpression, name: str
) -> cst.BaseExpression:
    """The access, as `node` has it now, with another owner and name."""
    if access.string is None:
        return node.with_changes(value=owner, attr=cst.Name(name))
    string = respelt(access.string, name)
    if isinstance(node, cst.Call):
        arguments = [node.args[0].with_changes(value=string), *node.args[1:]]
        return node.with_changes(func=node.func.with_changes(value=owner), args=arguments)
    element = cst.ensure_type(node, cst.Subscript).slice[0]
    index = element.with_changes(slice=element.slice.with_changes(value=string))
    return node.with_changes(value=owner, slice=[index])


def plain_access(like: Access, owner: cst.BaseExpression, name: str) -> cst.BaseExpression:
    """A new access, of a field that is always there."""
    if like.string is None:
        return cst.Attribute(owner, cst.Name(name))
    return cst.Subscript(owner, [cst.SubscriptElement(cst.Index(respelt(like.string, name)))])
