"""One contract's way from its files to its generated text."""

from collections.abc import Iterator
from pathlib import Path

from schemashim.backends.python.contract import contract_files
from schemashim.compiler.program import program_of
from schemashim.compiler.project import compile_folder, deep_schemas_refused
from schemashim.compiler.unused_types import without_unused_types
from schemashim.ir.program import Program
from schemashim.output.cache import Build, fingerprint, read_steps
from schemashim.source.files import WorkingTree
from schemashim.source.findings import Findings
from schemashim.source.memo import Memo


class _Watched(WorkingTree):
    """Notes what a build looked at, so that it can be reused while that stays the same."""

    def __init__(self) -> None:
        self.inputs: dict[str, str] = {}

    def read(self, path: Path) -> bytes:
        self.inputs[f"read:{path}"] = fingerprint(f"read:{path}")
        return super().read(path)

    def exists(self, path: Path) -> bool:
        self.inputs[f"exists:{path}"] = fingerprint(f"exists:{path}")
        return super().exists(path)

    def under(self, folder: Path) -> Iterator[Path]:
        self.inputs[f"under:{folder}"] = fingerprint(f"under:{folder}")
        return super().under(folder)


def _program(files: _Watched, folder: Path, findings: Findings, memo: Memo) -> Program | None:
    compiled = compile_folder(files, folder, findings, memo)
    if compiled is None or findings.refuses:
        return None
    return without_unused_types(program_of(compiled, memo))


def build_contract(
    folder: Path, folder_from_module: str, with_typescript: bool, steps_file: Path
) -> Build:
    files, findings = _Watched(), Findings()
    memo = Memo(read_steps(steps_file))
    with deep_schemas_refused(folder, findings):
        if program := _program(files, folder, findings, memo):
            python, typescript = contract_files(program, folder_from_module, memo), dict[str, str]()
            if with_typescript:
                from schemashim.output.typescript import both_languages

                python, typescript = both_languages(program, python, files, folder, findings)
            return Build(files.inputs, list(findings), python, typescript, memo.results)
    return Build(files.inputs, list(findings), {})
