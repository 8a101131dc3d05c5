"""Users' text in Markdown, where it must stay text."""

import re

from schemashim.source.names import printable

_SPECIAL = re.compile(r"[\\`*\[\]<>|#~&$!]|(?<![^\W_])_|_(?![^\W_])")


def escaped(text: object) -> str:
    return _SPECIAL.sub(r"\\\g<0>", printable(str(text)))


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [
        [*map(escaped, header)],
        ["---"] * len(header),
        *([*map(escaped, row)] for row in rows),
    ]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
