"""The keywords of a subschema that flattening gives no effect, kept so that `diff` can see them."""

from collections.abc import Container
from typing import Any, get_args

from schemashim.runtime.values import Object
from schemashim.schema.dialects import ONE_SCHEMA, SCHEMA_LISTS, SCHEMA_MAPS, Dialect
from schemashim.schema.formats import FormatName

_PROSE = {"title", "summary", "description", "$comment", "externalDocs", "example", "examples"}
_ADDRESSES = {
    "$schema", "$id", "id", "$anchor", "$dynamicAnchor", "$recursiveAnchor", "$defs", "definitions",
}  # fmt: skip
"""These name schemas or hold them, and act only through references, which are followed."""
_INTEGER_FORMATS = {"int32", "int64"}
_STRING_FORMATS = set(get_args(FormatName)) - _INTEGER_FORMATS - {"byte", "*"}
"""`byte` is left out: it is checked, but it also tells the reader to decode the text."""


def unread_keywords(node: Object, read: Container[str], dialect: Dialect) -> Object:
    """`read` has the keywords of the node that flattening keeps."""
    return {
        keyword: value
        for keyword, value in _without_prose(node).items()
        if not _is_understood(keyword, node, read, dialect)
    }


def _is_understood(keyword: str, node: Object, read: Container[str], dialect: Dialect) -> bool:
    if keyword == "format":
        return keyword in read and _is_checked_format(node, dialect)
    if keyword == "nullable":
        return dialect.is_openapi and isinstance(node[keyword], bool)
    if keyword == "self":  # Iglu's form of `$id`.
        return isinstance(node[keyword], dict) and "vendor" in node[keyword]
    return keyword in read or keyword in _ADDRESSES


def _is_checked_format(node: Object, dialect: Dialect) -> bool:
    name, written = str(node["format"]), node.get("type", ["string", "number"])
    types = written if isinstance(written, list) else [written]
    if name in _INTEGER_FORMATS:
        return dialect.is_openapi and ("integer" in types or "number" in types)
    return name in _STRING_FORMATS and "string" in types


def _without_prose(node: Any) -> Any:
    """Unlike `rewritten`, this takes subschemas that nothing has checked."""
    if isinstance(node, list):
        return [_without_prose(member) for member in node]
    if not isinstance(node, dict):
        return node
    kept = {}
    for keyword, value in node.items():
        if keyword in _PROSE or keyword.startswith("x-"):
            continue
        if keyword in SCHEMA_MAPS and isinstance(value, dict):
            kept[keyword] = {name: _without_prose(member) for name, member in value.items()}
        elif keyword in ONE_SCHEMA or keyword in SCHEMA_LISTS or keyword == "xml":
            kept[keyword] = _without_prose(value)
        else:
            kept[keyword] = value
    return kept
