"""Compares what may be sent with what is read, once for each pair of places.

Each keyword of the reader is either proved, passed on to a pair of inner places, or noted as a
difference. So where no difference is noted, the reader accepts every payload.
"""

import json
import re
from collections import deque
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from schemashim.commands.diff import members, remarks
from schemashim.commands.diff.branches import branches_of, counterparts, name_of
from schemashim.commands.diff.pairs import Difference, Edge, Entry, Kind, Pair, Place
from schemashim.commands.diff.parts import (
    FOR_ARRAYS,
    FOR_OBJECTS,
    Likeness,
    for_scalars,
    holding,
    keywords_of,
    text_of,
)
from schemashim.commands.diff.unions import fits_unions
from schemashim.runtime.validation import nodes
from schemashim.runtime.values import ABSENT, Object, same
from schemashim.schema.kinds import says_something, type_names
from schemashim.schema.proofs import covers, essence
from schemashim.schema.readers import overlapping, sought_keys
from schemashim.schema.shape import Schema, Shape, Variant

_CONDITIONS = [
    {"if", "then", "else"},
    {"contains", "minContains", "maxContains"},
    *({one} for one in ("not", "enum", "const", "dependentSchemas", "dependentRequired")),
    *({one} for one in ("propertyNames", "minProperties", "maxProperties")),
    *({one} for one in ("minItems", "maxItems", "uniqueItems")),
]
"""The keywords that judge an object or an array as a whole, grouped as they act together."""
_BRANCH = re.compile(r"/(any|one)Of/[0-9]+$")
_COUNTING = {"required", "minProperties", "maxProperties", "minItems", "maxItems", "uniqueItems"}


@dataclass(frozen=True)
class Sides:
    sent: Schema
    read: Schema
    is_request: bool = False
    """Then it is the sender that is old, and else the reader."""
    is_exact: bool = False
    """The reader rejects undeclared keys."""
    names: Mapping[str, str] = field(default_factory=dict)
    """What the old schema's definitions are called, where not by their keys."""


class Comparison:
    def __init__(self, sides: Sides, roots: dict[str, tuple[Shape, Shape]]) -> None:
        self.differences: list[Difference] = []
        self._sides = sides
        self._alike = Likeness(sides.sent, sides.read)
        self._unchanged = Likeness(sides.sent, sides.read, remarks.MEANINGFUL)
        self._contents: list[Pair] = []
        self._pairs: dict[Hashable, Pair] = {}
        self._waiting: deque[Pair] = deque()
        for name, (sent, read) in roots.items():
            self._kept((sent, read, False), Pair(sent, read, Place(name))).roots.append(name)
        # A queue rather than recursion, since definitions can refer to each other by the hundred.
        while self._waiting:
            self._compare_values(self._waiting.popleft())
        for pair in self._contents:  # The list grows by their ancestors.
            if not pair.holds_content:
                pair.holds_content = True
                self._contents += [parent for parent, _ in pair.parents]

    def _kept(self, key: Hashable, pair: Pair) -> Pair:
        if key not in self._pairs:
            self._pairs[key] = pair
            self._waiting += [] if pair.branches else [pair]
        return self._pairs[key]

    def _link(
        self, parent: Pair, edge: Edge, sent: Shape, read: Shape, *, is_partial: bool = False
    ) -> None:
        is_partial |= parent.is_partial
        pair = Pair(sent, read, parent.place.child(edge), is_partial)
        self._kept((sent, read, is_partial), pair).parents.append((parent, edge))

    def _note(self, pair: Pair, kind: Kind, detail: str = "", **rest: Any) -> None:
        self.differences.append(Difference(pair, kind, detail, **rest))

    def _note_branch(self, pair: Pair, sent: Variant, kind: str) -> None:
        read = holding(pair.read)
        detail = text_of(sent.schema, {"type": kind, "allOf": [{}, *sent.nodes]})
        detail += text_of(self._sides.read, read)
        self._note(pair, "branch", detail, branch=sent, condition=read, type=kind)

    def _compare_values(self, pair: Pair) -> None:
        if pair.read.options == ((),) or self._unchanged.of_nodes(*map(holding, _shapes(pair))):
            return
        if self._follows_references(pair):
            return
        scalars_fit = self._scalars_fit(pair)
        for kind in sorted(pair.sent.kinds & pair.read.kinds - {"object", "array", "null"}):
            sent, read = branches_of(pair.sent, kind), branches_of(pair.read, kind)
            self._compare_remarks(pair, sent, read, is_format_told=not scalars_fit)
        if pair.sent.kinds == {"null"}:
            self._compare_remarks(pair, *(branches_of(shape, "null") for shape in _shapes(pair)))
        self._compare_contents(pair)
        for kind in ("object", "array"):
            if not scalars_fit and kind not in pair.read.kinds:
                continue  # One change of type is one difference.
            sent, read = branches_of(pair.sent, kind), branches_of(pair.read, kind)
            for one, other in zip(sent, counterparts(sent, read), strict=True):
                if other is None or not fits_unions(self._alike, one, other, kind):
                    self._note_branch(pair, one, kind)
                if other is not None:
                    self._compare_remarks(pair, [one], [other], is_format_told=not scalars_fit)
                    self._compare_branches(pair, one, other, kind)

    def _compare_remarks(
        self, pair: Pair, sent: list[Variant], read: list[Variant], *, is_format_told: bool = False
    ) -> None:
        is_request = self._sides.is_request
        old, new = map(remarks.remarks_of, (sent, read) if is_request else (read, sent))
        for keyword, words in remarks.changed_remarks(old, new, is_request).items():
            if not (keyword == "format" and is_format_told):
                self._note(pair, "keyword", words)

    def _compare_contents(self, pair: Pair) -> None:
        sent, read = pair.sent.content, pair.read.content
        if sent and read and not self._unchanged.of_nodes(holding(sent), holding(read)):
            self._link(pair, None, sent, read)
            self._contents.append(pair)

    def _follows_references(self, pair: Pair) -> bool:
        """Two definitions are one pair wherever they are used, null beside them or not."""
        (sent, may_be_null), (read, takes_null) = map(_referred, _shapes(pair))
        if sent is None or read is None or (may_be_null and not takes_null):
            return False
        if _beside_reference(pair.sent) != _beside_reference(pair.read):
            return False
        shapes = self._sides.sent.shape((sent,)), self._sides.read.shape((read,))
        name = (sent if self._sides.is_request else read).removeprefix("/$defs/")
        inner = Pair(*shapes, self._start(name), pair.is_partial)
        self._kept((*shapes, pair.is_partial), inner).parents.append((pair, None))
        return True

    def _start(self, definition: str) -> Place:
        return Place(self._sides.names.get(definition, definition))

    def _scalars_fit(self, pair: Pair) -> bool:
        if not (kinds := pair.sent.kinds - {"object", "array"}):
            return True
        sent, read = (for_scalars(shape.schema, holding(shape)) for shape in _shapes(pair))
        if essence(sent) == essence(read):
            return True
        types = sorted({name.replace("integer", "number") for name in type_names(kinds)})
        part = sent if kinds == pair.sent.kinds else {"allOf": [sent], "type": types}
        if covers(read, part) and covers(overlapping(read), overlapping(part)):
            return True
        self._note(pair, "value", essence({"prefixItems": [part, read]}), condition=read)
        return False

    def _compare_branches(self, parent: Pair, sent: Variant, read: Variant, kind: str) -> None:
        key = sent, read, kind, parent.is_partial
        is_new = key not in self._pairs
        old = sent if self._sides.is_request else read
        name = name_of(old)
        shapes = sent.schema.shape(sent.applied), read.schema.shape(read.applied)
        place = self._start(name) if name else parent.place
        if inline := tuple(at for at in old.applied if _BRANCH.search(at)):
            place = replace(place, branches=place.branches + inline)
        pair = self._kept(key, Pair(*shapes, place, parent.is_partial, (sent, read)))
        pair.parents.append((parent, None))
        if not is_new or not read.applied:
            return
        if self._unchanged.of_pointers(sent.applied, read.applied):
            return
        if kind == "object":
            self._compare_keys(pair, sent, read)
            self._compare_entries(pair, sent, read)
            self._compare_meanings(pair, sent, read)
        else:
            self._compare_elements(pair, sent, read)
        for at in read.applied:
            self._compare_conditions(pair, sent, at, kind)

    def _is_closed(self, pair: Pair, read: Variant) -> bool:
        """Whether an exact reader rejects the keys here that its schema does not describe."""
        is_described = bool(read.properties or read.is_map)
        return self._sides.is_exact and not pair.is_partial and is_described

    def _compare_keys(self, pair: Pair, sent: Variant, read: Variant) -> None:
        for key in read.required:
            if key not in sent.required:
                self._note(pair, "required", key=key)
        keys = members.sent_keys(sent)
        if self._sends_entries(sent, read):
            declared = (key for node in read.nodes for key in node.get("properties", ()))
            keys += [key for key in declared if key not in keys]
        for key in keys:
            ours = sent.schema.shape(members.governing(sent, key))
            theirs = members.read_at(read, key)
            is_described = read.is_map and any(one.applied for one in theirs.variants)
            is_unknown = key not in read.properties and not is_described
            if ours.variants and (
                not theirs.variants or (is_unknown and self._is_closed(pair, read))
            ):
                self._note(pair, "undeclared", key=key)
                continue
            self._link(pair, key, ours, theirs)
            if key in sent.conditional | read.conditional and key in read.properties:
                self._link(pair, key, sent.properties.get(key, ours), read.properties[key])

    def _sends_entries(self, sent: Variant, read: Variant) -> bool:
        """Whether the sender is taken to write keys that it does not declare.

        Where an object lists its fields it is not, unless the reader's schema expects such keys.
        """
        expects = read.is_map or (self._sides.is_request and read.closed)
        return not sent.closed and (sent.is_map or not sent.properties or expects)

    def _compare_entries(self, pair: Pair, sent: Variant, read: Variant) -> None:
        if not self._sends_entries(sent, read):
            return
        patterns = members.patterns_of(sent)
        entries: dict[str | None, Shape] = {
            p: sent.schema.shape((at,)) for p, at in patterns.items()
        }
        # A map that describes only the keys of its patterns is taken to have no others.
        is_limited = sent.is_map and patterns and patterns.keys() == set(sent.patterns)
        is_expected = read.is_map and not read.patterns
        is_allowed = any("additionalProperties" in node for node in sent.nodes)
        if not is_limited or is_expected or is_allowed:
            entries[None] = members.sent_entries(sent)
        for pattern, ours in entries.items():
            theirs = members.read_entries(read, pattern, sent)
            is_known = read.is_map and (not read.patterns or pattern in members.patterns_of(read))
            if self._is_closed(pair, read) and not is_known:
                theirs = read.schema.shape()
            self._link(pair, Entry(pattern), ours, theirs)

    def _compare_meanings(self, pair: Pair, sent: Variant, read: Variant) -> None:
        if pair.is_partial:
            return
        old, new = (sent, read) if self._sides.is_request else (read, sent)
        for key, shape in old.properties.items():
            if key not in new.properties:
                # A reader that lists no fields may take any, and so drops none.
                if not self._sides.is_request or any("properties" in node for node in new.nodes):
                    self._note(pair, "removed", key=key)
                continue
            if key not in sent.required:
                self._compare_defaults(pair, key, _default(shape), _default(new.properties[key]))

    def _compare_defaults(self, pair: Pair, key: str, before: Any, now: Any) -> None:
        was, written = ("" if one is ABSENT else json.dumps(one) for one in (before, now))
        if was and written:
            if not same(before, now):
                self._note(pair, "default", f"from {was} to {written}", key=key)
        elif self._sides.is_request and (was or written):
            # The server may always have done what it now states, or go on doing it unstated.
            self._note(pair, "keyword", remarks.in_words("default", was, written), key=key)

    def _compare_elements(self, pair: Pair, sent: Variant, read: Variant) -> None:
        limits = [int(node["maxItems"]) for node in sent.nodes if "maxItems" in node]
        for index in range(min([max(len(sent.elements), len(read.elements)), *limits])):
            ours, theirs = (one.elements[min(index, len(one.elements) - 1)] for one in (sent, read))
            self._link(pair, index, ours, theirs)
        # Elements may then have keys that they do not declare, which the pairs above leave out.
        is_loose = sought_keys(sent) - sent.items.children().keys()
        if is_loose or any("unevaluatedItems" in node for node in read.nodes):
            self._note_branch(pair, sent, "array")

    def _compare_conditions(self, pair: Pair, sent: Variant, at: str, kind: str) -> None:
        read = self._sides.read
        node, other_kind = read.node(at), FOR_ARRAYS if kind == "object" else FOR_OBJECTS
        for group in _CONDITIONS:
            condition = keywords_of(node, group - other_kind)
            if not condition or self._alike.is_stated(sent, group, node):
                continue
            if "if" in condition and (own := self._with_same_test(sent, condition["if"])):
                for side in sorted(condition.keys() - {"if"}):
                    held = [f"{own}/{side}"] if side in sent.schema.node(own) else []
                    held += [f"{own}/if"] if side == "then" else []
                    ours = sent.schema.shape((*sent.applied, *held))
                    self._link(pair, None, ours, read.shape((f"{at}/{side}",)), is_partial=True)
            elif not (condition.keys() <= _COUNTING and covers(condition, _counts(sent, kind))):
                own_parts = [part for one in sent.nodes if (part := keywords_of(one, group))]
                detail = text_of(read, condition) + text_of(sent.schema, {"allOf": own_parts})
                self._note(pair, "condition", detail, branch=sent, condition=condition, type=kind)

    def _with_same_test(self, sent: Variant, test: Any) -> str | None:
        own = (at for at in sent.applied if "if" in sent.schema.node(at))
        return next(
            (at for at in own if self._alike.of_nodes(sent.schema.node(at)["if"], test)), None
        )


def _shapes(pair: Pair) -> tuple[Shape, Shape]:
    return pair.sent, pair.read


def _referred(shape: Shape) -> tuple[str | None, bool]:
    """The definition that a shape only refers to, and whether it allows null beside it."""
    node, or_null = holding(shape), False
    if "anyOf" in node and not says_something(node, apart_from={"anyOf"}):
        rest = [branch for branch in node["anyOf"] if branch != {"type": "null"}]
        if len(rest) == 1 and isinstance(rest[0], dict):
            node, or_null = rest[0], len(node["anyOf"]) > 1
    is_bare = "$ref" in node and not says_something(node, apart_from={"$ref"})
    return node["$ref"][1:] if is_bare else None, or_null


def _beside_reference(shape: Shape) -> set[remarks.Remark]:
    return {one for node in nodes(holding(shape)) for one in remarks.own_remarks(node)}


def _counts(sent: Variant, kind: str) -> Object:
    return {"type": kind, "allOf": [{}, *(keywords_of(node, _COUNTING) for node in sent.nodes)]}


def _default(shape: Shape) -> Any:
    visited = (shape.schema.node(at) for variant in shape.variants for at in variant.visited)
    return next((node["default"] for node in visited if "default" in node), ABSENT)
