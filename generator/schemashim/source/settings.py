"""Where a project keeps its specs and its generated package."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from schemashim.source.findings import WrongCall, suggest

_DEFAULTS = {"specs": "specs", "out": "generated", "typescript": ""}


@dataclass(frozen=True)
class Settings:
    specs: Path
    out: Path
    typescript: Path | None = None
    """The folder of the TypeScript package, if one is wanted."""


def read_settings(
    specs: Path | None = None, out: Path | None = None, typescript: Path | None = None
) -> Settings:
    """The options, else `[tool.schemashim]` in `pyproject.toml`, else the defaults."""
    table = _DEFAULTS | _configured(Path("pyproject.toml"))
    typescript = typescript or (Path(table["typescript"]) if table["typescript"] else None)
    return Settings(specs or Path(table["specs"]), out or Path(table["out"]), typescript)


def _configured(project: Path) -> dict[str, str]:
    if not project.is_file():
        return {}
    try:
        tools = tomllib.loads(project.read_text(encoding="utf-8-sig")).get("tool", {})
    except ValueError as error:
        raise WrongCall(f"{project} cannot be read: {error}") from None
    table = tools.get("schemashim", {}) if isinstance(tools, dict) else {}
    if not isinstance(table, dict):
        raise WrongCall(f"{project}: expected tool.schemashim to be a table.")
    for key, value in table.items():
        if key not in _DEFAULTS:
            raise WrongCall(
                f"{project}: [tool.schemashim] has no key {key}. {suggest(key, _DEFAULTS)}"
            )
        if not isinstance(value, str):
            raise WrongCall(f"{project}: expected [tool.schemashim] {key} to be a path in quotes.")
    return table


def templates_folder() -> Path:
    """Find the templates: inside an installed package, or at the top of the repository."""
    package = Path(__file__).parents[1]
    return (
        package / "templates"
        if (package / "templates").is_dir()
        else package.parents[1] / "templates"
    )
