"""The commands that write specs and code."""

from typing import Annotated

import typer

from schemashim.cli.common import (
    Format,
    Out,
    Output,
    Specs,
    app,
    finding_as_json,
    print_json,
    refusals_as,
    say,
)
from schemashim.settings import read_settings


@app.command()
def generate(
    check: Annotated[bool, typer.Option("--check", help="Only show what is stale.")] = False,
    specs: Specs = None,
    out: Out = None,
    output: Output = Format.TEXT,
) -> None:
    """Write the package, all or nothing."""
    from schemashim.generate import pipeline

    settings = read_settings(specs, out)
    with refusals_as(output):
        changes, warnings = pipeline.generate(settings, check=check)
    paths = [(settings.out / name).as_posix() for name in changes.names]
    if output == "json":
        print_json(
            {"findings": [*map(finding_as_json, warnings)], "stale" if check else "changed": paths}
        )
    else:
        for warning in warnings:
            say(warning)
        if not paths:
            print(f"{settings.out} is up to date.")
        elif check:
            print(*(f"stale: {path}" for path in paths), "Run `schemashim generate`.", sep="\n")
        else:
            print(f"Updated {len(paths)} file{'s' * (len(paths) > 1)} in {settings.out}.")
    raise typer.Exit(int(check and bool(paths)))
