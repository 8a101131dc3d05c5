"""The refusals that planning finds. Each is worded alike in both directions, so it shows once."""

import json
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Literal

from schemashim.compiler.linking.branches import Branches
from schemashim.compiler.linking.members import Members
from schemashim.compiler.linking.model import Where
from schemashim.compiler.linking.pairing import Pairing
from schemashim.compiler.linking.tasks import OUTER
from schemashim.contract.model import BranchRule, Mapping, Rule, Version
from schemashim.runtime.paths import Steps
from schemashim.runtime.values import same
from schemashim.schema.kinds import FACT, MEANS, describe, overlap
from schemashim.schema.paths import FieldPath
from schemashim.schema.places import fields
from schemashim.schema.shape import Shape, Variant
from schemashim.source.findings import Findings


@dataclass(frozen=True)
class FieldShape:
    path: FieldPath
    shape: Shape
    required: bool = False


@dataclass(frozen=True, kw_only=True)
class Unmapped(FieldShape):
    """A field that only one version has, in one branch of its object."""

    counterpart: FieldPath
    """Where it would be in the other version."""
    can_carry: bool
    """The other version allows it there, as an undeclared key."""
    siblings: frozenset[str]
    """The keys that its object has in both versions."""
    tags: tuple[tuple[str, str], ...]
    """The old object's constant fields, which tell its branch, with their values as JSON."""


@dataclass(frozen=True)
class Retyped:
    old: FieldShape
    new: FieldShape
    rule: Rule | None


@dataclass(frozen=True)
class UnpairedBranch:
    union: FieldPath
    """In the old version."""
    side: Literal["old", "new"]
    name: str
    variant: Variant
    choices: dict[str, Variant]
    """The other version's branches that it might be, by name."""
    is_left_over: bool
    """Those are left over too. If not, each of them could hold it."""


class Faults:
    """Reports most faults at once. It only collects those for which a rule can be suggested."""

    def __init__(self, mapping: Mapping, up: bool, findings: Findings) -> None:
        self._mapping = mapping
        self._up = up
        self._findings = findings
        self.only_old: dict[FieldPath, list[Unmapped]] = {}
        self.only_new: dict[FieldPath, list[Unmapped]] = {}
        self.retyped: dict[FieldPath, Retyped] = {}
        self.branches: list[UnpairedBranch] = []

    @property
    def needs_rules(self) -> bool:
        return bool(self.only_old or self.only_new or self.retyped or self.branches)

    @property
    def _target(self) -> Version:
        return self._mapping.new if self._up else self._mapping.old

    def _by_age(self, source: FieldShape, target: FieldShape) -> tuple[FieldShape, FieldShape]:
        return (source, target) if self._up else (target, source)

    def _both(self, old: FieldShape, new: FieldShape, old_state: str, new_state: str) -> str:
        return (
            f"{old.path.label} {old_state} in version {self._mapping.old.name}, and "
            f"{new.path.label} {new_state} in version {self._mapping.new.name}"
        )

    def unmapped(
        self,
        where: Where,
        steps: Steps,
        shape: Shape,
        required: bool,
        source: Members,
        target: Members,
        *,
        in_source: bool,
    ) -> None:
        place, other = where.child(steps, steps), target if in_source else source
        path, counterpart = place.source, place.target
        if not in_source:
            path, counterpart = counterpart, path
        is_free = len(steps) == 1 and not other.at(steps)
        allowed = other.naming([steps]).at(steps) if is_free else None
        field = Unmapped(
            path,
            shape,
            required,
            counterpart=counterpart,
            can_carry=bool(allowed and overlap(allowed.kinds, shape.kinds)),
            siblings=frozenset(source.properties.keys() & target.properties.keys()),
            tags=_tags(source if self._up else target),
        )
        side = self.only_old if in_source == self._up else self.only_new
        side.setdefault(path, []).append(field)

    def unpaired(self, where: Where, ours: Branches, theirs: Branches, pairing: Pairing) -> None:
        union = where.source if self._up else where.target

        def note(own: Branches, variant: Variant, choices: list[Variant]) -> None:
            other = theirs if own is ours else ours
            side: Literal["old", "new"] = "old" if (own is ours) == self._up else "new"
            named = {other.name(one): one for one in choices}
            is_left_over = variant not in pairing.unclear
            name = own.name(variant)
            self.branches.append(UnpairedBranch(union, side, name, variant, named, is_left_over))

        for source, targets in pairing.unclear.items():
            note(ours, source, targets)
        if pairing.left_sources and pairing.left_targets:
            for source in pairing.left_sources:
                note(ours, source, pairing.left_targets)
            for target in pairing.left_targets:
                note(theirs, target, pairing.left_sources)

    def branch_named_twice(self, rule: BranchRule, name: str) -> None:
        message = f"another rule already names the branch {name}"
        self._findings.add(rule.position, "invalid_spec", message, "Keep one of the two.")

    def no_shared_type(self, rule: Rule | None, where: Where, source: Shape, target: Shape) -> None:
        old, new = self._by_age(FieldShape(where.source, source), FieldShape(where.target, target))
        self.retyped[old.path] = Retyped(old, new, rule)

    def misfit(self, rule: Rule, source: FieldShape, target: FieldShape, reason: str) -> None:
        old, new = self._by_age(source, target)
        types = self._both(old, new, *(f"is {describe(f.shape.kinds)}" for f in (old, new)))
        message = f"the converter does not fit: {reason}; {types}"
        self._findings.add(rule.position, "type_mismatch", message, "Use another, or hooks.")

    def missing_value(self, rule: Rule | None, path: FieldPath) -> None:
        self._findings.add(
            (rule or self._mapping).position,
            "missing_value",
            f"version {self._target.name} requires {path}, and nothing fills it",
            "Give it a `default:`, or `missing: reject` to reject such payloads.",
        )

    def unfit_default(self, rule: Rule, path: FieldPath) -> None:
        message = f"version {self._target.name} does not allow {json.dumps(rule.default)} at {path}"
        self._findings.add(rule.position, "type_mismatch", message, "Use a default that it allows.")

    def clashing_rule(self, rule: Rule) -> None:
        message = "this rule clashes with another link of the same field, or of its list"
        mend = "Name each field once. An element's fields can only move within that element."
        position = self._mapping.position if rule is OUTER else rule.position
        self._findings.add(position, "invalid_spec", message, mend)

    def crosses_text(self, rule: Rule) -> None:
        message = "this rule moves a field into the JSON in a string, or out of it"
        self._findings.add(rule.position, "invalid_spec", message, "Convert the string with hooks.")

    def crosses_finished(self, rule: Rule, where: Where) -> None:
        old = where.source if self._up else where.target
        message = f"a field moves into or out of {old.label}, which this rule's hook finishes"
        mend = "Put `after` on an object that holds both places of that field."
        self._findings.add(rule.position, "invalid_spec", message, mend)

    def half_applying(self, rule: Rule, where: Where) -> None:
        old = where.source if self._up else where.target
        message = f"only one of the two versions has this rule's definition at {old.label}"
        own = "a converter" if rule.converter else "a rule"
        mend = f"Give the field there {own} of its own, by its path from the root."
        self._findings.add(rule.position, "invalid_spec", message, mend)

    def out_of_reach(self, rule: Rule, where: Where) -> None:
        old = where.source if self._up else where.target
        message = f"at {old.label}, an adapter cannot tell which values are of this definition"
        mend = "Convert that value with hooks, or name this rule's places by their paths."
        self._findings.add(rule.position, "invalid_spec", message, mend)

    def unpaired_entry(self, rule: Rule, key: str) -> None:
        message = f"this rule's map requires the key {key} in only one of the two versions"
        self._findings.add(rule.position, "invalid_spec", message, "Convert the map with hooks.")

    def covered(self, rule: Rule, converting: Rule) -> None:
        line = converting.position.line
        message = f"this rule also applies inside the value that line {line} converts whole"
        mend = "Convert that value with hooks, and name this rule's other places by their paths."
        self._findings.add(rule.position, "invalid_spec", message, mend)

    def compare_meanings(self, rule: Rule | None, source: FieldShape, target: FieldShape) -> None:
        old, new = self._by_age(source, target)
        facts = [field.shape.annotation(FACT) for field in (old, new)]
        if None not in facts and facts[0] != facts[1]:
            message = self._both(old, new, *(f"is the fact {fact}" for fact in facts))
            self._differ(
                rule, new, message, "Give linked fields one fact, or unlink them by rules."
            )
        self.compare_means(rule, old, new, *(f.shape.annotation(MEANS) or {} for f in (old, new)))

    def compare_means(
        self,
        rule: Rule | None,
        old: FieldShape,
        new: FieldShape,
        before: dict[str, Any],
        after: dict[str, Any],
    ) -> None:
        changes = rule.changes if rule else ()
        keys = sorted(
            key
            for key in (before.keys() | after.keys()) - set(changes)
            if key not in before or key not in after or not same(before[key], after[key])
        )
        if keys:
            states = (
                "means " + ", ".join(f"{key}: {means.get(key, '(not stated)')}" for key in keys)
                for means in (before, after)
            )
            mend = (
                f"State the same `means`, or convert the value with `changes: [{', '.join(keys)}]`."
            )
            self._differ(rule, new, self._both(old, new, *states), mend)

    def _differ(self, rule: Rule | None, new: FieldShape, message: str, mend: str) -> None:
        position = (rule or self._mapping.new.notes.get(new.path) or self._mapping).position
        self._findings.add(position, "meaning_mismatch", message, mend)

    def compare_converted(
        self, rule: Rule, sources: list[FieldShape], targets: list[FieldShape]
    ) -> None:
        """A converter may cover many noted fields, which are paired first."""
        ours, theirs = _noted(sources), _noted(targets)
        for likeness in (_fact, attrgetter("path")):
            for field in list(ours):
                match = next(
                    (f for f in theirs if likeness(f) and likeness(f) == likeness(field)), None
                )
                if match:
                    self.compare_meanings(rule, field, match)
                    ours.remove(field)
                    theirs.remove(match)
        if len(ours) == len(theirs) == 1:
            self.compare_meanings(rule, ours[0], theirs[0])
            return
        old, new = self._by_age((ours or sources)[0], (theirs or targets)[0])
        pooled = [_pooled(side) for side in ((ours, theirs) if self._up else (theirs, ours))]
        self.compare_means(rule, old, new, *pooled)


def _tags(members: Members) -> tuple[tuple[str, str], ...]:
    required = {key: one for key, one in members.properties.items() if key in members.required}
    return tuple(
        (key, json.dumps(shape.constants[0]))
        for key, shape in required.items()
        if shape.constants and len(shape.constants) == 1
    )


def _fact(field: FieldShape) -> Any:
    return field.shape.annotation(FACT)


def _noted(roots: list[FieldShape]) -> list[FieldShape]:
    found = [
        FieldShape(root.path.child(*steps), shape)
        for root in roots
        for steps, shape in [((), root.shape), *fields(root.shape)]
    ]
    return [f for f in found if f.shape.annotation(FACT) or f.shape.annotation(MEANS)]


def _pooled(noted: list[FieldShape]) -> dict[str, str]:
    values: dict[str, set[str]] = {}
    for field in noted:
        for key, value in (field.shape.annotation(MEANS) or {}).items():
            values.setdefault(key, set()).add(json.dumps(value, sort_keys=True))
    return {key: " and ".join(sorted(texts)) for key, texts in values.items()}
