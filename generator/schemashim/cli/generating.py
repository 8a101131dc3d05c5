"""The commands that write specs and code."""

from pathlib import Path
from typing import Annotated

import typer

from schemashim.cli.common import (
    Format,
    Out,
    Output,
    ReportFormat,
    ReportOutput,
    Specs,
    app,
    finding_as_json,
    print_json,
    refusals_as,
    say,
    show,
)
from schemashim.cli.progress import progress_shown
from schemashim.source.names import counted
from schemashim.source.settings import read_settings


@app.command()
def generate(
    check: Annotated[bool, typer.Option("--check", help="Only show what is stale.")] = False,
    specs: Specs = None,
    out: Out = None,
    typescript: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write a TypeScript package there.")
    ] = None,
    output: Output = Format.TEXT,
) -> None:
    """Write the package, all or nothing."""
    from schemashim.output import pipeline

    settings = read_settings(specs, out, typescript)
    with refusals_as(output), progress_shown():
        changes, warnings = pipeline.generate(settings, check=check)
    paths = [(folder / name).as_posix() for folder, own in changes.items() for name in own.names]
    if output == "json":
        print_json(
            {"findings": [*map(finding_as_json, warnings)], "stale" if check else "changed": paths}
        )
    else:
        for warning in warnings:
            say(warning)
        if check and paths:
            print(*(f"stale: {path}" for path in paths), "Run `schemashim generate`.", sep="\n")
        else:
            for folder, count in ((folder, len(own.names)) for folder, own in changes.items()):
                updated = f"Updated {counted(count, 'file')} in {folder}."
                print(updated if count else f"{folder} is up to date.")
    raise typer.Exit(int(check and bool(paths)))


@app.command()
def init(specs: Specs = None, out: Out = None) -> None:
    """Start a project with a small contract and nox sessions."""
    from schemashim.commands import init as starting

    written, kept = starting.init(read_settings(specs, out))
    for path in written:
        print(f"Wrote {path}.")
    for path in kept:
        print(f"Left {path} as it is.")
    print("Next: schemashim generate && schemashim matrix")


@app.command()
def changelog(
    name: Annotated[str | None, typer.Argument(help="One contract.  [default: all]")] = None,
    specs: Specs = None,
    out: Out = None,
    output: ReportOutput = ReportFormat.TEXT,
) -> None:
    """List every change, by version."""
    from schemashim.commands.views.changelog import changelog_markdown
    from schemashim.compiler.changelog import changelog_of
    from schemashim.compiler.project import compiled_contracts
    from schemashim.runtime.serving.changes import changelog_text

    with refusals_as(output), progress_shown():
        planned = compiled_contracts(read_settings(specs, out).specs, name)
    logs = {one.contract.name: changelog_of(one.contract, one.plans) for one in planned}
    if output == "json":
        print_json({"contracts": [{"contract": key, "versions": log} for key, log in logs.items()]})
    else:
        view = changelog_markdown if output == "markdown" else changelog_text
        show("\n\n".join(view(*log) for log in logs.items()))
