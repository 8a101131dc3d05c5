"""`migrate`: a file is rewritten whole or not at all, and so are files that share a payload."""

import re
from dataclasses import dataclass
from pathlib import Path

from schemashim.commands.codemod.blind_spots import BlindSpots
from schemashim.commands.codemod.file_migration import FileMigration
from schemashim.commands.codemod.inference import Inference
from schemashim.commands.codemod.route import Route
from schemashim.commands.codemod.sources import Remark
from schemashim.source.findings import Position


@dataclass(frozen=True)
class Migration:
    rewritten: dict[Path, tuple[bytes, bytes]]
    """Each file's content before and after."""
    questions: list[Remark]


def migrate(inference: Inference, route: Route) -> Migration:
    sources = inference.sources
    blind_spots = BlindSpots(inference, route)
    drafts = {
        file.path: FileMigration(inference, route, file, blind_spots) for file in sources.files
    }
    questions = [
        *sources.unreadable,
        *(one for draft in drafts.values() for one in draft.questions),
    ]

    def uses(user: Path, used: Path) -> bool:
        module = re.escape(used.absolute().parent.name if used.stem == "__init__" else used.stem)
        signs = [rf"^\s*(from|import)\b(.*|[^\n(]*\([^)]*)\b{module}\b"]
        signs += [rf"\.{name}\b" for name in blind_spots.members.get(used, ())]
        return bool(re.search("|".join(signs).encode(), sources.contents[user], re.MULTILINE))

    held = [path for path in sources.contents if path not in drafts or drafts[path].questions]
    for blocked in held:  # The list grows as files hold back their neighbours.
        for path, draft in drafts.items():
            if (
                draft.is_concerned
                and path not in held
                and (uses(path, blocked) or uses(blocked, path))
            ):
                held.append(path)
                message = f"left as it is, since it may share payloads with {blocked}"
                questions.append(Remark(Position(path.as_posix()), message))
    rewritten = {
        file.path: (file.content, file.rewritten(drafts[file.path].edits))
        for file in sources.files
        if drafts[file.path].edits and file.path not in held
    }
    return Migration(rewritten, sorted(set(questions)))
