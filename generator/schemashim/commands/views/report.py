"""`report`: one self-contained page about every contract."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile

from schemashim.backends.templates import fill
from schemashim.commands.matrix import cells_of
from schemashim.commands.views.matrix import LEGEND, grids, letter, summary
from schemashim.commands.views.operations import releases
from schemashim.compiler.project import Compiled
from schemashim.contract.model import Contract, Version
from schemashim.ir.adapters import Adapter
from schemashim.ir.effects import effects_of
from schemashim.ir.trace import trace
from schemashim.runtime.paths import Steps
from schemashim.schema.kinds import describe
from schemashim.schema.paths import FieldPath
from schemashim.schema.places import fields
from schemashim.source.limits import MAX_REPORTED_DEPTH
from schemashim.testing.matrix import Cell, Matrix

_SPACING, _RISE, _MAX_PAYLOAD, _MAX_EDITS = 190, 44, 20_000, 20


@dataclass(frozen=True)
class Arrow:
    curve: str
    label_x: float
    label_y: float
    label: str
    lossy: bool
    may_reject: bool
    title: str


@dataclass(frozen=True)
class Spot:
    """One field in one version."""

    path: str
    kind: str
    remarks: list[str]
    changed: bool


def report_page(contracts: list[tuple[Compiled, Matrix]], is_stale: bool) -> str:
    sections = [_section(planned, matrix) for planned, matrix in contracts]
    return fill(
        "report/page.html", sections=sections, legend=LEGEND, letter=letter, is_stale=is_stale
    )


def _section(planned: Compiled, matrix: Matrix) -> dict[str, object]:
    contract, cells = planned.contract, cells_of(matrix)
    centres = {name: _SPACING * (index + 0.5) for index, name in enumerate(contract.versions)}
    arrows = [_arrow(adapter, centres) for adapter in planned.adapters]
    return {
        "contract": contract,
        "summary": summary(cells),
        "grids": list(grids(cells)),
        "payloads": {(c.case, c.output): _shown(matrix.payload(c.case, c.output)) for c in cells},
        "centres": centres,
        "arrows": arrows,
        "width": _SPACING * len(centres),
        "reach": max((abs(arrow.label_y) for arrow in arrows), default=20) + 20,
        "lineages": [] if contract.api else _lineages(contract, planned.adapters),
        "cut_at": not contract.api and _has_deeper_fields(contract) and MAX_REPORTED_DEPTH,
        "releases": [*releases(planned)] if contract.api else [],
        "consumers": [(one, _standing(one.name, one.reads, cells)) for one in contract.consumers],
    }


def _shown(payload: object) -> str:
    if not isinstance(payload, bytes):
        return "(no payload)"
    text = payload.decode(errors="replace")
    with suppress(ValueError, RecursionError):
        text = json.dumps(json.loads(text), indent=2, ensure_ascii=False)
    return text if len(text) <= _MAX_PAYLOAD else f"{text[:_MAX_PAYLOAD]}\n(cut short)"


def _arrow(adapter: Adapter, centres: dict[str, float]) -> Arrow:
    start, end = centres[adapter.source], centres[adapter.target]
    effects = effects_of(adapter, (name for name, root in adapter.roots.items() if root.is_needed))
    side = -1 if adapter.is_up else 1
    height = side * (18 + _RISE * abs(end - start) / _SPACING)
    middle, inset = (start + end) / 2, -side * 16
    curve = (
        f"M {start + inset} {side * 18} Q {middle} {height + side * 18} {end - inset} {side * 21}"
    )
    label_y = (height + side * 38) / 2 + side * 12 + 4
    sentences = [f"{sentence}." for sentence in effects.edits]
    if len(sentences) > _MAX_EDITS:
        sentences[_MAX_EDITS:] = ["…"]
    title = " ".join([f"{adapter.name}:", *sentences])
    label = re.sub(r" \(.*\)", "", effects.label).lower().rstrip(".")
    return Arrow(
        curve, middle, label_y, label, bool(effects.losses), bool(effects.rejections), title
    )


def _lineages(contract: Contract, adapters: list[Adapter]) -> list[list[Spot | None]]:
    """One row for each field, with its path in every version."""
    versions = list(contract.versions.values())
    by_edge = {(adapter.source, adapter.target): adapter for adapter in adapters}
    rows: list[list[Steps | None]] = []
    for index, version in enumerate(versions):
        if rows:
            successor = _successors(versions[index - 1], version, by_edge)
            for row in rows:
                row.append(row[-1] and successor(row[-1]))
        followed = {row[-1] for row in rows}
        rows += [[*[None] * index, steps] for steps in _listed(version) if steps not in followed]
    return [list(_spots(versions, row)) for row in rows]


def _listed(version: Version) -> Iterator[Steps]:
    paths = (steps for steps, _ in fields(version.schema.root))
    return takewhile(lambda steps: len(steps) <= MAX_REPORTED_DEPTH, paths)


def _has_deeper_fields(contract: Contract) -> bool:
    roots = (version.schema.root for version in contract.versions.values())
    return any(len(steps) > MAX_REPORTED_DEPTH for root in roots for steps, _ in fields(root))


def _successors(
    old: Version, new: Version, by_edge: dict[tuple[str, str], Adapter]
) -> Callable[[Steps], Steps | None]:
    up, down = by_edge.get((old.name, new.name)), by_edge.get((new.name, old.name))
    arriving: dict[Steps | None, Steps] = {}
    if down and not up:
        for path in _listed(new):
            for one in (one for one in trace(down, path) if not one.inside):
                arriving.setdefault(one.target, path)

    def successor(steps: Steps) -> Steps | None:
        if FieldPath(steps) in old.copies or not (up or down):
            return steps if new.schema.root.at(steps) else None
        if up:
            return next((one.target for one in trace(up, steps) if not one.inside), None)
        return arriving.get(steps)

    return successor


def _spots(versions: list[Version], row: list[Steps | None]) -> Iterator[Spot | None]:
    previous = None
    for version, steps in zip(versions, row, strict=True):
        shape = version.schema.root.at(steps) if steps else None
        if steps is None or shape is None:
            yield None
            continue
        path = FieldPath(steps)
        remarks: list[str] = [version.tier(path)] if version.tier(path) != "stable" else []
        if note := version.notes.get(path):
            if note.fact:
                remarks.append(f"fact: {note.fact}")
            if note.deprecated:
                remarks.append("deprecated")
            if note.same_as:
                remarks.append(f"copy of {note.same_as}")
            remarks += [f"{key}: {value}" for key, value in note.means.items()]
        state = str(path), describe(shape.kinds), note.means if note else {}
        yield Spot(state[0], state[1], remarks, changed=previous not in (None, state))
        previous = state


def _standing(name: str, reads: Version, cells: list[Cell]) -> str:
    own = [cell for cell in cells if cell.consumer == name]
    if wrong := [cell.output for cell in own if cell.result != cell.expected]:
        return f"Not as expected on {', '.join(wrong)}."
    if not any(cell.result == "C" for cell in own):
        return "No case shows it correct."
    if reads.status != "supported":
        ending = f", with its sunset on {reads.sunset}" if reads.sunset else ""
        return f"Correct, but its version is {reads.status}{ending}."
    return f"Correct on {', '.join(cell.output for cell in own if cell.result == 'C')}."
