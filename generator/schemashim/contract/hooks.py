"""Reads `hooks.py` without running it."""

import re
from dataclasses import dataclass
from pathlib import Path

import libcst as cst

from schemashim.source.findings import Position, refusal

_OTHER_IMPORT = re.compile(r"\s*(import schemashim\b|from schemashim\.)")


@dataclass(frozen=True)
class Signature:
    least: int
    most: int | None
    fault: str | None = None

    def takes(self, count: int) -> bool:
        return self.least <= count and (self.most is None or count <= self.most)


def signatures(source: str, path: Path) -> dict[str, Signature]:
    """The functions that the module defines at its top level."""
    try:
        module = cst.parse_module(source)
    except cst.ParserSyntaxError as error:
        position = Position(path.as_posix(), error.raw_line, error.raw_column + 1)
        message = f"this is not Python: {error.message.splitlines()[0]:.120}"
        raise refusal(position, "invalid_spec", message, "Correct the syntax.") from None
    for number, line in enumerate(source.splitlines(), 1):
        if _OTHER_IMPORT.match(line):
            message = "the generated package cannot depend on schemashim"
            mend = "Only `from schemashim import ABSENT` is rewritten for it."
            raise refusal(Position(path.as_posix(), number), "invalid_spec", message, mend)
    functions = (node for node in module.body if isinstance(node, cst.FunctionDef))
    return {function.name.value: _signature(function) for function in functions}


def _signature(function: cst.FunctionDef) -> Signature:
    parameters = function.params
    positional = [*parameters.posonly_params, *parameters.params]
    fault = None
    if function.asynchronous:
        fault = "is async"
    elif any(parameter.default is None for parameter in parameters.kwonly_params):
        fault = "has a required keyword argument"
    return Signature(
        least=sum(parameter.default is None for parameter in positional),
        most=None if isinstance(parameters.star_arg, cst.Param) else len(positional),
        fault=fault,
    )
