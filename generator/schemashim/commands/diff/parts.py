"""Small parts of a schema, which the prover can judge without the rest."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property
from typing import Any

from schemashim.runtime.validation import subschemas
from schemashim.runtime.values import Object
from schemashim.schema.kinds import REMARKS
from schemashim.schema.proofs import essence
from schemashim.schema.shape import Schema, Shape, Variant
from schemashim.schema.walk import definition_name, references

MAX_PART = 1500
"""The subschemas in a part for the prover, counting a definition at each of its uses."""

FOR_OBJECTS = {
    "properties", "patternProperties", "additionalProperties", "unevaluatedProperties", "required",
    "propertyNames", "minProperties", "maxProperties", "dependentRequired", "dependentSchemas",
}  # fmt: skip
FOR_ARRAYS = {
    "items", "prefixItems", "unevaluatedItems", "contains", "minContains", "maxContains",
    "minItems", "maxItems", "uniqueItems",
}  # fmt: skip
_NOT_FOR_SCALARS = FOR_OBJECTS | FOR_ARRAYS | REMARKS | {"$ref", "contentSchema"}
_DEFAULT = frozenset({"default"})


def holding(shape: Shape) -> Object:
    """The shape as one subschema of its document."""
    parts = [[shape.schema.node(at) for at in option] or [{}] for option in shape.options]
    options = [part[0] if len(part) == 1 else {"allOf": part} for part in parts]
    return options[0] if len(options) == 1 else {"anyOf": options or [False]}


def keywords_of(node: Object, keywords: set[str]) -> Object:
    return {key: value for key, value in node.items() if key in keywords}


def for_scalars(schema: Schema, node: Any) -> Any:
    """A schema without references that judges each scalar as the node does."""
    if not isinstance(node, dict):
        return node
    kept = {key: value for key, value in node.items() if key not in _NOT_FOR_SCALARS}
    for key in kept.keys() & {"allOf", "anyOf", "oneOf"}:
        kept[key] = [for_scalars(schema, branch) for branch in kept[key]]
    for key in kept.keys() & {"not", "if", "then", "else"}:
        kept[key] = for_scalars(schema, kept[key])
    if "$ref" not in node:
        return kept
    target = for_scalars(schema, schema.node(node["$ref"][1:]))
    return {"allOf": [kept, target]} if kept else target


def small_part(schema: Schema, node: Object) -> Schema | None:
    """The node as a document of its own, unless that is too large for the prover."""
    used: Object = {}
    waiting: list[tuple[Any, tuple[str, ...]]] = [(node, ())]
    size = 0
    while size < MAX_PART:
        inner, above = waiting.pop()
        # The prover weighs each branch of a `oneOf` against every other.
        size += 1 + (len(inner.get("oneOf", ())) ** 2 if isinstance(inner, dict) else 0)
        waiting += [(child, above) for _, child in subschemas(inner)]
        if isinstance(inner, dict) and "$ref" in inner and definition_name(inner) not in above:
            name = definition_name(inner)
            used[name] = schema.definitions[name]
            waiting.append((used[name], (*above, name)))
        if not waiting:
            return Schema({"$schema": schema.document["$schema"], **node, "$defs": used}, {})
    return None


def text_of(schema: Schema, node: Object) -> str:
    """Text that changes with the node and, unless they are many, with its definitions."""
    part = small_part(schema, node)
    return essence(part.document if part else node)


class Likeness:
    """Tells which parts of two schemas are written alike, with all that they refer to."""

    def __init__(self, sent: Schema, read: Schema, remarks: frozenset[str] = _DEFAULT) -> None:
        """Of the keywords that constrain nothing, only `remarks` count."""
        self._remarks = remarks
        self._sent = sent
        self._read = read
        self.sent_text = cache(self._sent_text)
        self.read_text = cache(lambda at: essence(read.node(at), remarks))

    def _sent_text(self, at: str) -> str | None:
        """What `read_text` gives for a subschema that is alike, or None where none can be."""
        node = self._sent.node(at)
        return essence(node, self._remarks) if self._changed.isdisjoint(references(node)) else None

    def is_stated(self, sent: Variant, keywords: set[str], read: Object) -> bool:
        """Whether the sender has these keywords of one of the reader's subschemas as they are."""
        parts = (keywords_of(self._sent.node(at), keywords) for at in sent.visited)
        return any(self.of_nodes(part, keywords_of(read, keywords)) for part in parts if part)

    def of_nodes(self, sent: Any, read: Any) -> bool:
        return self._is_same_text(sent, read) and self._changed.isdisjoint(references(sent))

    def of_pointers(self, sent: Iterable[str], read: Iterable[str]) -> bool:
        return [*map(self.sent_text, sent)] == [*map(self.read_text, read)]

    @cached_property
    def _changed(self) -> set[str]:
        """The definitions that differ, or refer to one that does."""
        users = defaultdict(list)
        waiting = []
        for name, body in self._sent.definitions.items():
            for used in references(body):
                users[used].append(name)
            if not self._is_same_text(body, self._read.definitions.get(name)):
                waiting.append(name)
        changed = set(waiting)
        while waiting:
            more = set(users[waiting.pop()]) - changed
            changed |= more
            waiting += more
        return changed

    def _is_same_text(self, one: Any, other: Any) -> bool:
        # Most parts are untouched, and `repr` tells that quickly. `==` would take 1 for true.
        if repr(one) == repr(other):
            return True
        return essence(one, self._remarks) == essence(other, self._remarks)
