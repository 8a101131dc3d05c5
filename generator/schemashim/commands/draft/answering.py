"""Answers a mapping's open questions, and takes back each answer that the compiler refuses."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from schemashim.commands.draft.api import api_questions, changed_bodies
from schemashim.commands.draft.enums import respelt_enums
from schemashim.commands.draft.kubernetes import for_webhook
from schemashim.commands.draft.meanings import changed_meanings
from schemashim.commands.draft.trial import Outcome, Trial, rule_index
from schemashim.compiler.checks.branches import removed_branches
from schemashim.compiler.checks.suggestions import Suggestion
from schemashim.schema.paths import FieldPath
from schemashim.source import libyaml
from schemashim.source.findings import Finding
from schemashim.source.layout import CONTRACT_FILE
from schemashim.source.yaml_values import YamlReader

_MAX_ROUNDS = 40


@dataclass(frozen=True)
class Answer:
    """A rule or, with `to`, an option of one."""

    text: str
    to: "Answer | int | None" = None
    """A drafted rule, or the index of one that the contract has."""


@dataclass(frozen=True)
class Reason:
    question: Suggestion
    is_guess: bool


@dataclass
class Answers:
    taken: dict[Answer, Reason] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    """The operations that must be skipped before anything else is answered, and why."""
    is_complete: bool = False
    """Nothing is left to refuse."""
    narrows_schemas: bool = False
    """A `digits` rule says what its text can be, in the neighbouring mappings too."""


def answer(trial: Trial, written: list[Any], *, is_undecided: bool) -> Answers:
    """`written` has the mapping's own rules. `is_undecided` if a draft left questions."""
    return _Search(trial, written, is_undecided or not written).run()


@cache
def _parsed(rule: str) -> Any:
    reader = YamlReader(CONTRACT_FILE, "invalid_spec")
    return reader.construct(libyaml.compose(rule) or reader.compose(rule))


def _is_move(answer: Answer) -> bool:
    rule = {} if answer.to is not None else _parsed(answer.text)
    return {"old", "new"} <= rule.keys() and rule.keys().isdisjoint({"undeclared", "union"})


class _Search:
    def __init__(self, trial: Trial, written: list[Any], is_unfinished: bool) -> None:
        self._trial = trial
        self._written = written
        self._is_unfinished = is_unfinished
        self._taken: dict[Answer, Reason] = {}
        self._refused: set[Answer] = set()
        self._certain: set[tuple[FieldPath, ...]] = set()
        self._on_trial: list[Answer | int] = []

    def run(self) -> Answers:
        for rounds_left in reversed(range(_MAX_ROUNDS)):
            outcome = self._trial.run(self._rules())
            if skipped := changed_bodies(outcome):
                return Answers(skipped=skipped)
            if not rounds_left or not (
                self._mend(outcome.refusals) or self._ask(outcome) or self._undo_move(outcome)
            ):
                break
        is_complete = not (outcome.refusals or outcome.compiled.suggestions)
        before, after = self._trial.mapping, outcome.mapping
        narrows = (before.old, before.new) != (after.old, after.new)
        return Answers(self._taken, {}, is_complete, narrows)

    def _rules(self) -> list[Any]:
        rules: dict[Answer | int, Any] = dict(enumerate(self._written))
        for one in self._taken:
            if one.to is None:
                rules[one] = _parsed(one.text)
            else:
                rules[one.to] = rules[one.to] | _parsed(f"{{{one.text}}}")
        self._on_trial = list(rules)
        return list(rules.values())

    def _mend(self, refusals: list[Finding]) -> bool:
        """Complete or take back the answers that are refused. Whether there were any."""
        by_rule = {
            self._on_trial[index]: one
            for one in refusals
            if (index := rule_index(one.position)) is not None
        }
        before = dict(self._taken)
        for rule, finding in by_rule.items():
            own = [one for one in self._taken if rule in (one, one.to)]
            rejecting = Answer("missing: reject", rule)
            if finding.code == "missing_value" and rejecting not in {*own, *self._refused}:
                condition = "if such a payload is to be rejected"
                question = Suggestion(finding.code, (), finding.message, "", condition)
                self._taken[rejecting] = Reason(question, is_guess=True)
            elif own:
                self._take_back(own[-1])
        return self._taken != before

    def _take_back(self, answer: Answer) -> None:
        self._refused.add(answer)
        self._taken = {one: why for one, why in self._taken.items() if answer not in (one, one.to)}

    def _ask(self, outcome: Outcome) -> bool:
        """Take the first answer to each question that has not failed. Whether there was any."""
        questions = outcome.compiled.suggestions
        before = dict(self._taken)
        # What shows only after a guessed move is no surer than that.
        if not any(map(_is_move, before)):
            self._certain |= {one.paths for one in questions if not one.condition}
        # A mapping that a person has completed gets no further advice.
        if questions or self._is_unfinished:
            questions = api_questions(outcome) if self._trial.contract.api else questions
            plans = outcome.compiled.plans
            questions = respelt_enums(plans) + changed_meanings(plans) + questions
            if not any(one.code == "unmapped_branch" for one in questions):
                questions += removed_branches(plans)
        if self._trial.contract.stash and "kubernetes" in self._trial.contract.integrations:
            questions = [*map(for_webhook, questions)]
        # A parent comes before its fields, so that one comment tells of them all.
        for question in sorted(questions, key=lambda one: -len(one.further)):
            for choice in self._choices(question):
                if all(one in before for one in choice):  # It has not settled the question.
                    for one in choice:
                        self._take_back(one)
                elif choice:
                    is_guess = bool(question.condition) or question.paths not in self._certain
                    reason = Reason(question, is_guess)
                    self._taken |= {one: reason for one in choice if one not in self._taken}
                    break
        return self._taken != before

    def _choices(self, question: Suggestion) -> Iterator[list[Answer]]:
        index = rule_index(question.position) if question.option else None
        to = None if index is None else self._on_trial[index]
        if isinstance(to, Answer) and to not in self._taken:
            return
        first = [question.option] if question.option else question.rules
        for texts in (first, [question.otherwise], [question.last_resort]):
            answers = (Answer(text, to) for text in texts if text)
            yield [one for one in answers if one not in self._refused]

    def _undo_move(self, outcome: Outcome) -> bool:
        """A refusal that names no drafted rule may still be due to a guessed move."""
        problems = [one.message for one in outcome.refusals if rule_index(one.position) is None]
        problems += [one.problem for one in outcome.compiled.suggestions]
        said = [word.rstrip(",") for problem in problems for word in problem.split()]
        moves = [one for one in self._taken if _is_move(one)]
        named = [
            move
            for move in moves
            for side in ("old", "new")
            if any(f"{word}.".startswith(f"{_parsed(move.text)[side]}.") for word in said)
        ]
        if named:
            self._take_back(named[-1])
        return bool(named)
