"""Workflow commands, which GitHub Actions shows as annotations in a pull request."""

import os
from pathlib import Path
from typing import Literal

from schemashim.source.findings import Position
from schemashim.source.names import printable


def annotation(
    level: Literal["error", "warning", "notice"],
    title: str,
    lines: list[str],
    position: Position | None,
) -> str:
    """One line, whatever the texts hold, so that none of them can start a command."""
    properties = {}
    if position:
        line, column = str(position.line), str(position.column)
        properties = {"file": _in_workspace(position.file), "line": line, "col": column}
    properties["title"] = title
    listed = ",".join(f"{name}={_property(value)}" for name, value in properties.items())
    return f"::{level} {listed}::{'%0A'.join(map(_data, lines))}"


def _data(text: str) -> str:
    return printable(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def _in_workspace(file: str) -> str:
    """GitHub names a file from the top of the repository, wherever the step runs."""
    top, path = Path(os.environ.get("GITHUB_WORKSPACE", "")).resolve(), Path(file).resolve()
    return path.relative_to(top).as_posix() if path.is_relative_to(top) else file
