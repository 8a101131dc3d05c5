"""The table of each version's operations, by which the middleware routes and decodes."""

import re
from collections import Counter
from dataclasses import is_dataclass
from typing import Any

from schemashim.compiler.linking.api import operation_pairs, path_pairs
from schemashim.compiler.url_fields import UrlFinder
from schemashim.contract.api_paths import parameter_names, unnamed
from schemashim.contract.model import Contract, Version
from schemashim.ir.serial import stated_fields
from schemashim.runtime.http.api import table
from schemashim.runtime.http.api.routing import MULTI_SEGMENT
from schemashim.runtime.paths import EACH
from schemashim.runtime.values import Object
from schemashim.schema.bodies import Style
from schemashim.schema.kinds import ALL_KINDS, type_names
from schemashim.schema.openapi import Body, Message, Operation
from schemashim.schema.shape import Shape
from schemashim.source.memo import Memo

_UUID = "[0-9a-fA-F]{8}(?:-?[0-9a-fA-F]{4}){3}-?[0-9a-fA-F]{12}"
_Parameter = tuple[str, str, str]
"""A path parameter's version, operation and name."""


def tables_of(contract: Contract, memo: Memo) -> dict[str, Object]:
    """By version, in the form that `Table.read` takes."""
    multi_segment = _multi_segment(contract)
    return {name: _table(one, multi_segment, memo) for name, one in contract.versions.items()}


def _table(version: Version, multi_segment: set[_Parameter], memo: Memo) -> Object:
    assert version.api
    listed = [*version.api.operations], version.api.base_paths
    operations = ascii((version.name, version.served, listed, sorted(multi_segment)))
    data = memo.recall(
        [__name__, version.schema.document, operations],
        lambda: _as_data(_TableBuilder(version, multi_segment).result()),
    )
    return dict(_with_tuples(data))


def _as_data(part: Any) -> Any:
    """Each record becomes a dict, less the fields that have their defaults."""
    if is_dataclass(part):
        part = {name: getattr(part, name) for name in stated_fields(part)}
    return {key: _as_data(one) for key, one in part.items()} if isinstance(part, dict) else part


def _with_tuples(part: Any) -> Any:
    """JSON reads each tuple back as a list, and the middleware hashes base paths."""
    if isinstance(part, dict):
        return {key: _with_tuples(one) for key, one in part.items()}
    return tuple(part) if isinstance(part, list) else part


def _multi_segment(contract: Contract) -> set[_Parameter]:
    """A parameter that may hold slashes in one version may do so in all."""
    found = [
        (version.name, operation.name, name)
        for version in contract.versions.values()
        for operation in version.served.values()
        for name in operation.multi_segment
    ]
    neighbours: dict[_Parameter, list[_Parameter]] = {}
    for mapping in contract.mappings if found else ():
        for old, new in operation_pairs(mapping):
            for before, after in path_pairs(mapping, old, new).items():
                ours = mapping.old.name, old.name, before
                theirs = mapping.new.name, new.name, after
                neighbours.setdefault(ours, []).append(theirs)
                neighbours.setdefault(theirs, []).append(ours)
    for parameter in found:  # The list grows.
        found += neighbours.pop(parameter, ())
    return set(found)


class _TableBuilder:
    def __init__(self, version: Version, multi_segment: set[_Parameter]) -> None:
        assert version.api
        self._version = version
        self._api = version.api
        self._multi_segment = multi_segment
        self._urls = UrlFinder(version.schema)
        self._templates = Counter(map(unnamed, version.served))

    def result(self) -> table.Table:
        served = self._version.served.items()
        operations = {name: self._operation(one) for name, one in served if one.path}
        return table.Table(operations, self._api.base_paths, self._urls.result())

    def _operation(self, operation: Operation) -> table.Operation:
        has_own_servers = operation.base_paths != self._api.base_paths
        return table.Operation(
            operation.method,
            operation.path or "",
            self._message(operation.request),
            {status: self._message(one) for status, one in operation.responses.items()},
            operation.base_paths if has_own_servers else (),
            self._patterns(operation),
            ends_typed=self._ends_typed(operation),
            is_kept=operation.name not in self._api.operations,
        )

    def _ends_typed(self, operation: Operation) -> bool:
        last = re.search(r"/\{([^{}]*)\}\Z", operation.name)
        shape = last and self._shape(operation.request.definition).at(("path", last[1]))
        pattern = _pattern(shape) if shape else None
        return pattern is not None and r"\.json" not in pattern

    def _patterns(self, operation: Operation) -> dict[str, str]:
        """A parameter's type counts only where nothing else tells two templates apart."""
        has_a_twin = self._templates[unnamed(operation.name)] > 1
        patterns = {}
        for name in parameter_names(operation.name):
            if (self._version.name, operation.name, name) in self._multi_segment:
                patterns[name] = MULTI_SEGMENT
            elif has_a_twin:
                shape = self._shape(operation.request.definition).at(("path", name))
                if pattern := shape and _pattern(shape):
                    patterns[name] = pattern
        return patterns

    def _message(self, message: Message) -> table.Message:
        parameters = {}
        for part, styles in message.styles.items():
            if fields := _fields(self._shape(message.definition).child(part)):
                parameters[part] = {
                    name: _parameter(shape, styles.get(name)) for name, shape in fields.items()
                }
        bodies = {name: self._body(message, body) for name, body in message.bodies.items()}
        return table.Message(message.definition, bodies, tuple(message.opaque), parameters)

    def _body(self, message: Message, body: Body) -> table.Body:
        shape = self._shape(body.definition).child(message.body_key)
        fields = _fields(shape) if body.codec.is_form else {}
        nested = {
            name: _parameter(one, body.styles.get(name))
            for name, one in fields.items()
            if {"array", "object"}.intersection(_types(one))
        }
        return table.Body(
            body.codec, body.definition, nested, self._urls.name(shape) if shape else None
        )

    def _shape(self, definition: str) -> Shape:
        return self._version.schema.shape((f"/$defs/{definition}",))


def _fields(shape: Shape | None) -> dict[str, Shape]:
    children = shape.children() if shape else {}
    return {key: child for key, child in children.items() if isinstance(key, str)}


def _types(shape: Shape) -> tuple[str, ...]:
    """None for plain text, and for a value of which the schema says nothing."""
    kinds = shape.kinds - {"null"}
    return () if shape.kinds == ALL_KINDS or kinds == {"string"} else tuple(type_names(kinds))


def _parameter(shape: Shape, style: Style | None) -> table.Parameter:
    types = _types(shape)
    if not {"array", "object"}.intersection(types):
        return table.Parameter(types, "json" if style and style.name == "json" else "")
    members = {
        "*" if key is EACH else str(key): _types(one) for key, one in shape.children().items()
    }
    if style != Style("form", True):  # Only then is each key of an object a parameter by itself.
        members = {key: own for key, own in members.items() if own}
    return table.Parameter(types, *style or Style("", False), members)


def _pattern(shape: Shape) -> str | None:
    if shape.constants:
        return "|".join(re.escape(str(value)) for value in shape.constants)
    if shape.kinds <= {"integer", "fraction"}:
        return r"-?[0-9]+(?:\.[0-9]+)?" if "fraction" in shape.kinds else "-?[0-9]+"
    return _UUID if shape.annotation("format") == "uuid" else None
