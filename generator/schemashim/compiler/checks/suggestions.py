"""The rules that a mapping lacks. `generate` refuses with them, and `draft` writes them down."""

import json
from collections import Counter
from dataclasses import dataclass, replace
from itertools import chain

from schemashim.compiler.checks.bases import on_bases
from schemashim.compiler.checks.guesses import (
    assumption,
    changes_value,
    likely_converter,
    scalar,
    value_converter,
)
from schemashim.compiler.checks.moves import (
    Move,
    is_required,
    likely_moves,
    likely_nesting,
    likely_wrappers,
    may_be_one,
    needs_person,
    parent_of,
)
from schemashim.compiler.checks.successors import deprecated_for
from schemashim.compiler.linking.faults import Faults, FieldShape, Retyped, Unmapped
from schemashim.contract.model import Contract, Mapping, Rule
from schemashim.runtime.paths import EACH, join
from schemashim.schema.kinds import describe, overlap
from schemashim.schema.paths import FieldPath
from schemashim.schema.places import shape_at
from schemashim.source.findings import Code, Findings, Position

_ByPath = dict[FieldPath, list[Unmapped]]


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
    further: tuple[str, ...] = ()
    """The rules that go with the first, for the other fields of a parent."""
    last_resort: str | None = None
    """A rule that holds wherever the others do not."""
    hint: str | None = None
    """A rename that is possible, and too doubtful to be taken unseen."""

    @property
    def rules(self) -> tuple[str, ...]:
        return self.rule, *self.further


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
    first, second = options[0], next(iter(options[1:]), None)
    text, other = _linking(old, new, first), second and _linking(old, new, second)
    if rule and rule.old and rule.new:
        if rule.unfit and first.startswith("unfit:"):
            condition += ", then in place of its `unfit`"
        return Suggestion(code, (old, new), problem, text, condition, rule.position, second, first)
    return Suggestion(code, (old, new), problem, text, condition, otherwise=other)


def refuse(suggestion: Suggestion, mapping: Mapping, findings: Findings) -> None:
    # Where a refused rule names the field, that refusal is the one to mend.
    if mapping.refused_paths.isdisjoint(suggestion.paths):
        position = suggestion.position or mapping.position
        findings.add(position, suggestion.code, suggestion.problem, _mend(suggestion))


def _mend(one: Suggestion) -> str:
    lead = f"{one.condition.capitalize()}, add" if one.condition else "Add"
    if one.option:
        other = f" If not: `{one.otherwise}`." if one.otherwise else ""
        return f"{lead} `{one.option}` to this rule.{other}"
    lines = [f"{lead} the rule: - {one.rule}", *(f"and the rule: - {r}" for r in one.further)]
    if "missing: reject" in one.rule and one.code != "undecided":
        lines.append("To fill the field rather than reject, write `default: VALUE`.")
    if one.otherwise:
        lines.append(f"If not: - {one.otherwise}")
    if one.hint:
        lines.append(f"If it was renamed: - {one.hint}")
    if one.code == "type_mismatch":
        lines.append("For any other change, write hooks: `convert: {up: f, down: g}`.")
    return "\n    ".join(lines)


def suggestions_for(faults: list[Faults], mapping: Mapping, contract: Contract) -> list[Suggestion]:
    retyped = {path: pair for one in faults for path, pair in one.retyped.items()}
    befores = [field for one in faults for field in chain(*one.only_old.values())]
    afters = [field for one in faults for field in chain(*one.only_new.values())]
    gone, added = map(_merged, on_bases(_distinct(befores), _distinct(afters), mapping))
    unmapped = _UnmappedFields(contract, mapping, gone, added)
    return [
        *(_for_retyped(pair, mapping) for pair in retyped.values()),
        *(unmapped.suggestion("old", fields) for fields in gone.values()),
        *(unmapped.suggestion("new", fields) for fields in added.values()),
    ]


class _UnmappedFields:
    """Suggests a rule for each field that only one version has. Each branch may have its own."""

    def __init__(self, contract: Contract, mapping: Mapping, gone: _ByPath, added: _ByPath) -> None:
        self._contract = contract
        self._mapping = mapping
        # No two rules name one path, even if each is for another branch.
        olds, news = (
            {p for rule in mapping.rules for p in getattr(rule, s)} for s in ("old", "new")
        )
        self._paths = {"old": olds | gone.keys(), "new": news | added.keys()}
        befores, afters = ([*chain(*side.values())] for side in (gone, added))
        self._moves = {
            field: [_linking(one.old, one.new)]
            for one in likely_wrappers(befores, afters)
            if one.old not in olds and one.new not in news
            for field in one.explains
        }
        self._conditions: dict[Unmapped, str] = {}
        for field in (one for one in afters if one not in self._moves):
            self._follow_deprecation(field, olds, news)
        left = ([one for one in side if one not in self._moves] for side in (befores, afters))
        likely, possible = (
            [(a, b) for a, b in moves if a.field.path not in olds and b.field.path not in news]
            for moves in likely_moves(*left)
        )
        self._moves |= _rules_by_field(likely)
        for old, new in likely:
            if value_converter(old.field, new.field):
                condition = f"if it was renamed, and {assumption(old.field, new.field)}"
                self._conditions |= dict.fromkeys((old.top, new.top), condition)
        self._hints = _rules_by_field(possible)
        self._removed: _ByPath = {}
        for field in (one for one in befores if one not in self._moves):
            self._removed.setdefault(parent_of(field.counterpart), []).append(field)

    def _follow_deprecation(
        self, added: Unmapped, olds: set[FieldPath], news: set[FieldPath]
    ) -> None:
        """The old field moves to the successor, so the deprecated one needs a rule too."""
        found = deprecated_for(added, self._mapping)
        if found is None:
            return
        old, kept, successor = found
        if old.path in olds or news & {kept, successor.path} or needs_person(old, successor):
            return
        filling = (
            f"default: {{from: {scalar(str(old.path))}}}"
            if is_required(self._mapping.new.schema, kept)
            else None
        )
        self._moves[added] = [_move(old, successor), _rule(f"new: {scalar(str(kept))}", filling)]
        self._conditions[added] = "if it succeeds the deprecated field"

    def suggestion(self, side: str, fields: list[Unmapped]) -> Suggestion:
        path, names = fields[0].path, (self._mapping.old.name, self._mapping.new.name)
        own, other = names if side == "old" else names[::-1]
        problem = f"version {own} has {path}, version {other} does not, and no rule says why"
        dropping = _rule(f"{side}: {scalar(str(path))}", _filling(fields))
        rule = self._carrying(side, fields) or dropping
        found = Suggestion("unmapped_field", (path,), problem, rule, last_resort=dropping)
        if moves := [*dict.fromkeys(chain(*(self._moves.get(one, ()) for one in fields)))]:
            found = replace(found, rule=moves[0], further=tuple(moves[1:]), otherwise=rule)
            condition = self._conditions.get(fields[0], "if it was renamed or moved")
            return replace(found, condition=condition)
        hint = next((self._hints[one][0] for one in fields if one in self._hints), None)
        if side == "old":
            return replace(found, condition="if it was removed", hint=hint)
        doubt = "if it is new" if hint or self._is_doubtful(fields) else ""
        return replace(found, condition=doubt, hint=hint)

    def _is_doubtful(self, added: list[Unmapped]) -> bool:
        """Beside a removed field, it may be that one under a name that looks nothing like it."""
        beside = self._removed.get(parent_of(added[0].path), ())
        return any(one.required for one in added) or any(may_be_one(f, added[0]) for f in beside)

    def _carrying(self, side: str, fields: list[Unmapped]) -> str | None:
        """The rule that keeps the field as an undeclared key, if every branch allows that."""
        path, counterpart = fields[0].path, fields[0].counterpart
        is_allowed = all(one.can_carry and one.counterpart == counterpart for one in fields)
        is_taken = counterpart in self._paths["new" if side == "old" else "old"]
        other = (self._mapping.new if side == "old" else self._mapping.old).schema
        is_allowed = is_allowed and bool(shape_at(other, parent_of(counterpart)))
        if is_taken or not (is_allowed and self._takes_extra_keys(side)):
            return None
        old, new = (path, counterpart) if side == "old" else (counterpart, path)
        return _linking(old, new, "undeclared: true" if old != new else None, _filling(fields))

    def _takes_extra_keys(self, side: str) -> bool:
        """An API's old version serves only its own fields, and some consumers read no others."""
        if "kubernetes" in self._contract.integrations:  # It prunes undeclared keys.
            return False
        names = self._contract.version_names
        border = names.index(self._mapping.old.name) + 1
        reached = names[border:] if side == "old" else names[:border]
        strict = (one.reads.name for one in self._contract.consumers if one.extra_keys == "reject")
        return not (self._contract.api and side == "new") and set(strict).isdisjoint(reached)


def _distinct(fields: list[Unmapped]) -> list[Unmapped]:
    return [*chain(*_merged(fields).values())]


def _merged(fields: list[Unmapped]) -> _ByPath:
    """Both directions find a field, and it counts once for each branch."""
    merged: dict[FieldPath, dict[object, Unmapped]] = {}
    for field in fields:
        branches, key = merged.setdefault(field.path, {}), (field.counterpart, field.tags)
        known = branches.get(key, field)
        branches[key] = replace(
            known,
            required=known.required or field.required,
            can_carry=known.can_carry and field.can_carry,
        )
    return {path: list(branches.values()) for path, branches in merged.items()}


def _filling(fields: list[Unmapped]) -> str:
    """The option that says what an absent field becomes, where one is required."""
    required = [one.shape for one in fields if one.required]
    if not required:
        return ""
    default = required[0].annotation("default")
    if default is None and len(required[0].constants or ()) == 1:
        default = (required[0].constants or [])[0]
    is_usable = default is not None and all(one.shape.accepts(default) for one in fields)
    return f"default: {json.dumps(default)}" if is_usable else "missing: reject"


def _move_rules(moves: list[Move]) -> dict[Move, str]:
    """Where one path goes different ways in the branches of a union, each rule has a `when`."""
    rules = {move: _move(move[0].field, move[1].field) for move in moves}
    distinct = {rule: move for move, rule in rules.items()}.values()
    uses = Counter((side, one.field.path) for move in distinct for side, one in enumerate(move))
    tags = Counter((old.parent, tag) for old, _ in moves for tag in old.top.tags)
    for move in moves:
        if any(uses[side, one.field.path] > 1 for side, one in enumerate(move)):
            old, rule = move[0], rules.pop(move)
            if old.top.tags and not old.steps and old.parent == move[1].parent:
                key, value = min(old.top.tags, key=lambda tag: tags[old.parent, tag])
                rules[move] = f"{rule[:-1]}, when: {{{scalar(join((key,)))}: {value}}}}}"
    return rules


def _rules_by_field(moves: list[Move]) -> dict[Unmapped, list[str]]:
    found: dict[Unmapped, list[str]] = {}
    for move, rule in _move_rules(moves).items():
        for one in move:
            found.setdefault(one.top, []).append(rule)
    return found


def _move(old: FieldShape, new: FieldShape) -> str:
    if old.path.steps.count(EACH) != new.path.steps.count(EACH):
        return _linking(old.path, new.path, "convert: flatten")
    if not overlap(old.shape.kinds, new.shape.kinds):
        converter = likely_converter(old, new)
    elif changes_value(old, new):
        converter = value_converter(old, new) or "{up: HOOK, down: HOOK}"
    else:
        converter = None
    return _linking(old.path, new.path, converter and f"convert: {converter}")


def _linking(old: FieldPath, new: FieldPath, *options: str | None) -> str:
    if not (old.steps or old.definition) or not (new.steps or new.definition):
        old, new = (replace(path, definition=path.definition or "#") for path in (old, new))
    before, after = scalar(str(old)), scalar(str(new))
    paths = f"field: {before}" if old == new else f"old: {before}, new: {after}"
    return _rule(paths, *options)


def _rule(*parts: str | None) -> str:
    return f"{{{', '.join(filter(None, parts))}}}"


def _for_retyped(pair: Retyped, mapping: Mapping) -> Suggestion:
    old, new = pair.old, pair.new
    problem = (
        f"{old.path.label} is {describe(old.shape.kinds)} in version {mapping.old.name}, and "
        f"{new.path.label} is {describe(new.shape.kinds)} in version {mapping.new.name}"
    )
    converter = likely_converter(old, new)
    options = [f"convert: {converter}", "unfit: reject"] if converter else ["unfit: reject"]
    condition = "if that is how it changed" if converter else "if such values are to be rejected"
    found = with_option(
        "type_mismatch", problem, condition, old.path, new.path, pair.rule, *options
    )
    if not (converter or pair.rule) and (nested := likely_nesting(old, new)):
        return replace(
            found, rule=_move(*nested), condition="if that is how it changed", otherwise=found.rule
        )
    return found
