"""Where and why a value is invalid, found at about the cost of validating it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import jsonschema_rs

from .paths import join
from .validation import NOT_UNIQUE, WHOLE, compile_schema, rewritten
from .values import Object

# Tests that tell which branch a value was meant for, from coarse to fine. The first test that
# leaves exactly one branch picks it.
_TYPE, _TAGS, _REQUIRED, _ENUMS = _LOOKS = range(4)
_NO_BRANCH = {
    "anyOf": "the value fits no branch of the union",
    "oneOf": "the value fits no branch of the union, or more than one",
}
_PLAINER = {
    "contains": "the array lacks the elements that its `contains` asks for",
    "falseSchema": "no value is allowed here",
    "unevaluatedItems": "the array has more elements than are allowed",
    "uniqueItems": NOT_UNIQUE,
}


class Fault(NamedTuple):
    expected: str
    path: str


UNEXPLAINED = Fault("the schema rejects this", "")


def fault_finder(schema: Object) -> Callable[[Any], Fault]:
    """Return a function that finds the first fault in invalid data. The schema is flattened."""
    schema = _Steering(schema).document
    validator = compile_schema(schema)

    def first_fault(data: Any) -> Fault:
        try:
            validator.validate(data)
        except jsonschema_rs.ValidationError as error:
            return _explained(error)
        return UNEXPLAINED

    return first_fault


class _Steering:
    """Rewrites a schema so that it accepts the same values, but its errors are quick to find.

    Asked why a union fails, a validator lists the faults of every branch, which under a recursive
    union is exponential. So this form sends a value to the one branch that it was plainly meant
    for, and gives no reasons where there is no such branch.
    """

    def __init__(self, schema: Object) -> None:
        self._original: Object = schema.get("$defs", {})
        self._added: Object = {f"no branch of {keyword}": {"not": {}} for keyword in _NO_BRANCH}
        self._outlines: dict[tuple[str, int], Any] = {}
        self.document = rewritten(schema, self._steered)
        self.document["$defs"] = self.document.get("$defs", {}) | self._added

    def _steered(self, node: Object, original: Object) -> Object:
        for keyword in _NO_BRANCH:
            if keyword in node:
                union = self._union(keyword, node.pop(keyword), original[keyword])
                node["allOf"] = [*node.get("allOf", ()), union]
        return node

    def _union(self, keyword: str, steered: list[Any], branches: list[Any]) -> Object:
        named = [self._named(branch) for branch in steered]
        result = {"if": {keyword: named}, "else": {"$ref": f"#/$defs/no%20branch%20of%20{keyword}"}}
        looks = [[self._outline(branch, look) for branch in branches] for look in _LOOKS]
        for look in reversed(_LOOKS):
            if look == _TYPE or looks[look] != looks[look - 1]:
                pairs = zip(looks[look], named, strict=True)
                chosen = [{"if": outline, "then": branch} for outline, branch in pairs]
                result = {"if": {"oneOf": looks[look]}, "then": {"allOf": chosen}, "else": result}
        return result

    def _named(self, schema: Any) -> Any:
        """Move a subschema to `$defs` and return a reference, since it is used several times."""
        if not isinstance(schema, dict) or schema.keys() <= {"$ref", "type"}:
            return schema
        name = f"branch {len(self._added)}"
        self._added[name] = schema
        return {"$ref": f"#/$defs/{name.replace(' ', '%20')}"}

    def _outline(self, node: Any, look: int) -> Any:
        """A schema that is quick to check, and accepts all that the node does."""
        if not isinstance(node, dict):
            return node
        outline = {"type": node["type"]} if "type" in node else {}
        if look >= _TAGS:
            properties = node.get("properties", {})
            tags = {key: self._values(member, look) for key, member in properties.items()}
            outline |= self._values(node, look)
            if any(tags.values()):
                outline["properties"] = {key: tag for key, tag in tags.items() if tag}
        if look >= _REQUIRED and node.get("required"):
            outline["required"] = node["required"]
        parts = [self._outline(part, look) for part in node.get("allOf", ())]
        parts += [
            {"anyOf": [self._outline(branch, look) for branch in node[keyword]]}
            for keyword in _NO_BRANCH
            if keyword in node
        ]
        if "$ref" in node:
            parts.append(self._outline_of_definition(node["$ref"], look))
        return outline | {"allOf": parts} if parts else outline

    def _outline_of_definition(self, reference: str, look: int) -> Any:
        if (reference, look) not in self._outlines:
            outline = self._outline(self._target(reference), look)
            self._outlines[reference, look] = self._named(outline)
        return self._outlines[reference, look]

    def _values(self, node: Any, look: int) -> Object:
        """Return the node's `const` or one-value `enum`. The last test also uses longer enums."""
        if not isinstance(node, dict):
            return {}
        if "const" in node:
            return {"const": node["const"]}
        if "enum" in node and (len(node["enum"]) == 1 or look == _ENUMS):
            return {"enum": node["enum"]}
        return self._values(self._target(node["$ref"]), look) if "$ref" in node else {}

    def _target(self, reference: str) -> Any:
        return self._original.get(reference.removeprefix("#/$defs/"), True)


def _explained(error: jsonschema_rs.ValidationError) -> Fault:
    kind, place = error.kind.name, error.instance_path
    facts: dict[str, Any] = error.kind.as_dict()
    if kind == "required":
        return Fault("this required field is missing", join([*place, facts["property"]]))
    if kind in ("additionalProperties", "unevaluatedProperties"):
        reason = "this key is not declared, and is not allowed as an extra one"
        return Fault(reason, join([*place, str(facts["unexpected"][0])[:80]]))
    for keyword, expected in _NO_BRANCH.items():
        if error.schema_path[:2] == ["$defs", f"no branch of {keyword}"]:
            return Fault(expected, join(place))
    if str(error.absolute_keyword_location).startswith(WHOLE):
        return Fault("expected an integer written without a fraction", join(place))
    if kind == "format":
        name = facts["format"]
        way_out = f"`formats: {{ignore: [{name}]}}` in the contract turns this check off"
        return Fault(f"expected text in the format {name}; {way_out}", join(place))
    return Fault(_PLAINER.get(kind, error.message[:300]), join(place))
