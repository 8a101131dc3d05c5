"""The changelog as Markdown. Its text form is the runtime's, which generated tools print too."""

from schemashim.backends import markdown
from schemashim.runtime.serving.changes import by_type, heading
from schemashim.runtime.values import Object

_BROKEN = {
    "breaks_requests": "breaks requests",
    "breaks_exact": "breaks exact readers",
    "breaks_tolerant": "breaks tolerant readers",
}


def changelog_markdown(contract: str, entries: list[Object]) -> str:
    blocks = []
    for entry in reversed(entries):
        blocks.append(f"## {markdown.escaped(heading(contract, entry))}")
        for title, changes in by_type(entry["changes"]):
            if title:
                blocks.append(f"{markdown.escaped(title)}:")
            blocks.append(markdown.table(*change_table(changes)))
        if not entry["changes"]:
            blocks.append("The first version." if entry is entries[0] else "No changes.")
    return "\n\n".join(blocks)


def change_table(changes: list[Object]) -> tuple[list[str], list[list[str]]]:
    """The header and the rows."""
    verdicts = [key for key in _BROKEN if key in changes[0]]
    rows = [
        [change["kind"], change["field"] or "the payload", change["detail"]]
        + ["yes" if change[key] else "no" for key in verdicts]
        for change in changes
    ]
    return ["change", "field", "detail", *(_BROKEN[key] for key in verdicts)], rows
