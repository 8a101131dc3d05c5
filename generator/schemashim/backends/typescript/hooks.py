"""Reads `hooks.ts` without running it."""

import re
from collections.abc import Iterator
from pathlib import Path

from schemashim.backends.typescript.syntax import camel_case
from schemashim.ir import operations as ir
from schemashim.ir.adapters import walk
from schemashim.ir.program import Program
from schemashim.source.findings import Findings, Position
from schemashim.source.layout import CONTRACT_FILE

HOOKS_FILE = "hooks.ts"

_INERT = re.compile(
    r"""//[^\n]*|/\*.*?\*/|`(?:\\.|[^`\\])*`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
    r"|(?<=[=(,:])\s*/(?![/*])(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\[\n])+/",
    re.DOTALL,
)
"""Comments, texts and regular expressions."""
_DECLARED = re.compile(r"\bexport\s+(?:function|const|let)\s+([\w$]+)(?![\w$]|\s*=\s*async\b)")
_LISTED = re.compile(r"\bexport\s*\{([^}]*)\}")


def hook_names(
    program: Program, source: str | None, folder: Path, findings: Findings
) -> dict[str, str]:
    """The export of each hook, which has the hook's name as it is or in camel case."""
    code = _INERT.sub(" ", source or "")
    listed = (one.split() for names in _LISTED.findall(code) for one in names.split(","))
    exported = {*_DECLARED.findall(code), *(words[-1] for words in listed if words)}
    names: dict[str, str] = {}
    for name, line in _hooks(program):
        if name not in names:
            names[name] = name if name in exported else camel_case(name)
            if names[name] not in exported:
                findings.add(
                    Position((folder / CONTRACT_FILE).as_posix(), line or 1),
                    "invalid_spec",
                    f"the hook {name} has no TypeScript: "
                    + (
                        f"{HOOKS_FILE} does not export it"
                        if source
                        else f"there is no {HOOKS_FILE}"
                    ),
                    f"Write `export function {names[name]}` in {HOOKS_FILE}. It may not be async.",
                )
    return names


def _hooks(program: Program) -> Iterator[tuple[str, int | None]]:
    """Each use of a hook, with the line of its rule."""
    functions = (one for adapter in program.adapters for one in adapter.functions.values())
    for operation in (one for function in functions for one in walk(function.operations)):
        match operation:
            case ir.Fill(value=ir.Computed(name)) | ir.Convert(name, is_hook=True):
                yield name, operation.rule
            case (
                ir.Hook(convert)
                | ir.Finish(convert)
                | ir.Read(convert=ir.Convert(is_hook=True) as convert)
            ):
                yield convert.function, operation.rule
