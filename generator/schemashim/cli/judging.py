"""The commands that judge a contract against its consumers."""

from dataclasses import asdict

import typer

from schemashim.cli.common import (
    Out,
    ReportFormat,
    ReportOutput,
    Specs,
    app,
    print_json,
    refusals_as,
    say,
)
from schemashim.layout import contract_folders
from schemashim.settings import read_settings


@app.command()
def matrix(specs: Specs = None, out: Out = None, output: ReportOutput = ReportFormat.TEXT) -> None:
    """Give each output of each case to each consumer."""
    from schemashim.generate.importing import current_package
    from schemashim.views.matrix import matrix_markdown, print_matrix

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
        say(f"{settings.out} is stale, so these cells are not its own. Run `schemashim generate`.")
    raise typer.Exit(int(package.is_stale or any(cell.result != cell.expected for cell in cells)))
