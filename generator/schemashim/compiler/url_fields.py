"""Finds the fields of `format: uri` in an API's bodies, where a link to the API may stand."""

from schemashim.runtime.http.api.table import UrlFields
from schemashim.runtime.paths import join
from schemashim.schema.shape import Schema, Shape
from schemashim.source.names import Namespace

_FORMATS = ("uri", "uri-reference", "url", "iri", "iri-reference")


class UrlFinder:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._holders = sum(
            bit for name, bit in schema.bits.items() if self._has_a_url(f"/$defs/{name}")
        )
        self._namespace = Namespace()
        self._names: dict[object, str] = {}
        self._waiting: list[Shape] = []

    def name(self, shape: Shape) -> str | None:
        """Of the shape's entry in the result. It has none unless it may hold a URL."""
        if not self._holders or not shape.kinds & {"object", "array"}:
            return None
        pointers = [at for option in shape.options for at in option]
        if not (shape.reached & self._holders or any(map(self._has_a_url, pointers))):
            return None
        if shape.variants not in self._names:
            named = [at for variant in shape.variants for at in variant.definitions]
            stem = (named or pointers)[0].removeprefix("/$defs/").replace("/properties/", ".")
            self._names[shape.variants] = self._namespace.claim_numbered(stem)
            self._waiting.append(shape)
        return self._names[shape.variants]

    def result(self) -> UrlFields:
        """The entries that were named, and all that they lead to."""
        found = {}
        for shape in self._waiting:  # The list grows.
            keys: dict[str, str | None] = {}
            for step, child in shape.children().items():
                if (name := self.name(child)) or self._is_url(child):
                    keys[join([step])] = name
            found[self._names[shape.variants]] = keys
        return dict(sorted(found.items()))

    def _is_url(self, shape: Shape) -> bool:
        pointers = (at for one in shape.variants for at in one.visited + one.maybe_visited)
        return "string" in shape.kinds and any(map(self._has_a_url, pointers))

    def _has_a_url(self, pointer: str) -> bool:
        return any(node.get("format") in _FORMATS for node in self._schema.within(pointer))
