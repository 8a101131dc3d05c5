"""For each rule, the smallest payloads that show it, with what the rules make of them."""

import json
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from schemashim.compiler.linking.model import Node, ObjectPlan, Plan, Root
from schemashim.compiler.reference import UNKNOWN, Effect, Reference, Rejected
from schemashim.contract.model import Rule, Version
from schemashim.ir.program import Example
from schemashim.runtime.message_names import is_message
from schemashim.runtime.paths import EACH, Steps, find
from schemashim.runtime.values import ABSENT, Object
from schemashim.schema.shape import Shape
from schemashim.testing.expectations import has_unknown
from schemashim.testing.sampler import Sampler
from schemashim.testing.validators import Validators

_DRAWS = 24
_PLAIN_DRAWS = 8
"""The first draws have ordinary values. The others look for signs, bounds and misfits,
and are made only at a rule's first place."""
_PLACES_PER_RULE = 4
_CONVERTED_DEPTH = 3
_MAX_STEPS = 300
_MAX_FAILURES = 3
"""A draw that fails is slow, and several mean that no payload has the field."""
_MAX_LENGTH = 5000


@dataclass(frozen=True)
class _Place:
    """An object in which a rule applies, or an element or definition that it is about."""

    root: Root
    steps: Steps
    owner: ObjectPlan | Node
    rule: Rule
    fields: tuple[Steps, ...]
    """What the rule reads there."""
    siblings: tuple[Steps, ...]
    """The fields that `{from: ...}` reads on the way, from the root."""


def examples_of(plan: Plan, param_schemas: Object, hooks: str) -> Iterator[Example]:
    params = {name: plain_sampler(one, name).sample(0) for name, one in param_schemas.items()}
    if ABSENT in params.values():
        return
    schema = plan.source.schema
    sampler = plain_sampler(schema.document, "", schema.validators)
    shown = Counter[Rule]()
    for place in _places(plan):
        if shown[place.rule] < _PLACES_PER_RULE:
            shown[place.rule] += 1
            draws = _DRAWS if shown[place.rule] == 1 else _PLAIN_DRAWS
            yield from _examples_at(plan, place, sampler, params, hooks, draws)


def plain_sampler(schema: Object, seed: str, validators: Validators | None = None) -> Sampler:
    """Its draws depend on nothing but the seed and the schema's required parts."""
    sampler = Sampler(schema, seed, use_examples=True, search=False, validators=validators)
    sampler.max_steps = _MAX_STEPS
    return sampler


def members_of(node: Node) -> Iterator[tuple[Steps, int]]:
    """Each node directly below, with the source's path to it."""
    yield from (((), part) for part in node.parts)
    if node.items is not None:
        yield (EACH,), node.items
    for inner in node.objects:
        yield from ((unboxed(inner, link.sources[0]), link.node) for link in inner.links)
        if inner.values is not None:
            yield (EACH,), inner.values


def unboxed(inner: ObjectPlan, path: Steps) -> Steps:
    return path[1:] if inner.where.boxed else path


def _places(plan: Plan) -> Iterator[_Place]:
    """Each by its shortest path. In an API a component comes before the messages that hold it."""
    needed = [one for one in plan.roots if one.node < plan.needed]
    roots = sorted(needed, key=lambda one: (is_message(one.source), one.source))
    waiting = deque[tuple[Root, Steps, int, tuple[Steps, ...]]](
        (root, (), root.node, ()) for root in roots
    )
    seen, of_fields = set(), {rule for inner in plan.objects for rule in _rules_in(inner)}
    while waiting:
        root, steps, index, siblings = waiting.popleft()
        if index in seen:
            continue
        seen.add(index)
        node = plan.nodes[index]
        siblings += tuple((*steps, *path) for _, path in node.readings if path)
        for inner in node.objects:
            for rule, fields in _rules_in(inner).items():
                paths = tuple(unboxed(inner, path) for path in fields)
                yield _Place(root, steps, inner, rule, paths, siblings)
        if node.rule and node.rule not in of_fields:
            own = tuple(unboxed(one, link.sources[0]) for one in node.objects for link in one.links)
            yield _Place(root, steps, node, node.rule, own, siblings)
        waiting += [(root, (*steps, *path), child, siblings) for path, child in members_of(node)]


def _rules_in(inner: ObjectPlan) -> dict[Rule, list[Steps]]:
    found: dict[Rule, list[Steps]] = {fill.rule: [] for fill in inner.fills if fill.rule}
    for link in inner.links:
        if link.rule:
            found.setdefault(link.rule, []).extend(link.sources)
    for drop in inner.drops:
        if drop.reason in ("rule", "forbidden"):
            found.setdefault(drop.rule, []).append(drop.path)
    return found


def _examples_at(
    plan: Plan, place: _Place, sampler: Sampler, params: Object, hooks: str, draws: int
) -> Iterator[Example]:
    """One for each effect that the rule is seen to have. One that is known in full is best."""
    rule, title = place.rule, _title(plan, place.rule)
    found: dict[Effect, Example] = {}
    is_simple = not (rule.converter or rule.unfit or rule.defaults) and rule.default is ABSENT
    failures = 0
    for draw in range(draws):
        sampler.reseed(f"{title} {draw}", use_examples=draw < _PLAIN_DRAWS)
        given = _draw(plan, place, sampler, with_fields=draw % 4 != 3)
        if given is ABSENT:
            failures += 1
            if failures == _MAX_FAILURES:
                break
            continue
        reference = Reference(plan, params, hooks_may_decline="ABSENT" in hooks)
        try:
            expected = _with_copies(plan.target, reference.result(place.root.node, given))
        except Rejected:
            expected = ABSENT
        if expected is not ABSENT and not has_unknown(expected):
            is_valid = plan.nodes[place.root.node].target.accepts(expected)
            expected = expected if is_valid else ABSENT
        for own, owner, effect in reference.effects:
            if own is rule and owner is place.owner:
                name = f"{title} {effect.value}".strip()
                names = plan.source.name, plan.target.name, place.root.source
                example = Example(name, *names, given, expected, params)
                if effect not in found or _rank(example) < _rank(found[effect]):
                    found[effect] = example
        if is_simple and Effect.APPLIED in found and not _rank(found[Effect.APPLIED]):
            break
    yield from found.values()


def _rank(example: Example) -> int:
    if example.expected is ABSENT:
        return 2
    return 3 if example.expected is UNKNOWN else int(has_unknown(example.expected))


def _draw(plan: Plan, place: _Place, sampler: Sampler, *, with_fields: bool) -> Any:
    schema, name = plan.source.schema.document, place.root.source
    own = (place.steps, *place.siblings)
    fields = [(*place.steps, *path) for path in place.fields]
    if place.rule.converter:  # An empty list or object would show little of it.
        root = plan.nodes[place.root.node].source
        fields += [inner for path in fields for inner in _paths_below(root, path, _CONVERTED_DEPTH)]
    nodes = [schema["properties"][name]] if name else None
    given = sampler.sample(0, nodes, wanted=(*own, *fields) if with_fields else own)
    if given is ABSENT or len(json.dumps(given)) > _MAX_LENGTH:
        return ABSENT
    given = _with_copies(plan.source, given)
    return given if plan.nodes[place.root.node].source.accepts(given) else ABSENT


def _paths_below(root: Shape, path: Steps, depth: int) -> Iterator[Steps]:
    shape = root.at(path)
    for step in shape.children() if shape and depth else ():
        yield (*path, step)
        yield from _paths_below(root, (*path, step), depth - 1)


def _with_copies(version: Version, data: Any) -> Any:
    """Gives each `same_as` field the value of its original, in place."""
    for copy, original in version.copies.items():
        shared = max((n for n, step in enumerate(copy.steps, 1) if step is EACH), default=0)
        *parents, key = copy.steps[shared:]
        for _, scope in find(data, copy.steps[:shared]):
            value = next((one for _, one in find(scope, original.steps[shared:])), ABSENT)
            if value is ABSENT:
                if any(find(scope, copy.steps[shared:])):
                    return ABSENT
                continue
            for parent in parents:
                scope = scope.setdefault(parent, {}) if isinstance(scope, dict) else None
            if isinstance(scope, dict):
                scope[key] = value
    return data


def _title(plan: Plan, rule: Rule) -> str:
    """The rule's own paths, so that it stays the same when other rules change."""
    old, new = (" and ".join(map(str, side)) for side in (rule.old, rule.new))
    source, target = (old, new) if plan.up else (new, old)
    if not (rule.old and rule.new):
        return f"{source} is removed" if source else f"{target} is added"
    if source == target:
        return source
    shared = source.rpartition(".")[0] + "."
    return f"{source} becomes {target.removeprefix(shared)}"
