"""The rules of one mapping."""

import json
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from schemashim.contract.api_paths import NOT_KEPT, Paths, names_a_type, read_type_rule, rule_paths
from schemashim.contract.branch_rules import read_branch_rule
from schemashim.contract.constants import read_default, read_unfit, read_when
from schemashim.contract.converters.flatten import Flatten
from schemashim.contract.converters.hook import HookConverter
from schemashim.contract.converters.registry import read_converter
from schemashim.contract.converters.values import Values
from schemashim.contract.cursor import Cursor
from schemashim.contract.lookup import require_alike, require_field
from schemashim.contract.model import BranchRule, ComputedDefault, Rule, TypeRule, directions
from schemashim.contract.rule_faults import are_exclusive, option_fault, path_fault
from schemashim.contract.spec import MappingSpec, RuleSpec
from schemashim.contract.variables import Param, Sibling
from schemashim.runtime.paths import Steps
from schemashim.runtime.values import ABSENT
from schemashim.schema.paths import FieldPath, starts_with
from schemashim.schema.places import is_in_map, shape_at
from schemashim.schema.shape import Schema
from schemashim.source.findings import Refused, suggest
from schemashim.source.names import counted

if TYPE_CHECKING:
    from schemashim.contract.hooks import Signature


class RuleReader:
    def __init__(
        self,
        mapping: MappingSpec,
        old: Schema,
        new: Schema,
        hooks: "dict[str, Signature] | None",
        version_header: str,
    ) -> None:
        self._version_header = "header", version_header.lower()
        self._mapping = mapping
        self._sides = {"old": (old, mapping.old), "new": (new, mapping.new)}
        self._schemas = old, new
        self._hooks = hooks
        self._named: dict[tuple[str, FieldPath], list[Rule]] = {}
        self._flattened: list[Steps] = []
        self.rules: list[Rule] = []
        self.type_rules: list[TypeRule] = []
        self.branch_rules: list[BranchRule] = []
        self.refused_paths: set[FieldPath] = set()

    def read(self, place: Cursor, items: list[Any]) -> None:
        found = [
            (place / index, spec, written)
            for index, written in enumerate(items)
            if (spec := (place / index).read(RuleSpec, written))
        ]
        # Read renamed types and flattened lists first, since the other rules depend on them.
        found.sort(key=lambda one: (not self._is_about_type(one[1]), one[1].convert != "flatten"))
        for at, spec, written in found:
            if spec.union is not None:
                if branch_rule := read_branch_rule(at, spec, *self._sides["old"]):
                    self.branch_rules.append(branch_rule)
            elif bool(spec.field) == bool(spec.old or spec.new):
                at.refuse(
                    "a rule names its field by `field`, or by `old` and `new`", "Use one way."
                )
            elif self._is_about_type(spec):
                self.type_rules += read_type_rule(at, spec, self._sides, self.type_rules)
            elif spec.keep:
                (at / "keep").refuse(*NOT_KEPT)
            else:
                for old, new in rule_paths(spec, *self._schemas, self.type_rules):
                    if all(map(self._is_version_header, old + new)):
                        message = "the header that names the version is no parameter"
                        at.findings.add(at.position, "warning", message, "Remove this rule.")
                    elif rule := self._rule(at, spec, written, old, new):
                        self.rules.append(rule)
                    else:
                        self.refused_paths.update(old + new)
        self.rules.sort(key=lambda rule: rule.position)

    def _is_version_header(self, path: FieldPath) -> bool:
        return self._schemas[0].is_api and path.steps == self._version_header

    def _is_about_type(self, spec: RuleSpec) -> bool:
        old = self._schemas[0]
        is_bare = old.is_api and spec.model_fields_set <= {"old", "new", "keep"}
        return is_bare and all(names_a_type(text, *self._schemas) for text in spec.old + spec.new)

    def _rule(
        self, place: Cursor, spec: RuleSpec, written: dict[str, Any], old: Paths, new: Paths
    ) -> Rule | None:
        undeclared = self._undeclared_sides(place, spec, old, new)
        try:
            converter = (
                None if spec.convert is None else read_converter(place / "convert", spec.convert)
            )
            rule = Rule(
                place.position,
                old,
                new,
                converter,
                read_default(place / "default", spec.default, self._schemas[0]),
                reject_missing=spec.missing == "reject",
                drop=spec.drop,
                lossy=spec.lossy,
                changes=tuple(spec.changes),
                undeclared=undeclared or frozenset(),
                carries=bool(spec.field or (spec.undeclared and old and new)) and not converter,
                unfit=read_unfit(place / "unfit", spec.unfit, self._schemas[0]),
                when=read_when(spec.when, (old + new)[0]),
                defaults=spec.defaults,
                after=spec.after,
            )
        except Refused as refused:
            place.absorb(refused)
            return None
        if undeclared is None or (spec.convert is not None and converter is None):
            return None
        if isinstance(converter, HookConverter):
            sides = (
                s for s in self._sides if isinstance(written.get(s, written.get("field")), list)
            )
            rule = replace(rule, converter=replace(converter, listed=frozenset(sides)))
        if isinstance(converter, Flatten) and (whole := converter.on_lists(rule)):
            rule = whole
            self._flattened.append(rule.old[0].steps)
        is_flattened = any(starts_with(path.steps, at) for path in old for at in self._flattened)
        fault = path_fault(rule, is_flattened) or option_fault(rule) or self._after_fault(rule)
        if fault := fault or self._converter_fault(rule) or self._clash(rule):
            place.refuse(*fault)
            return None
        return rule if self._has_fitting_values(place, rule) else None

    def _undeclared_sides(
        self, place: Cursor, spec: RuleSpec, old: Paths, new: Paths
    ) -> frozenset[str] | None:
        """Return the sides on which the rule names an undeclared key, or None after a refusal."""
        is_carried = spec.field and any(shape_at(schema, old[0]) for schema in self._schemas)
        sides, usable = set(), True
        for (side, (schema, version)), paths in zip(self._sides.items(), (old, new), strict=True):
            for index, path in enumerate(paths):
                if shape_at(schema, path):
                    continue
                may_be = spec.undeclared or is_carried or is_in_map(schema, path)
                if may_be and shape_at(schema, path, or_undeclared=True):
                    sides.add(side)
                else:
                    require_field(
                        place / ("field" if spec.field else side) / index, path, schema, version
                    )
                    usable = False
        return frozenset(sides) if usable else None

    def _clash(self, rule: Rule) -> tuple[str, str] | None:
        """Two rules may name one field only if no payload meets both of their conditions."""
        for side in self._sides:
            for path in getattr(rule, side):
                others = self._named.setdefault((side, path), [])
                if not all(are_exclusive(rule, other) for other in others):
                    return f"another rule already names {path}", "Merge the two rules."
                others.append(rule)
        return None

    def _has_fitting_values(self, place: Cursor, rule: Rule) -> bool:
        """Check that the values in the table, `when`, `unfit` and `{from}` fit their fields."""
        shapes = [
            shape_at(schema, paths[0], or_undeclared=True) if paths else None
            for schema, paths in zip(self._schemas, (rule.old, rule.new), strict=True)
        ]
        before, after = shapes
        siblings = [value for value in rule.constants if isinstance(value, Sibling)]
        known = {one: require_field(place, one.path, *self._sides["old"]) for one in siblings}
        faults = [
            (
                f"{sibling.path} is never {json.dumps(value)}",
                "Write `when` in the old version's terms.",
            )
            for sibling, values in rule.when.items()
            for value in values
            if (shape := known[sibling]) and not shape.accepts(value)
        ]
        if isinstance(rule.converter, Values) and before and after:
            fault = rule.converter.impossible_value(before, after)
            faults += [(fault, "Write each pair as [old, new].")] if fault else []
        stand_in = rule.unfit.value if rule.unfit else ABSENT
        is_constant = stand_in is not ABSENT and not isinstance(stand_in, Param | Sibling)
        if is_constant and not any(shape and shape.accepts(stand_in) for shape in shapes):
            faults.append(
                (
                    f"neither version allows {json.dumps(stand_in)} here",
                    "Use a value that the older one allows.",
                )
            )
        for message, mend in faults:
            place.refuse(message, mend, "type_mismatch")
        for value in (rule.default, stand_in):
            if (
                isinstance(value, Sibling)
                and (ours := known[value])
                and (filled := after or before)
            ):
                require_alike(place, (value.path, ours), ((rule.new or rule.old)[0], filled))
        return not faults and all(known.values())

    def _converter_fault(self, rule: Rule) -> tuple[str, str] | None:
        if isinstance(rule.default, ComputedDefault) and (
            fault := self._hook_fault(rule.default.hook, "", 2)
        ):
            return fault[0], "Write it in hooks.py as a plain function of `owner` and `path`."
        for direction in directions(self._mapping.direction):
            merges = isinstance(rule.converter, Values) and rule.converter.merges(direction == "up")
            if merges and not rule.lossy:
                return f"going {direction}, several values become one", "Add `lossy: true`."
            if isinstance(rule.converter, HookConverter):
                count = len(rule.old if direction == "up" else rule.new)
                if fault := self._hook_fault(getattr(rule.converter, direction), direction, count):
                    return fault
        return None

    def _after_fault(self, rule: Rule) -> tuple[str, str] | None:
        if not rule.after:
            return None
        for (schema, version), [path] in zip(
            self._sides.values(), (rule.old, rule.new), strict=True
        ):
            if not ((shape := shape_at(schema, path)) and "object" in shape.kinds):
                return (
                    f"`after` needs an object, and {path.label} is not one in version {version}",
                    "Name an object, or elements with `*`. Other values take `convert`.",
                )
        ways = directions(self._mapping.direction)
        names = [name for way in ways if (name := rule.after_hook(way == "up"))]
        if not names:
            return f"`after` has no hook for going {' or '.join(ways)}", f"Add `{ways[0]}:`."
        for name in names:
            if fault := self._hook_fault(name, "", 2):
                is_defined = name in (self._hooks or ())
                mend = "Write it as a plain function of `new` and `old`."
                return fault[0], mend if is_defined else fault[1]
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
            fault = signature.fault or f"cannot take {counted(count, 'argument')}"
            return (
                f"the hook {name} {fault}",
                "Write a plain function with one argument for each path.",
            )
        return None
