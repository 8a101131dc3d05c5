"""Scores how much a removed field and an added one look like the same field."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from schemashim.compiler.checks.guesses import changes_value, likely_converter
from schemashim.compiler.checks.opposites import are_contrary, is_flag, sense
from schemashim.compiler.checks.successors import succeeds
from schemashim.compiler.checks.units import split_name
from schemashim.compiler.checks.words import description, key_of, words
from schemashim.compiler.linking.faults import FieldShape, Unmapped
from schemashim.runtime.paths import EACH, Steps
from schemashim.runtime.values import identity
from schemashim.schema.kinds import FACT, NUMBERS, overlap
from schemashim.schema.paths import FieldPath
from schemashim.schema.shape import Shape

_COMMON_NAMES = {
    "id", "type", "kind", "name", "value", "status", "state", "code", "key", "url", "description",
    "reference", "version", "data", "amount", "currency", "message", "reason", "title", "text",
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Candidate:
    """An unmapped field, or a field inside one."""

    top: Unmapped
    steps: Steps
    """From `top`."""
    shape: Shape
    parent: FieldPath
    """That of `top`, by its path in the old version."""

    @cached_property
    def field(self) -> FieldShape:
        return FieldShape(self.top.path.child(*self.steps), self.shape)

    @cached_property
    def name(self) -> list[str]:
        return words(self.field.path.steps[-1])

    @cached_property
    def full_name(self) -> list[str]:
        """`billing_city` and `billing.city` have the same."""
        return [word for step in (self.top.path.steps[-1], *self.steps) for word in words(step)]

    @cached_property
    def sentence(self) -> frozenset[str]:
        return frozenset(words(description(self.shape)))

    @cached_property
    def keys(self) -> frozenset[str]:
        """Those of the object, or of a list's elements."""
        shapes = (self.shape, self.shape.child(EACH) or self.shape)
        return frozenset(
            "".join(words(k)) for one in shapes for k in one.children() if k is not EACH
        )

    @cached_property
    def values(self) -> frozenset[object]:
        return frozenset(map(identity, self.shape.constants or ()))

    @property
    def clues(self) -> set[object]:
        """Two fields that share none of these are not compared."""
        whole = self.shape.annotation(FACT), self.sentence, self.keys, self.values
        # Opposite flags may share no word.
        flags = ["flag"] if is_flag(self.field) else []
        return {*(word[:3] for word in self.name), *filter(None, whole), *flags}


def is_succession(old: Candidate, new: Candidate) -> bool:
    return old.parent == new.parent and succeeds(old.field, new.field)


def is_same_place(old: Candidate, new: Candidate) -> bool:
    """Then it is in different branches of a union, between which no rule moves it."""
    return old.top.path == new.top.counterpart


def likeness(old: Candidate, new: Candidate, moves_with_siblings: bool) -> float:
    is_same_object = old.parent == new.parent
    if is_same_object and old.top.tags != new.top.tags:
        return 0
    if is_same_place(old, new):
        return 0
    is_flattened = EACH in old.steps + new.steps
    if is_flattened and ((old.steps and new.steps) or old.name != new.name or not is_same_object):
        return 0
    shares_a_type = overlap(old.shape.kinds, new.shape.kinds)
    if not (shares_a_type or likely_converter(old.field, new.field)):
        return 0
    facts = [one.shape.annotation(FACT) for one in (old, new)]
    if all(facts):
        return 9 if facts[0] == facts[1] else 0
    if is_succession(old, new):
        return 5
    if are_contrary(old.field, new.field):
        return 0
    is_rename = is_same_object and not (old.steps or new.steps)
    score, content = by_name(old.name, new.name), by_content(old, new)
    if score < 1:
        # The very same name still wins over one that differs in its unit or its sense.
        by_stem = by_name(*_stems(old, new))
        if is_rename and by_stem == 1:
            return 1.2 + max(content, 0)
        if not by_stem and is_flag(old.field) and changes_value(old.field, new.field):
            return 0
        score = max(score, by_stem)
    if moves_with_siblings or (is_rename and score == 1):
        return 1.5 + max(content, 0)
    # Then it may as well be the counterpart of the field that seems to have stayed.
    if any(one.steps and one.steps[-1] in one.top.siblings for one in (old, new)):
        score = 0
    if is_rename:
        score += 0.2
    else:
        is_common = not _COMMON_NAMES.isdisjoint(map("".join, (old.name, new.name)))
        score -= 0.5 if is_common else 0.2
        if is_same_object:
            whole = by_name(old.full_name, new.full_name)
            score = max(score, whole if whole == 1 else whole - 0.3)
    return score + content - (0 if shares_a_type else 0.05)


def _stems(old: Candidate, new: Candidate) -> tuple[list[str], list[str]]:
    """The names without their units, or those of flags without the words that deny."""
    if is_flag(old.field) or is_flag(new.field):
        before, after = sense(old.name, new.name)[0], sense(new.name, old.name)[0]
    elif any(overlap(one.shape.kinds, NUMBERS) for one in (old, new)):
        before, after = ([*split_name(key_of(one.field))[0]] for one in (old, new))
    else:
        return old.name, new.name
    return (before, after) if before and after else (old.name, new.name)


def by_name(one: list[str], other: list[str]) -> float:
    """1 for the same words, less where one name has further words, and else 0."""
    if "".join(one) == "".join(other):
        return 1
    shorter, longer = sorted((one, other), key=len)
    if not shorter or not all(any(_are_one_word(a, b) for b in longer) for a in shorter):
        return 0
    return 0.4 + 0.4 * len(shorter) / len(longer)


def _are_one_word(one: str, other: str) -> bool:
    """Also in another spelling or number, as `colour` and `colors` are."""
    if one == other or one[:3] != other[:3] or not (one + other).isalpha():
        return one == other
    return SequenceMatcher(None, one, other).ratio() >= 0.8


def by_content(old: Candidate, new: Candidate) -> float:
    """What their descriptions, patterns, keys and values say for or against being one field."""
    patterns = [one.shape.annotation("pattern") for one in (old, new)]
    score = 0.3 if patterns[0] and patterns[0] == patterns[1] else 0.0
    if old.sentence and new.sentence:
        share = overlap_share(old.sentence, new.sentence)
        is_copied = share == 1 and len(old.sentence) > 2
        if share >= 0.6:
            score += 0.7 if is_copied else 0.3
        elif share < 0.15:
            score -= 0.25
    for ours, theirs in ((old.keys, new.keys), (old.values, new.values)):
        if ours and theirs:
            share = overlap_share(ours, theirs)
            score += -1 if share < 0.25 else share * (0.6 if len(ours & theirs) > 2 else 0.3)
    return score


def overlap_share(one: frozenset[object], other: frozenset[object]) -> float:
    return len(one & other) / len(one | other)
