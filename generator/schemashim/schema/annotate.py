"""Adds the contract's field notes to the schema, so that the validator enforces them."""

from copy import deepcopy
from typing import Any

from schemashim.runtime.paths import EACH, Steps
from schemashim.runtime.validation import nodes
from schemashim.runtime.values import Object, same
from schemashim.schema.kinds import REMARKS
from schemashim.schema.paths import FieldPath
from schemashim.schema.places import definition_pointers
from schemashim.schema.shape import Schema
from schemashim.schema.walk import body_of, definition_name, definitions_used
from schemashim.source.names import Namespace


def annotated(schema: Schema, additions: list[tuple[FieldPath, Object]]) -> Schema:
    """Return the schema with keywords added at the given paths.

    A definition that is also used elsewhere is copied first, so that its other uses stay the same.
    """
    if not additions:
        return schema
    annotator = _Annotator(schema)
    # Paths from a definition go first, so that its copies inherit what they add.
    for path, keywords in sorted(additions, key=lambda addition: addition[0].definition is None):
        annotator.add(path, keywords)
    return annotator.result()


class _Annotator:
    def __init__(self, schema: Schema) -> None:
        self._document: Object = {"$defs": {}} | deepcopy(schema.document)
        self._definitions: Object = self._document["$defs"]
        self._origins = dict(schema.origins)
        self._namespace = Namespace(self._definitions)
        self._is_api = schema.is_api

    def _current(self) -> Schema:
        return Schema(self._document, self._origins, is_api=self._is_api)

    def result(self) -> Schema:
        body = body_of(self._document)
        # An API's root does not refer to every form of its messages, so all definitions stay.
        used = self._definitions if self._is_api else definitions_used(body, self._definitions)
        document = {
            "$schema": self._document["$schema"],
            **body,
            **({"$defs": used} if used else {}),
        }
        origins = {name: at for name, at in self._origins.items() if name is None or name in used}
        return Schema(document, origins, is_api=self._is_api)

    def add(self, path: FieldPath, keywords: Object) -> None:
        starts = definition_pointers(self._current(), path.definition) if path.definition else [""]
        for pointer in starts:
            node = self._current().node(pointer) if pointer else self._document
            self._add(node, path.steps, keywords)

    def _add(self, node: Any, steps: Steps, keywords: Object) -> None:
        if not isinstance(node, dict):
            return
        if not steps:
            _merge(node, keywords)
            return
        if "$ref" in node and self._current().shape((node["$ref"][1:],)).at(steps):
            self._add(self._own_definition(node), steps, keywords)
        beside = [branch for key in ("allOf", "anyOf", "oneOf") for branch in node.get(key, ())]
        beside += [
            node.get("then"),
            node.get("else"),
            node.get("contentSchema"),
            *node.get("dependentSchemas", {}).values(),
        ]
        for branch in beside:
            self._add(branch, steps, keywords)
        for holder, key in _children(node, steps):
            if holder[key] is True:
                holder[key] = {}
            self._add(holder[key], steps[1:], keywords)

    def _own_definition(self, reference: Object) -> Any:
        name = definition_name(reference)
        uses = sum(node.get("$ref") == reference["$ref"] for node in nodes(self._document))
        if uses > 1:
            copy = self._namespace.claim(name)
            self._definitions[copy] = deepcopy(self._definitions[name])
            self._origins[copy] = self._origins[name]
            reference["$ref"] = f"#/$defs/{copy}"
        return self._definitions[definition_name(reference)]


def _children(node: Object, steps: Steps) -> list[tuple[Any, Any]]:
    """The container and key of each subschema that the first step leads to."""
    step = steps[0]
    if step is EACH:
        found: list[tuple[Any, Any]] = [
            (node, k)
            for k in ("items", "additionalProperties", "unevaluatedProperties")
            if k in node
        ]
        found += [(node["prefixItems"], index) for index in range(len(node.get("prefixItems", ())))]
        return found + [(node["patternProperties"], k) for k in node.get("patternProperties", ())]
    if step in node.get("properties", ()):
        return [(node["properties"], step)]
    if step in node.get("required", ()) and len(steps) == 1:
        # Use `allOf`, since a new entry in `properties` would change which keys are "additional".
        properties: Object = {step: {}}
        node.setdefault("allOf", []).append({"properties": properties})
        return [(properties, step)]
    return []


def _merge(node: Object, keywords: Object) -> None:
    for keyword, value in deepcopy(keywords).items():
        if keyword in REMARKS or keyword not in node:
            node[keyword] = value
        elif not same(node[keyword], value):
            node.setdefault("allOf", []).append({keyword: value})
