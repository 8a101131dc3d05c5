"""Seeded valid payloads.

hypothesis-jsonschema cannot follow recursion and is slow on large schemas, so objects and arrays
are built here and it is asked only for hard leaves. The schema judges every value.
"""

from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from schemashim.runtime.paths import EACH, Step, Steps
from schemashim.runtime.validation import compile_schema, resolve
from schemashim.runtime.values import ABSENT, Object

from .leaves import numbers, searched, strings
from .validators import Validators

_ATTEMPTS = 6
_FULLNESS = (0, 1, 0.5, 0.9)
_MAX_DEPTH = 150
_GENEROUS_STEPS = 3000
_TYPES = ["object", "array", "string", "integer", "number", "boolean", "null"]
_TELLTALES = {
    "object": {"properties", "patternProperties", "required", "additionalProperties"},
    "array": {"items", "prefixItems", "contains", "minItems"},
    "number": {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"},
}
_GREATEST = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
_LEAST = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")


class _Spot(NamedTuple):
    key: str
    fullness: float
    """The chance of each optional field."""
    references: tuple[str, ...] = ()
    depth: int = 0
    wanted: tuple[Steps, ...] = ()
    """The paths from here that must have a value, though they are optional."""

    def inside(self, step: Step) -> "_Spot":
        wanted = tuple(path[1:] for path in self.wanted if path[:1] == (step,))
        return self._replace(key=self.key if step is EACH else str(step), wanted=wanted)

    def wants(self, step: Step) -> bool:
        return any(path[:1] == (step,) for path in self.wanted)


class Sampler:
    max_steps = 60_000

    def __init__(
        self,
        schema: Object,
        seed: int | str = 0,
        *,
        use_examples: bool = False,
        search: bool = True,
        validators: Validators | None = None,
    ) -> None:
        """With `use_examples` values are ordinary ones, and else signs and edges are drawn too.

        Without `search` it never asks Hypothesis, whose draws change between its releases.
        Samplers of one schema can share their `validators`.
        """
        self._schema, self._random = schema, Random(seed)
        self._use_examples, self._search = use_examples, search
        self.accepts = (validators or Validators(schema)).accepts
        self._steps = 0
        self._undrawn: dict[tuple[int, ...], list[Any]] = {}

    def reseed(self, seed: str, *, use_examples: bool) -> None:
        """Starts anew, but keeps the validators that it has compiled."""
        self._random.seed(seed)
        self._use_examples = use_examples
        self._undrawn.clear()

    def samples(self, count: int, nodes: list[Any] | None = None) -> Iterator[Any]:
        """Up to `count` payloads, from the barest to the fullest in turn."""
        failures = 0
        for index in range(count):
            if (found := self.sample(_FULLNESS[index % len(_FULLNESS)], nodes)) is not ABSENT:
                yield found
            elif (failures := failures + 1) == index + 1 == 2 * len(_FULLNESS):
                return  # Each failure is slow, and so many in a row mean that none is to be had.

    def sample(
        self,
        fullness: float,
        nodes: list[Any] | None = None,
        key: str = "value",
        wanted: tuple[Steps, ...] = (),
    ) -> Any:
        """A valid payload, or a value of all the given subschemas. `ABSENT` if none was found."""
        self._steps = 0
        return self._value(
            [self._schema] if nodes is None else nodes, _Spot(key, fullness, wanted=wanted)
        )

    def _value(self, nodes: list[Any], spot: _Spot) -> Any:
        if spot.depth > _MAX_DEPTH or any(node is False for node in nodes):
            return ABSENT
        for attempt in range(_ATTEMPTS * (4 if spot.depth == 0 else 1)):
            self._steps += 1
            if self._steps > self.max_steps:
                break
            fullness = self._random.random() if attempt % 3 == 2 else spot.fullness
            inner = spot._replace(fullness=fullness if self._steps <= _GENEROUS_STEPS else 0)
            flat = [node for node in nodes if isinstance(node, dict)]
            flat, inner = self._composed(flat, inner)
            for candidate in self._candidates(flat, inner._replace(depth=spot.depth + 1)):
                if candidate is not ABSENT and all(self.accepts(n, candidate) for n in nodes):
                    return candidate
        return ABSENT

    def _composed(self, nodes: list[Object], spot: _Spot) -> tuple[list[Object], _Spot]:
        """The nodes with their parts. Far into a recursion, optional fields are left out."""
        references = list(spot.references)
        flat = [part for node in nodes for part in self._chosen(node, references)]
        is_lean = len(references) - len(set(references)) > 4 or spot.depth > _MAX_DEPTH // 2
        return flat, spot._replace(
            fullness=0 if is_lean else spot.fullness, references=(*references,)
        )

    def _branch(self, branches: list[Any]) -> Any:
        """Every branch is drawn once before any is drawn again."""
        key = tuple(map(id, branches))
        if not self._undrawn.get(key):
            self._undrawn[key] = self._random.sample(branches, len(branches))
        return self._undrawn[key].pop()

    def _includes(self, spot: _Spot, step: Step) -> bool:
        # A bare payload draws nothing here, so a new optional field leaves its values as they are.
        return spot.wants(step) or (spot.fullness > 0 and self._random.random() < spot.fullness)

    def _chosen(self, node: Any, references: list[str]) -> Iterator[Object]:
        """The node and what it is composed of, with one branch of each choice."""
        if not isinstance(node, dict):
            return
        yield node
        parts = [*node.get("allOf", ())]
        if "$ref" in node:
            references.append(node["$ref"])
            parts.append(resolve(self._schema, node["$ref"][1:]))
        parts += [self._branch(node[key]) for key in ("oneOf", "anyOf") if key in node]
        if "if" in node:
            parts += self._random.choice([[node["if"], node.get("then")], [node.get("else")]])
        dependent = node.get("dependentSchemas", {}).values()
        parts += [part for part in dependent if self._random.random() < 0.5]
        for part in parts:
            yield from self._chosen(part, references)

    def _candidates(self, flat: list[Object], spot: _Spot) -> Iterator[Any]:
        merged = _merged(flat)
        if "const" in merged or "enum" in merged:
            values = [merged["const"]] if "const" in merged else merged["enum"]
            yield from self._random.sample(values, len(values))
            return
        kind = self._kind(flat)
        if self._use_examples and kind not in ("object", "array"):
            yield from [*merged.get("examples", ()), merged.get("default", ABSENT)]
        if kind == "array":
            yield self._array(flat, merged, spot)
            return
        if kind == "object":
            yield self._object(flat, merged, spot)
        elif kind == "string":
            yield from strings(merged, spot.key, self._random, edges=not self._use_examples)
            if self._search:
                yield from searched(merged, self._random)
        elif kind in ("integer", "number"):
            yield from numbers(
                merged, self._random, whole=kind == "integer", edges=not self._use_examples
            )
        else:
            yield self._random.random() < 0.5 if kind == "boolean" else None

    def _kind(self, flat: list[Object]) -> str:
        kinds = _TYPES
        for named in (node["type"] for node in flat if "type" in node):
            names = [named] if isinstance(named, str) else named
            kinds = [k for k in kinds if k in names or (k == "integer" and "number" in names)]
        if kinds is _TYPES and self._random.random() < 0.9:
            keywords = {keyword for node in flat for keyword in node}
            return next((kind for kind, signs in _TELLTALES.items() if keywords & signs), "string")
        weights = [0.2 if kind == "null" else 1 for kind in kinds]
        return self._random.choices(kinds, weights)[0] if kinds else "null"

    def _object(self, flat: list[Object], merged: Object, spot: _Spot) -> Any:
        required = [key for node in flat for key in node.get("required", ())]
        declared = dict.fromkeys([*(k for n in flat for k in n.get("properties", ())), *required])
        keys = [key for key in declared if key in required or self._includes(spot, key)]
        undeclared = (path[0] for path in spot.wanted if path and path[0] not in declared)
        keys += dict.fromkeys(key for key in undeclared if isinstance(key, str))
        for node in flat:
            for key, needed in node.get("dependentRequired", {}).items():
                keys += needed if key in keys else []
        if "minProperties" in merged:
            wanted = max(0, int(min(merged["minProperties"], 1000)) - len(keys))
            spare = [key for key in declared if key not in keys]
            keys += self._random.sample(spare, min(wanted, len(spare)))
            keys += [self._map_key(merged, spot) for _ in range(wanted - len(spare))]
        is_map = merged.get("additionalProperties") or merged.get("patternProperties")
        if is_map and declared.keys() >= {*keys} and self._includes(spot, EACH):
            keys.append(self._map_key(merged, spot))
        result = {}
        for key in keys:
            step = key if key in declared or spot.wants(key) else EACH
            value = self._value(_governing(flat, key), spot.inside(step)._replace(key=key))
            if value is not ABSENT:
                result[key] = value
            elif key in required:
                return ABSENT
        return result

    def _map_key(self, merged: Object, spot: _Spot) -> str:
        names = merged.get("propertyNames")
        schema = dict(names) if isinstance(names, dict) else {}
        if patterns := list(merged.get("patternProperties", ())):
            schema["pattern"] = self._random.choice(patterns)
        key = self._value([schema | {"type": "string"}], spot._replace(key="key"))
        return "key" if key is ABSENT else str(key)

    def _array(self, flat: list[Object], merged: Object, spot: _Spot) -> Any:
        contained = [node["contains"] for node in flat if "contains" in node]
        least = int(min(max(merged.get("minItems", 0), len(contained)), 10_000))
        usual = len(merged.get("prefixItems", ())) or (
            self._random.choice([1, 1, 2]) if spot.fullness else 1
        )
        count = max(least, usual if self._includes(spot, EACH) else 0)
        result = []
        for index in range(int(min(count, merged.get("maxItems", count)))):
            rows = ([*node.get("prefixItems", ()), node.get("items", True)] for node in flat)
            nodes = [row[min(index, len(row) - 1)] for row in rows]
            value = self._value(nodes + contained[index : index + 1], spot.inside(EACH))
            if value is ABSENT:
                break
            if not (merged.get("uniqueItems") and value in result):
                result.append(value)
        return result


def _merged(flat: list[Object]) -> Object:
    merged = {keyword: value for node in flat for keyword, value in node.items()}
    for keywords, strictest in ((_GREATEST, max), (_LEAST, min)):
        for keyword in merged.keys() & keywords:
            merged[keyword] = strictest(node[keyword] for node in flat if keyword in node)
    return merged


def _governing(flat: list[Object], key: str) -> list[Any]:
    found = []
    for node in flat:
        own = [node["properties"][key]] if key in node.get("properties", ()) else []
        if patterns := node.get("patternProperties"):
            own += [patterns[p] for p in patterns if compile_schema({"pattern": p}).is_valid(key)]
        found += own or [node.get("additionalProperties", True)]
    return found
