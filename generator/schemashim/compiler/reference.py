"""What the rules make of one value, read from linking's plan and the schemas.

The generated tests compare the adapters with this, so it must share nothing with lowering.
It gives `UNKNOWN` where only running the adapter can tell, as for the result of a hook.
"""

from copy import deepcopy
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any

from schemashim.compiler.linking.model import Fill, Link, Node, ObjectPlan, Plan
from schemashim.contract.converters.base import Conversion
from schemashim.contract.model import ComputedDefault, Rule, Unfit
from schemashim.contract.variables import Param, Sibling
from schemashim.ir.field_map import BOX
from schemashim.runtime.paths import EACH, Steps, value_at
from schemashim.runtime.values import ABSENT, Object, mapped, same
from schemashim.testing.expectations import Unknown, has_unknown

UNKNOWN: Any = Unknown.ANY_OR_NONE

Variables = dict[Param | Sibling, Any]


class Effect(Enum):
    """What a rule did to a value. Each is worth an example, and is a part of its name."""

    APPLIED = ""
    NEGATIVE = "negative"
    DEFAULT = "default"
    UNFIT = "unfit"


@dataclass
class Rejected(Exception):
    is_final: bool = False
    """The contract asks for the rejection, so an `unfit` further out does not recover from it."""


class _CannotTell(Exception):
    """The whole object is `UNKNOWN`."""


class Reference:
    """One run of a plan. `effects` then says which rules acted, and where."""

    def __init__(self, plan: Plan, params: Object, *, hooks_may_decline: bool) -> None:
        self._computed = UNKNOWN if hooks_may_decline else Unknown.ANY_VALUE
        self._plan = plan
        self._variables: Variables = {Param(name): value for name, value in params.items()}
        self._variables |= plan.unread.items()
        self.effects: list[tuple[Rule, ObjectPlan | Node, Effect]] = []

    def result(self, index: int, value: Any) -> Any:
        """Raises `Rejected`."""
        node, outer = self._plan.nodes[index], self._variables
        if node.refused:
            raise Rejected
        try:
            self._variables = outer | self._readings(node, value)
            result = self._adapted(index, value)
        except _CannotTell:
            return UNKNOWN
        finally:
            self._variables = outer
        is_complete = not (node.entered or node.leaving or has_unknown(result))
        # The copies of `same_as` fields are written last, and the root is invalid without them.
        lacks_copies = self._plan.target.copies and index in self._plan.changing
        if is_complete and not lacks_copies and not node.target.accepts(result):
            raise Rejected
        if value is not None:
            self._note(node.rule, node, Effect.APPLIED)
        return result

    def _readings(self, node: Node, value: Any) -> Variables:
        found: Variables = {}
        for reading, steps in node.readings:
            read = value_at(value, steps or ())
            if read is ABSENT:
                read = self._resolved(reading.otherwise)
            elif reading.conversion:
                read = self._converted(reading.conversion, read)
            found[reading.sibling] = read
        return found

    def _resolved(self, constant: Any) -> Any:
        def value_of(one: Any) -> Any:
            if isinstance(one, Param | Sibling):
                return self._variables.get(one, UNKNOWN)
            return self._computed if isinstance(one, ComputedDefault) else one

        return mapped(constant, value_of)

    def _converted(self, conversion: Conversion, value: Any) -> Any:
        options = self._resolved(conversion.options)
        if conversion.is_hook or has_unknown(options) or ABSENT in options.values():
            return UNKNOWN
        if (result := replace(conversion, options=options).result(deepcopy(value))) is ABSENT:
            raise Rejected
        return result

    def _adapted(self, index: int, value: Any) -> Any:
        node = self._plan.nodes[index]
        if node.after and isinstance(value, dict):
            return UNKNOWN
        if node.conversion:
            if node.items in self._plan.changing:
                return UNKNOWN  # Other rules apply within a list that is flattened or nested.
            return self._converted(node.conversion, value)
        if node.identical and index not in self._plan.changing:
            return value
        if node.content is not None and isinstance(value, str):
            return UNKNOWN  # JSON text has many spellings.
        for part in node.parts:
            if self._plan.nodes[part].source.accepts(value):
                return self.result(part, value)
        if node.boxed:
            return self._object(self._branch(node, value), {BOX: value}).get(BOX, UNKNOWN)
        if isinstance(value, list) and node.items is not None:
            members = (self._member(node.items, one, is_optional=True)[0] for one in value)
            return [one for one in members if one is not ABSENT]
        if isinstance(value, dict) and node.objects:
            return self._object(self._branch(node, value), value)
        return value

    def _branch(self, node: Node, value: Any) -> ObjectPlan:
        branches = {inner.source.variants for inner in node.objects}
        if len(branches) > 1:
            shape_of = node.source.schema.shape
            branches = {
                own for own in branches if shape_of(*(v.applied for v in own)).accepts(value)
            }
        for inner in node.objects if len(branches) == 1 else ():
            found = self._resolved(list(inner.when))
            if has_unknown(found):
                break
            if inner.source.variants in branches and all(map(same, found, inner.when.values())):
                return inner
        raise _CannotTell

    def _member(self, index: int, value: Any, *, is_optional: bool) -> tuple[Any, bool]:
        """A field or an element under its `unfit`, and whether it did fit."""
        node = self._plan.nodes[index]
        unfit = node.unfit or (Unfit("omit") if self._plan.unfit == "omit" else None)
        try:
            return self.result(index, value), True
        except Rejected as rejected:
            self._note(node.rule, node, Effect.UNFIT)
            omits_anything = node.unfit and node.unfit.action == "omit"
            if not unfit or (rejected.is_final and not omits_anything):
                raise
            if unfit.action == "omit" and is_optional:
                return ABSENT, False
            stand_in = self._resolved(unfit.value)
            if has_unknown(stand_in):
                return UNKNOWN, False
            if stand_in is not ABSENT and node.target.accepts(stand_in):
                return stand_in, False
            raise Rejected(rejected.is_final or unfit.action == "reject") from None

    def _object(self, inner: ObjectPlan, value: Object) -> Object:
        if inner.target is None:
            is_decided = inner.rule and not (inner.rule.unfit or inner.results)
            raise Rejected if is_decided or not (inner.rule or inner.has_rivals) else _CannotTell
        rest = deepcopy(value)
        undeclared = [key for key in value if key not in inner.source.properties]
        # A field leaves its parent before the parent moves.
        links = sorted(inner.links, key=lambda link: -max(map(len, link.sources)))
        try:
            arrivals = [one for link in links for one in self._follow(inner, link, rest)]
        except Rejected:
            _require_plain(inner, value)
            if inner.has_rivals:  # Another branch of the target may hold it.
                raise _CannotTell from None
            raise
        for drop in inner.drops:
            if EACH in drop.path:
                raise _CannotTell
            if _take(rest, drop.path) is not ABSENT and drop.rule:
                self.effects.append((drop.rule, inner, Effect.APPLIED))
                if drop.reason in ("forbidden", "branch"):
                    raise Rejected(is_final=drop.reason == "forbidden")
        _require_plain(inner, value)
        for dissolve in sorted(inner.dissolves, key=lambda one: -len(one.path)):
            if _take(rest, dissolve.path) not in (ABSENT, {}):
                raise _CannotTell
        if inner.values is not None:
            for key in undeclared:
                entry, _ = self._member(inner.values, rest.pop(key), is_optional=True)
                _put(rest, (key,), entry)
        for path, arrival in sorted(arrivals, key=lambda one: len(one[0])):
            _put(rest, path, arrival)
        for fill in inner.fills:
            self._fill(inner, fill, rest)
        for path in inner.unassured:
            rule = inner.rules.get(path)
            is_missing = (
                isinstance(value_at(rest, path[:-1]), dict) and value_at(rest, path) is ABSENT
            )
            rejects = rule and (
                rule.reject_missing or (rule.unfit and rule.unfit.action == "reject")
            )
            if is_missing and rejects and not inner.has_rivals:
                raise Rejected(is_final=True)
        return rest

    def _follow(self, inner: ObjectPlan, link: Link, rest: Object) -> list[tuple[Steps, Any]]:
        """Takes the link's fields out of the object, and gives each target with its value."""
        node, rule = self._plan.nodes[link.node], link.rule
        taken = [_take(rest, path) for path in link.sources]
        value, effect = taken[0], Effect.APPLIED
        if value is ABSENT and rule and rule.defaults == "write" and node.source.states_default:
            if len(link.sources[0]) > 1:
                raise _CannotTell
            value, effect = node.source.annotation("default"), Effect.DEFAULT
        elif all(one is ABSENT for one in taken):
            return []
        for path in link.sources:
            for length in range(len(path) - 1, max(link.stays, int(inner.where.boxed)), -1):
                if value_at(rest, path[:length]) == {}:
                    _take(rest, path[:length])
        if node.conversion and node.conversion.is_hook:
            self._note(rule, inner, effect)
            return [(path, UNKNOWN) for path in link.targets]
        if not (node.leaving or node.source.accepts(value)):
            raise _CannotTell  # Here the key is an undeclared one, which may hold anything.
        if node.conversion and str(value).startswith("-"):
            effect = Effect.NEGATIVE
        try:
            result, fits = self._member(link.node, value, is_optional=inner.may_leave_out(link))
        except Rejected:
            self._note(rule, inner, Effect.UNFIT)
            raise
        # A null shows little of a rule, and nor does the very default that it would write.
        is_default = rule and rule.defaults and same(taken[0], node.source.annotation("default"))
        if not fits or not (value is None or is_default):
            self._note(rule, inner, effect if fits else Effect.UNFIT)
        return [(link.targets[0], result)]

    def _fill(self, inner: ObjectPlan, fill: Fill, result: Object) -> None:
        is_there = value_at(result, fill.path) is not ABSENT
        if fill.is_marker:
            if is_there or fill.reason == "marker":
                _put(result, fill.path, fill.value)
        elif not is_there and isinstance(value_at(result, fill.path[:-1]), dict):
            _put(result, fill.path, self._resolved(fill.value))
            self._note(fill.rule, inner, Effect.DEFAULT)

    def _note(self, rule: Rule | None, place: ObjectPlan | Node, effect: Effect) -> None:
        if rule:
            self.effects.append((rule, place, effect))


def _require_plain(inner: ObjectPlan, value: Object) -> None:
    """Undeclared keys, conditional fields and null parents have policies that are not read here."""
    has_undeclared = bool(value.keys() - inner.source.properties.keys())
    moved = {link.sources[0][0] for link in inner.links if link.rule and link.sources[0]}
    if (
        (has_undeclared and (inner.trims or inner.source.patterns or inner.values is None))
        or value.keys() & inner.reserved
        or value.keys() & moved & inner.source.conditional
        or any(value_at(value, source) is None for source, _ in inner.nulls)
    ):
        raise _CannotTell


def _take(holder: Object, path: Steps) -> Any:
    if not path:
        raise _CannotTell
    parent = value_at(holder, path[:-1])
    return parent.pop(path[-1], ABSENT) if isinstance(parent, dict) else ABSENT


def _put(holder: Any, path: Steps, value: Any) -> None:
    if value is ABSENT:
        return
    for key in path[:-1]:
        holder = holder.setdefault(key, {}) if isinstance(holder, dict) else None
    if not (path and isinstance(holder, dict)):
        raise _CannotTell
    holder[path[-1]] = value
