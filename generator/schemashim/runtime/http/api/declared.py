"""What a schema declares at one place, in any of its branches."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from ...validation import all_of, compile_schema, resolve, subschemas
from ...values import Object

_IN_PLACE = {"allOf", "anyOf", "oneOf", "then", "else"}
_TYPES = {str: "string", bool: "boolean", int: "number", float: "number"}


class Declared:
    def __init__(self, document: Object, nodes: list[Any]) -> None:
        self._document = document
        self._nodes = nodes

    @classmethod
    def root(cls, document: Object) -> "Declared":
        return cls(document, [document])

    def __bool__(self) -> bool:
        return bool(self._nodes)

    @cached_property
    def _branches(self) -> list[Object]:
        return [branch for node in self._nodes for branch in self._expanded(node)]

    def _expanded(self, node: Any) -> Iterator[Object]:
        if isinstance(node, dict):
            yield node
            if "$ref" in node:
                yield from self._expanded(resolve(self._document, node["$ref"][1:]))
            for keyword, inner in subschemas(node):
                yield from self._expanded(inner) if keyword in _IN_PLACE else ()

    @cached_property
    def types(self) -> set[str]:
        """Those that are named or that a constant has. An integer counts as a number."""
        found: set[str] = set()
        for branch in self._branches:
            named = branch.get("type", ())
            found.update([named] if isinstance(named, str) else named)
            values = [*branch.get("enum", ()), branch.get("const")]
            found.update(_TYPES[type(value)] for value in values if type(value) in _TYPES)
            found.update(["object"] * ("properties" in branch), ["array"] * ("items" in branch))
        return {"number" if name == "integer" else name for name in found}

    @cached_property
    def fields(self) -> dict[str, "Declared"]:
        nodes: dict[str, list[Any]] = {}
        for branch in self._branches:
            for key, node in branch.get("properties", {}).items():
                nodes.setdefault(key, []).append(node)
        return {key: Declared(self._document, own) for key, own in nodes.items()}

    @cached_property
    def members(self) -> "Declared":
        """The elements of an array, or the values of a map."""
        keywords = ("items", "prefixItems", "additionalProperties", "patternProperties")
        inner = (pair for branch in self._branches for pair in subschemas(branch))
        nodes = [node for keyword, node in inner if keyword in keywords and isinstance(node, dict)]
        return Declared(self._document, nodes)

    def member(self, key: str) -> "Declared":
        return self.fields.get(key) or self.members

    def field_at(self, keys: Iterable[object]) -> "Declared":
        place = self
        for key in keys:
            place = place.fields.get(str(key)) or Declared(self._document, [])
        return place

    @property
    def schema(self) -> Object:
        return {"anyOf": self._nodes}

    @cached_property
    def _validator(self) -> Any:
        return compile_schema(all_of(self._document, [self.schema]))

    def accepts(self, value: Any) -> bool:
        return bool(self._validator.is_valid(value))
