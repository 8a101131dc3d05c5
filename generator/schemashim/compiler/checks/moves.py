"""Guesses which removed field is which added one. A wrong move is worse than none."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import chain, product

from schemashim.compiler.checks.guesses import description, likely_converter, words
from schemashim.compiler.linking.faults import FieldShape, Unmapped
from schemashim.runtime.paths import EACH, Steps
from schemashim.runtime.values import identity
from schemashim.schema.kinds import FACT, overlap
from schemashim.schema.paths import FieldPath, are_nested, through_last_star
from schemashim.schema.shape import Shape

_LIKELY = 0.75
_LEAD = 0.15
"""By how much a move must beat the next best."""
_MAX_DEPTH = 3
_MAX_RIVALS = 50
"""A word that more fields than this share tells nothing about any of them."""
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
        return {*(word[:3] for word in self.name), *filter(None, whole)}


Move = tuple[Candidate, Candidate]


@dataclass(frozen=True)
class Wrapper:
    old: FieldPath
    new: FieldPath
    explains: list[Unmapped]


def likely_moves(gone: list[Unmapped], added: list[Unmapped]) -> tuple[list[Move], list[Move]]:
    """The likely moves, and the renames for which only place and type speak."""
    scopes: dict[object, tuple[list[Candidate], list[Candidate]]] = {}
    for side, fields in enumerate((gone, added)):
        for field in fields:
            path = field.counterpart if side else field.path
            parent = parent_of(path)
            # A field stays in its list element, and in its part of a request or a response.
            part = path.steps[:1] if path.is_in_message else ()
            scope = path.definition, part, through_last_star(path.steps)
            scopes.setdefault(scope, ([], []))[side].append(
                Candidate(field, (), field.shape, parent)
            )
    likely: list[Move] = []
    possible: list[Move] = []
    for befores, afters in filter(all, scopes.values()):
        moves = _best(_scored(befores, afters))
        explained = {one.top for move in moves for one in move}
        left = ([one for one in side if one.top not in explained] for side in (befores, afters))
        for old, new in _only_pairs(*left):
            # Without a rule that links two required fields, every payload would be rejected.
            (moves if old.top.required and new.top.required else possible).append((old, new))
        likely += moves
    return likely, possible


def likely_wrappers(gone: list[Unmapped], added: list[Unmapped]) -> Iterator[Wrapper]:
    """The objects that became the only field of another, or the reverse."""
    objects: dict[FieldPath, tuple[list[Unmapped], list[Unmapped]]] = {}
    for side, fields in enumerate((gone, added)):
        for field in (one for one in fields if not one.siblings):
            path = field.counterpart if side else field.path
            objects.setdefault(parent_of(path), ([], []))[side].append(field)
    for olds, news in filter(all, objects.values()):
        for outer, flat in ((olds, news), (news, olds)):
            keys, inner = frozenset(f.path.steps[-1] for f in flat), outer[0].shape.children()
            if len({f.path for f in outer}) == 1 and _share(keys, frozenset(inner)) > 0.5:
                paths = outer[0].path, parent_of(flat[0].path)
                yield Wrapper(*(paths if outer is olds else paths[::-1]), olds + news)
                break


def may_be_one(old: FieldShape, new: FieldShape) -> bool:
    """Whether their types are alike, or a converter joins them and something more speaks for it."""
    if overlap(old.shape.kinds, new.shape.kinds):
        return True
    converter = likely_converter(old, new) or ""
    names = (words(one.path.steps[-1]) for one in (old, new))
    return "epoch" in converter or bool(converter and _by_name(*names))


def parent_of(path: FieldPath) -> FieldPath:
    return FieldPath(path.steps[:-1], path.definition)


def likely_nesting(old: FieldShape, new: FieldShape) -> tuple[FieldShape, FieldShape] | None:
    """How a retyped field may have moved into an object, or out of one."""
    pairs = [(old, FieldShape(new.path.child(*at), one)) for at, one in _inside(new.shape, 1)]
    pairs += [(FieldShape(old.path.child(*at), one), new) for at, one in _inside(old.shape, 1)]
    fitting = [(a, b) for a, b in pairs if overlap(a.shape.kinds, b.shape.kinds)]
    named = [pair for pair in fitting if any(f.path.steps[-1:] == ("value",) for f in pair)]
    return next(iter(fitting if len(fitting) == 1 else named), None)


def _inside(shape: Shape, depth: int) -> Iterator[tuple[Steps, Shape]]:
    """The fields of a plain object. A union, or a type that leads back to itself, is no parent."""
    if depth and len(shape.not_null) == 1 and shape.of_kind("object"):
        for key, child in shape.not_null[0].properties.items():
            yield (key,), child
            if not child.is_recursive:
                yield from (((key, *at), one) for at, one in _inside(child, depth - 1))


def _with_inner(tops: list[Candidate]) -> Iterator[Candidate]:
    for one in tops:
        yield one
        if one.shape.is_recursive:
            continue
        for steps, shape in _inside(one.shape, _MAX_DEPTH):
            yield Candidate(one.top, steps, shape, one.parent)
        elements = one.shape.child(EACH) if one.shape.kinds == {"array"} else None
        for steps, shape in _inside(elements, 1) if elements else ():
            if shape.kinds == {"array"}:  # For `flatten`.
                yield Candidate(one.top, (EACH, *steps), shape, one.parent)


def _scored(befores: list[Candidate], afters: list[Candidate]) -> list[tuple[float, Move]]:
    by_clue: dict[object, list[Candidate]] = {}
    for new in _with_inner(afters):
        for clue in {*new.clues, tuple(new.name)}:
            by_clue.setdefault(clue, []).append(new)
    pairs = {
        (old, new)
        for old in _with_inner(befores)
        for clue in {*old.clues, tuple(old.name)}
        if len(rivals := by_clue.get(clue, ())) <= _MAX_RIVALS
        for new in rivals
    }
    together = _moved_together(pairs)
    scored = ((round(_likeness(*pair, pair in together), 3), pair) for pair in pairs)
    return sorted(
        (one for one in scored if one[0] >= _LIKELY),
        key=lambda one: (-one[0], [(len(c.steps), str(c.field.path), c.top.tags) for c in one[1]]),
    )


def _moved_together(pairs: set[Move]) -> set[Move]:
    """Most fields of one object, where they stand beside its place in the other version."""
    by_object: dict[Unmapped, set[Move]] = {}
    for old, new in pairs:
        if old.name == new.name and old.parent == new.parent and len(old.steps + new.steps) == 1:
            by_object.setdefault((old if old.steps else new).top, set()).add((old, new))
    return {
        move
        for top, moves in by_object.items()
        if len(moves) > max(1, len(top.shape.children()) / 2)
        for move in moves
    }


def _best(scored: list[tuple[float, Move]]) -> list[Move]:
    """Each field moves once, none inside another, and none that two places fit about as well."""
    by_field: dict[Candidate, list[tuple[float, Move]]] = {}
    for score, move in scored:
        for one in move:
            by_field.setdefault(one, []).append((score, move))
    moves: list[Move] = []
    taken: dict[Unmapped, list[Steps]] = {}
    for score, move in scored:
        if not _is_taken(move, taken):
            close = (other for one in move for s, other in by_field[one] if s > score - _LEAD)
            rivals = [other for other in close if other != move and not _is_taken(other, taken)]
            if not rivals:
                moves.append(move)
            for one in chain(move, *rivals):
                taken.setdefault(one.top, []).append(one.steps)
    return moves


def _is_taken(move: Move, taken: dict[Unmapped, list[Steps]]) -> bool:
    return any(are_nested(one.steps, steps) for one in move for steps in taken.get(one.top, ()))


def _only_pairs(befores: list[Candidate], afters: list[Candidate]) -> Iterator[Move]:
    """A removed and an added field of one object that alone have their type."""
    groups: dict[object, tuple[list[Candidate], list[Candidate]]] = {}
    for side, candidates in enumerate((befores, afters)):
        for one in candidates:
            key = one.parent, one.top.tags, one.shape.kinds - {"null"}
            groups.setdefault(key, ([], []))[side].append(one)
    for olds, news in groups.values():
        if len(olds) == len(news) == 1:
            yield from (
                move
                for move in product(olds, news)
                if _by_content(*move) >= 0 and not _is_same_place(*move)
            )


def _is_same_place(old: Candidate, new: Candidate) -> bool:
    """Then it is in different branches of a union, between which no rule moves it."""
    return old.top.path == new.top.counterpart


def _likeness(old: Candidate, new: Candidate, moves_with_siblings: bool) -> float:
    is_same_object = old.parent == new.parent
    if is_same_object and old.top.tags != new.top.tags:
        return 0
    if _is_same_place(old, new):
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
    is_rename = is_same_object and not (old.steps or new.steps)
    score, content = _by_name(old.name, new.name), _by_content(old, new)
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
            whole = _by_name(old.full_name, new.full_name)
            score = max(score, whole if whole == 1 else whole - 0.3)
    return score + content - (0 if shares_a_type else 0.05)


def _by_name(one: list[str], other: list[str]) -> float:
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


def _by_content(old: Candidate, new: Candidate) -> float:
    """What their descriptions, patterns, keys and values say for or against being one field."""
    patterns = [one.shape.annotation("pattern") for one in (old, new)]
    score = 0.3 if patterns[0] and patterns[0] == patterns[1] else 0.0
    if old.sentence and new.sentence:
        share = _share(old.sentence, new.sentence)
        is_copied = share == 1 and len(old.sentence) > 2
        if share >= 0.6:
            score += 0.7 if is_copied else 0.3
        elif share < 0.15:
            score -= 0.25
    for ours, theirs in ((old.keys, new.keys), (old.values, new.values)):
        if ours and theirs:
            share = _share(ours, theirs)
            score += -1 if share < 0.25 else share * (0.6 if len(ours & theirs) > 2 else 0.3)
    return score


def _share(one: frozenset[object], other: frozenset[object]) -> float:
    return len(one & other) / len(one | other)
