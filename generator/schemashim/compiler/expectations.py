"""What the generated tests expect of adapters and parsers, by their operations and schemas."""

from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice, pairwise, takewhile

from schemashim.compiler.cases import witnesses_of
from schemashim.contract.model import Contract, Version
from schemashim.core.paths import EACH, Steps, join
from schemashim.ir.adapters import Adapter, walk
from schemashim.ir.effects import effects_of
from schemashim.ir.operations import Forbid, Require, SetAside
from schemashim.ir.program import Control, Promise, Tests
from schemashim.ir.trace import Destination, trace
from schemashim.schema.kinds import NUMBERS
from schemashim.schema.places import fields
from schemashim.schema.shape import Shape

_CONTROLS_PER_KIND = 5
_CONTROL_DEPTH = 8
_KEPT_DEPTH = 32
_MAX_KEPT, _MAX_KEPT_IN_API = 500, 40
_USES_PER_DEFINITION = 2


def tests_of(contract: Contract, adapters: list[Adapter]) -> Tests:
    live = [version for version in contract.versions.values() if not version.retired]
    promises = (
        _promise(contract, adapter, name)
        for adapter in adapters
        for name, root in adapter.roots.items()
        if not contract.api or (root.function and root.is_needed)
    )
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
    controls = (control for version in live if not version.api for control in _controls(version))
    return Tests(tuple(promises), tuple(controls), tuple(witnesses_of(contract)), tuple(neighbours))


def _promise(contract: Contract, adapter: Adapter, name: str) -> Promise:
    effects = effects_of(adapter, [name])
    kept = (
        (join(path), join(found[0].target))
        for path, found in _traced(contract, adapter, name)
        if len(found) == 1
        and found[0] == Destination(found[0].target, is_filled=found[0].is_filled)
        and found[0].target is not None
    )
    return Promise(
        adapter.source,
        adapter.target,
        dict(islice(kept, _MAX_KEPT_IN_API if name else _MAX_KEPT)),
        lossless=not effects.losses,
        respells=effects.respellings,
        may_reject=bool(effects.rejections),
        may_reject_all=any(
            one.final and isinstance(one, Require | Forbid) for one in effects.rejections
        ),
        type=name,
    )


def _traced(
    contract: Contract, adapter: Adapter, name: str = ""
) -> Iterator[tuple[Steps, list[Destination]]]:
    """Each field with what becomes of it, but not the fields of a value that passes as it is."""
    root = contract.versions[adapter.source].schema.root
    waiting: deque[tuple[Steps, Shape]] = deque([((), root.at((name,) if name else ()) or root)])
    openings: Counter[object] = Counter()
    while waiting:
        steps, shape = waiting.popleft()
        for step, child in shape.children().items():
            # Beside declared keys, `*` in a test would take in those too.
            if step is EACH and any(variant.properties for variant in shape.of_kind("object")):
                continue
            path = (*steps, step)
            first, *others = found = trace(adapter, path, name)
            yield path, found
            is_whole = (
                first.convert
                or first.is_marker
                or (first.target is not None and not others and not first.rebuilt)
            )
            if (
                not is_whole
                and openings[child.variants] < _USES_PER_DEFINITION
                and len(path) < _KEPT_DEPTH
            ):
                openings[child.variants] += 1
                waiting.append((path, child))


def changed_paths(contract: Contract, adapter: Adapter) -> tuple[str, ...]:
    """The source's fields that do not arrive as they are, and the keys that would be taken over."""
    found = [
        path
        for path, destinations in _traced(contract, adapter)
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
