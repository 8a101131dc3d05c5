"""The migration notes of a contract."""

import json
from dataclasses import dataclass

from schemashim.backends.api_notes import steps_of
from schemashim.backends.templates import fill
from schemashim.ir.adapters import Adapter
from schemashim.ir.effects import effects_of
from schemashim.ir.program import Program, Version
from schemashim.runtime.values import ABSENT, same

_HEADINGS = {
    "move": "Moved",
    "convert": "Converted",
    "fill": "Filled",
    "replace": "Replaced",
    "drop": "Dropped",
}


@dataclass(frozen=True)
class Section:
    adapter: Adapter
    summary: str
    lists: dict[str, list[str]]


def migration_notes(program: Program) -> str:
    if program.api:
        return fill("contract/api_README.md", program=program, steps=[*steps_of(program)])
    sections = [_section(program, adapter) for adapter in program.adapters]
    return fill("contract/README.md", program=program, sections=sections)


def _section(program: Program, adapter: Adapter) -> Section:
    effects = effects_of(adapter)
    lists = {
        heading: [sentence for sentence, kind in effects.edits.items() if kind == wanted]
        for wanted, heading in _HEADINGS.items()
    }
    lists["Can reject"] = effects.rejection_sentences
    lists = {heading: items for heading, items in lists.items() if items}
    marker = _marker(program.versions[adapter.source], program.versions[adapter.target])
    sentences = [effects.label, *marker]
    if not lists:
        sentences.append(f"Every {'other field' if marker else 'field'} is carried as it is.")
    return Section(adapter, " ".join(sentences), lists)


def _marker(source: Version, target: Version) -> list[str]:
    parts = [
        f"{path} becomes {json.dumps(value, ensure_ascii=False)}"
        + (" where it is present" if path in target.optional_markers else "")
        for path, value in target.markers.items()
        if not same(value, source.markers.get(path, ABSENT))
    ]
    parts += [f"{path} goes" for path in source.markers if path not in target.markers]
    return [f"The marker {', and '.join(parts)}."] if parts else []
