"""Builds the smallest whole payload around the value that shows a difference."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any

from schemashim.commands.diff.counterexamples import BriefSampler, counterexamples, places, shrunk
from schemashim.commands.diff.pairs import Descent, Difference, Edge, Entry, Pair
from schemashim.commands.diff.parts import for_scalars, holding, small_part
from schemashim.runtime.values import ABSENT, Object
from schemashim.schema.readers import declared_only
from schemashim.schema.shape import Schema, Shape, Variant
from schemashim.source.limits import MAX_DEPTH

_FULLNESS = (0, 0, 0.2, 0.5, 1)
_TRIES = 4
_MAX_VALUES = 2000
"""Where each definition requires the next twice, the least payload doubles at each level."""


class _Sampler(BriefSampler):
    """Keeps to the branches that the comparison took."""

    taken: frozenset[int] = frozenset()

    def _branch(self, branches: list[Any]) -> Any:
        return super()._branch([one for one in branches if id(one) in self.taken] or branches)


class Builder:
    """Makes payloads of the sender's schema or, `as_reader`, of the reader's."""

    def __init__(self, schema: Schema, *, as_reader: bool = False, is_exact: bool = False) -> None:
        self._is_exact = is_exact
        self._schema = schema
        self._as_reader = as_reader

    @cached_property
    def _sampler(self) -> _Sampler:
        return _Sampler(
            self._schema.document, use_examples=True, validators=self._schema.validators
        )

    def payloads(
        self, difference: Difference, descent: Descent, reader: "Builder"
    ) -> Iterator[Any]:
        """Valid payloads that have the difference at the end of the descent."""
        if sum(edge is not None for _, edge in descent) < MAX_DEPTH:
            for value in islice(self._values(difference, descent, reader), _TRIES):
                if (payload := self.around(value, descent)) is not ABSENT:
                    yield payload

    def _values(self, difference: Difference, descent: Descent, reader: "Builder") -> Iterator[Any]:
        pair, key = difference.pair, difference.key
        if key is not None:
            is_absent = difference.kind in ("required", "default")
            wish = {"properties": {key: False}} if is_absent else {"required": [key]}
            return self._containers(pair, descent, wish | {"type": "object"})
        assert difference.condition is not None
        if difference.branch is None:
            types = {"type": ["string", "number", "boolean", "null"]}
            sent = for_scalars(self._schema, holding(pair.sent))
            return counterexamples({"allOf": [sent], **types}, difference.condition)
        return self._misfits(difference, difference.branch, descent, reader)

    def _misfits(
        self, difference: Difference, branch: Variant, descent: Descent, reader: "Builder"
    ) -> Iterator[Any]:
        """Values of one branch that fail a condition of the reader."""
        pair, condition = difference.pair, difference.condition
        wish: Object = {"type": difference.type}
        assert condition is not None

        def breaks(value: Any) -> bool:
            is_sent = pair.sent.accepts(value)
            return is_sent and not reader._sampler.accepts(condition, value)

        # With the keys that another branch requires, a value may fit two of a `oneOf`.
        demands = dict.fromkeys(other.required for other in pair.read.of_kind("object"))
        overlaps = [
            wish | {"required": [*keys]} for keys in demands if {*keys} <= {*branch.properties}
        ]
        for wanted, fullness in [*((one, 0) for one in overlaps), *((wish, f) for f in _FULLNESS)]:
            value = self._sample(branch, wanted, fullness)
            if value is not ABSENT and breaks(value):
                yield shrunk(value, breaks)
        sent = small_part(self._schema, {"allOf": [*branch.nodes, wish]})
        read = small_part(reader._schema, condition)
        if sent and read:
            is_closed = reader._is_exact and difference.kind == "branch" and not pair.is_partial
            accepted = declared_only(read) if is_closed else read.document
            found = counterexamples(declared_only(sent, or_demanded=True), accepted)
            yield from (one for one in islice(found, 10 * _TRIES) if pair.sent.accepts(one))

    def around(self, value: Any, descent: Descent) -> Any:
        """The payload that has the value at the end of the descent, or `ABSENT`."""
        for depth, (pair, edge) in reversed([*enumerate(descent)]):
            if edge is None:
                value = value if self._shape(pair).accepts(value) else ABSENT
            else:
                wishes = self._wishes(pair, edge, value)
                found = (one for w in wishes for one in self._containers(pair, descent[:depth], w))
                value = next(found, ABSENT)
            if value is ABSENT or next(islice(places(value), _MAX_VALUES, None), None):
                return ABSENT
        return value

    def _wishes(self, pair: Pair, edge: Edge, value: Any) -> Iterator[Object]:
        """Schemas of a container that has the value at an edge."""
        if isinstance(edge, int):
            elements = [*[{}] * edge, {"const": value}]
            yield {"type": "array", "prefixItems": elements, "minItems": edge + 1}
            # The first elements may be needed as they are, by the schema's own `contains`.
            yield {"type": "array", "contains": {"const": value}}
            return
        key = edge
        if isinstance(edge, Entry):
            nodes = self._variant(pair).nodes
            names = [node["propertyNames"] for node in nodes if "propertyNames" in node]
            names += [{"pattern": edge.pattern}] if edge.pattern else []
            key = self._sampler.sample(0, [{"type": "string"}, *names], "key")
        if isinstance(key, str):
            yield {"type": "object", "properties": {key: {"const": value}}, "required": [key]}

    def _containers(self, pair: Pair, descent: Descent, wish: Object) -> Iterator[Any]:
        """Optional fields are added only where a union around the value needs them."""
        unions = []
        for parent, edge in reversed(descent):
            if edge is not None:
                break
            unions.append(self._shape(parent))

        def fits(value: Any) -> bool:
            return self._sampler.accepts(wish, value) and all(
                shape.accepts(value) for shape in (self._shape(pair), *unions)
            )

        for fullness in _FULLNESS:
            value = self._sample(self._variant(pair), wish, fullness)
            if value is ABSENT:
                return
            if fits(value):
                yield shrunk(value, fits) if fullness else value

    def _sample(self, branch: Variant, wish: Object, fullness: float) -> Any:
        self._sampler.taken = frozenset(id(self._schema.node(at)) for at in branch.visited)
        return self._sampler.sample(fullness, [*branch.nodes, wish])

    def _shape(self, pair: Pair) -> Shape:
        return pair.read if self._as_reader else pair.sent

    def _variant(self, pair: Pair) -> Variant:
        assert pair.branches
        return pair.branches[self._as_reader]
