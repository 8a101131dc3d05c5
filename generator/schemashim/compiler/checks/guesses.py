"""Guesses at how a schema changed. They are only ever shown, never applied."""

import json
import re
from difflib import SequenceMatcher

from schemashim.compiler.linking.faults import Field
from schemashim.core.paths import EACH
from schemashim.schema.kinds import FACT, NUMBERS, Kinds, overlap
from schemashim.schema.paths import are_nested
from schemashim.schema.places import fields
from schemashim.schema.shape import Shape
from schemashim.source.names import snake_case

_LIKELY = 0.6
_MAX_COMPARISONS = 20_000
_EPOCH = "{epoch: seconds}"
_NUMBERS_AS_TEXT = [("15", "digits"), ("15.00", "{decimal: 2}"), ("2023-11-14T22:13:20Z", _EPOCH)]
_KEYS = re.compile("(ids?|key|name|code)$", re.IGNORECASE)
_VALUES = re.compile("(text|value|name|amount)$", re.IGNORECASE)
_TEXTS = frozenset({"string", "array"})


def likely_converter(old: Shape, new: Shape) -> str | None:
    before, after = old.kinds - {"null"}, new.kinds - {"null"}
    for one, other, text in ((before, after, new), (after, before, old)):
        if one <= NUMBERS and other == {"string"}:
            fitting = (name for sample, name in _NUMBERS_AS_TEXT if text.accepts(sample))
            return _EPOCH if text.annotation("format") == "date-time" else next(fitting, None)
    if {"boolean"} in (before, after) and (before <= NUMBERS or after <= NUMBERS):
        pairs = [[0, False], [1, True]] if after == {"boolean"} else [[False, 0], [True, 1]]
        return f"{{values: {json.dumps(pairs)}}}"
    if {"array"} not in (before, after):
        return None
    value, elements = (old, new.child(EACH)) if after == {"array"} else (new, old.child(EACH))
    return _list_converter(value, elements) if elements else "wrap"


def _list_converter(value: Shape, elements: Shape) -> str | None:
    members = {key: shape for key, shape in elements.children().items() if isinstance(key, str)}
    own_keys = value.children().keys() - {EACH}
    if own_keys or not members:
        is_alike = overlap(value.kinds, elements.kinds) and (
            not members or own_keys & members.keys()
        )
        return "wrap" if is_alike else None
    if value.kinds - {"null"} == {"object"} and len(members) == 2:
        key, other = sorted(members, key=lambda key: _rank(key, members[key], _KEYS, _TEXTS))
        key = f"{key}.*" if elements.at((key, EACH)) else key
        return f"{{entries: {{key: {scalar(key)}, value: {scalar(other)}}}}}"
    key, *others = sorted(members, key=lambda key: _rank(key, members[key], _VALUES, value.kinds))
    if not overlap(members[key].kinds, value.kinds):
        return None
    beside = ", ".join(f"{scalar(other)}: {{param: {snake_case(other)}}}" for other in others)
    return f"{{wrap: {{key: {scalar(key)}{f', with: {{{beside}}}' if beside else ''}}}}}"


def _rank(key: str, shape: Shape, usual: re.Pattern[str], kinds: Kinds) -> tuple[bool, bool]:
    """Lowest for the member that has the type, and then the name, for a role."""
    return not overlap(shape.kinds, kinds), not usual.search(key)


def may_be_the_same(old: Shape, new: Shape) -> bool:
    """By their types alone."""
    return overlap(old.kinds, new.kinds) or likely_converter(old, new) == _EPOCH


def likely_nestings(field: Field, successor: Field) -> list[tuple[Field, Field]]:
    """The ways in which a retyped field may have moved into an object, or out of one."""
    pairs = [(field, new) for new in _with_children([successor])[1:]]
    pairs += [(old, successor) for old in _with_children([field])[1:]]
    fitting = [(old, new) for old, new in pairs if overlap(old.shape.kinds, new.shape.kinds)]
    named = [pair for pair in fitting if any(f.path.steps[-1:] == ("value",) for f in pair)]
    return fitting if len(fitting) == 1 else named


def likely_moves(gone: list[Field], added: list[Field]) -> list[tuple[Field, Field]]:
    """The best matches first, each field at most once, and none inside another."""
    if not gone or not added:
        return []
    befores, afters = _with_children(gone), _with_children(added)
    if len(befores) * len(afters) > _MAX_COMPARISONS:
        by_name = {new.path.steps[-1]: new for new in afters}
        pairs = [(old, by_name[key]) for old in befores if (key := old.path.steps[-1]) in by_name]
    else:
        pairs = [(old, new) for old in befores for new in afters]
    alone = len(gone) == len(added) == 1
    scored = [
        (_likeness(old, new) + 0.5 * (alone and (old, new) == (gone[0], added[0])), old, new)
        for old, new in pairs
    ]
    moves: list[tuple[Field, Field]] = []
    for score, old, new in sorted(scored, key=lambda found: -found[0]):
        if score >= _LIKELY and not any(_nested(old, a) or _nested(new, b) for a, b in moves):
            moves.append((old, new))
    return moves


def _with_children(roots: list[Field]) -> list[Field]:
    inner = [
        Field(root.path.child(*steps), shape)
        for root in roots
        for steps, shape in fields(root.shape)
        if EACH not in steps
    ]
    return roots + inner


def _nested(one: Field, other: Field) -> bool:
    return are_nested(one.path.steps, other.path.steps)


def _likeness(old: Field, new: Field) -> float:
    if len({(f.path.definition is None, f.path.steps.count(EACH)) for f in (old, new)}) > 1:
        return 0
    facts = [field.shape.annotation(FACT) for field in (old, new)]
    if facts[0] and facts[0] == facts[1]:
        return 2
    names = [re.sub(r"[\W_]", "", str(field.path.steps[-1])).lower() for field in (old, new)]
    score = SequenceMatcher(None, names[0], names[1]).ratio()
    if not overlap(old.shape.kinds, new.shape.kinds):
        return score - 0.2 if likely_converter(old.shape, new.shape) else 0
    same_parent = old.path.steps[:-1] == new.path.steps[:-1]
    return score + (0.1 if same_parent else -0.3) + 0.1 * (old.shape.essence == new.shape.essence)


def scalar(text: str) -> str:
    """The text as a YAML value inside braces."""
    is_plain = re.fullmatch(r"[A-Za-z_][\w.*/-]*", text, re.ASCII)
    return text if is_plain and text.lower() not in ("true", "false", "null") else json.dumps(text)
