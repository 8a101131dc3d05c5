"""Brings each version's document up to date with its code."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from schemashim.commands.snapshot.targets import Target
from schemashim.output.safe_files import write_all
from schemashim.runtime.paths import join
from schemashim.runtime.values import ABSENT, same
from schemashim.source.documents import read_document
from schemashim.source.files import WorkingTree
from schemashim.source.findings import Refused, SchemashimError
from schemashim.testing.snapshots import Taken

_MAX_LISTED = 8


@dataclass(frozen=True)
class Stale:
    target: Target
    content: bytes
    places: list[str]
    """Where the stored document differs. There are none if it is missing."""


def content_of(document: Any) -> bytes:
    return f"{json.dumps(document, indent=2, ensure_ascii=False)}\n".encode(
        errors="backslashreplace"
    )


def stale_documents(taken: dict[Target, Taken]) -> list[Stale]:
    """Documents are compared as data, so a formatter may lay them out as it likes."""
    found = []
    for target, (document, _) in taken.items():
        stored = _stored(target)
        places = [] if stored is ABSENT else [*_differences(stored, document, ())]
        if places or stored is ABSENT:
            found.append(Stale(target, content_of(document), places))
    return found


def write_documents(stale: list[Stale], *, amend: bool) -> None:
    """Write all the documents or none. Without `amend`, refuse changes that break clients."""
    refusals = [text for one in stale if one.places and not amend and (text := _refusal(one))]
    if refusals:
        raise SchemashimError("\n".join(refusals))
    for one in stale:
        one.target.path.parent.mkdir(parents=True, exist_ok=True)
    write_all({one.target.path: one.content for one in stale})


def listed(lines: list[str]) -> list[str]:
    shown = lines[:_MAX_LISTED]
    if len(lines) > _MAX_LISTED:
        shown.append(f"and {len(lines) - _MAX_LISTED} more")
    return [f"    {line}" for line in shown]


def _stored(target: Target) -> Any:
    if not target.path.exists() or not target.path.stat().st_size:
        return ABSENT
    try:
        return read_document(WorkingTree(), target.path, "invalid_schema", target.position).data
    except Refused as refused:
        raise SchemashimError(
            f"{refused}\n    Or delete the file, and `snapshot` writes it anew."
        ) from None


def _differences(old: Any, new: Any, steps: tuple[str, ...]) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _differences(old.get(key, ABSENT), new.get(key, ABSENT), (*steps, key))
    elif old is ABSENT or new is ABSENT or not same(old, new):
        what = "is new" if old is ABSENT else "is gone" if new is ABSENT else "has changed"
        yield f"{join(steps) or 'the document'} {what}"


def _refusal(stale: Stale) -> str | None:
    from schemashim.commands.diff.files import verdicts_between  # Slow to import.

    target, kind = stale.target, stale.target.snapshot.kind
    with TemporaryDirectory() as folder:
        edited = Path(folder, target.path.name)
        edited.write_bytes(stale.content)
        role = "response" if kind == "api" else kind
        verdicts = verdicts_between(str(target.path), str(edited), role)
    if not (reasons := [one.reason for one in verdicts if one.fails]):
        return None
    name, version = target.folder.name, target.snapshot.version
    new = f"To keep {version} as it is and start the next: schemashim snapshot {name} --new VERSION"
    return "\n".join(
        [
            f"{target.snapshot.code} has changes that can break clients of {name} {version}:",
            *listed(reasons),
            new if target.is_newest else "Make the change in the code of the newest version.",
            f"If no client uses {version} yet: schemashim snapshot {name} --amend",
        ]
    )
