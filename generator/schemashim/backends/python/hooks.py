"""The copy of `hooks.py` in the generated package, which may not depend on the toolkit."""

import libcst as cst
from libcst import matchers

from schemashim.backends.python.syntax import RUNTIME

_ABSENT_MODULE = f"..{RUNTIME}.values"
_FROM_TOOLKIT = matchers.ImportFrom(module=matchers.Name("schemashim"), relative=[])
_IMPORT = matchers.SimpleStatementLine(body=[matchers.Import() | matchers.ImportFrom()])
_DOCSTRING = matchers.SimpleStatementLine(body=[matchers.Expr(matchers.SimpleString())])


def hooks_module(source: str) -> str:
    """The user's code, with `ABSENT` taken from the package's own runtime."""
    module = cst.parse_module(source)
    own = cst.parse_statement(f"from {_ABSENT_MODULE} import ABSENT\n")
    runtime = cst.ensure_type(cst.ensure_type(own, cst.SimpleStatementLine).body[0], cst.ImportFrom)

    def from_runtime(node: cst.CSTNode, _: object) -> cst.CSTNode:
        return node.with_changes(module=runtime.module, relative=runtime.relative)

    module = cst.ensure_type(matchers.replace(module, _FROM_TOOLKIT, from_runtime), cst.Module)
    absent = matchers.Name("ABSENT")
    if matchers.findall(module, absent) and not matchers.findall(
        module, matchers.ImportAlias(absent)
    ):
        start = next(
            (
                i
                for i, line in enumerate(module.body)
                if not matchers.matches(line, _IMPORT | _DOCSTRING)
            ),
            0,
        )
        module = module.with_changes(body=[*module.body[:start], own, *module.body[start:]])
    return module.code
