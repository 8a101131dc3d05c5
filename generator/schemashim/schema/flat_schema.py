"""A flattened schema document: its subschemas, its definitions and the references between them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import chain
from typing import Any

from schemashim.runtime.validation import nodes, resolve
from schemashim.runtime.values import Object
from schemashim.schema.graph import closures, digest, digests
from schemashim.schema.kinds import DIGITS, FACT, MEANS
from schemashim.schema.proofs import essence
from schemashim.schema.resources import Location
from schemashim.schema.walk import body_of, definition_name, references_among

_MEANING = frozenset({FACT, MEANS, DIGITS, "default"})


class FlatSchema:
    """A flattened document. Its subschemas are named by JSON Pointers."""

    def __init__(
        self, document: Object, origins: dict[str | None, Location], *, is_api: bool = False
    ) -> None:
        self.document = document
        self.origins = origins
        self.is_api = is_api
        """If true, the root is not a payload: each of its properties is one of the API's types."""
        self.definitions: Object = document.get("$defs", {})
        self.pointers: dict[str, list[str]] = {}
        """The cache of `places.definition_pointers`."""
        self._nodes: dict[str, Any] = {"": body_of(document)}
        self._referred: dict[str, list[str]] = {}
        self._within: dict[str, list[Object]] = {}

    def node(self, pointer: str) -> Object:
        if pointer not in self._nodes:
            found = resolve(self.document, pointer)
            self._nodes[pointer] = (
                {} if found is True else {"enum": []} if found is False else found
            )
        node: Object = self._nodes[pointer]
        return node

    def within(self, pointer: str) -> list[Object]:
        """A subschema and all those in it, not following references."""
        if pointer not in self._within:
            self._within[pointer] = [*nodes(self.node(pointer))]
        return self._within[pointer]

    def all_nodes(self) -> Iterator[Object]:
        pointers = ["", *(f"/$defs/{name}" for name in self.definitions)]
        return chain.from_iterable(map(self.within, pointers))

    @cached_property
    def reference_counts(self) -> Counter[str]:
        return Counter(node["$ref"] for node in self.all_nodes() if "$ref" in node)

    @cached_property
    def api_names(self) -> dict[str, str]:
        """The API type that each definition belongs to. A type may have several definitions."""
        roots = self.document.get("properties", {}).items()
        by_origin = {self.origins[definition_name(node)]: name for name, node in reversed(roots)}
        own = {definition_name(node): name for name, node in roots}
        return {
            key: by_origin[at] for key, at in self.origins.items() if key and at in by_origin
        } | own

    @cached_property
    def api_definitions(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for definition, name in self.api_names.items():
            found.setdefault(name, []).append(definition)
        return found

    @cached_property
    def bits(self) -> dict[str, int]:
        """One bit for each definition. Sets of definitions are bit masks, to save memory."""
        return {name: 1 << index for index, name in enumerate(self.definitions)}

    def references(self, pointer: str) -> list[str]:
        """The definitions that a subschema refers to directly."""
        if pointer not in self._referred:
            self._referred[pointer] = references_among(self.within(pointer))
        return self._referred[pointer]

    @cached_property
    def graph(self) -> dict[str, list[str]]:
        """The references of each definition."""
        return {name: self.references(f"/$defs/{name}") for name in self.definitions}

    @cached_property
    def reached(self) -> dict[str, int]:
        """For each definition, the bit mask of the definitions that it refers to, at any depth."""
        return closures(self.graph, self.bits)

    @cached_property
    def fingerprint(self) -> _Keys:
        """Gives a key that is equal for subschemas with the same values and the same meaning."""
        return _Keys(self, partial(essence, keep=_MEANING))

    @cached_property
    def spelling(self) -> _Keys:
        """Gives a key that is equal for subschemas that are written alike, remarks included."""
        return _Keys(self, repr)


class _Keys:
    """Digests of the text of subschemas, and of that of all the definitions that they lead to."""

    def __init__(self, schema: FlatSchema, text_of: Callable[[Object], str]) -> None:
        self._schema = schema
        self._own = cache(lambda pointer: digest(text_of(schema.node(pointer))))
        labels = {name: name + self._own(f"/$defs/{name}") for name in schema.definitions}
        self._definitions = digests(schema.graph, labels)

    def __call__(self, pointers: Sequence[str]) -> str:
        used = (name for pointer in pointers for name in self._schema.references(pointer))
        return digest(*map(self._own, pointers), *(self._definitions[name] for name in used))
