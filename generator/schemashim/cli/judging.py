"""The commands that judge a contract against its consumers."""

from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from schemashim.cli.common import (
    Format,
    Name,
    Out,
    Output,
    ReportFormat,
    ReportOutput,
    Specs,
    app,
    print_json,
    refusals_as,
    say,
    show,
)
from schemashim.source.findings import WrongCall
from schemashim.source.layout import contract_folders, named_folder
from schemashim.source.settings import read_settings


@app.command()
def matrix(specs: Specs = None, out: Out = None, output: ReportOutput = ReportFormat.TEXT) -> None:
    """Give each output of each case to each consumer."""
    from schemashim.commands.views.matrix import matrix_markdown, print_matrix
    from schemashim.output.importing import current_package

    settings = read_settings(specs, out)
    with refusals_as(output), current_package(settings) as package:
        folders = contract_folders(settings.specs)
        cells = [cell for folder in folders for cell in package.matrix(folder.name).run()]
    if output == "json":
        print_json({"cells": [asdict(cell) for cell in cells]})
    elif output == "markdown":
        print(matrix_markdown(cells))
    else:
        print_matrix(cells)
    if package.is_stale:
        say(f"These cells are from the specs: {settings.out} is stale. Run `schemashim generate`.")
    raise typer.Exit(int(package.is_stale or any(cell.result != cell.expected for cell in cells)))


@app.command()
def diff(
    base: Annotated[str, typer.Option(help="The git commit at which the consumers are deployed.")],
    specs: Specs = None,
    out: Out = None,
    output: ReportOutput = ReportFormat.TEXT,
) -> None:
    """Judge the edits since a commit, for each consumer as it was there."""
    from schemashim.commands.diff.compare import verdicts_since
    from schemashim.commands.views.verdicts import print_verdicts, verdicts_markdown

    verdicts = verdicts_since(base, read_settings(specs, out).specs)
    if output == "json":
        print_json({"verdicts": [asdict(verdict) for verdict in verdicts]})
    elif output == "markdown":
        print(verdicts_markdown(verdicts))
    else:
        print_verdicts(verdicts)
    raise typer.Exit(int(any(verdict.verdict != "safe" for verdict in verdicts)))


@app.command()
def retire(
    name: Name,
    version: Annotated[str, typer.Argument(help="The version that is to go.")],
    usage: Annotated[
        list[Path] | None,
        typer.Option(help="A usage log; repeat it for more.", exists=True, dir_okay=False),
    ] = None,
    since: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="Skip usage before this day.")
    ] = None,
    specs: Specs = None,
    out: Out = None,
    output: Output = Format.TEXT,
) -> None:
    """Tell whether a version can go, and who blocks it."""
    from schemashim.commands.retirement import retirement
    from schemashim.output.importing import current_package

    settings = read_settings(specs, out)
    with (
        refusals_as(output),
        current_package(settings, named_folder(settings.specs, name)) as package,
    ):
        standings = retirement(package, name, version, usage or [], since.date() if since else None)
    is_blocked = any(standing.blocks for standing in standings)
    if output == "json":
        print_json({"can_retire": not is_blocked, "standings": [asdict(one) for one in standings]})
    else:
        for one in standings:
            show(f"{'blocks' if one.blocks else 'ready'}: {one.consumer} {one.reason}.")
        verdict = "cannot be retired yet." if is_blocked else "can go: give it `retired: true`."
        show(f"{name} version {version} {verdict}")
    raise typer.Exit(int(is_blocked))


@app.command()
def report(
    file: Annotated[Path, typer.Argument(help="The page to write.")] = Path("report.html"),
    specs: Specs = None,
    out: Out = None,
) -> None:
    """Write one self-contained HTML page: matrix, routes, fields and consumers."""
    from schemashim.commands.views.report import report_page
    from schemashim.compiler.project import planned_contracts
    from schemashim.output.importing import current_package
    from schemashim.output.safe_files import write_all

    if file.suffix not in (".html", ".htm"):
        raise WrongCall(f"{file} is the page to write, so its name must end in .html.")
    settings = read_settings(specs, out)
    with current_package(settings) as package:
        contracts = [
            (one, package.matrix(one.contract.name)) for one in planned_contracts(settings.specs)
        ]
        write_all({file: report_page(contracts, package.is_stale).encode(errors="replace")})
    print(f"Wrote {file}.")


@app.command()
def audit(
    command: Annotated[list[str], typer.Argument(help="After `--`: a call that changes nothing.")],
    timeout: Annotated[float, typer.Option(min=0.1, help="Seconds for each run.")] = 20,
    output: Output = Format.TEXT,
) -> None:
    """Score, from 0 to 3, how well a JSON tool versions its output."""
    from schemashim.commands.audit import scoring

    result = scoring.audit(command, timeout)
    if output == "json":
        print_json(asdict(result))
    else:
        for check in result.checks:
            detail = f" ({check.detail})" if check.detail else ""
            show(f"level {check.level}, {check.name}: {check.status}{detail}")
        print(f"Score: {result.score} of 3.")
    raise typer.Exit(int(result.score < 3))
