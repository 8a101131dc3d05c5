"""The command that drafts contracts."""

from typing import Annotated

import typer

from schemashim.cli.common import (
    Format,
    Name,
    Out,
    Output,
    Specs,
    app,
    print_json,
    refusals_as,
)
from schemashim.schema.dialects import DialectName
from schemashim.source.names import printable
from schemashim.source.settings import read_settings


@app.command()
def draft(
    name: Name,
    schemas: Annotated[list[str] | None, typer.Argument(help="Schema files, oldest first.")] = None,
    dialect: Annotated[
        DialectName | None,
        typer.Option(help="The draft of schemas with a missing or private $schema."),
    ] = None,
    specs: Specs = None,
    out: Out = None,
    output: Output = Format.TEXT,
) -> None:
    """Start a contract from schema files, or add the rules that one lacks."""
    from schemashim.commands.draft import drafting

    with refusals_as(output):
        result = drafting.draft(read_settings(specs, out).specs, name, schemas or [], dialect)
    questions = {one.rule: one.problem for one in result.open_questions}
    if output == "json":
        undecided = [{"problem": problem, "rule": rule} for rule, problem in questions.items()]
        print_json(
            {"contract": result.path.as_posix(), "written": result.written, "undecided": undecided}
        )
        return
    print(f"{result.path}: {len(result.written)} written, {len(questions)} left for you to decide.")
    for rule, problem in questions.items():
        print(printable(f"  {problem}:"), printable(f"    # - {rule}"), sep="\n")
