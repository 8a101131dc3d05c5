"""What a contract's build adds where a TypeScript package is wanted."""

from pathlib import Path

from schemashim.backends.templates import fill
from schemashim.backends.typescript.contract import contract_files
from schemashim.backends.typescript.hooks import HOOKS_FILE, hook_names
from schemashim.backends.typescript.package import folder_name
from schemashim.backends.vectors import vectors_text
from schemashim.ir.program import Program
from schemashim.source.documents import read_text
from schemashim.source.files import Files
from schemashim.source.findings import Findings, Position, Refused


def both_languages(
    program: Program, python: dict[str, str], files: Files, folder: Path, findings: Findings
) -> tuple[dict[str, str], dict[str, str]]:
    """The contract's Python files with the test vectors, and its TypeScript files."""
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
    vectors = {"vectors.json": vectors_text(program, python)}
    test = {"test_vectors.py": fill("typescript/test_vectors.py", program=program)}
    typescript = contract_files(program, hooks, names) | vectors
    own = folder_name(folder.name)
    return python | vectors | test, {f"{own}/{name}": text for name, text in typescript.items()}
