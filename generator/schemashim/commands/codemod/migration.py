"""`migrate`: files that can share a payload are rewritten together or not at all."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import libcst as cst

from schemashim.commands.codemod.chains import chains, rewriting
from schemashim.commands.codemod.flow import Flow
from schemashim.commands.codemod.proofs import Question, other_uses_of_input, unexplained_mentions
from schemashim.commands.codemod.renaming import renaming
from schemashim.commands.codemod.route import Route, Undecidable
from schemashim.commands.codemod.sources import Edit, Remark, reachable
from schemashim.commands.codemod.values import Data
from schemashim.runtime.paths import EACH
from schemashim.schema.paths import FieldPath
from schemashim.source.findings import Position


class Migration(NamedTuple):
    rewritten: dict[Path, tuple[bytes, bytes]]
    """Each file's content before and after."""
    questions: list[Remark]


def migrate(flow: Flow, route: Route) -> Migration:
    sources, edits, asked = flow.sources, dict[cst.CSTNode, Edit](), [*_escapes(flow, route)]
    drafts = [(one.accesses[-1].node, rewriting(flow, route, one)) for one in chains(flow)]
    for node, draft in (*drafts, *((one, renaming(flow, route, one)) for one in sources.parents)):
        try:
            edits.update(draft)
        except Undecidable as question:
            asked.append((node, str(question)))
    edited = {sources.file_of[node].path for node in edits}
    holding = set(edited)
    for node, cell in flow.expressions.items():
        for data in (one for one in cell.values if isinstance(one, Data) and route.concerns(one)):
            holding.add(sources.file_of[node].path)
            # Check list elements here, since they have no field name and so are in no chain.
            outcome, label = route.outcome(data), FieldPath(data.steps)
            if data.steps[-1:] == (EACH,) and (
                outcome.question or outcome.data.steps[-1:] != (EACH,)
            ):
                asked.append((node, outcome.question or f"{label} moves inside each element"))
    # Other files can get a payload only through an escape, which is already reported.
    sharing = reachable(holding, sources.importers)
    asked += (
        one for one in unexplained_mentions(flow, route) if sources.file_of[one[0]].path in sharing
    )
    asked += other_uses_of_input(flow, route)
    questions = {*sources.unreadable, *(Remark(sources.position(n), text) for n, text in asked)}
    blocked = {Path(one.position.file) for one in questions}
    for path in sorted(blocked):
        message = f"left as it is, since it may share payloads with {path}"
        held = reachable([path], sources.neighbours) & edited
        questions.update(Remark(Position(one.as_posix()), message) for one in held - blocked)
        edited -= held
    files = (file for file in sources.files if file.path in edited)
    return Migration(
        {one.path: (one.content, sources.rewritten(one, edits)) for one in files}, sorted(questions)
    )


def _escapes(flow: Flow, route: Route) -> Iterator[Question]:
    for value, site, use in flow.escapes:
        if isinstance(value, str) and use != "truth" and flow.symbols.can_make(value, route.source):
            advice = "import the names" if isinstance(site, cst.ImportFrom) else "call it here"
            yield site, f"the payloads that this makes cannot be followed; {advice}"
        elif isinstance(value, Data) and route.concerns(value):
            # A whole payload's class may be tested against the other version's.
            is_kept = route.keeps_truth(value) if use == "truth" else use == "type" and value.steps
            if question := route.outcome(value).question:
                yield site, question
            elif route.changes(value) and not is_kept:
                change = f"{FieldPath(value.steps).label} changes in version {route.target.name}"
                yield site, f"{change}, and here it cannot be followed; read its fields here"
