"""The migration notes of a contract."""

from dataclasses import dataclass

from schemashim.backends.templates import fill
from schemashim.ir.adapters import Adapter
from schemashim.ir.effects import effects_of
from schemashim.ir.program import Program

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
    label: str
    lists: dict[str, list[str]]


def migration_notes(program: Program) -> str:
    return fill("contract/README.md", program=program, sections=[*map(_section, program.adapters)])


def _section(adapter: Adapter) -> Section:
    effects = effects_of(adapter, (name for name, root in adapter.roots.items() if root.is_needed))
    lists = {
        heading: [sentence for sentence, kind in effects.edits.items() if kind == wanted]
        for wanted, heading in _HEADINGS.items()
    }
    lists["Can reject"] = effects.rejection_sentences
    return Section(
        adapter, effects.label, {heading: items for heading, items in lists.items() if items}
    )
