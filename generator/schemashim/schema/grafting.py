"""Copies messages into another version of an API, where they refer to that version's components."""

from schemashim.runtime.values import Object
from schemashim.schema.dialects import Role
from schemashim.schema.shape import Schema
from schemashim.schema.walk import definition_name, rewritten
from schemashim.source.names import Namespace

_SPLIT_SUFFIXES: dict[Role, str] = {"request": "-Input", "response": "-Output"}


class Graft:
    def __init__(self, source: Schema, target: Schema, components: dict[str, str]) -> None:
        """`components` maps the source's component names to the target's."""
        self._source = source
        self._target = target
        self._components = components
        self._namespace = Namespace(target.definitions)
        self._copies: dict[tuple[str, Role], str] = {}
        self._waiting: list[tuple[str, Role]] = []

    def copy(self, definition: str, role: Role) -> str:
        """Schedule a definition to be copied, and return its name in the target."""
        if (definition, role) not in self._copies:
            self._copies[definition, role] = self._namespace.claim(definition)
            self._waiting.append((definition, role))
        return self._copies[definition, role]

    def result(self) -> Schema:
        """Return the target with the copies added to `$defs`. Its root does not list them."""
        if not self._waiting:
            return self._target
        definitions, origins = dict(self._target.definitions), dict(self._target.origins)
        for definition, role in self._waiting:  # The list grows.
            name = self._copies[definition, role]
            definitions[name] = self._redirected(self._source.definitions[definition], role)
            origins[name] = self._source.origins[definition]
        return Schema(self._target.document | {"$defs": definitions}, origins, is_api=True)

    def _redirected(self, body: Object, role: Role) -> object:
        def redirect(node: Object) -> Object:
            if "$ref" not in node:
                return node
            definition = definition_name(node)
            name = self._counterpart(definition, role) or self.copy(definition, role)
            return node | {"$ref": f"#/$defs/{name}"}

        return rewritten(body, redirect)

    def _counterpart(self, definition: str, role: Role) -> str | None:
        component = self._source.api_names.get(definition)
        if component is None:
            return None
        types = self._target.document["properties"]
        # FastAPI may have split the model in two, or joined it.
        whole = component.removesuffix(_SPLIT_SUFFIXES[role])
        names = [self._components.get(component)]
        names += [one for one in (whole + _SPLIT_SUFFIXES[role], whole) if one != component]
        name = next((one for one in names if one in types), None)
        if name is None:
            return None
        main = definition_name(types[name])
        in_role = f"{main}_{role}"
        return in_role if in_role in self._target.api_definitions[name] else main
