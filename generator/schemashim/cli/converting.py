"""The command that converts stored payloads."""

from pathlib import Path
from typing import Annotated

import typer

from schemashim.cli.common import Name, Out, Specs, app, say
from schemashim.source.settings import read_settings


@app.command()
def adapt(
    name: Name,
    to: Annotated[str, typer.Option(help="The version to convert to.")],
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="[default: stdin]", exists=True, dir_okay=False, allow_dash=True),
    ] = None,
    source: Annotated[
        str | None, typer.Option("--from", "--source", help="The version, if payloads carry none.")
    ] = None,
    type_name: Annotated[
        str | None, typer.Option("--type", help="For an API: the payloads' component.")
    ] = None,
    into: Annotated[
        Path | None, typer.Option("--into", "-o", help="The file to write.  [default: stdout]")
    ] = None,
    rejects: Annotated[Path | None, typer.Option(help="Keep bad records here, and go on.")] = None,
    param: Annotated[
        list[str] | None, typer.Option(help="NAME=VALUE, as JSON or else text.")
    ] = None,
    workers: Annotated[int | None, typer.Option(min=1, help="[default: all cores]")] = None,
    specs: Specs = None,
    out: Out = None,
) -> None:
    """Convert payloads to one version. Reads JSON or JSON Lines, and writes JSON Lines."""
    from schemashim.commands.archive.job import prepare_job
    from schemashim.commands.archive.reading import STDIN
    from schemashim.commands.archive.streaming import adapt_files
    from schemashim.output.workers import cores

    into = None if into == STDIN else into
    settings = read_settings(specs, out)
    job = prepare_job(settings, name, to, source, param or [], into, rejects, type_name)
    totals = adapt_files(job, files or [STDIN], into, rejects, workers or cores())
    if into or rejects:
        say(f"{totals.read} read, {totals.written} written, {totals.rejected} rejected.")
    raise typer.Exit(int(totals.rejected > 0))
