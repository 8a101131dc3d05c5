"""What the generated tests expect of adapters and parsers, by the rules and schemas."""

from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import Any

from schemashim.compiler.allowances import reached
from schemashim.compiler.cases import witnesses_of
from schemashim.compiler.examples import examples_of, plain_sampler
from schemashim.compiler.linking.model import Plan
from schemashim.compiler.promises import promise_of, traced
from schemashim.contract.model import Contract, Version
from schemashim.ir.adapters import Adapter, walk
from schemashim.ir.operations import SetAside
from schemashim.ir.program import Example, Tests
from schemashim.runtime.paths import EACH, join, split
from schemashim.runtime.values import ABSENT, same
from schemashim.schema.kinds import NUMBERS
from schemashim.schema.places import fields
from schemashim.schema.shape import Shape
from schemashim.testing.expectations import Control
from schemashim.testing.parsers import damaged

_CONTROLS_PER_KIND = 5
_CONTROL_DEPTH = 8


def tests_of(contract: Contract, plans: list[Plan], adapters: list[Adapter]) -> Tests:
    live = [version for version in contract.versions.values() if not version.retired]
    by_edge = {(adapter.source, adapter.target): adapter for adapter in adapters}
    promises, examples = [], list[Example]()
    for plan in plans:
        edge = plan.source.name, plan.target.name
        adapter, back = by_edge[edge], by_edge.get(edge[::-1])
        names = _changed_types(plan) if contract.api else [""]
        promises += [promise_of(contract, plan, adapter, back, name, names) for name in names]
        own = examples_of(plan, adapter.params, contract.hooks or "")
        examples += sorted(own, key=lambda one: one.name)
    marked = pairwise(version for version in live if version.markers)
    neighbours = (
        (one.name, other.name)
        for pair in marked
        for one, other in (pair, pair[::-1])
        if any(
            other.schema.root.guarantees(f.steps) and one.markers.get(f) != v
            for f, v in other.markers.items()
        )
    )
    # A version with the schema of the one before it has the same parser, and needs no controls.
    unchanged = {
        later.name
        for earlier, later in pairwise(live)
        if same(earlier.schema.document, later.schema.document)
    }
    changed = (one for one in live if not one.api and one.name not in unchanged)
    controls = [control for version in changed for control in _controls(version)]
    return Tests(
        tuple(examples),
        tuple(promises),
        tuple(controls),
        tuple(witnesses_of(contract)),
        tuple(neighbours),
        tuple(_invalid_payloads(contract, controls)),
    )


def _invalid_payloads(
    contract: Contract, controls: list[Control]
) -> Iterator[tuple[str, str, Any]]:
    for control in controls:
        name = f"control {control.version} {control.damage} {control.path}"
        schema = contract.versions[control.version].schema
        sampler = plain_sampler(schema.document, name, schema.validators)
        valid = sampler.sample(0, wanted=(split(control.path),))
        if (payload := damaged([valid], control.damage, control.path)) is not ABSENT:
            yield name, control.version, payload


def _changed_types(plan: Plan) -> list[str]:
    """An API's types that have rules of their own. The tests of its operations cover the rest."""
    needed = (root.node for root in plan.roots if root.is_needed)
    used = set(reached(plan, *needed))
    named = {root.node for root in plan.roots}

    def has_rules(index: int) -> bool:
        waiting, seen = [index], {index, *named}
        for own in waiting:  # The list grows.
            node = plan.nodes[own]
            if node.rule or any(inner.rules or inner.drops for inner in node.objects):
                return True
            waiting += [child for child in node.children if child not in seen]
            seen.update(node.children)
        return False

    roots = (root for root in plan.roots if plan.nodes[root.node] in used)
    return sorted({root.source for root in roots if has_rules(root.node)})


def changed_paths(contract: Contract, adapter: Adapter) -> tuple[str, ...]:
    """The source's fields that do not arrive as they are, and the keys that would be taken over."""
    found = [
        path
        for path, destinations in traced(contract, adapter)
        if any(one.target != path or one.convert or one.is_marker for one in destinations)
    ]
    entry = adapter.roots[""].function
    operations = walk(adapter.functions[entry].operations if entry else ())
    found += [path for one in operations if isinstance(one, SetAside) for path in one.paths]
    return tuple(dict.fromkeys(map(join, found)))


def _controls(version: Version) -> list[Control]:
    """Ways to spoil a valid payload that the schema must reject."""
    root = version.schema.root
    found: dict[str, list[str]] = {"missing": [], "boolean": [], "decimal": []}
    for steps, shape in takewhile(lambda field: len(field[0]) <= _CONTROL_DEPTH, fields(root)):
        parents = [root.at(steps[:length]) for length in range(len(steps))]
        if not all(
            parent and _is_unconditional(parent, step)
            for parent, step in zip(parents, steps, strict=True)
        ):
            continue
        if parents[-1] and any(
            steps[-1] in variant.required for variant in parents[-1].of_kind("object")
        ):
            found["missing"].append(join(steps))
        if shape.kinds - {"null"} and shape.kinds - {"null"} <= NUMBERS:
            found["boolean"].append(join(steps))
        if shape.digits:
            found["decimal"].append(join(steps))
    return [
        Control(version.name, damage, path)
        for damage, paths in found.items()
        for path in paths[:_CONTROLS_PER_KIND]
    ]


def _is_unconditional(parent: Shape, step: object) -> bool:
    variants = [variant for variant in parent.variants if variant.kinds & {"object", "array"}]
    if len(variants) != 1 or step in variants[0].conditional:
        return False
    return step is not EACH or variants[0].kinds - {"null"} == {"array"}
