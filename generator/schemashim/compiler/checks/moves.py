"""Guesses which removed field is which added one. A wrong move is worse than none."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, product

from schemashim.compiler.checks.guesses import changes_value, likely_converter, value_converter
from schemashim.compiler.checks.likeness import (
    Candidate,
    by_content,
    by_name,
    is_same_place,
    is_succession,
    likeness,
    overlap_share,
)
from schemashim.compiler.checks.opposites import are_contrary
from schemashim.compiler.checks.words import words
from schemashim.compiler.linking.faults import FieldShape, Unmapped
from schemashim.runtime.paths import EACH, Steps
from schemashim.schema.kinds import overlap
from schemashim.schema.paths import FieldPath, are_nested, through_last_star
from schemashim.schema.places import shape_at
from schemashim.schema.shape import Schema, Shape

_LIKELY = 0.75
_LEAD = 0.15
"""By how much a move must beat the next best."""
_MAX_DEPTH = 3
_MAX_RIVALS = 50
"""A word that more fields than this share tells nothing about any of them."""
Move = tuple[Candidate, Candidate]


@dataclass(frozen=True)
class Wrapper:
    old: FieldPath
    new: FieldPath
    explains: list[Unmapped]


def likely_moves(gone: list[Unmapped], added: list[Unmapped]) -> tuple[list[Move], list[Move]]:
    """The likely moves, and the renames that are too doubtful to take."""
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
        possible += _only_pairs(*left)
        for old, new in moves:
            (possible if needs_person(old.field, new.field) else likely).append((old, new))
    return likely, possible


def needs_person(old: FieldShape, new: FieldShape) -> bool:
    """Whether the value must be converted, and the schemas do not tell how."""
    if overlap(old.shape.kinds, new.shape.kinds):
        return changes_value(old, new) and not value_converter(old, new)
    return not likely_converter(old, new)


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
            if len({f.path for f in outer}) == 1 and overlap_share(keys, frozenset(inner)) > 0.5:
                paths = outer[0].path, parent_of(flat[0].path)
                yield Wrapper(*(paths if outer is olds else paths[::-1]), olds + news)
                break


def may_be_one(old: FieldShape, new: FieldShape) -> bool:
    """Whether their types are alike, or a converter joins them and something more speaks for it."""
    if overlap(old.shape.kinds, new.shape.kinds):
        return True
    converter = likely_converter(old, new) or ""
    names = (words(one.path.steps[-1]) for one in (old, new))
    return "epoch" in converter or bool(converter and by_name(*names))


def parent_of(path: FieldPath) -> FieldPath:
    return FieldPath(path.steps[:-1], path.definition)


def is_required(schema: Schema, path: FieldPath) -> bool:
    """Whether any branch of its object requires the field."""
    if not path.steps:
        return True
    parent = shape_at(schema, parent_of(path))
    return bool(parent and any(path.steps[-1] in one.required for one in parent.of_kind("object")))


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
    pairs |= {pair for pair in product(befores, afters) if is_succession(*pair)}
    together = _moved_together(pairs)
    scored = ((round(likeness(*pair, pair in together), 3), pair) for pair in pairs)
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
                if by_content(*move) >= 0
                and not is_same_place(*move)
                and not are_contrary(move[0].field, move[1].field)
            )
