"""The rules that a mapping lacks. `generate` refuses with them, and `draft` writes them down."""

import json
from dataclasses import dataclass, replace

from schemashim.compiler.checks.guesses import (
    likely_converter,
    likely_moves,
    likely_nestings,
    may_be_the_same,
    scalar,
)
from schemashim.compiler.linking.faults import Faults, Field, Retyped
from schemashim.contract.model import Mapping, Rule
from schemashim.schema.kinds import describe, overlap
from schemashim.schema.paths import ROOT, FieldPath, starts_with
from schemashim.source.findings import Code, Findings, Position


@dataclass(frozen=True)
class Suggestion:
    code: Code
    paths: tuple[FieldPath, ...]
    problem: str
    rule: str
    """One line of YAML."""
    condition: str = ""
    """What a person must decide. A rule without a condition is certain."""
    position: Position | None = None
    otherwise: str | None = None
    option: str | None = None
    """What to add to the rule at `position`, which names the field already."""


def with_option(
    code: Code,
    problem: str,
    condition: str,
    old: FieldPath,
    new: FieldPath,
    rule: Rule | None,
    *options: str,
) -> Suggestion:
    """The first of the options, or else the second, for the rule that links two fields."""
    paths = f"old: {scalar(str(old) or '#')}, new: {scalar(str(new) or '#')}"
    paths = f"field: {scalar(str(old) or '#')}" if old == new else paths
    first, second = (f"{{{paths}, {option}}}" for option in options)
    if rule and rule.old and rule.new:
        return Suggestion(
            code, (old, new), problem, first, condition, rule.position, options[1], options[0]
        )
    return Suggestion(code, (old, new), problem, first, condition, otherwise=second)


def refuse(suggestion: Suggestion, mapping: Mapping, findings: Findings) -> None:
    # Where a refused rule names the field, that refusal is the one to mend.
    if mapping.refused_paths.isdisjoint(suggestion.paths):
        lead = f"{suggestion.condition.capitalize()}, add" if suggestion.condition else "Add"
        mend = f"{lead} the rule: - {suggestion.rule}"
        if suggestion.option:
            mend = f"{lead} `{suggestion.option}` to this rule. If not: `{suggestion.otherwise}`."
        elif "missing: reject" in suggestion.rule and suggestion.code != "undecided":
            mend += "\n    To fill the field rather than reject, write `default: VALUE`."
        mend += (
            f"\n    If not: - {suggestion.otherwise}"
            if suggestion.otherwise and not suggestion.option
            else ""
        )
        findings.add(
            suggestion.position or mapping.position, suggestion.code, suggestion.problem, mend
        )


def suggestions_for(faults: list[Faults], mapping: Mapping) -> list[Suggestion]:
    gone = {path: field for one in faults for path, field in one.only_old.items()}
    added = {path: field for one in faults for path, field in one.only_new.items()}
    retyped = {path: pair for one in faults for path, pair in one.retyped.items()}
    old, new = mapping.old.name, mapping.new.name
    found = [_for_retyped(pair, mapping) for pair in retyped.values()]
    partners = likely_moves(list(gone.values()), list(added.values()))
    for path, field in gone.items():
        problem = f"version {old} has {path}, version {new} does not, and no rule says why"
        found += _for_one_side(problem, "old", field, partners, doubt="if it was removed")
    unexplained = [field for field in gone.values() if all(field != old for old, _ in partners)]
    for path, field in added.items():
        problem = f"version {new} has {path}, version {old} does not, and no rule says why"
        # Beside a removed field, it may be that one under a name that looks nothing like it.
        beside = any(
            other.path.steps[:-1] == path.steps[:-1] and may_be_the_same(other.shape, field.shape)
            for other in unexplained
        )
        doubt = "if it is new" if beside or field.required else ""
        found += _for_one_side(problem, "new", field, partners, doubt)
    return found


def _for_one_side(
    problem: str, side: str, field: Field, moves: list[tuple[Field, Field]], doubt: str
) -> list[Suggestion]:
    own = [
        (old, new)
        for old, new in moves
        if starts_with((old if side == "old" else new).path.steps, field.path.steps)
    ]
    rule = f"{side}: {scalar(str(field.path))}"
    if field.required:
        default = field.shape.annotation("default")
        is_usable = default is not None and field.shape.accepts(default)
        rule += f", default: {json.dumps(default)}" if is_usable else ", missing: reject"
    alone = Suggestion("unmapped_field", (field.path,), problem, f"{{{rule}}}", doubt)
    return [
        replace(
            alone, rule=_move(*pair), condition="if it was renamed or moved", otherwise=alone.rule
        )
        for pair in own
    ] or [alone]


def _move(old: Field, new: Field) -> str:
    paths = f"old: {scalar(str(old.path))}, new: {scalar(str(new.path))}"
    if old.path == new.path:
        paths = f"field: {scalar(str(old.path) if old.path != ROOT else '#')}"
    if overlap(old.shape.kinds, new.shape.kinds):
        return f"{{{paths}}}"
    converter = likely_converter(old.shape, new.shape) or "{up: to_new, down: to_old}"
    return f"{{{paths}, convert: {converter}}}"


def _for_retyped(pair: Retyped, mapping: Mapping) -> Suggestion:
    old, new = pair.old, pair.new
    problem = (
        f"{old.path.label} is {describe(old.shape.kinds)} in version {mapping.old.name}, and "
        f"{new.path.label} is {describe(new.shape.kinds)} in version {mapping.new.name}"
    )
    nested = likely_nestings(old, new)
    rule = (
        _move(*nested[0])
        if nested and not likely_converter(old.shape, new.shape)
        else _move(old, new)
    )
    position = pair.rule.position if pair.rule else None
    return Suggestion(
        "type_mismatch", (old.path, new.path), problem, rule, "if that is how it changed", position
    )
