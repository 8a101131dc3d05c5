"""What a contract's build adds where a TypeScript package is wanted."""

from pathlib import Path

from schemashim.backends.typescript.contract import contract_files
from schemashim.backends.typescript.hooks import HOOKS_FILE, hook_names
from schemashim.backends.typescript.package import folder_name
from schemashim.backends.vectors import vectors_text
from schemashim.ir.program import Program
from schemashim.source.documents import read_text
from schemashim.source.files import Files
from schemashim.source.findings import Findings, Position, Refused
from schemashim.source.progress import announce


def both_languages(
    program: Program, python: dict[str, str], files: Files, folder: Path, findings: Findings
) -> tuple[dict[str, str], dict[str, str]]:
    """The contract's Python files, and its TypeScript files."""
    path = folder / HOOKS_FILE
    position = Position(path.as_posix())
    try:
        hooks = read_text(files, path, "invalid_spec", position) if files.exists(path) else None
    except Refused as refused:
        findings.extend(refused.findings)
        return {}, {}
    names = hook_names(program, hooks, folder, findings)
    if findings.refuses:
        return {}, {}
    announce(f"{program.name}: writing TypeScript")
    typescript = contract_files(program, hooks, names) | {"vectors.json": vectors_text(program)}
    own = folder_name(folder.name)
    return python, {f"{own}/{name}": text for name, text in typescript.items()}
