"""The commands that judge a contract against its consumers."""

import os
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from schemashim.cli.common import (
    DiffFormat,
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
from schemashim.cli.progress import progress_shown
from schemashim.source.findings import WrongCall
from schemashim.source.layout import contract_folders, named_folder
from schemashim.source.settings import read_settings


@app.command()
def matrix(specs: Specs = None, out: Out = None, output: ReportOutput = ReportFormat.TEXT) -> None:
    """Give each output of each case to each consumer."""
    from schemashim.commands.matrix import cells_of
    from schemashim.commands.views.matrix import matrix_markdown, print_matrix
    from schemashim.output.importing import current_package

    settings = read_settings(specs, out)
    with refusals_as(output), progress_shown(), current_package(settings) as package:
        cells, unproved = [], []
        for folder in contract_folders(settings.specs):
            own = package.matrix(folder.name)
            cells += (found := cells_of(own))
            correct = {cell.consumer for cell in found if cell.result == "C"}
            unproved += [(folder.name, name) for name in own.consumers if name not in correct]
    if output == "json":
        never = [{"contract": contract, "consumer": name} for contract, name in unproved]
        print_json({"cells": [asdict(cell) for cell in cells], "never_correct": never})
    elif output == "markdown":
        print(matrix_markdown(cells, unproved))
    else:
        print_matrix(cells, unproved)
    if package.is_stale:
        say(f"These cells are from the specs: {settings.out} is stale. Run `schemashim generate`.")
    is_unexpected = any(cell.result != cell.expected for cell in cells)
    raise typer.Exit(int(package.is_stale or is_unexpected or bool(unproved)))


@app.command()
def diff(
    old: Annotated[
        str | None, typer.Argument(help="A schema or an OpenAPI document, as it was.")
    ] = None,
    new: Annotated[str | None, typer.Argument(help="The same, as it is to be.")] = None,
    base: Annotated[
        str | None, typer.Option(help="The git commit at which the consumers are deployed.")
    ] = None,
    request: Annotated[
        bool, typer.Option("--request", help="The two schemas are of a request.")
    ] = False,
    specs: Specs = None,
    out: Out = None,
    output: Annotated[DiffFormat, typer.Option(help="How to report.")] = DiffFormat.TEXT,
) -> None:
    """Tell what a change breaks. Compares OLD with NEW, or the contracts with a commit."""
    from schemashim.commands.diff.compare import verdicts_since
    from schemashim.commands.diff.files import verdicts_between
    from schemashim.commands.views.verdicts import (
        print_verdicts,
        verdicts_github,
        verdicts_json,
        verdicts_markdown,
    )

    with refusals_as(output), progress_shown(), TemporaryDirectory() as scratch:
        # hypothesis, which the search may call on, would leave a folder in the user's repository.
        os.environ["HYPOTHESIS_STORAGE_DIRECTORY"] = scratch
        if old and new and base is None:
            verdicts = verdicts_between(old, new, "request" if request else "response")
        elif base is not None and not (old or request):
            verdicts = verdicts_since(base, read_settings(specs, out).specs)
        else:
            raise WrongCall("Give either two files, OLD and NEW, or --base alone.")
    if output == "json":
        print_json(verdicts_json(verdicts))
    elif output == "markdown":
        print(verdicts_markdown(verdicts))
    elif output == "github":
        print(verdicts_github(verdicts))
    else:
        print_verdicts(verdicts)
    raise typer.Exit(int(any(verdict.fails for verdict in verdicts)))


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
    folder = named_folder(settings.specs, name)
    with refusals_as(output), progress_shown(), current_package(settings, folder) as package:
        standings = retirement(package, folder, version, usage or [], since and since.date())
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
    """Write one HTML page of all contracts. It has the matrix, routes, fields and consumers."""
    from schemashim.commands.views.report import report_page
    from schemashim.compiler.project import compiled_contracts
    from schemashim.output.importing import current_package
    from schemashim.output.safe_files import write_all

    if file.suffix not in (".html", ".htm"):
        raise WrongCall(f"{file} is the page to write, so its name must end in .html.")
    settings = read_settings(specs, out)
    with progress_shown(), current_package(settings) as package:
        contracts = [
            (one, package.matrix(one.contract.name)) for one in compiled_contracts(settings.specs)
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

    with progress_shown():
        result = scoring.audit(command, timeout)
    if output == "json":
        print_json(asdict(result))
    else:
        for check in result.checks:
            detail = f" ({check.detail})" if check.detail else ""
            show(f"level {check.level}, {check.name}: {check.status}{detail}")
        print(f"Score: {result.score} of 3.")
    raise typer.Exit(int(result.score < 3))
