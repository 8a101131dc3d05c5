"""The rules of one mapping."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from schemashim.contract.constants import read_constant
from schemashim.contract.converters import read_converter
from schemashim.contract.converters.hook import Hook
from schemashim.contract.converters.values import Values
from schemashim.contract.cursor import Cursor
from schemashim.contract.lookup import require_alike, require_field
from schemashim.contract.model import Rule, Sibling, directions
from schemashim.contract.spec import MappingSpec, RuleSpec
from schemashim.core.paths import EACH
from schemashim.core.values import ABSENT
from schemashim.schema.paths import FieldPath, through_last_star
from schemashim.schema.places import shape_at
from schemashim.schema.shape import Schema
from schemashim.source.findings import Refused, suggest

if TYPE_CHECKING:
    from schemashim.contract.hooks import Signature


class RuleReader:
    def __init__(
        self, mapping: MappingSpec, old: Schema, new: Schema, hooks: "dict[str, Signature] | None"
    ) -> None:
        self._mapping = mapping
        self._sides = {"old": (old, mapping.old), "new": (new, mapping.new)}
        self._hooks = hooks
        self._named: set[tuple[str, FieldPath]] = set()
        self.rules: list[Rule] = []
        self.refused_paths: set[FieldPath] = set()

    def read(self, place: Cursor, written: Any) -> None:
        spec = place.read(RuleSpec, written)
        if spec and (rule := self._rule(place, spec, written)):
            self.rules.append(rule)
        elif spec:
            self.refused_paths.update(map(FieldPath.parse, spec.field + spec.old + spec.new))

    def _rule(self, place: Cursor, spec: RuleSpec, written: dict[str, Any]) -> Rule | None:
        if bool(spec.field) == bool(spec.old or spec.new):
            place.refuse("a rule names its field by `field`, or by `old` and `new`", "Use one way.")
            return None
        old, new = (self._paths(place, spec, side) for side in self._sides)
        try:
            converter = (
                None if spec.convert is None else read_converter(place / "convert", spec.convert)
            )
            default = read_constant(place / "default", spec.default)
        except Refused as refused:
            place.absorb(refused)
            return None
        if old is None or new is None or (spec.convert is not None and converter is None):
            return None
        if isinstance(converter, Hook):
            sides = (
                s for s in self._sides if isinstance(written.get(s, written.get("field")), list)
            )
            converter = replace(converter, listed=frozenset(sides))
        rule = Rule(
            place.position,
            old,
            new,
            converter,
            default,
            spec.missing == "reject",
            spec.drop,
            spec.lossy,
            tuple(spec.changes),
        )
        if fault := _path_fault(rule) or _option_fault(rule) or self._converter_fault(rule):
            place.refuse(*fault)
            return None
        if isinstance(converter, Values):
            before, after = (
                shape_at(self._sides["old"][0], old[0]),
                shape_at(self._sides["new"][0], new[0]),
            )
            if before and after and (stranger := converter.stranger(before, after)):
                place.refuse(stranger, "Write each pair as [old, new].", "type_mismatch")
                return None
        siblings = [value.path for value in rule.constants if isinstance(value, Sibling)]
        known = [require_field(place, path, *self._sides["old"]) for path in siblings]
        if isinstance(default, Sibling) and known[0]:
            side, path = ("new", new[0]) if new else ("old", old[0])
            if filled := shape_at(self._sides[side][0], path):
                require_alike(place, (default.path, known[0]), (path, filled))
        return rule if all(known) else None

    def _paths(self, place: Cursor, spec: RuleSpec, side: str) -> tuple[FieldPath, ...] | None:
        place /= "field" if spec.field else side
        paths = tuple(map(FieldPath.parse, spec.field or getattr(spec, side)))
        usable = True
        for index, path in enumerate(paths):
            usable &= bool(require_field(place / index, path, *self._sides[side]))
            if (side, path) in self._named:
                place.refuse(f"another rule already names {path}", "Merge the two rules.")
                usable = False
            self._named.add((side, path))
        return paths if usable else None

    def _converter_fault(self, rule: Rule) -> tuple[str, str] | None:
        for direction in directions(self._mapping.direction):
            merges = isinstance(rule.converter, Values) and rule.converter.merges(direction == "up")
            if merges and not rule.lossy:
                return f"going {direction}, several values become one", "Add `lossy: true`."
            if isinstance(rule.converter, Hook):
                count = len(rule.old if direction == "up" else rule.new)
                if fault := self._hook_fault(getattr(rule.converter, direction), direction, count):
                    return fault
        return None

    def _hook_fault(self, name: str | None, direction: str, count: int) -> tuple[str, str] | None:
        if name is None:
            return (
                f"there is no hook for going {direction}",
                f"Add `{direction}:`, or a `direction`.",
            )
        if self._hooks is None:
            return (
                f"the hook {name} needs a usable hooks.py",
                "Mend it, or put one beside the contract.",
            )
        if name not in self._hooks:
            mend = suggest(name, self._hooks) if self._hooks else "Define it."
            return f"hooks.py defines no function {name}", mend
        signature = self._hooks[name]
        if signature.fault or not signature.takes(count):
            fault = signature.fault or f"cannot take {count} argument{'s' * (count > 1)}"
            return (
                f"the hook {name} {fault}",
                "Write a plain function with one argument for each path.",
            )
        return None


def _path_fault(rule: Rule) -> tuple[str, str] | None:
    paths = rule.old + rule.new
    if max(len(rule.old), len(rule.new)) > 1 and not isinstance(rule.converter, Hook):
        return "only hooks can join several paths", "Write one rule for each field."
    for side in (rule.old, rule.new):
        if len({(path.definition, through_last_star(path.steps)) for path in side}) > 1:
            return "these paths do not share their `*` prefix", "Take them from the same element."
    if len({path.steps.count(EACH) for path in paths}) > 1:
        return "the two paths differ in their number of `*`", "Use `wrap`, `entries` or hooks."
    if len({path.definition is None for path in paths}) > 1:
        return "only one of the paths starts at a definition", "Start both at one, or neither."
    if len(paths) == 1 and paths[0].steps[-1:] in ((), (EACH,)):
        return "a one-sided rule must end in a key", "Name the list or map itself."
    return None


def _option_fault(rule: Rule) -> tuple[str, str] | None:
    two_sided, has_default = bool(rule.old and rule.new), rule.default is not ABSENT
    if rule.converter and not two_sided:
        return "a converter needs a field in both versions", "Use `field`, or both `old` and `new`."
    if has_default and rule.reject_missing:
        return "`missing: reject` takes the place of a default", "Keep one of the two."
    if has_default and max(len(rule.old), len(rule.new)) > 1:
        return "a default cannot fill several fields", "Let the hook return the values."
    if not rule.drop and two_sided:
        return "`drop` is for a field that only one version has", "Remove it."
    if rule.lossy and not rule.converter:
        return "`lossy` is for a converter", "Remove it."
    if rule.changes and not (rule.converter and rule.converter.can_change_meaning):
        subject = f"the {rule.converter.name} converter" if rule.converter else "a plain move"
        return f"{subject} cannot change a meaning", "Use scale, decimal, epoch, values or hooks."
    return None
