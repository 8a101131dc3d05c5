"""An API in the report: what each version changes for each operation, and each type once."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from schemashim.commands.views.changelog import change_table
from schemashim.compiler.changelog import changelog_of
from schemashim.compiler.project import Compiled
from schemashim.contract.api_paths import operation_of
from schemashim.ir.adapters import Adapter
from schemashim.ir.effects import effects_of
from schemashim.ir.usage import by_path
from schemashim.runtime.serving.changes import by_type


@dataclass(frozen=True)
class Row:
    operation: str
    request: str
    response: str
    types: list[str]


@dataclass(frozen=True)
class Release:
    old: str
    new: str
    rows: list[Row]
    """The operations that both versions have, and in which something has changed."""
    tables: dict[str, tuple[str, list[str], list[list[str]]]]
    """The title, header and rows of each type's changes."""


def releases(compiled: Compiled) -> Iterator[Release]:
    """The newest first."""
    adapters = {(one.source, one.target): one for one in compiled.adapters}
    for before, entry in reversed([*pairwise(changelog_of(compiled.contract, compiled.plans))]):
        old, new, changes = before["version"], entry["version"], entry["changes"]
        types: dict[str, dict[str, None]] = {}
        for change in (change for change in changes if change["type"]):
            for operation in (*change["requests"], *change["responses"]):
                types.setdefault(operation, {})[change["type"]] = None
        up, down = adapters.get((old, new)), adapters.get((new, old))
        yield Release(
            old,
            new,
            [
                Row(name, _label(up, name), _label(down, name), [*types[name]])
                for name in sorted(types, key=by_path)
            ],
            {own[0]["type"]: (title, *change_table(own)) for title, own in by_type(changes)},
        )


def _label(adapter: Adapter | None, operation: str) -> str:
    if adapter is None:
        return "No mapping."
    messages = [
        name
        for name, root in adapter.roots.items()
        if root.function and operation_of(root.target if adapter.is_up else name) == operation
    ]
    return effects_of(adapter, messages).label if messages else "Unchanged."
