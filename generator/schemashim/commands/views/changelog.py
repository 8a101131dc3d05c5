"""The changelog as Markdown. Its text form is the runtime's, which generated tools print too."""

from schemashim.backends import markdown
from schemashim.backends.python.runtime.serving.changes import heading
from schemashim.core.values import Object

_HEADER = ["change", "field", "detail", "breaks exact readers", "breaks tolerant readers"]


def changelog_markdown(contract: str, entries: list[Object]) -> str:
    blocks = []
    for entry in reversed(entries):
        rows = [
            [change["kind"], change["field"] or "the payload", change["detail"]]
            + ["yes" if change[f"breaks_{reader}"] else "no" for reader in ("exact", "tolerant")]
            for change in entry["changes"]
        ]
        unchanged = "The first version." if entry is entries[0] else "No changes."
        blocks += [
            f"## {markdown.escaped(heading(contract, entry))}",
            markdown.table(_HEADER, rows) if rows else unchanged,
        ]
    return "\n\n".join(blocks)
