"""The templates of a contract's files, which all get the program."""

from schemashim.backends.templates import fill
from schemashim.ir.program import Program


def frame(program: Program, name: str, **values: object) -> str:
    return fill(
        f"contract/{name}", program=program, versions=list(program.versions.values()), **values
    )
