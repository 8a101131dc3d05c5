import json
import re
from typing import Any

from schemashim import ABSENT


def heading_to_markdown(cell_type: str, source: Any, level: int) -> tuple[str, str]:
    return "markdown", f"{'#' * level} {' '.join(''.join(source).splitlines())}"


def markdown_to_heading(cell_type: str, source: Any) -> tuple[str, Any, int | ABSENT]:
    found = re.fullmatch(r"(#+)[^\S\n]*(.*)", "".join(source))
    return ("heading", found[2], len(found[1])) if found else (cell_type, source, ABSENT)


def collapsed_in(collapsed: bool | ABSENT, metadata: Any) -> Any:
    return (metadata or {}) | ({} if collapsed is ABSENT else {"collapsed": collapsed})


def collapsed_out(metadata: Any) -> tuple[bool, Any]:
    return metadata.get("collapsed", False), {k: v for k, v in metadata.items() if k != "collapsed"}


def json_value(text: Any) -> Any:
    return json.loads("".join(text))


def json_text(value: Any) -> str:
    return json.dumps(value)


def cell_id(cell: Any, path: tuple[str | int, ...]) -> str:
    return f"cell-{path[-1]}"
