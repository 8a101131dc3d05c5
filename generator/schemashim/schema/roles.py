"""Applies `readOnly` and `writeOnly`, which make a schema differ between requests and responses.

A request need not have a required `readOnly` field, nor a response a `writeOnly` one.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from schemashim.runtime.validation import nodes
from schemashim.runtime.values import Object
from schemashim.schema.dialects import ONE_SCHEMA, SCHEMA_LISTS, SCHEMA_MAPS, URI, Role
from schemashim.schema.flatten import word
from schemashim.schema.shape import Schema
from schemashim.schema.walk import definition_name
from schemashim.source.names import Namespace

Keys = frozenset[str]

_EXEMPTING: dict[Role, str] = {"request": "readOnly", "response": "writeOnly"}
_SAME_OBJECT = {"allOf", "anyOf", "oneOf", "then", "else"}
_TESTS = {"if", "not"}
"""Under these keywords, `required` tests for a key and does not demand it."""


class Roles:
    """Builds the definitions for each role.

    A definition keeps its name in the main role. It gets a copy for the other role if it differs
    there.
    """

    def __init__(self, schema: Schema, main: Role, reserved: Iterable[str] = ()) -> None:
        self._source = schema
        self._main = main
        self._namespace = Namespace([*schema.definitions, *reserved])
        self._origins = dict(schema.origins)
        self._names: dict[tuple[str, Role, Keys], str] = {
            (name, main, frozenset()): name for name in schema.definitions
        }
        self._waiting = list(self._names)
        self._marks: dict[tuple[str, Role], Keys] = {}
        self._differing = self._find_differing()

    def applied(self, node: Any, role: Role, exempt: Keys = frozenset()) -> Any:
        """Return a subschema for a role. `exempt` has the keys that its parents made optional."""
        if not isinstance(node, dict):
            return node
        exempt |= self._marked(node, role)
        copy = dict(node)
        for keyword, value in node.items():
            inherited = exempt if keyword in _SAME_OBJECT else frozenset()
            if keyword in ONE_SCHEMA and keyword not in _TESTS:
                copy[keyword] = self.applied(value, role, inherited)
            elif keyword in SCHEMA_LISTS:
                copy[keyword] = [self.applied(member, role, inherited) for member in value]
            elif keyword in SCHEMA_MAPS:
                copy[keyword] = {key: self.applied(member, role) for key, member in value.items()}
        if "$ref" in node:
            copy["$ref"] = f"#/$defs/{self._name(definition_name(node), role, exempt)}"
        if not exempt.isdisjoint(node.get("required", ())):
            copy["required"] = [key for key in node["required"] if key not in exempt]
        return copy

    def schema(self, body: Object) -> Schema:
        """A document with every definition, and the copies that `applied` has referred to."""
        definitions = {}
        for name, role, exempt in self._waiting:  # The list grows as copies are referred to.
            written = self._source.definitions[name]
            definitions[self._names[name, role, exempt]] = self.applied(written, role, exempt)
        document = {"$schema": URI, **body} | ({"$defs": definitions} if definitions else {})
        return Schema(document, self._origins)

    def _name(self, name: str, role: Role, exempt: Keys) -> str:
        if exempt:
            written = self._source.definitions[name]
            required = {key for part in self._parts(written) for key in part.get("required", ())}
            exempt = (exempt & required) - self._marked(written, role)
        key = name, role if name in self._differing else self._main, exempt
        if key not in self._names:
            words = [name, *([role] if key[1] != self._main else []), *sorted(exempt)]
            self._names[key] = self._namespace.claim(word("_".join(words)))
            self._origins[self._names[key]] = self._origins[name]
            self._waiting.append(key)
        return self._names[key]

    def _find_differing(self) -> set[str]:
        """Return the definitions that differ by role, and all that refer to them."""
        users: defaultdict[str, list[str]] = defaultdict(list)
        waiting = []
        for name, body in self._source.definitions.items():
            for node in nodes(body):
                if "$ref" in node:
                    users[definition_name(node)].append(name)
                if self._differs(node):
                    waiting.append(name)
        found: set[str] = set()
        for name in waiting:
            if name not in found:
                found.add(name)
                waiting.extend(users[name])
        return found

    def _differs(self, node: Object) -> bool:
        marked = self._marked(node, "request") ^ self._marked(node, "response")
        parts = self._parts(node, _SAME_OBJECT) if marked else ()
        return any(not marked.isdisjoint(part.get("required", ())) for part in parts)

    def _marked(self, node: Any, role: Role) -> Keys:
        """Return the keys that are optional in a role, looking through `$ref` and `allOf`."""
        if not isinstance(node, dict) or node.keys().isdisjoint(("properties", "$ref", "allOf")):
            return frozenset()
        members = node.get("properties", {}).items()
        own = frozenset(key for key, member in members if self._has(member, _EXEMPTING[role]))
        if "$ref" in node:
            name = definition_name(node)
            if (name, role) not in self._marks:
                self._marks[name, role] = self._marked(self._source.definitions[name], role)
            own |= self._marks[name, role]
        return own.union(*(self._marked(part, role) for part in node.get("allOf", ())))

    def _has(self, node: Any, keyword: str) -> bool:
        is_plain = isinstance(node, dict) and "$ref" not in node and "allOf" not in node
        return bool(
            node.get(keyword) if is_plain else any(part.get(keyword) for part in self._parts(node))
        )

    def _parts(self, node: Any, keywords: set[str] | None = None) -> Iterator[Object]:
        """A subschema and all that it includes through `$ref` and `allOf`, or other keywords."""
        waiting, seen = [node], set()
        for part in waiting:
            if isinstance(part, dict) and id(part) not in seen:
                seen.add(id(part))
                yield part
                if "$ref" in part:
                    waiting.append(self._source.definitions[definition_name(part)])
                for keyword in keywords or ("allOf",):
                    inner = part.get(keyword, [])
                    waiting.extend(inner if isinstance(inner, list) else [inner])
