"""`diff OLD NEW`: two schemas or two OpenAPI documents, with no contract."""

from pathlib import Path

from schemashim.commands.diff.changes import changes
from schemashim.commands.diff.operations import api_verdicts
from schemashim.commands.diff.structure import Sides
from schemashim.commands.diff.verdicts import Subject, Verdict
from schemashim.schema.dialects import Dialect, Role, SchemaOptions, of_document
from schemashim.schema.library import Library
from schemashim.schema.loading import load_schema
from schemashim.schema.openapi import load_api
from schemashim.schema.resources import Location
from schemashim.source.files import WorkingTree
from schemashim.source.findings import Findings, Position

_FINE = {
    "request": "The new schema accepts every request that the old one did.",
    "response": "A reader of the old schema accepts every payload of the new one.",
}


def verdicts_between(old: str, new: str, role: Role) -> list[Verdict]:
    """Each is a file, or `file#/pointer`. Raises `Refused`."""
    findings = Findings()
    entries = [_entry(name) for name in (old, new)]
    subject = Subject()
    if any(of_document(root.value) not in (None, Dialect.KUBERNETES) for _, root in entries):
        return api_verdicts(
            subject,
            *(load_api(*one, findings, SchemaOptions(keeps_unread=True)) for one in entries),
        )
    before, now = (
        load_schema(*one, findings, SchemaOptions(role=role, keeps_unread=True)) for one in entries
    )
    sides = Sides(before, now, is_request=True) if role == "request" else Sides(now, before)
    return [
        subject.of_change(one, f"{one.path or 'The payload'} {one.what}.", one.payload)
        for one in changes(sides, {"": (sides.sent.root, sides.read.root)})
    ] or [subject.safe(_FINE[role])]


def _entry(name: str) -> tuple[Library, Location]:
    library = Library(WorkingTree(), Path(name.partition("#")[0]).parent, None, confined=False)
    return library, library.entry(Path(), name, Position(name))
